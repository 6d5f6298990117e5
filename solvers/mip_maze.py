"""`mip`: integer programming, for one length or for the longest.

Bounds come from `direct/branch_and_cut.py`, each with a proof that the audit has checked. Paths
come from the programme of `models/maze/mip.py`. The engine solves that quickly once each cell that
the relaxation visits wholly, or not at all, is fixed so. A loop that runs beside another piece is
then merged into it, so only the few that are left need cuts.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise
from random import Random
from typing import Annotated, cast

from tempter.audit.bound import LengthBound
from tempter.audit.reasons import CutOff
from tempter.models.encoding import Encoding
from tempter.models.facts import Move, path_from_moves
from tempter.models.maze import mip
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze, Path
from tempter.solvers import resources
from tempter.solvers.base import NO_PATH, Ability, BaseSolver, Bounds
from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct.branch_and_cut import BranchAndCut, Usage
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.direct.rewiring import PathCover
from tempter.solvers.engines.mip import Backend, Mip
from tempter.solvers.interface import Deadline, Limits, Result, Undecided
from tempter.solvers.model_solver import ModelSolver

_FIRST_ROUNDING = 4
"""The engine is asked for a path after so many rounds of cuts, and after each power of that."""
_NEARLY_WHOLE = 0.999


class MazeMip(BaseSolver[Maze, Path]):
    """Strong at bounds in any maze, and at paths on open floors."""

    name = "mip"
    abilities = Ability.LIST | Ability.LONGEST
    dependencies = frozenset({Dependency.MAZE_MODELS})
    """No answer rests on the direct algorithms that it uses: all that they find is checked."""

    def __init__(
        self,
        *,
        engine: Backend = "highs",
        trust: Annotated[bool, "Take the engine's word for a NO that no bound shows"] = True,
    ) -> None:
        self._mip, self._trust = Mip(engine=engine), trust
        if not trust:  # Only the engine could say that a list is complete.
            self.abilities &= ~Ability.LIST

    def declines(self, puzzle: Maze) -> str | None:
        """Decline a maze whose programme would not fit in memory."""
        return ModelSolver(self.name, mip.encode, {}).declines(puzzle)

    def solutions(self, puzzle: Maze, limits: Limits) -> Iterator[Path]:
        """Yield the paths that the engine lists by itself."""
        deadline, encoding = limits.start(), mip.encode(puzzle)
        return (encoding.decode(puzzle, moves) for moves in self._mip.every(encoding, deadline))

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        """Find a bound below T, or a path that can be shortened to T, or else ask the engine."""
        deadline, grid = limits.start(), ReducedGrid(puzzle)
        if not grid.shortest:
            CutOff().check(puzzle)
            return Result.of(puzzle, None)
        search = _PathsAndBounds(grid, self._mip, deadline)
        built = deadline.elapsed
        result = Result.of(puzzle, search.exactly(puzzle.steps, self._trust), **search.statistics)
        return replace(result, build_seconds=built, solve_seconds=deadline.elapsed - built)

    def longest(self, maze: Maze, limits: Limits, known: Bounds) -> Iterator[Bounds]:
        """Refute the bound, and then the new one, until a path meets it."""
        deadline, grid = limits.start(), ReducedGrid(maze)
        if not grid.shortest:
            CutOff().check(maze)
            yield NO_PATH
            return
        yield (known := known & Bounds(grid.cells(grid.shortest)))
        search = _PathsAndBounds(grid, self._mip, deadline)
        while not known.is_closed:
            for found in search.refute(known.bound, known.steps + 1, known.bound):
                yield (known := known & found)


class _PathsAndBounds:
    def __init__(self, grid: ReducedGrid, engine: Mip, deadline: Deadline) -> None:
        self._grid, self._engine, self._deadline = grid, engine, deadline
        self._prover = BranchAndCut(grid, deadline)
        self._rounds, self._next_rounding = 0, _FIRST_ROUNDING
        self.statistics = dict[str, int]()

    @cached_property
    def _programme(self) -> mip.Programme:
        programme = mip.Programme(self._grid.maze)
        programme.model.maximize(programme.steps)
        return programme

    def refute(self, steps: int, least: int, most: int) -> Iterator[Bounds]:
        """Yield paths, and last a bound below `steps` or a path that long.

        The engine is asked only for lengths from `least` to `most`.
        """
        for found in self._prover.refute(steps):
            if isinstance(found, LengthBound):
                yield Bounds(bound=found.steps - 2, proof=found)
                return
            self._rounds += 1
            if self._rounds == self._next_rounding:
                self._next_rounding *= _FIRST_ROUNDING
                if path := self._find_path(least, most, self._visits(found)):
                    least = max(least, len(path))
                    yield Bounds(path)
            usage = found
        moves = self._moves(cells for cells, x in usage if x > 0.5)
        yield Bounds(path_from_moves(self._grid.maze, moves))

    def exactly(self, steps: int, trust: bool) -> Path | None:
        """Return a path of so many steps, or None if there is none."""
        for found in self.refute(steps, steps, self._grid.most_steps):
            if found.proof:
                return None
            if found.steps >= steps:
                break
        path: Path | None = found.path
        while path:
            numbers = self._grid.shorten(self._grid.numbers(path), steps)
            if len(numbers) == steps + 1:
                return self._grid.cells(numbers)
            path = self._find_path(steps, steps, {})
        if not trust:
            raise Undecided("only the engine, in floating point, rules out this length")
        return None

    def _visits(self, usage: Usage) -> dict[Cell, float]:
        """Return how much of each cell a solution of the relaxation visits."""
        visits = dict.fromkeys(self._grid.usable_cells(), 0.0)
        for cells, x in usage:
            for cell in chain.from_iterable(pairwise(self._grid.cells(cells))):
                visits[cell] += x / 2
        return visits

    def _find_path(self, least: int, most: int, visits: Mapping[Cell, float]) -> Path | None:
        """Solve in whole numbers, merge the loops that can be merged, and cut the others."""
        grid, programme = self._grid, self._programme
        programme.require_steps(least, most)
        programme.fix({c: v > 0.5 for c, v in visits.items() if max(v, 1 - v) > _NEARLY_WHOLE})
        encoding = Encoding(programme.model, programme.used, path_from_moves)
        if (found := self._engine.first(encoding, self._deadline, self.statistics)) is None:
            return None
        with resources.clock_stopped():  # It loads compiled code, which a bound does not need.
            from tempter.solvers.direct.polish import join_loops
        cover = PathCover(grid, map(grid.numbers, cast(list[Move], found)), Random(0))
        path = join_loops(grid, cover, self._deadline)
        for cut in programme.cuts(self._moves(cover.loops())):
            programme.model.add_linear_constraint(cut)
        return grid.cells(path)

    def _moves(self, routes: Iterable[list[int]]) -> list[Move]:
        return [Move(*step) for route in routes for step in pairwise(self._grid.cells(route))]
