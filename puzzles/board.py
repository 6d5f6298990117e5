"""The board: cover every open cell exactly once with tiles, under the rules of its `TileSet`."""

import operator
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from typing import ClassVar, Self

from tempter.puzzles.drawing import notebook_svg
from tempter.puzzles.errors import InputError, InvalidSolution, cell_list, whole_number
from tempter.puzzles.grid import (
    FLOOR,
    WALL,
    Cell,
    Puzzle,
    Rows,
    as_rows,
    check_grid,
    check_size,
    painted,
)
from tempter.puzzles.tiles import (
    L_TROMINO,
    TILE_NAMES,
    Piece,
    Rule,
    TileSet,
    as_tile_set,
    named_tiles,
    shape_of,
)

Tile = tuple[Cell, ...]
SYMBOLS = FLOOR + WALL


class Tiling:
    """Tiles in the order that numbers them, each a tuple of cells in reading order.

    Two tilings are equal when they have the same tiles, in whatever order.
    """

    def __init__(self, tiles: Iterable[Iterable[Cell]]) -> None:
        # Flat arrays, because a million cells as tuples take hundreds of megabytes.
        self._rows, self._cols, self._ends = array("i"), array("i"), array("i", [0])
        for tile in tiles:
            for row, col in sorted(tile):
                self._rows.append(row)
                self._cols.append(col)
            self._ends.append(len(self._rows))

    def __iter__(self) -> Iterator[Tile]:
        cells = zip(self._rows, self._cols, strict=True)
        sizes = map(operator.sub, self._ends[1:], self._ends)
        return map(tuple, map(islice, repeat(cells), sizes))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tiling) and sorted(self) == sorted(other)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return f"Tiling({list(self)})" if len(self) <= 20 else f"<Tiling of {len(self)} tiles>"


@dataclass(frozen=True, init=False, repr=False)
class Board(Puzzle[Tiling]):
    """Rows of `.` (to cover) and `X` (hole), and the tiles: a TileSet, or the name of one.

    >>> Board(["X.", ".."]) == Board.rectangle(2, 2, holes=[(0, 0)])
    True
    """

    kind: ClassVar[str] = "board"
    solution_name: ClassVar[str] = "tiles"
    rows: Rows
    tiles: TileSet

    def __init__(self, rows: str | Iterable[str], tiles: TileSet | str = L_TROMINO) -> None:
        grid = as_rows(rows)
        check_grid(grid, SYMBOLS)
        vars(self).update(rows=grid, tiles=as_tile_set(tiles))

    @classmethod
    def rectangle(
        cls, height: int, width: int, holes: Iterable[Cell] = (), tiles: TileSet | str = L_TROMINO
    ) -> Self:
        """Make a board with every cell open but the holes."""
        check_size(whole_number("height", height), whole_number("width", width))
        holes = cell_list("holes", holes)
        for row, col in holes:
            if not (0 <= row < height and 0 <= col < width):
                raise InputError(f"the hole {(row, col)} is off the {height} x {width} board")
        return cls(painted((FLOOR * width,) * height, holes, WALL), tiles)

    @property
    def holes(self) -> tuple[Cell, ...]:
        """The cells that stay uncovered, in reading order."""
        return tuple(self.find(WALL))

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.tiles.rules_on(self.area)

    def limits(self) -> dict[Piece, int]:
        """Return the copies of each piece that could run out on this board."""
        return self.tiles.limits_on(self.area)

    def counted_copies(self) -> dict[Piece, int]:
        """Return the copies that a solver must count. With `use_all` they are exact numbers."""
        if not self.tiles.use_all:
            return self.limits()
        return {piece: piece.copies for piece in self.tiles.pieces if piece.copies is not None}

    def with_rows(self, rows: Iterable[str]) -> Self:
        return type(self)(rows, self.tiles)

    def as_solution(self, parts: Iterable[Iterable[Cell]]) -> Tiling:
        return parts if isinstance(parts, Tiling) else Tiling(parts)

    def verify(self, solution: Tiling) -> None:
        """Raise InvalidSolution, naming the cells at fault, unless this tiles the board."""
        forms = {_from_first_cell(shape) for shape in self.tiles.shapes}
        bare = [bytearray(row, "ascii") for row in self.rows]
        height, width, floor = self.height, self.width, ord(FLOOR)
        tiling = self.as_solution(solution)
        for tile in tiling:
            if not tile or _from_first_cell(tile) not in forms:
                raise InvalidSolution(f"the tile on {_list(tile)} has the wrong shape", tile)
            for row, col in tile:
                if not (0 <= row < height and 0 <= col < width and bare[row][col] == floor):
                    raise self._misplaced(tile, (row, col))
                bare[row][col] = 0
        if not self.tiles.gaps and any(floor in row for row in bare):
            missed = [(row, col) for row, col in self.cells() if bare[row][col]]
            raise InvalidSolution(f"no tile covers {_list(missed)}", missed)
        if self.rules:
            self._verify_copies(tiling)

    def __repr__(self) -> str:
        if self.tiles == L_TROMINO:
            return self._shown("")
        is_named = self.tiles.name in TILE_NAMES and self.tiles == named_tiles(self.tiles.name)
        return self._shown(f", tiles={self.tiles.name if is_named else self.tiles!r}")

    def _repr_svg_(self) -> str | None:
        return notebook_svg(self.rows, f"Tiles: {self.tiles}")

    def _verify_copies(self, tiling: Tiling) -> None:
        piece_of, laid = self.tiles.piece_by_shape(), defaultdict[Piece, list[Tile]](list)
        for tile in tiling:
            laid[piece_of[shape_of(tile)]].append(tile)
        for piece, copies in self.counted_copies().items():
            count = len(laid[piece])
            if count > copies or (count < copies and self.tiles.use_all):
                times = "once" if count == 1 else f"{count} times"
                demand = f"its limit is {copies}" if count > copies else f"{copies} must be laid"
                fault = f"the piece {piece} is laid {times}, but {demand}"
                raise InvalidSolution(fault, [cell for tile in laid[piece] for cell in tile])

    def _misplaced(self, tile: Tile, cell: Cell) -> InvalidSolution:
        fault = "covered twice" if self.is_open(cell) else "a hole or off the board"
        return InvalidSolution(f"{cell}, under the tile on {_list(tile)}, is {fault}", tile)


def _from_first_cell(tile: Tile) -> Tile:
    top, left = tile[0]
    return tuple([(row - top, col - left) for row, col in tile])


def _list(cells: Tile | list[Cell], most: int = 6) -> str:
    more = f" and {len(cells) - most} more" if len(cells) > most else ""
    return (" ".join(map(str, cells[:most])) or "no cells") + more
