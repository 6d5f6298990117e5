"""Finding the lines behind a wrong answer or a lost solution.

A model that has the variables for the solution must have constraints that refuse it, and
`cores.py` names those. The slip itself may be a line or two away, in what feeds them, or in what
left a variable out. For that we change the source and see what helps, with `experiments.py`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import TypeVar

from tempter.checking.assignments import AnyTranslator, Translation, decoded
from tempter.checking.cases.tracing import Line, Stopped, Tracer, hooked
from tempter.checking.crosscheck.blame.cores import WatchedModel, refusing_lines
from tempter.checking.crosscheck.blame.experiments import Price, experiments
from tempter.checking.crosscheck.findings import Blame, Cause, Disagreement, Fault
from tempter.models.encoding import Encoding, Pins
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import Deadline, Limits, Undecided
from tempter.solvers.model_solver import ModelSolver

T = TypeVar("T")

_ONE_RUN = Limits(2)
_SECONDS_FOR_EXPERIMENTS = 10
_BRIEFLY = Limits(0.5)
_SOLUTIONS_TO_TRY = 30
_MOST_MENDERS = 2


@dataclass(frozen=True)
class Inquiry:
    """One suspect, and the case on which it is wrong."""

    found: Disagreement
    suspect: AnySolver
    translator: AnyTranslator
    ordinary: Mapping[AnyPuzzle, bool]
    """Some small cases for comparison, and whether each has a solution."""
    limits: Limits

    def lines(self) -> Iterator[Blame]:
        """The likeliest first."""
        suspect, puzzle, solution = self.suspect, self.found.puzzle, self.found.solution
        blame: Sequence[Blame] = ()
        if isinstance(suspect, ModelSolver) and isinstance(suspect.call(puzzle), Encoding):
            if solution is None:
                return
            model = WatchedModel(suspect, puzzle, self._deadline)
            translation = self.translator.translate(puzzle, solution, model.encoding)
            if translation and translation.missing:
                yield from self._never_made(suspect, model, solution, translation)
                return
            is_refused = translation is not None and model.refuses(translation.pins)
            pins = translation.pins if translation and is_refused else self._refused_pins(model)
            blame = () if pins is None else refusing_lines(model, pins, self._commonness)
        first = [*blame[:1], *(each for each in blame[1:2] if each.cause is Cause.CALLER)]
        yield from first
        # A constraint that ordinary cases never meet needs no more explaining.
        is_special = not all(self._commonness[line] for line in _lines(first))
        is_done = is_special or not suspect.home or self.found.fault is Fault.MISSED_SOLUTION
        menders = [] if is_done else self._menders(self._mistakes_if_mended)
        yield from _merged(
            blame[len(first) :], [line for line in menders if line not in _lines(first)]
        )

    def _never_made(
        self, suspect: ModelSolver, model: WatchedModel, solution: Solution, gap: Translation
    ) -> Iterator[Blame]:
        """What leaves the variable out, and then the line that makes the others."""

        def variables_if_complete() -> Price | None:
            """How many were lost for it, since to swap one for another is no mend, and are left."""
            encoding, _ = suspect.build(self.found.puzzle)
            translation = self.translator.translate(self.found.puzzle, solution, encoding)
            if translation is None or translation.missing:
                return None
            return len(gap.known - translation.known), len(encoding.meanings)

        makers = model.holders(list(model.encoding.meanings)[:1])
        lines = self._menders(variables_if_complete)[: _MOST_MENDERS + 1]
        lines += (site[0] for sites in makers for site in sites[:1])
        for line in dict.fromkeys(lines):
            yield Blame(*line, Cause.MISSING_VARIABLE, min(map(str, gap.missing)))

    def _refused_pins(self, model: WatchedModel) -> Pins | None:
        """For facts that we cannot read: a valid solution that turns up once a line is dropped."""
        puzzle, encoding = self.found.puzzle, model.encoding
        for group in reversed(model.groups):
            with suppress(Undecided):
                every = model.engine.every(model.without(set(group.parts), {}), _BRIEFLY.start())
                for facts in islice(every, _SOLUTIONS_TO_TRY):
                    pins = {fact: fact in facts for fact in encoding.meanings}
                    with suppress(InvalidSolution):
                        puzzle.verify(puzzle.as_solution(decoded(puzzle, facts, encoding) or ()))
                        if model.refuses(pins):
                            return pins
        return None

    def _menders(self, price: Callable[[], Price | None]) -> list[Line]:
        """The lines where a change mends the fault, and so has a price. The cheapest are first."""
        _, ran = self._traced(partial(self._answer, self.found.puzzle))
        commonness, limits = self._commonness, Limits(_SECONDS_FOR_EXPERIMENTS)
        mended = experiments(ran, self.suspect.home, lambda: self._traced(price)[0], limits.start())
        ranked = sorted((paid, commonness[line], -line.line, line) for paid, line in mended)
        return list(dict.fromkeys(line for *_, line in ranked))

    def _mistakes_if_mended(self) -> Price | None:
        """How many ordinary cases it gets wrong, if it gets ours right and spoils none of those."""
        if self._answer(self.found.puzzle) is not (self.found.fault is Fault.WRONG_NO):
            return None
        mistakes = 0
        for case, truth in self.ordinary.items():
            if self._answer(case) is not truth:
                if self._ordinary_runs[case][0] is truth:
                    return None
                mistakes += 1
        return (mistakes,)

    def _answer(self, puzzle: AnyPuzzle) -> bool | None:
        result = self.suspect.solve(puzzle, _ONE_RUN)
        if result.solution is not None:
            puzzle.verify(puzzle.as_solution(result.solution))
        return None if result.answer == "UNKNOWN" else result.answer == "YES"

    def _traced(self, work: Callable[[], T]) -> tuple[T | None, set[Line]]:
        """What the work returns, or None if it fails, and the user's lines that it ran."""
        tracer = Tracer(self.suspect.home, _ONE_RUN.start())
        with suppress(Exception, Stopped), hooked(tracer.hook):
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


def _merged(core: Sequence[Blame], menders: Sequence[Line]) -> list[Blame]:
    """The rest of a core and the lines that mend the fault. One that is in both comes first."""
    both = [each for each in core if Line(each.file, each.line) in menders]
    slips = [Blame(*line, Cause.SLIP) for line in menders if line not in _lines(core)]
    return [*both, *slips[:_MOST_MENDERS], *(each for each in core if each not in both)]


def _lines(blame: Sequence[Blame]) -> set[Line]:
    return {Line(each.file, each.line) for each in blame}
