"""Polyominoes, and the sets of them that a board may be covered with.

A *shape* is a polyomino in one position. A *piece* is a shape with its turns and flips, and may
come in a limited number of copies. A *tile* is one copy of a piece, laid on a board.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from tempter.puzzles.errors import (
    InputError,
    cell_list,
    each_of,
    excerpt,
    unknown_name,
    wrong_argument,
)
from tempter.puzzles.grid import Cell, around, as_rows

Shape = tuple[Cell, ...]
"""Cells in reading order, pushed against row 0 and column 0."""
Copies = int | list[int | None] | tuple[int | None, ...] | None
"""How many there are of each piece: one number for all, or one for each. None is no limit."""

DEFAULT_TILES = "l-tromino"
_DRAWN_BY_LETTER = {
    DEFAULT_TILES: {"L": "##/#."},
    "domino": {"I": "##"},
    "trominoes": {"I": "###", "L": "##/#."},
    "tetrominoes": {"I": "####", "L": "###/#..", "O": "##/##", "S": ".##/##.", "T": "###/.#."},
    "pentominoes": {
        "F": ".##/##./.#.", "I": "#####",       "L": "####/#...",   "N": "###./..##",
        "P": "###/##.",     "T": "###/.#./.#.", "U": "#.#/###",     "V": "#../#../###",
        "W": "#../##./.##", "X": ".#./###/.#.", "Y": "####/.#..",   "Z": "##./.#./.##",
    },
}  # fmt: skip
TILE_NAMES = tuple(_DRAWN_BY_LETTER)


@dataclass(frozen=True)
class Piece:
    """The shapes that one piece can take, and at most how many tiles may take one of them."""

    shapes: tuple[Shape, ...]
    copies: int | None = None
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        if self.copies is not None and (type(self.copies) is not int or self.copies < 0):
            raise InputError(f"a piece's copies are a whole number from 0, not {self.copies!r}")
        if not (isinstance(self.name, str) and self.name.isprintable()):
            raise InputError(f"a piece's name is printable text, not {self.name!r}")

    @classmethod
    def of(cls, cells: Iterable[Cell], copies: int | None = None, name: str = "") -> "Piece":
        """The piece that these cells make, however it is turned or flipped."""
        return cls(tuple(sorted(_orientations(checked_piece(cells)))), copies, name)

    @property
    def size(self) -> int:
        """How many cells it covers."""
        return len(self.shapes[0])

    @property
    def drawing(self) -> str:
        """One of its shapes, as `TileSet.drawn` takes it."""
        shape = set(self.shapes[0])
        rows, cols = (range(max(axis) + 1) for axis in zip(*shape, strict=True))
        return "/".join("".join("#" if (r, c) in shape else "." for c in cols) for r in rows)

    def at_most(self, copies: int) -> "Piece":
        """The same piece, in no more than this many copies."""
        capped = replace(self, copies=copies)
        return self if self.copies is not None and self.copies < copies else capped

    def __hash__(self) -> int:
        return hash(self.shapes[0])  # It tells pieces apart, and the verifier asks for each tile.

    def __str__(self) -> str:
        return excerpt(self.name or self.drawing)


@dataclass(frozen=True)
class TileSet:
    """The pieces that may be laid. `shapes` lists every rotation and reflection of them once.

    >>> TileSet.named("pentominoes", copies=1).most_area
    60
    """

    shapes: tuple[Shape, ...]
    name: str = field(default="custom", compare=False)
    pieces: tuple[Piece, ...] = ()
    """The same shapes, piece by piece. If none are given, each piece has unlimited copies."""

    def __post_init__(self) -> None:
        if not self.pieces:
            allowed = set(self.shapes)
            kinds = {tuple(sorted(_orientations(shape) & allowed)) for shape in allowed}
            vars(self).update(pieces=tuple(map(Piece, sorted(kinds))))

    @classmethod
    def of(
        cls,
        pieces: Iterable[Iterable[Cell]],
        name: str = "custom",
        *,
        copies: Copies = None,
        names: Sequence[str] | None = None,
    ) -> "TileSet":
        """Pieces given by their cells. One that is given twice has the copies of both."""
        outlines = list(each_of("pieces", "a list of lists of cells", pieces))
        counts = copies if isinstance(copies, list | tuple) else [copies] * len(outlines)
        labels = [""] * len(outlines) if names is None else names
        for what, given in ("copies", counts), ("names", labels):
            if len(given) != len(outlines):
                raise InputError(f"there are {len(outlines)} pieces, but {what} for {len(given)}")
        return cls.of_pieces(map(Piece.of, outlines, counts, labels), name)

    @classmethod
    def of_pieces(cls, pieces: Iterable[Piece], name: str = "custom") -> "TileSet":
        """The set of these pieces, with equal ones merged."""
        kinds: dict[tuple[Shape, ...], Piece] = {}
        for piece in pieces:
            earlier = kinds.get(piece.shapes)
            kinds[piece.shapes] = _merged(earlier, piece) if earlier else piece
        if not kinds:
            raise InputError("a tile set needs at least one shape")
        shapes = sorted(shape for kind in kinds for shape in kind)
        return cls(tuple(shapes), name, tuple(kinds[kind] for kind in sorted(kinds)))

    @classmethod
    def drawn(
        cls, *drawings: str, copies: Copies = None, names: Sequence[str] | None = None
    ) -> "TileSet":
        """Shapes drawn with `#` for a cell, `.` for a gap and `/` between rows.

        >>> len(TileSet.drawn("###/.#.").shapes)
        4
        """
        for drawing in drawings:
            if not isinstance(drawing, str):
                raise wrong_argument("a drawing", "a string such as '##/#.'", drawing)
        if stray := "".join(as_rows("/".join(drawings))).strip("#."):
            raise InputError(f"{stray[0]!r} in a tile: draw # for a cell and . for a gap")
        cells = (inked_cells(as_rows(drawing)) for drawing in drawings)
        return cls.of(cells, copies=copies, names=names)

    @classmethod
    def named(cls, name: str, copies: int | None = None) -> "TileSet":
        """A built-in set, such as `pentominoes`. Its pieces are named by their usual letters."""
        return named_tiles(name) if copies is None else named_tiles(name).at_most(copies)

    @property
    def are_dominoes(self) -> bool:
        """Whether the only piece is the domino, which may lie or stand."""
        return self.shapes == named_tiles("domino").shapes

    @property
    def is_limited(self) -> bool:
        """Whether some piece comes in a limited number of copies."""
        return any(piece.copies is not None for piece in self.pieces)

    @property
    def most_area(self) -> int | None:
        """How many cells all the copies cover together, or None if there is no end of them."""
        if self.most_copies is None:
            return None
        return sum(piece.copies * piece.size for piece in self.pieces if piece.copies)

    @property
    def most_copies(self) -> int | None:
        """The most copies that any one piece has, or None if there is no end of them."""
        counts = [piece.copies for piece in self.pieces if piece.copies is not None]
        return max(counts) if len(counts) == len(self.pieces) else None

    def at_most(self, copies: int) -> "TileSet":
        """The same pieces, with no more than this many of each."""
        return replace(self, pieces=tuple(piece.at_most(copies) for piece in self.pieces))

    def piece_by_shape(self) -> dict[Shape, Piece]:
        """For each shape, the piece that takes it."""
        return {shape: piece for piece in self.pieces for shape in piece.shapes}

    def __str__(self) -> str:
        return f"{self.name}{', limited' if self.is_limited else ''}"

    def __repr__(self) -> str:
        return f"<TileSet {self}>"


@cache
def named_tiles(name: str) -> TileSet:
    """The built-in set of this name, in unlimited copies."""
    if name not in _DRAWN_BY_LETTER:
        raise unknown_name("tile set", name, TILE_NAMES)
    letters = _DRAWN_BY_LETTER[name]
    return replace(TileSet.drawn(*letters.values(), names=list(letters)), name=name)


def as_tile_set(tiles: TileSet | str) -> TileSet:
    """A tile set that a caller gives as such, or by its name."""
    if isinstance(tiles, TileSet):
        return tiles
    if not isinstance(tiles, str):
        raise wrong_argument("tiles", "a TileSet or the name of one", tiles)
    return named_tiles(tiles)


def shape_of(cells: Iterable[Cell]) -> Shape:
    """The cells, moved to the top left corner."""
    ordered = sorted(cells)
    top, left = ordered[0][0], min([col for _, col in ordered])
    return tuple([(row - top, col - left) for row, col in ordered])


def laid_from(first: Cell, shape: Shape) -> list[Cell]:
    """The shape, laid so that this is the first of its cells in reading order.

    Our solvers and the audit each lay their own, so that they cannot share a bug.
    """
    top, left = first[0], first[1] - shape[0][1]
    return [(top + row, left + col) for row, col in shape]


def joined_parts(cells: Collection[Cell]) -> list[list[Cell]]:
    """The cells, parted where they do not touch side to side. Each part is in reading order."""
    left, parts = set(cells), []
    for first in filter(left.__contains__, cells):
        left.remove(first)
        part = [first]
        for cell in part:  # It grows as it is read.
            touching = left.intersection(around(cell))
            left -= touching
            part += touching
        parts.append(sorted(part))
    return parts


def inked_cells(rows: Iterable[str]) -> list[Cell]:
    """Where a drawing has a `#`."""
    return [(r, c) for r, text in enumerate(rows) for c, symbol in enumerate(text) if symbol == "#"]


def checked_piece(piece: Iterable[Cell]) -> Shape:
    """The shape of these cells. Raises InputError unless they are joined side to side."""
    cells = set(cell_list("a piece", piece))
    if not cells:
        raise InputError("a tile needs at least one cell: draw # for a cell and . for a gap")
    if len(joined_parts(cells)) > 1:
        raise InputError("the cells of a tile must be joined side to side")
    return shape_of(cells)


def _orientations(shape: Shape) -> set[Shape]:
    return {
        shape_of((row * down, col * across) for row, col in turned)
        for turned in (shape, tuple((col, row) for row, col in shape))
        for down in (1, -1)
        for across in (1, -1)
    }


def _merged(first: Piece, second: Piece) -> Piece:
    """Equal copies are not told apart, so they go by the first name that they were given."""
    name = first.name or second.name
    if first.copies is None or second.copies is None:
        return Piece(first.shapes, None, name)
    return Piece(first.shapes, first.copies + second.copies, name)


L_TROMINO = named_tiles(DEFAULT_TILES)
