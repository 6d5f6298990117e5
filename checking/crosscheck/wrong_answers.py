"""Finding the lines behind a wrong answer or a lost solution.

A model that has the variables for the solution must have constraints that refuse it, and
`blame.py` names those. For anything else we experiment on the source, with `loosening.py`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import TypeVar

from tempter.checking.assignments import AnyTranslator, decoded
from tempter.checking.cases.tracing import Line, Stopped, Tracer, hooked
from tempter.checking.crosscheck.blame import WatchedModel, refusing_lines
from tempter.checking.crosscheck.findings import Blame, Cause, Disagreement, Fault
from tempter.checking.crosscheck.loosening import experiments
from tempter.models.encoding import Encoding
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers.base import AnySolver
from tempter.solvers.engines import Pins
from tempter.solvers.interface import Deadline, Limits, Undecided
from tempter.solvers.model_solver import ModelSolver

T = TypeVar("T")

_ONE_RUN = Limits(2)
_SOLUTIONS_TO_TRY = 30
_MOST_LOOSENED = 3


@dataclass(frozen=True)
class Inquiry:
    """One suspect, and the case on which it is wrong."""

    found: Disagreement
    suspect: AnySolver
    translator: AnyTranslator
    ordinary: Mapping[AnyPuzzle, bool]
    """Some small cases for comparison, and whether each has a solution."""
    limits: Limits

    def lines(self) -> Iterator[Blame | None]:
        """The likeliest first. None follows them if the user's code was experimented on."""
        suspect, puzzle, solution = self.suspect, self.found.puzzle, self.found.solution
        blame: Sequence[Blame] = ()
        if isinstance(suspect, ModelSolver) and isinstance(suspect.call(puzzle), Encoding):
            if solution is None:
                return
            model = WatchedModel(suspect, puzzle, self._deadline)
            translation = self.translator.translate(puzzle, solution, model.encoding)
            if translation and translation.missing:
                yield from self._never_made(suspect, model, solution, translation.missing)
                return
            is_refused = translation is not None and model.refuses(translation.pins)
            pins = translation.pins if translation and is_refused else self._refused_pins(model)
            blame = () if pins is None else refusing_lines(model, pins, self._commonness)
        if blame or not suspect.home or self.found.fault is Fault.MISSED_SOLUTION:
            yield from blame
            return
        menders = self._menders(lambda: 0 if self._is_right() else None)
        yield from (Blame(*line, Cause.CONDITION) for line in menders[:_MOST_LOOSENED])
        yield None

    def _never_made(
        self, suspect: ModelSolver, model: WatchedModel, solution: Solution, missing: Set[object]
    ) -> Iterator[Blame | None]:
        """What leaves the variable out, and then the line that makes the others."""

        def variables_if_complete() -> int | None:
            encoding, _ = suspect.build(self.found.puzzle)
            translation = self.translator.translate(self.found.puzzle, solution, encoding)
            return len(encoding.meanings) if translation and not translation.missing else None

        makers = model.holders(list(model.encoding.meanings)[:1])
        lines = self._menders(variables_if_complete)[:_MOST_LOOSENED]
        lines += (site[0] for sites in makers for site in sites[:1])
        for line in dict.fromkeys(lines):
            yield Blame(*line, Cause.MISSING_VARIABLE, min(map(str, missing)))
        yield None

    def _refused_pins(self, model: WatchedModel) -> Pins | None:
        """For facts that we cannot read: a valid solution that turns up once a line is dropped."""
        puzzle, encoding = self.found.puzzle, model.encoding
        for group in reversed(model.groups):
            with suppress(Undecided):
                every = model.engine.every(model.without(set(group.parts), {}), self._deadline)
                for facts in islice(every, _SOLUTIONS_TO_TRY):
                    pins = {fact: fact in facts for fact in encoding.meanings}
                    with suppress(InvalidSolution):
                        puzzle.verify(puzzle.as_solution(decoded(puzzle, facts, encoding) or ()))
                        if model.refuses(pins):
                            return pins
        return None

    def _menders(self, price: Callable[[], int | None]) -> list[Line]:
        """The lines whose loosening mends the fault, which is when there is a price, by price."""
        _, ran = self._traced(partial(self._answer, self.found.puzzle))
        # An experiment may run no line that has not run before: that line might delete a file.
        allowed = ran | self._commonness.keys()
        ranked = []
        with closing(experiments(ran)) as lines:
            for line in lines:
                paid, _ = self._traced(price, allowed)
                if paid is not None:
                    ranked.append((paid, self._commonness[line], -line.line, line))
                if self._deadline.remaining < 0:
                    break
        return list(dict.fromkeys(line for *_, line in sorted(ranked)))

    def _is_right(self) -> bool:
        """Whether it answers the failing case rightly, and the ordinary ones that it did before."""
        truths = {self.found.puzzle: self.found.fault is Fault.WRONG_NO}
        for case, (answer, _) in self._ordinary_runs.items():
            if answer is self.ordinary[case]:
                truths[case] = self.ordinary[case]
        return all(self._answer(case) is truth for case, truth in truths.items())

    def _answer(self, puzzle: AnyPuzzle) -> bool | None:
        result = self.suspect.solve(puzzle, _ONE_RUN)
        if result.solution is not None:
            puzzle.verify(puzzle.as_solution(result.solution))
        return None if result.answer == "UNKNOWN" else result.answer == "YES"

    def _traced(
        self, work: Callable[[], T], allowed: Set[Line] | None = None
    ) -> tuple[T | None, set[Line]]:
        """What the work returns, or None if it fails, and the user's lines that it ran."""
        tracer = Tracer(self.suspect.home, _ONE_RUN.start(), allowed)
        with suppress(Exception, Stopped), hooked(tracer):
            return work(), tracer.trace.lines
        return None, tracer.trace.lines

    @cached_property
    def _ordinary_runs(self) -> dict[AnyPuzzle, tuple[bool | None, set[Line]]]:
        return {case: self._traced(partial(self._answer, case)) for case in self.ordinary}

    @cached_property
    def _commonness(self) -> Counter[Line]:
        return Counter(line for _, lines in self._ordinary_runs.values() for line in lines)

    @cached_property
    def _deadline(self) -> Deadline:
        return self.limits.start()
