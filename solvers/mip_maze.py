"""`mip`: runs the integer programme of `models/maze/mip.py`, for one length or for the longest.

The engine alone could solve it, by cutting each loop and starting again. Two things spare most of
those rounds. The relaxation, which is quick to solve, is cut first. And a loop that runs beside
another piece is merged into it, so only the few that are left need cuts.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from ortools.math_opt.python import mathopt

from tempter.models.facts import Move, path_from_moves
from tempter.models.maze import mip
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.bounds import NO_PATH, Bounds
from tempter.solvers.engines.mip import Backend, Mip, has_solution
from tempter.solvers.interface import Deadline, Limits, Result
from tempter.solvers.lineage import Lineage
from tempter.solvers.model_solver import ModelSolver

_IDLE_ROUNDS = 2
"""The relaxation is cut until so many rounds in a row have not lowered its bound."""
_MARGIN = 0.25
"""Is added to a bound before it is rounded down. Rounding errors are thousands of times less."""
_GAP = 1.5
"""Lengths go up in twos, so a solution this near to the bound is the best, with the margin too."""
_NEARLY = 0.9
"""From this share of the bound on, to lower the bound may well be all that is needed."""


class MazeMip(BaseSolver[Maze, Path]):
    """Strong on open floors, where the relaxation is nearly exact."""

    name = "mip"
    abilities = Ability.LIST | Ability.LONGEST
    lineage = frozenset({Lineage.MAZE_MODELS})

    def __init__(self, *, engine: Backend = "highs") -> None:
        self._mip = Mip(engine=engine)

    def declines(self, puzzle: Maze) -> str | None:
        """The programme has to fit in memory."""
        return ModelSolver(self.name, mip.encode, {}).declines(puzzle)

    def solutions(self, puzzle: Maze, limits: Limits) -> Iterator[Path]:
        """The engine lists them by itself."""
        deadline, encoding = limits.start(), mip.encode(puzzle)
        return (encoding.decode(puzzle, moves) for moves in self._mip.every(encoding, deadline))

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        """A path of T steps, or that the programme has no solution."""
        deadline = limits.start()
        search = _Search(puzzle, self._mip, deadline)
        built = deadline.elapsed
        path = search.exactly(puzzle.steps)
        model = search.programme.model
        size = {
            "variables": model.get_num_variables(),
            "constraints": model.get_num_linear_constraints(),
        }
        result = Result.of(puzzle, path, nodes=search.nodes, **size)
        return replace(result, build_seconds=built, solve_seconds=deadline.elapsed - built)

    def longest(self, maze: Maze, limits: Limits, known: Bounds) -> Iterator[Bounds]:
        """The bounds of the relaxation, and then the paths and bounds of the programme."""
        search = _Search(maze, self._mip, limits.start())
        for bound in search.relaxed_bounds():
            known &= Bounds(bound=bound)
            yield known
        # To refute a length is far quicker than to find a best path. So if another solver has
        # found a path that is nearly long enough, we leave paths to it and test only the bound.
        from_above = known.steps >= _NEARLY * known.bound
        if from_above:
            known &= search.root_bound()
            yield known
        while not known.is_closed:
            known &= search.between(known.bound if from_above else known.steps + 1, known.bound)
            yield known


class _Search:
    def __init__(self, maze: Maze, engine: Mip, deadline: Deadline) -> None:
        self._maze, self._engine, self._deadline = maze, engine, deadline
        self.programme = mip.Programme(maze)
        self.programme.model.maximize(self.programme.steps)
        self.nodes = 0

    def relaxed_bounds(self) -> Iterator[int]:
        """Solve with fractions allowed, and cut what comes loose, while that lowers the bound."""
        model, bounds = self.programme.model, list[int]()
        for variable in model.variables():
            variable.integer = False
        while len(bounds) <= _IDLE_ROUNDS or bounds[-1] < bounds[-1 - _IDLE_ROUNDS]:
            result = self._engine.optimise(model, self._deadline)
            if not has_solution(result, self._deadline):
                yield NO_PATH.bound
                break
            bounds.append(self._bound(result))
            yield bounds[-1]
            if not self._cut(self._shares(result), each=1):
                break
        for variable in model.variables():
            variable.integer = True

    def root_bound(self) -> Bounds:
        bound = self._engine.root_bound(self.programme.model, self._deadline)
        return Bounds() if bound is None else Bounds(bound=self._rounded_down(bound))

    def exactly(self, steps: int) -> Path | None:
        for bound in self.relaxed_bounds():
            if bound < steps:
                return None
        if steps >= _NEARLY * bound and self.root_bound().bound < steps:
            return None
        self.programme.require_steps(steps, steps)
        while (found := self._path_and_bound()) is not None:
            if found.steps == steps:
                return found.path
        return None

    def between(self, least: int, most: int) -> Bounds:
        """One round of looking for a path of such a length, when no path is longer than `most`."""
        wanted = self.programme.require_steps(least, most)
        found = self._path_and_bound()
        self.programme.model.delete_linear_constraint(wanted)
        return found or Bounds(bound=self._rounded_down(least - 1))

    def _path_and_bound(self) -> Bounds | None:
        """Solve in whole numbers, merge what loops can be merged, and cut the others."""
        result = self._engine.optimise(self.programme.model, self._deadline, _GAP)
        self.nodes += result.solve_stats.node_count
        if not has_solution(result, self._deadline):
            return None
        moves = mip.merge_loops([move for move, x in self._shares(result).items() if x > 0.5])
        self._cut(dict.fromkeys(moves, 1))
        path = path_from_moves(self._maze, mip.without_loops(self._maze, moves))
        return Bounds(path, self._bound(result))

    def _shares(self, result: mathopt.SolveResult) -> dict[Move, float]:
        used = self.programme.used
        return dict(zip(used, result.variable_values(list(used.values())), strict=True))

    def _cut(self, shares: mip.Shares, each: int = 12) -> bool:
        cuts = self.programme.cuts(shares, each)
        for cut in cuts:
            self.programme.model.add_linear_constraint(cut)
        return bool(cuts)

    def _bound(self, result: mathopt.SolveResult) -> int:
        bounds = result.termination.objective_bounds
        return self._rounded_down(max(bounds.dual_bound, bounds.primal_bound))

    def _rounded_down(self, bound: float) -> int:
        """The greatest length of the right parity that the bound allows."""
        steps = math.floor(bound + _MARGIN)
        return max(steps - (steps - self.programme.parity) % 2, NO_PATH.bound)
