"""The exercise's divide and conquer: one tile at the centre gives every quadrant a hole."""

from collections.abc import Iterator

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import Cell
from tempter.puzzles.tiles import L_TROMINO
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.interface import Limits, Result


class Recursive(BaseSolver[Board, Tiling]):
    """The reference for the exercise's own boards."""

    name = "recursive"
    abilities = Ability.POLL_DEADLINE  # It need not: it takes milliseconds on a small board.
    dependencies = frozenset({Dependency.RECURSION})

    def declines(self, puzzle: Board) -> str | None:
        side = puzzle.height
        if puzzle.tiles.shapes != L_TROMINO.shapes:
            return "it only lays L-trominoes"
        if puzzle.width != side or side.bit_count() != 1 or puzzle.area != side * side - 1:
            return "it only takes a square of side 2^k with one hole"
        return super().declines(puzzle)

    def solve(self, puzzle: Board, limits: Limits) -> Result[Tiling]:
        return Result.of(puzzle, Tiling(tiles(puzzle.height, puzzle.holes[0])))


def tiles(side: int, hole: Cell, top: int = 0, left: int = 0) -> Iterator[list[Cell]]:
    """Yield the centre tile, then those of the four quadrants in reading order."""
    if side == 1:
        return
    half = side // 2
    row, col = top + half, left + half
    centre = [(row - 1, col - 1), (row - 1, col), (row, col - 1), (row, col)]
    holed = 2 * (hole[0] >= row) + (hole[1] >= col)
    yield centre[:holed] + centre[holed + 1 :]
    if half > 1:
        centre[holed] = hole
        yield from tiles(half, centre[0], top, left)
        yield from tiles(half, centre[1], top, col)
        yield from tiles(half, centre[2], row, left)
        yield from tiles(half, centre[3], row, col)
