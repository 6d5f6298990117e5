"""`frontier` for mazes: decides and counts by one sweep along the longer side.

Its work grows about threefold with each cell of the shorter side, and only linearly with the other.
The moves are those of Knuth's Simpath, with brackets for the loose ends.

A key has a *plug* of two bits for each column: the end of a piece of path, if there is one,
in that column's first unsettled cell.

        . . . . .       The settled cells are dots, and the cell in column 2 is next.
        . . 2 3 4       A piece that steps right onto a plug is joined to it at once,
        0 1             which makes a third fewer keys.

Pieces cannot cross, so the two ends of each pair up like brackets.

The invariant: the settled cells hold pieces of path and no loop, and every loose end is a plug.
In the key `( ( ) ) T`, the outer two plugs are the ends of one piece, the inner two are those of
another, and the piece at T comes from the start or the door. To join `(` to the `)` after it would
close a loop, so that move is dropped. To join `)` to a `(` makes two pieces one.

The source is Knuth, The Art of Computer Programming, section 7.1.4, exercise 225.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache, partial

import numpy as np

from tempter.puzzles.grid import Cell, Rows
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import ALL, Ability, BaseSolver, Counts
from tempter.solvers.compiling import compiled, helper
from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct import sweep
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.direct.sweep import Indices, Words
from tempter.solvers.interface import Limits, Progress, Result

_OPENS, _CLOSES = 1, 2
_TIED = 3
"""The piece's other end is the start or the door."""

_MOST_COLUMNS = 30
_FINISHED = 1 << 62
"""The key once the start is joined to the door."""
_PASSED = 1 << 61
"""Set while the next cell is where two ends have been joined."""
_DEAD = -1

# A choice says whether the path visits the cell, and which edges it adds there.
_SKIP, _VISIT, _DOWN, _RIGHT = 0, 1, 2, 4
_CHOICES = np.arange((_VISIT | _DOWN | _RIGHT) + 1)
_FREE = np.zeros(len(_CHOICES), np.int32)
_PAY_TO_SKIP = (_CHOICES == _SKIP).astype(np.int32)
_PAY_TO_VISIT = 1 - _PAY_TO_SKIP

_WIDEST_WITH_QUICK_STEPS = 9


class MazeFrontier(BaseSolver[Maze, Path]):
    """Decides and counts in mazes with one short side."""

    name = "frontier"
    abilities = Ability.COUNT | Ability.COUNT_PATHS
    dependencies = frozenset({Dependency.SWEEP, Dependency.REDUCTION})

    def polls_deadline(self, puzzle: Maze) -> bool:
        return min(puzzle.height, puzzle.width) <= _WIDEST_WITH_QUICK_STEPS

    def declines(self, puzzle: Maze) -> str | None:
        if min(puzzle.height, puzzle.width) > _MOST_COLUMNS:
            return f"it needs a side of at most {_MOST_COLUMNS} cells"
        return None

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        deadline, layout = limits.start(), _layout_of(puzzle.rows)
        if layout.grid.rules_out(puzzle.steps):
            return Result.of(puzzle, None, states=0)
        search = sweep.Search(layout.plan_for(puzzle.steps), deadline)
        path = None if (choices := search.choices()) is None else layout.path(choices)
        return Result.of(puzzle, path, states=search.states)

    def count(self, puzzle: Maze, limits: Limits, progress: Progress) -> int:
        deadline, layout = limits.start(), _layout_of(puzzle.rows)
        if layout.grid.rules_out(puzzle.steps):
            return 0
        plan = layout.plan_for(puzzle.steps)
        return sum(sweep.count(plan, deadline, progress)[plan.budget :])

    def count_paths(
        self, maze: Maze, limits: Limits, progress: Progress, by_length: bool
    ) -> Counts:
        deadline, layout = limits.start(), _layout_of(maze.rows)
        if not by_length:
            return {ALL: sum(sweep.count(layout.plan(_FREE, 0), deadline, progress))}
        by_cells = sweep.count(layout.plan(_PAY_TO_VISIT, maze.area), deadline, progress)
        return {cells - 1: paths for cells, paths in enumerate(by_cells) if paths}


