"""Depth-first search on sets of cells held as the bits of an integer.

Cell (row, col) is bit `row * stride + col`. The stride is one more than the width: the spare
column is a wall, so a shift by one never wraps round to another row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tempter.puzzles.grid import WALL
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.interface import Deadline, Limits, Result

Cells = int

_AS_BITS = str.maketrans("SD.X", "1110")
_MOST_REMEMBERED_BYTES = 4 * 2**20


class Bitboard(BaseSolver[Maze, Path]):
    """The fastest exact solver for a small maze."""

    name = "bitboard"
    abilities = Ability.POLL_DEADLINE
    dependencies = frozenset({Dependency.BITBOARD})

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        search = _BitSearch(puzzle, limits.start())
        return Result.of(puzzle, search.path(), nodes=search.nodes)


def without_dead_ends(free: Cells, ends: Cells, stride: int) -> Cells:
    """What is left of `free` once every cell but the `ends` has a way in and another way out."""
    while True:
        cells = free | ends
        left, right, up, down = cells << 1, cells >> 1, cells << stride, cells >> stride
        kept = free & (left & right | up & down | (left | right) & (up | down) | ends)
        if kept == free:
            return free
        free = kept


def flood(free: Cells, door: Cells, head: Cells, stride: int) -> tuple[Cells, int]:
    """The free cells joined to the door, and the head's distance from it: 0 if it is cut off."""
    reached, rings, distance = door, 0, 0
    while True:
        rings += 1
        wider = reached | reached << 1 | reached >> 1 | reached << stride | reached >> stride
        if not distance and wider & head:
            distance = rings
        wider &= free
        if wider == reached:
            return reached, distance
        reached = wider


@dataclass(slots=True)
class _Branch:
    """A cell on the path so far, and the ways on from it that are still to be tried."""

    head: int
    free: Cells
    moves: Iterator[int]


class _BitSearch:
    def __init__(self, maze: Maze, deadline: Deadline) -> None:
        text = WALL.join(maze.rows)
        self.nodes = 0
        self._deadline = deadline
        self._steps = maze.steps
        self._stride = maze.width + 1
        self._start = text.index("S")
        self._door = 1 << text.index("D")
        self._open = int(text.translate(_AS_BITS)[::-1], 2)
        even = _even_cells(maze.height, self._stride)
        self._door_colour = even if even & self._door else ~even
        self._tried: set[tuple[int, Cells, int]] = set()
        self._most_tried = _MOST_REMEMBERED_BYTES // (160 + len(text) // 7)

    def path(self) -> Path | None:
        if self._steps % 2 == self._door_colour >> self._start & 1:
            return None  # Every step changes colour.
        trail: list[_Branch] = []
        self._enter(self._start, self._open, trail)
        while trail:
            branch = trail[-1]
            if (cell := next(branch.moves, None)) is None:
                trail.pop()
            elif 1 << cell != self._door:
                self._enter(cell, branch.free, trail)
            elif len(trail) == self._steps:
                return [divmod(each, self._stride) for each in (*(f.head for f in trail), cell)]
        return None

    def _enter(self, cell: int, free: Cells, trail: list[_Branch]) -> None:
        """Add the cell to the trail, unless the door is then out of reach in the steps left."""
        self.nodes += 1
        self._deadline.check()
        head, steps = 1 << cell, self._steps - len(trail)
        free = without_dead_ends(free ^ head, head | self._door, self._stride)
        if not self._has_room(free, steps):
            return
        free, distance = flood(free, self._door, head, self._stride)
        is_in_reach = 0 < distance <= steps and self._has_room(free, steps)
        if is_in_reach and self._is_new(cell, free, steps):
            trail.append(_Branch(cell, free, self._moves(cell, free)))

    def _has_room(self, free: Cells, steps: int) -> bool:
        """Say whether each colour has enough cells for steps that end on the door's colour."""
        like_door = (free & self._door_colour).bit_count()
        return like_door >= (steps + 1) // 2 and free.bit_count() - like_door >= steps // 2

    def _is_new(self, cell: int, free: Cells, steps: int) -> bool:
        """Note a position, and say whether it is new. One that comes again has failed before."""
        if (position := (cell, free, steps)) in self._tried:
            return False
        if len(self._tried) > self._most_tried:
            self._tried.clear()
        self._tried.add(position)
        return True

    def _moves(self, cell: int, free: Cells) -> Iterator[int]:
        """Return the free neighbours, those with fewest exits first, which wastes fewest cells."""
        stride = self._stride
        padded = free << stride  # So that no shift below is by a negative number.
        cross = 1 | 0b101 << stride - 1 | 1 << 2 * stride
        around = cell - stride, cell - 1, cell + 1, cell + stride
        moves = [near for near in around if padded >> near + stride & 1]
        if len(moves) > 1:
            moves.sort(key=lambda near: (padded >> near & cross).bit_count())
        return iter(moves)


@lru_cache(maxsize=64)
def _even_cells(height: int, stride: int) -> Cells:
    """The cells that a chessboard would paint like the first."""
    stripes = "10" * stride
    rows = [stripes[row % 2 :][:stride] for row in range(height)]
    return int("".join(rows)[::-1], 2)
