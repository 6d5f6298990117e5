"""Polyominoes, and the sets of them that a board may be covered with."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from tempter.puzzles.errors import InputError, unknown_name
from tempter.puzzles.grid import Cell, around, as_rows

Shape = tuple[Cell, ...]
"""Cells in reading order, pushed against row 0 and column 0."""

DEFAULT_TILES = "l-tromino"
_EVERY_SHAPE_OF_SIZE = {"domino": 2, "trominoes": 3, "tetrominoes": 4, "pentominoes": 5}
TILE_NAMES = (DEFAULT_TILES, *_EVERY_SHAPE_OF_SIZE)


@dataclass(frozen=True)
class TileSet:
    """Shapes in unlimited copies. `shapes` lists every rotation and reflection once."""

    shapes: tuple[Shape, ...]
    name: str = field(default="custom", compare=False)

    @classmethod
    def of(cls, pieces: Iterable[Iterable[Cell]], name: str = "custom") -> "TileSet":
        shapes = {shape for piece in pieces for shape in _orientations(checked_piece(piece))}
        if not shapes:
            raise InputError("a tile set needs at least one shape")
        return cls(tuple(sorted(shapes)), name)

    @classmethod
    def drawn(cls, *drawings: str) -> "TileSet":
        """Shapes drawn with `#` for a cell, `.` for a gap and `/` between rows.

        >>> len(TileSet.drawn("###/.#.").shapes)
        4
        """
        if stray := "".join(as_rows("/".join(drawings))).strip("#."):
            raise InputError(f"{stray[0]!r} in a tile: draw # for a cell and . for a gap")
        return cls.of(inked_cells(as_rows(drawing)) for drawing in drawings)

    def __repr__(self) -> str:
        return f"<TileSet {self.name}>"


@cache
def named_tiles(name: str) -> TileSet:
    if name == DEFAULT_TILES:
        return TileSet.of([[(0, 0), (0, 1), (1, 0)]], name)
    if name not in _EVERY_SHAPE_OF_SIZE:
        raise unknown_name("tile set", name, TILE_NAMES)
    return TileSet.of(_polyominoes(_EVERY_SHAPE_OF_SIZE[name]), name)


def shape_of(cells: Iterable[Cell]) -> Shape:
    ordered = sorted(cells)
    top, left = ordered[0][0], min([col for _, col in ordered])
    return tuple([(row - top, col - left) for row, col in ordered])


def inked_cells(rows: Iterable[str]) -> list[Cell]:
    return [(r, c) for r, text in enumerate(rows) for c, symbol in enumerate(text) if symbol == "#"]


def checked_piece(piece: Iterable[Cell]) -> Shape:
    cells = set(piece)
    if not cells:
        raise InputError("a tile needs at least one cell: draw # for a cell and . for a gap")
    joined = [min(cells)]
    apart = cells - {joined[0]}
    for cell in joined:
        touching = apart.intersection(around(cell))
        apart -= touching
        joined += touching
    if apart:
        raise InputError("the cells of a tile must be joined side to side")
    return shape_of(cells)


def _orientations(shape: Shape) -> set[Shape]:
    return {
        shape_of((row * down, col * across) for row, col in turned)
        for turned in (shape, tuple((col, row) for row, col in shape))
        for down in (1, -1)
        for across in (1, -1)
    }


def _polyominoes(size: int) -> set[Shape]:
    if size == 1:
        return {((0, 0),)}
    return {
        shape_of((*smaller, extra))
        for smaller in _polyominoes(size - 1)
        for cell in smaller
        for extra in around(cell)
        if extra not in smaller
    }


L_TROMINO = named_tiles(DEFAULT_TILES)
