"""`frontier` for mazes: decides and counts by one sweep along the longer side.

Its work grows about threefold with each cell of the shorter side, and only linearly with the other.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from tempter.puzzles.grid import Cell, Rows
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import ALL, Ability, BaseSolver, Counts
from tempter.solvers.direct import plugs, sweep
from tempter.solvers.direct.plugs import DOWN, RIGHT, SKIP, VISIT
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.direct.sweep import Indices
from tempter.solvers.interface import Deadline, Limits, Progress, Result
from tempter.solvers.lineage import Lineage

_CHOICES = np.arange((VISIT | DOWN | RIGHT) + 1)
_FREE = np.zeros(len(_CHOICES), np.int32)
_PAY_TO_SKIP = (_CHOICES == SKIP).astype(np.int32)
_PAY_TO_VISIT = 1 - _PAY_TO_SKIP

_WIDEST_WITH_QUICK_STEPS = 9
_MOST_CELLS_TO_KEEP = 64
"""Up to here one sweep finds every length, and is kept in case the next T is for the same rows."""


class MazeFrontier(BaseSolver[Maze, Path]):
    """Decides and counts in mazes with one short side."""

    name = "frontier"
    abilities = Ability.COUNT | Ability.COUNT_PATHS
    lineage = frozenset({Lineage.SWEEP, Lineage.REDUCTION})

    def polls_deadline(self, puzzle: Maze) -> bool:
        return min(puzzle.height, puzzle.width) <= _WIDEST_WITH_QUICK_STEPS

    def declines(self, puzzle: Maze) -> str | None:
        if min(puzzle.height, puzzle.width) > plugs.MOST_COLUMNS:
            return f"it needs a side of at most {plugs.MOST_COLUMNS} cells"
        return None

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        deadline = limits.start()
        small = puzzle.height * puzzle.width <= _MOST_CELLS_TO_KEEP
        layout = _kept_layout(puzzle.rows) if small else _Layout(puzzle)
        if layout.grid.rules_out(puzzle.steps):
            return Result.of(puzzle, None, states=0)
        if small:
            search, cost = layout.search_every_length(deadline), puzzle.steps + 1
        else:
            plan = layout.plan_for(puzzle.steps)
            search, cost = sweep.Search(plan, deadline), plan.budget
        path = layout.path(search.choices(cost)) if search.has(cost) else None
        return Result.of(puzzle, path, states=search.states)

    def count(self, puzzle: Maze, limits: Limits, progress: Progress) -> int:
        deadline, layout = limits.start(), _Layout(puzzle)
        if layout.grid.rules_out(puzzle.steps):
            return 0
        plan = layout.plan_for(puzzle.steps)
        return sum(sweep.count(plan, deadline, progress)[plan.budget :])

    def count_paths(
        self, maze: Maze, limits: Limits, progress: Progress, by_length: bool
    ) -> Counts:
        deadline, layout = limits.start(), _Layout(maze)
        if not by_length:
            return {ALL: sum(sweep.count(layout.plan(_FREE, 0), deadline, progress))}
        by_cells = sweep.count(layout.plan_for_every_length(), deadline, progress)
        return {cells - 1: paths for cells, paths in enumerate(by_cells) if paths}


class _Layout:
    """The cells that a path can use, in the order of the sweep."""

    def __init__(self, maze: Maze) -> None:
        self.grid = ReducedGrid(maze)
        self._start, self._door = maze.start, maze.door
        cells = self.grid.usable_cells()
        self._turned = len({col for _, col in cells}) > len({row for row, _ in cells})
        self._cells = sorted(cells, key=self._position)
        self._every_length: sweep.Search | None = None

    def plan(self, costs: Indices, budget: int) -> sweep.Sweep:
        return sweep.Sweep(self._steps(), plugs.FINISHED, costs, budget)

    def plan_for(self, steps: int) -> sweep.Sweep:
        """Plan a sweep in which the paths of `steps` spend the whole budget, the smaller of two."""
        visited, skipped = steps + 1, len(self._cells) - steps - 1
        if visited < skipped:
            return self.plan(_PAY_TO_VISIT, visited)
        return self.plan(_PAY_TO_SKIP, skipped)

    def plan_for_every_length(self) -> sweep.Sweep:
        """A path costs as much as it has cells."""
        return self.plan(_PAY_TO_VISIT, len(self._cells))

    def search_every_length(self, deadline: Deadline) -> sweep.Search:
        if self._every_length is None:
            self._every_length = sweep.Search(self.plan_for_every_length(), deadline)
        return self._every_length

    def path(self, choices: list[int]) -> Path:
        joined: defaultdict[Cell, list[Cell]] = defaultdict(list)
        for cell, choice in zip(self._cells, choices, strict=True):
            for edge, near in self._onward(cell):
                if choice & edge:
                    joined[cell].append(near)
                    joined[near].append(cell)
        path = [self._start]
        while path[-1] != self._door:
            (near,) = joined[path[-1]]
            joined[near].remove(path[-1])
            path.append(near)
        return path

    def _steps(self) -> list[Callable[[sweep.Keys], sweep.Moves]]:
        usable, ends = set(self._cells), (self._start, self._door)
        places = [self._position(cell)[1] for cell in self._cells]
        margin = min(places, default=0)
        steps: list[Callable[[sweep.Keys], sweep.Moves]] = []
        for cell, place in zip(self._cells, places, strict=True):
            exits = sum([edge for edge, near in self._onward(cell) if near in usable])
            steps.append(partial(plugs.moves, place - margin, exits, cell in ends))
        return steps

    def _onward(self, cell: Cell) -> tuple[tuple[int, Cell], tuple[int, Cell]]:
        """The two neighbours that the sweep settles later."""
        row, col = cell
        below, beside = (row + 1, col), (row, col + 1)
        down, right = (beside, below) if self._turned else (below, beside)
        return (DOWN, down), (RIGHT, right)

    def _position(self, cell: Cell) -> Cell:
        """The cell's line in the sweep, and its place along that line."""
        return cell[::-1] if self._turned else cell


@lru_cache(maxsize=1)
def _kept_layout(rows: Rows) -> _Layout:
    return _Layout(Maze(rows, 0))
