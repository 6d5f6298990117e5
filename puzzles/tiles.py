"""Polyominoes, and the sets of them that a board may be covered with.

A *shape* is a polyomino in one position. A *piece* is a shape with the turns and flips that it is
allowed, and may come in a limited number of copies. A *tile* is one copy of a piece, on a board.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from functools import cache
from typing import TypedDict, Unpack, cast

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


class TileOptions(TypedDict, total=False):
    """The keywords that say how pieces are laid. Each is an attribute of the `TileSet`."""

    no_flips: bool
    no_turns: bool
    use_all: bool
    gaps: bool


class Rule(StrEnum):
    """A demand that the shapes do not show. Its value is the attribute that a model has to read."""

    COPIES = "copies"
    USE_ALL = "use_all"
    GAPS = "gaps"

    @property
    def task(self) -> str:
        """What a solver must be able to do, for a message."""
        return {
            Rule.COPIES: "limit the copies of a piece",
            Rule.USE_ALL: "lay every copy of a piece",
            Rule.GAPS: "leave cells bare",
        }[self]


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

    def __hash__(self) -> int:
        return hash(self.shapes[0])  # It tells pieces apart, and the verifier asks for each tile.

    def __str__(self) -> str:
        return excerpt(self.name or self.drawing)


@dataclass(frozen=True)
class TileSet:
    """The pieces, and the rules for laying them. `shapes` has each allowed position of each.

    >>> TileSet.named("pentominoes", copies=1).most_area
    60
    >>> len(TileSet.named("pentominoes", no_flips=True).pieces)
    18
    """

    shapes: tuple[Shape, ...]
    name: str = field(default="custom", compare=False)
    pieces: tuple[Piece, ...] = ()
    """The same shapes, piece by piece. If none are given, each piece has unlimited copies."""
    _: KW_ONLY
    no_flips: bool = False
    no_turns: bool = False
    """These two have chosen the shapes of each piece, so a solver need not read them."""
    use_all: bool = False
    """Every copy of each limited piece is laid."""
    gaps: bool = False
    """Cells may stay bare. It implies `use_all`, or the empty board would be a solution."""

    def __post_init__(self) -> None:
        for option in TileOptions.__annotations__:
            if not isinstance(given := getattr(self, option), bool):
                raise wrong_argument(option, "True or False", given)
        if not self.pieces:
            allowed = set(self.shapes)
            kinds = {_orientations(shape, self.options) & allowed for shape in allowed}
            vars(self).update(pieces=tuple(map(Piece, sorted(tuple(sorted(k)) for k in kinds))))
        if self.gaps and self.most_area is None:
            raise InputError("gaps need limited pieces: give every piece a number of copies")
        if self.use_all and not self.is_limited:
            raise InputError("using all copies needs limited pieces: give a number of copies")
        vars(self).update(use_all=self.use_all or self.gaps)

    @classmethod
    def of(
        cls,
        pieces: Iterable[Iterable[Cell]],
        name: str = "custom",
        *,
        copies: Copies = None,
        names: Sequence[str] | None = None,
        **options: Unpack[TileOptions],
    ) -> "TileSet":
        """Make a set of pieces from their cells. One that comes twice has the copies of both."""
        outlines = list(each_of("pieces", "a list of lists of cells", pieces))
        counts = copies if isinstance(copies, list | tuple) else [copies] * len(outlines)
        labels = [""] * len(outlines) if names is None else names
        for what, given in ("copies", counts), ("names", labels):
            if len(given) != len(outlines):
                raise InputError(f"there are {len(outlines)} pieces, but {what} for {len(given)}")
        shapes = (shapes_of_piece(outline, options) for outline in outlines)
        return cls.of_pieces(map(Piece, shapes, counts, labels), name, **options)

    @classmethod
    def of_pieces(
        cls, pieces: Iterable[Piece], name: str = "custom", **options: Unpack[TileOptions]
    ) -> "TileSet":
        """Make a set of these pieces, with equal ones merged. Their shapes are not changed."""
        kinds: dict[tuple[Shape, ...], Piece] = {}
        for piece in pieces:
            earlier = kinds.get(piece.shapes)
            kinds[piece.shapes] = _merged(earlier, piece) if earlier else piece
        if not kinds:
            raise InputError("a tile set needs at least one shape")
        shapes = sorted(shape for kind in kinds for shape in kind)
        return cls(tuple(shapes), name, tuple(kinds[kind] for kind in sorted(kinds)), **options)

    @classmethod
    def drawn(
        cls,
        *drawings: str,
        copies: Copies = None,
        names: Sequence[str] | None = None,
        **options: Unpack[TileOptions],
    ) -> "TileSet":
        """Make a set of pieces drawn with `#` for a cell, `.` for a gap and `/` between rows.

        >>> len(TileSet.drawn("###/.#.").shapes)
        4
        """
        for drawing in drawings:
            if not isinstance(drawing, str):
                raise wrong_argument("a drawing", "a string such as '##/#.'", drawing)
        if stray := "".join(as_rows("/".join(drawings))).strip("#."):
            raise InputError(f"{stray[0]!r} in a tile: draw # for a cell and . for a gap")
        cells = (inked_cells(as_rows(drawing)) for drawing in drawings)
        return cls.of(cells, copies=copies, names=names, **options)

    @classmethod
    def named(
        cls, name: str, copies: int | None = None, **options: Unpack[TileOptions]
    ) -> "TileSet":
        """Return a built-in set, such as `pentominoes`. Its pieces have their usual letters.

        A plural name is every polyomino of its size. Where the options keep one from becoming its
        own turn or flip, that is another piece: F, F2 and so on.
        """
        if name not in _DRAWN_BY_LETTER:
            raise unknown_name("tile set", name, TILE_NAMES)
        letters, pieces = _DRAWN_BY_LETTER[name], list[Piece]()
        for letter, drawing in letters.items():
            drawn = shape_of(inked_cells(as_rows(drawing)))
            others = sorted(_orientations(drawn, {})) if len(letters) > 1 else []
            kinds = dict.fromkeys(shapes_of_piece(each, options) for each in [drawn, *others])
            for number, shapes in enumerate(kinds, 1):
                pieces.append(Piece(shapes, copies, f"{letter}{number}" if number > 1 else letter))
        return cls.of_pieces(pieces, name, **options)

    @property
    def options(self) -> TileOptions:
        """The keywords that were set, to store or to repeat them. `gaps` stands for `use_all`."""
        chosen = {option: True for option in TileOptions.__annotations__ if getattr(self, option)}
        if self.gaps:
            chosen.pop("use_all", None)
        return cast(TileOptions, chosen)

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
        if any(piece.copies is None for piece in self.pieces):
            return None
        return sum(piece.copies * piece.size for piece in self.pieces if piece.copies)

    def limits_on(self, area: int) -> dict[Piece, int]:
        """Return the copies of each piece that has fewer than this many cells have room for."""
        limited = ((piece, piece.copies) for piece in self.pieces if piece.copies is not None)
        return {piece: copies for piece, copies in limited if copies < area // piece.size}

    def rules_on(self, area: int) -> tuple[Rule, ...]:
        """Return the rules, beyond the shapes, that bind on a board of this many cells.

        >>> dominoes = TileSet.named("domino", copies=2)
        >>> dominoes.rules_on(4), dominoes.rules_on(6)
        ((), (<Rule.COPIES: 'copies'>,))
        """
        if self.use_all:
            return Rule.COPIES, Rule.GAPS if self.gaps else Rule.USE_ALL
        return (Rule.COPIES,) if self.limits_on(area) else ()

    def at_most(self, copies: int) -> "TileSet":
        """Return the same pieces, with no more than this many of each."""
        counts = (copies if p.copies is None else min(p.copies, copies) for p in self.pieces)
        pieces = (replace(p, copies=n) for p, n in zip(self.pieces, counts, strict=True))
        return replace(self, pieces=tuple(pieces))

    def piece_by_shape(self) -> dict[Shape, Piece]:
        """Return, for each shape, the piece that takes it."""
        return {shape: piece for piece in self.pieces for shape in piece.shapes}

    def __str__(self) -> str:
        return ", ".join([self.name, *["limited"] * self.is_limited, *self.options])

    def __repr__(self) -> str:
        return f"<TileSet {self}>"


@cache
def named_tiles(name: str) -> TileSet:
    """Return the built-in set of this name, in unlimited copies."""
    return TileSet.named(name)


def as_tile_set(tiles: TileSet | str) -> TileSet:
    """Return the tile set that a caller gives as such, or by its name."""
    if isinstance(tiles, TileSet):
        return tiles
    if not isinstance(tiles, str):
        raise wrong_argument("tiles", "a TileSet or the name of one", tiles)
    return named_tiles(tiles)


def shape_of(cells: Iterable[Cell]) -> Shape:
    """Return the cells, moved to the top left corner."""
    ordered = sorted(cells)
    top, left = ordered[0][0], min([col for _, col in ordered])
    return tuple([(row - top, col - left) for row, col in ordered])


def laid_from(first: Cell, shape: Shape) -> list[Cell]:
    """Return the shape, laid so that this is the first of its cells in reading order.

    Our solvers and the audit each lay their own, so that they cannot share a bug.
    """
    top, left = first[0], first[1] - shape[0][1]
    return [(top + row, left + col) for row, col in shape]


def joined_parts(cells: Collection[Cell]) -> list[list[Cell]]:
    """Split the cells where they do not touch side to side. Each part is in reading order."""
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
    """Return the cells where a drawing has a `#`."""
    return [(r, c) for r, text in enumerate(rows) for c, symbol in enumerate(text) if symbol == "#"]


def checked_piece(piece: Iterable[Cell]) -> Shape:
    """Return the shape of these cells. Raises InputError unless they are joined side to side."""
    cells = set(cell_list("a piece", piece))
    if not cells:
        raise InputError("a tile needs at least one cell: draw # for a cell and . for a gap")
    if len(joined_parts(cells)) > 1:
        raise InputError("the cells of a tile must be joined side to side")
    return shape_of(cells)


def shapes_of_piece(cells: Iterable[Cell], options: TileOptions) -> tuple[Shape, ...]:
    """Return the shapes that the piece on these cells may take."""
    return tuple(sorted(_orientations(checked_piece(cells), options)))


def _orientations(shape: Shape, options: TileOptions) -> frozenset[Shape]:
    """Turn the shape, and flip it from left to right, as far as the options allow."""
    found = [shape]
    for _ in range(0 if options.get("no_turns") else 3):
        found.append(shape_of((col, -row) for row, col in found[-1]))
    if not options.get("no_flips"):
        found += [shape_of((row, -col) for row, col in each) for each in found]
    return frozenset(found)


def _merged(first: Piece, second: Piece) -> Piece:
    """Add up the copies of one piece, which keeps the first name that it was given."""
    copies = None if first.copies is None or second.copies is None else first.copies + second.copies
    return Piece(first.shapes, copies, first.name or second.name)


L_TROMINO = named_tiles(DEFAULT_TILES)
