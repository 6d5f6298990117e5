"""What rules out a tiling at a glance: a cell that no tile fits, an area, or a colouring.

A set of cells is one integer, with a bit for each cell of the `FlatBoard`. The places where a shape
fits are then the floor, shifted back by each of the shape's cells and intersected.

>>> Obstacles(Board("X.../..../..../...X", "domino")).colouring()
('.#', '#.')
"""

from collections.abc import Iterator
from functools import reduce
from itertools import product
from math import gcd
from operator import and_, or_

from tempter.puzzles.board import Board
from tempter.puzzles.grid import FLOOR, WALL, Cell, Rows
from tempter.solvers.direct.layout import FlatBoard

_AS_BITS = str.maketrans(FLOOR + WALL, "10")
_LONGEST_PERIOD = 6
_MARK = "#"


class Obstacles:
    """Looks for obstacles on one board. Each search returns what it found, or None."""

    def __init__(self, board: Board) -> None:
        self._board, self._layout = board, FlatBoard(board)
        self._floor = _bits(self._layout.text.translate(_AS_BITS))
        self._fits = [
            reduce(and_, (self._floor >> cell for cell in shape)) for shape in self._layout.shapes
        ]

    def exist(self) -> bool:
        """Say whether any of them is there. With gaps, only too many copies are an obstacle."""
        tiles, area = self._board.tiles, self._board.area
        required = sum(piece.size * (piece.copies or 0) for piece in tiles.pieces if tiles.use_all)
        if required > area or tiles.gaps:
            return required > area
        if tiles.most_area is not None and tiles.most_area < area:
            return True
        searches = self.uncoverable_cell, self.colouring, self.indivisible_part
        return any(search() is not None for search in searches)

    def uncoverable_cell(self) -> Cell | None:
        """Find the first cell that no tile can lie on."""
        shapes = zip(self._layout.shapes, self._fits, strict=True)
        coverable = reduce(or_, (fits << cell for shape, fits in shapes for cell in shape))
        bare = self._floor & ~coverable
        lowest = bare & -bare
        return self._layout.cell(lowest.bit_length() - 1) if bare else None

    def indivisible_part(self) -> Cell | None:
        """Find the first cell of a connected part whose area the tiles' sizes do not divide."""
        unit = gcd(*map(len, self._layout.shapes))
        for rings in self._layout.parts():
            if sum(map(len, rings)) % unit:
                return self._layout.cell(rings[0][0])
        return None

    def colouring(self) -> Rows | None:
        """Find a square pattern that, repeated, marks more cells than the tiles could cover."""
        sizes = [len(shape) for shape in self._layout.shapes]
        most_tiles = self._board.area // min(sizes)
        for period in range(2, min(max(sizes), _LONGEST_PERIOD) + 1):
            lattices = self._lattices(period)
            open_at = {spot: (self._floor & cells).bit_count() for spot, cells in lattices.items()}
            footprints = self._footprints(lattices, period)
            for marks in _patterns(period):
                marked = sum(open_at[spot] for spot in marks)
                covered = (sum(spot in marks for spot in tile) for tile in footprints)
                if marked and all(count * most_tiles < marked for count in covered):
                    return _drawn(marks, period)
        return None

    def _lattices(self, period: int) -> dict[Cell, int]:
        """Return, for each spot of the pattern, the cells that fall on it."""
        layout, lattices = self._layout, {}
        for row, col in product(range(period), repeat=2):
            line = "".join("1" if at % period == col else "0" for at in range(layout.stride))
            band = line.ljust(layout.stride * period, "0")
            bands = band * (self._board.height // period + 1)
            lattices[row, col] = _bits(bands) << layout.number((row, 0))
        return lattices

    def _footprints(self, lattices: dict[Cell, int], period: int) -> list[list[Cell]]:
        """Return the spots of the pattern under a tile, for each way that it can lie."""
        return [
            [((top + row) % period, (left + col) % period) for row, col in shape]
            for shape, fits in zip(self._board.tiles.shapes, self._fits, strict=True)
            for (top, left), cells in lattices.items()
            if fits & cells
        ]


def _bits(digits: str) -> int:
    return int(digits[::-1], 2)


def _patterns(period: int) -> Iterator[set[Cell]]:
    """Yield a diagonal, a row, a column or a dot, at every offset, and the negative of each."""
    square = list(product(range(period), range(period)))
    lines = [
        {(row, col) for row, col in square if (down * row + across * col) % period == offset}
        for down, across in [(1, 1), (1, -1), (1, 0), (0, 1)]
        for offset in range(period)
    ]
    for motif in lines + [{spot} for spot in square]:
        yield motif
        yield set(square) - motif


def _drawn(marks: set[Cell], period: int) -> Rows:
    span = range(period)
    return tuple("".join(_MARK if (row, col) in marks else FLOOR for col in span) for row in span)
