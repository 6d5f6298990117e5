"""The one loop: test solvers on the cases of a source, and shrink and explain what goes wrong."""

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
from tempter.solvers.interface import Limits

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

    def explain(found: Counterexample) -> Counterexample | None:
        probe = (
            source.probe._replace(question="answers") if found.fault is Fault.LOSS else source.probe
        )
        reducer = Reducer(tester, probe, found, shrinking.start(), here)
        small = reducer.run()
        small = replace(
            small, solvers=list(dict.fromkeys(filter(None, [*small.suspects, small.reference])))
        )
        confirmed = reducer.confirm(small, source.probe) if tester.is_searching else small
        if not confirmed:
            return None
        return replace(
            locate(small, found.candidate, source.examples(), reducer.tester, reducer.probe),
            question=confirmed.question,
            up_to_symmetry=confirmed.up_to_symmetry,
            solvers=confirmed.solvers,
            repeats_alone=confirmed.repeats_alone,
            problem=tester.problem,
        )

    counts, first = stats.counts, list(stats.findings.values())
    wrong = {name for each in first if each.fault is not Fault.LOSS for name in each.suspects}
    first = [
        each
        for each in first
        if each.fault is not Fault.LOSS or not (allow_loss or wrong & {*each.suspects})
    ]
    found = list(filter(None, map(explain, first)))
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
    report = replace(report, **source.conclude(stats))
    notes = list(report.notes)
    if tester.is_searching:
        notes += tester.problem.search_remarks(disagreements[0].case if disagreements else None)
    if counts["claimed"] and not disagreements:
        notes.append(
            f"On {counts['claimed']:,} of the cases a YES came with no solution, "
            "so only its verdict was checked."
        )
    if counts["objectives"] and not tester.problem.is_built_in:
        notes.append(
            "A model has an objective, which is not tested: the reference has none, "
            "and the problem has no method `cost`."
        )
    if counts["pinned"] and not disagreements:
        notes.append(f"Known solutions were pinned into the model on {counts['pinned']:,} cases.")
    if report.unverified and not (report.no or report.disputed or report.shortfall):
        report = replace(
            report,
            shortfall="No case was a NO, so a function that gave anything at all would pass.",
        )
    return replace(report, notes=notes)
