"""A puzzle's own symmetries, and the classes into which they sort its solutions.

Of the eight turns and flips of a grid, a puzzle's own are those that leave it as it is: its
walls, a maze's start and door, and a board's pieces. They form a group, and each takes a solution
to a solution. A class can be smaller than the group, since a solution may be its own image.

>>> board = Board.rectangle(2, 2, tiles="domino")
>>> lying = Tiling([[(0, 0), (0, 1)], [(1, 0), (1, 1)]])
>>> len(own_symmetries(board)), len(images(board, lying))
(8, 2)
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TypeVar

from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.grid import AnyPuzzle, Cell, Puzzle, Rows, transposed
from tempter.puzzles.maze import Path
from tempter.puzzles.tiles import shape_of

S = TypeVar("S", Path, Tiling)
_Parts = tuple[Cell, ...] | tuple[Tile, ...]


@dataclass(frozen=True)
class Symmetry:
    """Up to three flips of a grid of this size, which are made in the order of the fields."""

    height: int
    width: int
    flips_rows: bool
    flips_columns: bool
    transposes: bool

    def of_cell(self, cell: Cell) -> Cell:
        """Return where the cell goes."""
        row, col = cell
        if self.flips_rows:
            row = self.height - 1 - row
        if self.flips_columns:
            col = self.width - 1 - col
        return (col, row) if self.transposes else (row, col)

    def of_rows(self, rows: Rows) -> Rows:
        """Return what the grid becomes."""
        if self.flips_rows:
            rows = rows[::-1]
        if self.flips_columns:
            rows = tuple([row[::-1] for row in rows])
        return transposed(rows) if self.transposes else rows


@lru_cache(maxsize=1)  # It is asked again for each solution of one puzzle.
def own_symmetries(puzzle: AnyPuzzle) -> tuple[Symmetry, ...]:
    """Return the turns and flips that leave the puzzle as it is. The first moves nothing."""
    flips = product((False, True), repeat=3)
    every = (Symmetry(puzzle.height, puzzle.width, *chosen) for chosen in flips)
    return tuple(symmetry for symmetry in every if _preserves(symmetry, puzzle))


def images(puzzle: Puzzle[S], solution: S) -> list[S]:
    """Return the class of a solution: each distinct image of it once, in a fixed order."""
    return [puzzle.as_solution(parts) for parts in sorted(set(_moved(puzzle, solution)))]


def canonical(puzzle: Puzzle[S], solution: S) -> S:
    """Return the first of its images, which is hashable and the same for all of its class."""
    return puzzle.as_solution(min(_moved(puzzle, solution)))


def one_of_each_class(puzzle: Puzzle[S], solutions: Iterable[S]) -> Iterator[S]:
    """Yield the first of each class to arrive, whether or not the rest of it ever does."""
    seen: set[S] = set()
    for solution in solutions:
        representative = canonical(puzzle, solution)
        if representative not in seen:
            seen.add(representative)
            yield solution


def _preserves(symmetry: Symmetry, puzzle: AnyPuzzle) -> bool:
    if symmetry.of_rows(puzzle.rows) != puzzle.rows:
        return False
    # A piece may become another, as L becomes J, if that has as many copies.
    pieces = puzzle.tiles.pieces if isinstance(puzzle, Board) else ()
    return {(frozenset(piece.shapes), piece.copies) for piece in pieces} == {
        (frozenset(shape_of(map(symmetry.of_cell, shape)) for shape in piece.shapes), piece.copies)
        for piece in pieces
    }


def _moved(puzzle: Puzzle[S], solution: S) -> Iterator[_Parts]:
    """Yield its image under each symmetry, as tuples that are equal if the solutions are."""
    for symmetry in own_symmetries(puzzle):
        if isinstance(solution, Tiling):
            yield tuple(sorted([tuple(sorted(map(symmetry.of_cell, tile))) for tile in solution]))
        else:
            yield tuple(map(symmetry.of_cell, solution))
