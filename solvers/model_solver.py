"""One encoder plus one engine is one solver."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tempter.models import Cnf, Encoding, ExactCover
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import memory
from tempter.solvers.engines import Engine, Statistics
from tempter.solvers.interface import AnyResult, Limits, Result, Undecided

# The model, its copies inside the engine, and the start of a search; measured, and rounded up.
_BYTES_PER_VARIABLE = 7000


@dataclass(frozen=True)
class ModelSolver:
    name: str
    encoder: Callable[..., Encoding[Any]]
    options: Mapping[str, object]
    engine: Engine | None = None
    """None picks the engine from the kind of problem that the encoder returns."""

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        if estimate := getattr(self.encoder, "estimate_variables", None):
            needed = estimate(puzzle, **self.options) * _BYTES_PER_VARIABLE
            return memory.shortage("the model", needed)
        return None

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        deadline = limits.start()
        encoding, engine = self._build(puzzle)
        built = deadline.elapsed
        stats: Statistics = {}
        try:
            facts = engine.first(encoding, deadline, stats)
            result = Result.of(puzzle, None if facts is None else encoding.decode(puzzle, facts))
        except Undecided as failure:
            result = Result(puzzle, failure.status, reason=str(failure))
        searched = deadline.elapsed - built
        return replace(result, build_seconds=built, solve_seconds=searched, statistics=stats)

    def solutions(self, puzzle: AnyPuzzle, limits: Limits) -> Iterator[Any]:
        deadline = limits.start()
        encoding, engine = self._build(puzzle)
        return (encoding.decode(puzzle, facts) for facts in engine.every(encoding, deadline))

    def export(self, puzzle: AnyPuzzle) -> str:
        encoding, engine = self._build(puzzle)
        return engine.export(encoding)

    def _build(self, puzzle: AnyPuzzle) -> tuple[Encoding[Any], Engine]:
        encoding = self.encoder(puzzle, **self.options)
        if not isinstance(encoding, Encoding):
            raise TypeError(f"an encoder must return an Encoding, not {type(encoding).__name__}")
        return encoding, self.engine or _engine_for(encoding.problem)


def _engine_for(problem: object) -> Engine:
    if isinstance(problem, ExactCover):
        from tempter.solvers.engines.dlx import Dlx

        return Dlx()
    if isinstance(problem, Cnf):
        from tempter.solvers.engines.sat import Sat

        return Sat()

    from ortools.sat.python.cp_model import CpModel

    from tempter.solvers.engines.cpsat import CpSat

    if not isinstance(problem, CpModel):
        raise TypeError(f"a problem is a CpModel, Cnf or ExactCover, not {type(problem).__name__}")
    return CpSat()
