"""The one loop: test solvers on the cases of a source, and shrink and explain what goes wrong."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from tempter.checking.blame.locating import locate
from tempter.checking.campaigns.coordinator import Campaign, Crash
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.reducing import Reducer
from tempter.checking.search.report import Crosscheck
from tempter.checking.search.runner import Runner
from tempter.checking.search.sources import Source
from tempter.checking.search.stats import Stats
from tempter.checking.search.tester import Tester
from tempter.solvers.interface import Deadline, Limits

Progress = Callable[[float, float], None]
"""Is told how much is done, and how much there is to do."""


def run_tests(
    tester: Tester,
    source: Source,
    campaign: Campaign,
    *,
    identity: Mapping[str, object] | None = None,
    allow_loss: bool = False,
    shrinking: Limits = Limits(20),  # noqa: B008
    here: bool = False,
    progress: Progress = lambda done, total: None,
) -> Crosscheck:
    """Return the totals, and a shrunk example of each of the first few faults.

    With `here`, the solvers run in this process.
    """
    stats, runner = Stats(tester.problem, source.measures), Runner(tester, here)
    jobs = (partial(runner.run, batch) for batch in source.batches())
    campaign = replace(campaign, isolates=False, lookahead=source.lookahead)
    with campaign.run(jobs, identity or {}) as results:
        for result in results:
            if isinstance(result, Crash):
                stats.crashes.append(str(result))
                if source.lookahead:
                    break
            elif not source.collect(result, stats):
                break
            progress(*source.progress(stats))

    counts, first = stats.counts, list(stats.findings.values())
    wrong = {name for each in first if each.fault is not Fault.LOSS for name in each.suspects}
    first = [
        each
        for each in first
        if each.fault is not Fault.LOSS or not (allow_loss or wrong & {*each.suspects})
    ]
    explained = (_explain(each, tester, source, shrinking.start(), here) for each in first)
    found = list(filter(None, explained))
    is_a_fault = source.asks != "answers"
    lost = [each for each in found if each.fault is Fault.LOSS and not is_a_fault]
    disagreements = [each for each in found if not any(each is other for other in lost)]
    if disagreements and not counts["disputed"]:  # A loss has become a wrong answer as it shrank.
        counts.update(yes=-1, disputed=1)
    report = Crosscheck(
        cases=counts["cases"],
        distinct=len(stats.digests) or counts["cases"],
        yes=counts["yes"],
        no=counts["no"],
        unknown=counts["unknown"],
        disputed=counts["disputed"],
        solvers={
            each.name: stats.solvers[each.name]
            for each in (*tester.solvers, *tester.references[: not tester.is_searching])
        },
        disagreements=disagreements,
        lost=lost,
        crashes=stats.crashes,
        shared=counts["shared"],
        unverified=counts["unverified"],
        measurements=stats.measurements,
    )
    return _add_remarks(replace(report, **source.conclude(stats)), tester, counts)


def _explain(
    found: Counterexample, tester: Tester, source: Source, deadline: Deadline, here: bool
) -> Counterexample | None:
    """Return it shrunk and with its lines at fault, or None if it turns out to be no fault."""
    probe = source.probe._replace(question="answers") if found.fault is Fault.LOSS else source.probe
    reducer = Reducer(tester, probe, found, deadline, here)
    small = reducer.run()
    involved = dict.fromkeys(filter(None, [*small.suspects, small.reference]))
    small = replace(small, solvers=list(involved), problem=tester.problem)
    confirmed = reducer.confirm(small, source.probe) if tester.is_searching else small
    if not confirmed:
        return None
    located = locate(small, found.candidate, source.examples(), reducer.tester, reducer.probe)
    return replace(
        confirmed, solution=located.solution, reference=located.reference, blame=located.blame
    )


def _add_remarks(report: Crosscheck, tester: Tester, counts: Counter[str]) -> Crosscheck:
    """Return the report, saying what was checked only in part, and what was not checked at all."""
    problem, disagreements, notes = tester.problem, report.disagreements, list(report.notes)
    if tester.is_searching:
        notes += problem.search_remarks(disagreements[0].case if disagreements else None)
    if counts["claimed"] and not disagreements:
        notes.append(
            f"On {counts['claimed']:,} of the cases a YES came with no solution, "
            "so only its verdict was checked."
        )
    if counts["pinned"] and not disagreements:
        notes.append(f"Known solutions were pinned into the model on {counts['pinned']:,} cases.")
    doubt = ""
    if counts["objectives"] and not problem.is_built_in:
        doubt = (
            "A model has an objective, which is not tested. Give the reference one, or the problem "
            "a method `cost`, which returns 0 if any solution will do."
        )
    elif report.unverified and not report.no:
        doubt = "No case was a NO, so a function that gave anything at all would pass."
    shortfall = report.shortfall or ("" if report.disputed else doubt)
    return replace(report, notes=notes, shortfall=shortfall)