class _Layout:
    """The cells that a path can use, in the order of the sweep."""

    def __init__(self, maze: Maze) -> None:
        self.grid = ReducedGrid(maze)
        self._start, self._door = maze.start, maze.door
        cells = self.grid.usable_cells()
        self._turned = len({col for _, col in cells}) > len({row for row, _ in cells})
        self._cells = sorted(cells, key=self._position)

    def plan(self, costs: Indices, budget: int) -> sweep.Sweep:
        return sweep.Sweep(self._steps, _FINISHED, costs, budget)

    def plan_for(self, steps: int) -> sweep.Sweep:
        """Plan a sweep in which the paths of `steps` spend the whole budget, the smaller of two."""
        visited, skipped = steps + 1, len(self._cells) - steps - 1
        if visited < skipped:
            return self.plan(_PAY_TO_VISIT, visited)
        return self.plan(_PAY_TO_SKIP, skipped)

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

    @cached_property
    def _steps(self) -> list[Callable[[sweep.Keys], sweep.Moves]]:
        usable, ends = set(self._cells), (self._start, self._door)
        places = [self._position(cell)[1] for cell in self._cells]
        margin = min(places, default=0)
        steps: list[Callable[[sweep.Keys], sweep.Moves]] = []
        for cell, place in zip(self._cells, places, strict=True):
            exits = sum([edge for edge, near in self._onward(cell) if near in usable])
            steps.append(partial(_settle, place - margin, exits, cell in ends))
        return steps

    def _onward(self, cell: Cell) -> tuple[tuple[int, Cell], tuple[int, Cell]]:
        """The two neighbours that the sweep settles later."""
        row, col = cell
        below, beside = (row + 1, col), (row, col + 1)
        down, right = (beside, below) if self._turned else (below, beside)
        return (_DOWN, down), (_RIGHT, right)

    def _position(self, cell: Cell) -> Cell:
        """The cell's line in the sweep, and its place along that line."""
        return cell[::-1] if self._turned else cell


@lru_cache(maxsize=1)  # Bulk work asks about one layout for every T in turn.
def _layout_of(rows: Rows) -> _Layout:
    return _Layout(Maze(rows, 0))


def _settle(col: int, exits: int, is_end: bool, keys: Words) -> sweep.Moves:
    """Return the moves at a cell that may be left by `exits`, and may be the start or the door."""
    return sweep.Moves(*_moves(keys, 2 * col, exits, is_end))


@helper
def _partner(plugs: int, place: int, bracket: int) -> int:
    """The place of the other end, for a bracket that has been taken from this cell."""
    direction, depth = (2 if bracket == _OPENS else -2), 1
    while depth:
        place += direction
        plug = plugs >> place & 3
        depth += (plug == bracket) - (plug == _OPENS + _CLOSES - bracket)
    return place


@helper
def _joined(rest: int, place: int, left: int, top: int) -> int:
    """The key after two ends meet in a cell. `rest` is the key without them."""
    if left == top == _TIED:
        return _DEAD if rest else _FINISHED
    if left == _OPENS and top == _CLOSES:
        return _DEAD  # The ends of one piece: it would be a loop.
    if left == _CLOSES and top == _OPENS:
        return rest
    far = _partner(rest, place, min(left, top))
    return rest & ~(3 << far) | max(left, top) << far


@helper
def _stepped_right(rest: int, place: int, plug: int) -> int:
    """The key after an end moves into the next cell, which is at `place`."""
    top = rest >> place & 3
    if not top:
        return rest | plug << place
    return _joined(rest & ~(3 << place), place, plug, top) | _PASSED  # `_DEAD` has every bit set.


@helper
def _options(key: int, place: int, exits: int, is_end: bool) -> tuple[int, int, int, int]:
    """A choice and its child, then another. A child that does not exist is `_DEAD`."""
    plug, rest = key >> place & 3, key & ~(3 << place)
    if key & _PASSED:
        return _VISIT, _DEAD if is_end else key ^ _PASSED, _VISIT, _DEAD
    if plug and is_end:
        return _VISIT, _joined(rest, place, plug, _TIED), _VISIT, _DEAD
    if plug or is_end:
        onward = _TIED if is_end else plug
        down = rest | onward << place if exits & _DOWN else _DEAD
        right = _stepped_right(rest, place + 2, onward) if exits & _RIGHT else _DEAD
        return _VISIT | _DOWN, down, _VISIT | _RIGHT, right
    if exits == _DOWN | _RIGHT and key != _FINISHED:
        new_piece = _stepped_right(rest | _OPENS << place, place + 2, _CLOSES)
        return _SKIP, key, _VISIT | exits, new_piece
    return _SKIP, key, _VISIT, _DEAD


@compiled("(i8[::1], i8, i8, b1)")
def _moves(keys: Words, place: int, exits: int, is_end: bool) -> tuple[Indices, Indices, Words]:
    sources = np.empty(2 * len(keys), np.int32)
    choices = np.empty(2 * len(keys), np.int32)
    children = np.empty(2 * len(keys), np.int64)
    size = 0
    for source, key in enumerate(keys):
        options = _options(key, place, exits, is_end)
        for choice, child in options[:2], options[2:]:
            sources[size], choices[size], children[size] = source, choice, child
            size += child != _DEAD
    return sources[:size], choices[:size], children[:size]
