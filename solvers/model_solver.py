"""One encoder plus one engine is one solver."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from tempter.models.encoding import AnyEncoding, Encoding, estimated_variables
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers import memory
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.engines import AnyEngine, Statistics, engine_for
from tempter.solvers.interface import AnyResult, Limits, Progress, Result, Undecided

# The model, its copies inside the engine, and the start of a search; measured, and rounded up.
_BYTES_PER_VARIABLE = 7000


class ModelSolver(BaseSolver[AnyPuzzle, Solution]):
    """Encodes a puzzle, has the engine solve the problem, and decodes what is true."""

    abilities = Ability.LIST | Ability.EXPORT | Ability.LIMIT_COPIES

    def __init__(
        self,
        name: str,
        encoder: Callable[..., AnyEncoding],
        options: Mapping[str, object],
        engine: AnyEngine | None = None,
    ) -> None:
        """With no engine given, the type of each problem picks one."""
        self.name, self.encoder, self.options, self.engine = name, encoder, options, engine

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        variables = estimated_variables(self.encoder, puzzle, self.options)
        return memory.shortage("the model", variables * _BYTES_PER_VARIABLE)

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        deadline = limits.start()
        encoding, engine = self.build(puzzle)
        built = deadline.elapsed
        stats: Statistics = {}
        try:
            facts = engine.first(encoding, deadline, stats)
            result = Result.of(puzzle, None if facts is None else encoding.decode(puzzle, facts))
        except Undecided as failure:
            result = failure.as_result(puzzle)
        searched = deadline.elapsed - built
        return replace(result, build_seconds=built, solve_seconds=searched, statistics=stats)

    def solutions(self, puzzle: AnyPuzzle, limits: Limits) -> Iterator[Solution]:
        deadline = limits.start()
        encoding, engine = self.build(puzzle)
        return (encoding.decode(puzzle, facts) for facts in engine.every(encoding, deadline))

    def count(self, puzzle: AnyPuzzle, limits: Limits, progress: Progress) -> int:
        """Only a model of ours declares this. A user's is counted by its verified solutions."""
        deadline = limits.start()
        encoding, engine = self.build(puzzle)
        return engine.count(encoding, deadline)

    def export(self, puzzle: AnyPuzzle) -> str:
        encoding, engine = self.build(puzzle)
        return engine.export(encoding)

    def build(self, puzzle: AnyPuzzle) -> tuple[AnyEncoding, AnyEngine]:
        """Run the encoder, and find the engine for what it returns."""
        encoding = self.encoder(puzzle, **self.options)
        if not isinstance(encoding, Encoding):
            raise TypeError(f"an encoder must return an Encoding, not {type(encoding).__name__}")
        return encoding, self.engine or engine_for(encoding.problem)
