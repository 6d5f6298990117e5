"""One encoder plus one engine is one solver. So is a function that answers by itself."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from tempter.models.encoding import AnyEncoding, Encoding, Facts, estimated_variables
from tempter.models.variables import VariableEncoding
from tempter.puzzles.errors import InputError, InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers import resources
from tempter.solvers.base import Ability, BaseSolver, noticing_absence
from tempter.solvers.engines import (
    AnyEngine,
    IncrementalEngine,
    Statistics,
    distinct,
    engine_for,
    find_engine,
)
from tempter.solvers.interface import (
    AnyResult,
    Deadline,
    Declined,
    Limits,
    Progress,
    Result,
    Status,
    Undecided,
)
from tempter.solvers.returned import as_result, requiring_rules_read

# The model, its copies inside the engine, and the start of a search; measured, and rounded up.
_BYTES_PER_VARIABLE = 7000


class ModelSolver(BaseSolver[AnyPuzzle, Solution]):
    """Encodes a puzzle, has the engine solve the problem, and decodes what is true."""

    abilities = Ability.LIST | Ability.EXPORT | Ability.LIMIT_COPIES

    def __init__(
        self,
        name: str,
        encoder: Callable[..., object],
        options: Mapping[str, object],
        engine: AnyEngine | None = None,
    ) -> None:
        """With no engine given, the type of each problem picks one."""
        self.name, self.encoder, self.options, self.engine = name, encoder, options, engine

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        variables = estimated_variables(self.encoder, puzzle, self.options)
        return resources.memory_shortage("the model", variables * _BYTES_PER_VARIABLE)

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        deadline = limits.start()
        return self.answer(puzzle, self.call(puzzle), deadline)

    def solutions(self, puzzle: AnyPuzzle, limits: Limits) -> Iterator[Solution]:
        deadline = limits.start()
        encoding, engine = self.build(puzzle)
        found = (_decode(puzzle, encoding, facts) for facts in engine.every(encoding, deadline))
        # Other labels for the same tiles are other values, and the same tiling.
        return distinct(found) if isinstance(encoding, VariableEncoding) else found

    def count(self, puzzle: AnyPuzzle, limits: Limits, progress: Progress) -> int:
        """Have the engine count. That is only for our models: a user's solutions are verified."""
        deadline = limits.start()
        encoding, engine = self.build(puzzle)
        return engine.count(encoding, deadline)

    def export(self, puzzle: AnyPuzzle) -> str:
        encoding, engine = self.build(puzzle)
        if encoding.cuts:
            raise InputError("this model gains cuts while it is solved, so no file can hold it")
        return engine.export(encoding)

    def export_suffix(self, puzzle: AnyPuzzle) -> str:
        return (self.engine or self.build(puzzle)[1]).suffix

    def call(self, case: object) -> object:
        """Run the function, and return an Encoding if it made a model, or else its answer."""
        with noticing_absence(), requiring_rules_read(case) if self.home else nullcontext():
            returned = self.encoder(case, **self.options)
        model, variables = None, returned
        if isinstance(returned, tuple) and len(returned) == 2:
            model, variables = returned
        if not (engine := find_engine(model)):
            if find_engine(variables):
                raise TypeError("return the model with its variables, as `(model, variables)`")
            return returned
        if not isinstance(engine, IncrementalEngine):
            raise TypeError(f"a {type(model).__name__} has no variables: return an Encoding")
        return VariableEncoding.of(model, variables, engine.has_literals)

    def answer(self, puzzle: AnyPuzzle, returned: object, deadline: Deadline) -> AnyResult:
        """Solve what the function returned, or take it as the answer."""
        if not isinstance(returned, Encoding):
            return as_result(puzzle, returned)
        engine, built = self.engine_of(returned), deadline.elapsed
        stats: Statistics = {}
        try:
            facts = engine.first(returned, deadline, stats)
            solution = None if facts is None else _decode(puzzle, returned, facts)
            if facts is not None and solution is None:
                raise InvalidSolution("the model has a solution, but its decoder returned None")
            result = Result.of(puzzle, solution)
        except Undecided as failure:
            result = failure.as_result(puzzle)
        searched = deadline.elapsed - built
        return replace(result, build_seconds=built, solve_seconds=searched, statistics=stats)

    def build(self, puzzle: AnyPuzzle) -> tuple[AnyEncoding, AnyEngine]:
        """Run the encoder, and find the engine for what it returns."""
        encoding = self.call(puzzle)
        if not isinstance(encoding, Encoding):
            as_result(puzzle, encoding)  # Which says so if it is no answer either.
            reason = "it returns an answer, and only an Encoding can be listed, counted or exported"
            raise Undecided(reason, Status.UNSUPPORTED)
        return encoding, self.engine_of(encoding)

    def engine_of(self, encoding: AnyEncoding) -> AnyEngine:
        """The engine that was given, or else the one for this type of problem."""
        engine = self.engine or engine_for(encoding.problem)
        if encoding.cuts and not isinstance(engine, IncrementalEngine):
            raise Declined(f"the engine for a {type(encoding.problem).__name__} cannot add cuts")
        return engine


def _decode(puzzle: AnyPuzzle, encoding: AnyEncoding, facts: Facts) -> Any:
    """Return the solution. The values of variables are read as a plain function's would be."""
    decoded = encoding.decode(puzzle, facts)
    if isinstance(encoding, VariableEncoding):
        return as_result(puzzle, decoded).solution
    return decoded
