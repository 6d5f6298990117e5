"""Running one suspect again, as it is and with small changes, to see which lines bear on its fault.

It runs on the case that it gets wrong, and on some ordinary cases. Those show which lines are
common, and whether a change that mends the one case spoils others.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from types import CodeType

from tempter.checking.blame.dataflow import DataFlow, snapshot_state, users_functions
from tempter.checking.blame.mutation import Score, find_mending_lines
from tempter.checking.problem import Candidate
from tempter.checking.search.answers import EFFORT, Probe
from tempter.checking.search.conditions import Location
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.runner import Steps
from tempter.checking.search.tester import Outcome, Tester
from tempter.checking.search.tracing import Trace, identify
from tempter.solvers.interface import Limits

FOR_EXPERIMENTS = Limits(10)
FOR_ONE_RUN = Limits(2, EFFORT)
ORDINARY_CASES = 12


def find_carriers(found: Counterexample, tester: Tester, probe: Probe) -> list[Location]:
    """Return the lines that use whatever the earlier cases have changed."""
    functions, probe = users_functions(tester.solvers[0].home), probe._replace(traces=True)
    before = snapshot_state(functions)
    outcomes = [tester.test(each, probe, Steps()) for each in found.earlier]
    changed = {name for (_, name), _ in snapshot_state(functions).items() - before.items()}
    outcomes.append(tester.test(found.candidate, probe, Steps()))
    return DataFlow(_lines_run(outcomes)).carriers(changed)


class Experiments:
    """The runs of the tester's one solver."""

    def __init__(
        self,
        found: Counterexample,
        first: Candidate,
        others: Sequence[Candidate],
        tester: Tester,
        probe: Probe,
    ) -> None:
        """Run it unaltered. `first` is the case before it was shrunk, and `others` are ordinary."""
        offered = found.assignment.offered if found.assignment else None
        hints = (each for each in (offered, found.solution) if each is not None)
        self._candidate = replace(found.candidate, hint=next(hints, found.candidate.hint))
        self._found, self._first, self._tester = found, first, tester
        self._home = tester.solvers[0].home
        self._probe = probe._replace(pins=probe.pins or 1)
        self._usual_probe = Probe(pins=1, varied=min(probe.varied, 4))

        # A model that is text has no trace, in which ordinary cases could show anything.
        ordinary = [*self._generate_ordinary(), *others] if self._home else []
        if first.size <= max(tester.problem.usual_sizes):
            ordinary.append(first)
        called = set[CodeType]()
        sys.setprofile(lambda frame, *_: called.add(frame.f_code))
        try:
            self.outcome, *outcomes = map(self._test, (self._candidate, *ordinary))
        finally:
            sys.setprofile(None)
        self.others = [each for each in outcomes if each.verdict != "unknown"]
        usual = (each for each in self.others if each.candidate is not first)
        self.commonness = Counter(line for each in usual for line in _lines_run([each]))
        """How many ordinary cases run each line."""
        self.flow = DataFlow({*self.commonness, *_lines_run([self.outcome])})
        self._traces = _traces([self.outcome, *self.others])
        own = {key for trace in self._traces for key in trace.dependencies}
        self._spared = {code for code in called if identify(code) not in own}

    def find_slips(self, near: Sequence[Location], only_near: bool = False) -> list[Location]:
        """Return the lines where a change mends the fault, first those that feed `near` ones."""
        if not (self._home and self._traces):
            return []
        origins = self.flow.origins(near)
        feeding = [Location(each.location.file, line) for each in origins for line in each.lines]
        rest = [] if only_near else sorted(self._traces[0].lines, reverse=True)
        lines = list(dict.fromkeys([*feeding, *rest]))
        features = {key for trace in self._traces for key in trace.features}
        deadline, has_suspect = FOR_EXPERIMENTS.start(), bool(near or self._found.blame)
        mended = find_mending_lines(
            lines, self._home, features, self._spared, self._score, deadline, has_suspect
        )
        ways = Counter(line for _, line in mended)  # The more changes mend a line, the likelier.

        def rank(score: Score, line: Location) -> tuple[object, ...]:
            # A value that several mending lines use is likelier than any one use of it.
            made = {name for each in self.flow.at([line]) for name in each.defines}
            uses = sum(bool(made & each.uses) for each in self.flow.at(ways.keys() - {line}))
            return score, self.commonness[line], uses < 2, -ways[line], lines.index(line)

        mended.sort(key=lambda each: rank(*each))
        return list(dict.fromkeys(line for _, line in mended))

    def _generate_ordinary(self) -> list[Candidate]:
        problem = self._tester.problem
        sizes = problem.usual_sizes[1:4]
        count = ORDINARY_CASES if problem.defines("generate") else 0
        return [problem.new_candidate(Random(n), sizes[n % len(sizes)]) for n in range(count)]

    def _score(self) -> Score | None:
        """Return how many other cases are still wrong, if ours is now right and none is spoilt."""
        outcome, mistakes, losses = self._test(self._candidate), 0, 0
        if _is_wrong(outcome) or (outcome.loss and self._found.fault is Fault.LOSS):
            return None
        for before in self.others:
            after = self._test(before.candidate, traces=False)
            if _is_wrong(after) and not _is_wrong(before):
                return None
            mistakes, losses = mistakes + _is_wrong(after), losses + bool(after.loss)
        return mistakes, losses + bool(outcome.loss)

    def _test(self, candidate: Candidate, traces: bool = True) -> Outcome:
        is_ours = candidate is self._candidate or candidate is self._first
        probe = self._probe if is_ours else self._usual_probe
        return self._tester.test(candidate, probe._replace(traces=traces), Steps())


def _is_wrong(outcome: Outcome) -> bool:
    return outcome.verdict in ("disputed", "unknown")


def _traces(outcomes: Iterable[Outcome]) -> list[Trace]:
    return [answer.trace for outcome in outcomes for answer in outcome.answers]


def _lines_run(outcomes: Iterable[Outcome]) -> set[Location]:
    return {line for trace in _traces(outcomes) for line in trace.lines}
