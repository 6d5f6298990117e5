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
from tempter.solvers.bracket import NO_PATH, Bracket
from tempter.solvers.engines.mip import Backend, Mip, has_solution
from tempter.solvers.interface import Deadline, Limits, Result
from tempter.solvers.lineage import Lineage
from tempter.solvers.model_solver import ModelSolver

_RELAXED_ROUNDS = 4
_MARGIN = 0.25
"""Is added to a bound before it is rounded down. Rounding errors are thousands of times less."""
_GAP = 1.5
"""Lengths go up in twos, so a solution this near to the bound is the best, with the margin too."""
_NEARLY = 0.97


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

    def longest(self, maze: Maze, limits: Limits, known: Bracket) -> Iterator[Bracket]:
        """The bounds of the relaxation, and then the paths and bounds of the programme."""
        search = _Search(maze, self._mip, limits.start())
        for bound in search.relaxed_bounds():
            known &= Bracket(bound=bound)
            yield known
        while not known.is_closed:
            known &= search.improve_on(known)
            yield known


class _Search:
    def __init__(self, maze: Maze, engine: Mip, deadline: Deadline) -> None:
        self._maze, self._engine, self._deadline = maze, engine, deadline
        self.programme = mip.Programme(maze)
        self.programme.model.maximize(self.programme.steps)
        self.nodes = 0

    def relaxed_bounds(self) -> Iterator[int]:
        """Solve with fractions allowed, and cut what comes loose, for a few rounds."""
        model = self.programme.model
        for variable in model.variables():
            variable.integer = False
        for _ in range(_RELAXED_ROUNDS):
            result = self._engine.optimise(model, self._deadline)
            if not has_solution(result, self._deadline):
                yield NO_PATH.bound
                return
            yield self._bound(result)
            if not self._cut(self._shares(result), each=1):
                break
        for variable in model.variables():
            variable.integer = True

    def exactly(self, steps: int) -> Path | None:
        if any(bound < steps for bound in self.relaxed_bounds()):
            return None
        self.programme.require_steps(steps, steps)
        while (found := self._path_and_bound()) is not None:
            if found.steps == steps:
                return found.path
        return None

    def improve_on(self, known: Bracket) -> Bracket:
        """One round towards a longer path or a lower bound."""
        # To refute one length is far quicker than to find a best solution. So if the known path
        # is nearly long enough, and somebody else is good at paths, only the bound is tested.
        least = known.bound if known.steps >= _NEARLY * known.bound else known.steps + 1
        wanted = self.programme.require_steps(least, known.bound)
        found = self._path_and_bound()
        self.programme.model.delete_linear_constraint(wanted)
        return found or Bracket(bound=self._rounded_down(least - 1))

    def _path_and_bound(self) -> Bracket | None:
        """Solve in whole numbers, merge what loops can be merged, and cut the others."""
        result = self._engine.optimise(self.programme.model, self._deadline, _GAP)
        self.nodes += result.solve_stats.node_count
        if not has_solution(result, self._deadline):
            return None
        moves = mip.merge_loops([move for move, x in self._shares(result).items() if x > 0.5])
        self._cut(dict.fromkeys(moves, 1))
        path = path_from_moves(self._maze, mip.without_loops(self._maze, moves))
        return Bracket(path, self._bound(result))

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
        return self._rounded_down(math.floor(max(bounds.dual_bound, bounds.primal_bound) + _MARGIN))

    def _rounded_down(self, steps: int) -> int:
        return max(steps - (steps - self.programme.parity) % 2, NO_PATH.bound)
