"""A solver under observation: it answers as ever, and we learn what of its code ran."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from tempter.checking.cases.tracing import Stopped, Trace, Tracer, hooked
from tempter.checking.problems.grid import AnyGridProblem
from tempter.models.encoding import AnyEncoding, Encoding
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers import run
from tempter.solvers.base import AnySolver, BaseSolver
from tempter.solvers.interface import (
    AnyResult,
    Deadline,
    Limits,
    Result,
    Status,
    Undecided,
    out_of_time,
)
from tempter.solvers.model_solver import ModelSolver


@dataclass(frozen=True)
class Observation(Result[Solution]):
    """A result, with what was seen on the way to it."""

    trace: Trace = field(default_factory=Trace)
    is_model: bool = False
    admits: bool | None = None
    """Whether the model took the known solution when that was pinned into it, if it was."""


@dataclass(frozen=True)
class Observed(BaseSolver[AnyPuzzle, Solution]):
    """Answers as the `subject` does, and returns an Observation."""

    subject: AnySolver
    kind: AnyGridProblem
    known: Solution | None = None
    """A solution to pin into the subject's model, which is far cheaper than listing them all."""
    thorough: bool = True
    """Whether to solve the model freely even though it took the known solution."""
    here: bool = False
    """Whether to stay in this process, and leave it to the tracer to stop the user's code."""

    def __post_init__(self) -> None:
        vars(self).update(name=self.subject.name, abilities=self.subject.abilities)

    def observe(self, puzzle: AnyPuzzle, limits: Limits) -> Observation:
        """Run under the limits, with the solution verified. A crash leaves no trace."""
        result = run.solve(self, puzzle, limits)
        return result if isinstance(result, Observation) else Observation(**vars(result))

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        return self.subject.declines(puzzle)

    def polls_deadline(self, puzzle: AnyPuzzle) -> bool:
        return self.here or self.subject.polls_deadline(puzzle)

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> Observation:
        deadline = limits.start()
        tracer = Tracer(self.subject.home, deadline)
        try:
            with hooked(tracer.hook) if self.subject.home else nullcontext():
                seen = self._answer(puzzle, limits, deadline)
        except (Stopped, Undecided) as end:
            failure = end if isinstance(end, Undecided) else out_of_time(limits.seconds)
            seen = Observation(**vars(failure.as_result(puzzle)))
        return replace(seen, solver=self.name, trace=tracer.trace)

    def _answer(self, puzzle: AnyPuzzle, limits: Limits, deadline: Deadline) -> Observation:
        subject = self.subject
        if not isinstance(subject, ModelSolver):
            return Observation(**vars(subject.solve(puzzle, limits)))
        returned = subject.call(puzzle)
        is_model = isinstance(returned, Encoding)
        admits = None
        if isinstance(returned, Encoding) and self.known is not None:
            admits = self._admits(subject, puzzle, self.known, returned, deadline)
        if admits and not self.thorough:
            result: AnyResult = Result.of(puzzle, self.known)
        else:
            result = subject.answer(puzzle, returned, deadline)
        return Observation(**vars(result), is_model=is_model, admits=admits)

    def _admits(
        self,
        subject: ModelSolver,
        puzzle: AnyPuzzle,
        known: Solution,
        model: AnyEncoding,
        deadline: Deadline,
    ) -> bool | None:
        translation = self.kind.translator().translate(puzzle, known, model)
        if translation is None:
            return None
        if translation.missing:
            return False
        engine = subject.engine_of(model)
        try:
            pinned = engine.pinned(model, translation.pins, frozenset())
            return engine.first(pinned, deadline, {}) is not None
        except Undecided as failure:
            if failure.status is Status.UNKNOWN:
                raise
            return None
