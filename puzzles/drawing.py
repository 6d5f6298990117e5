"""Pictures of a puzzle and its solution, and how they are rendered as text and as SVG."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import count, pairwise
from typing import Any

from tempter.puzzles.errors import plain
from tempter.puzzles.grid import FLOOR, WALL, AnyPuzzle, Cell, Rows, around
from tempter.puzzles.tiles import TileSet, shape_of

# Light colours, so that black labels stay legible: (terminal's 256-colour code, RGB).
_PALETTE = (
    (117, "#87d7ff"), (222, "#ffd787"), (151, "#afd7af"), (218, "#ffafd7"), (183, "#d7afff"),
    (229, "#ffffaf"), (123, "#87ffff"), (216, "#ffaf87"), (250, "#bcbcbc"), (149, "#afd75f"),
    (210, "#ff8787"), (79, "#5fd7af"),
)  # fmt: skip
_SIDE = 32
_GAP = 2
MAX_CELLS = 512 * 512
"""Beyond this nothing in a drawing could be made out, and it would take gigabytes."""
_MOST_CELLS_IN_A_NOTEBOOK = 128 * 128
_LONGEST_LABEL = 4
_Tiles = Iterable[tuple[Cell, ...]]


@dataclass(frozen=True)
class Picture:
    """A grid, and what is written, coloured, joined and marked on it."""

    rows: Rows
    labels: Mapping[Cell, str] = field(default_factory=dict)
    colours: Mapping[Cell, int] = field(default_factory=dict)
    links: Collection[tuple[Cell, Cell]] = frozenset()
    """Neighbours to join, the upper or left one first."""
    marked: Collection[Cell] = frozenset()


def picture(puzzle: AnyPuzzle, solution: Any = None, marked: Iterable[Cell] = ()) -> Picture:
    """Picture the puzzle, with a solution laid over it and some cells singled out."""
    bare = Picture(puzzle.rows, marked=frozenset(marked))
    if solution is None:
        return bare
    if tiles := getattr(puzzle, "tiles", None):
        return _with_tiling(bare, tiles, solution)
    path = tuple(solution)
    return replace(
        bare,
        labels={cell: str(step) for step, cell in enumerate(path[1:-1], 1)},
        colours=dict.fromkeys(path, 0),
        links={(min(move), max(move)) for move in pairwise(path)},
    )


def _with_tiling(bare: Picture, tiles: TileSet, tiling: _Tiles) -> Picture:
    """Lay the tiles. Each shows its number, or the name of its piece if that is limited."""
    piece_of = tiles.piece_by_shape()
    colour_of = {piece: colour for colour, piece in enumerate(tiles.pieces)}
    labels: dict[Cell, str] = {}
    colours = {} if len(colour_of) > 1 else _unlike_neighbours(tiling)
    for number, tile in enumerate(tiling, 1):
        piece = piece_of.get(shape_of(tile)) if tile else None  # A wrong answer is drawn too.
        name = piece.name[:_LONGEST_LABEL] if piece and piece.copies is not None else ""
        labels.update(dict.fromkeys(tile, name or str(number)))
        if piece and len(colour_of) > 1:
            colours.update(dict.fromkeys(tile, colour_of[piece]))
    laid = map(set, tiling)
    links = {(a, b) for tile in laid for a in tile for b in around(a) if a < b and b in tile}
    return replace(bare, labels=labels, colours=colours, links=links)


def _unlike_neighbours(tiling: _Tiles) -> dict[Cell, int]:
    """Colour neighbours differently, where colouring by piece would show nothing."""
    colours: dict[Cell, int] = {}
    for tile in sorted(tiling):
        taken = {colours.get(near) for cell in tile for near in around(cell)}
        colours.update(dict.fromkeys(tile, next(c for c in count() if c not in taken)))
    return colours


def drawable(puzzle: AnyPuzzle) -> bool:
    """Say whether it is small enough to draw."""
    return puzzle.height * puzzle.width <= MAX_CELLS


def fits_a_notebook(rows: Rows) -> bool:
    """Say whether to draw it unasked. A browser is slow over a larger one."""
    return len(rows) * len(rows[0]) <= _MOST_CELLS_IN_A_NOTEBOOK


def as_text(picture: Picture, colour: bool = False) -> str:
    """Draw for a terminal. Lines join cells and brackets mark them, so colour is optional."""
    width = max(map(len, picture.labels.values()), default=1)
    lines = []
    for row, text in enumerate(picture.rows):
        cells = [(row, col) for col in range(len(text))]
        lines.append("".join(_text_cell(picture, cell, width, colour) for cell in cells))
        if picture.links and row + 1 < len(picture.rows):
            lines.append("".join(_text_below(picture, cell, width, colour) for cell in cells))
    return "\n".join(line.rstrip() for line in lines)


def _text_cell(picture: Picture, cell: Cell, width: int, colour: bool) -> str:
    row, col = cell
    left = "-" if ((row, col - 1), cell) in picture.links else " "
    right = "-" if (cell, (row, col + 1)) in picture.links else " "
    label = picture.labels.get(cell, picture.rows[row][col]).rjust(width, left)
    text = f"[{label}]" if cell in picture.marked else left + label + right
    return _tinted(text, picture.colours.get(cell) if colour else None)


def _text_below(picture: Picture, cell: Cell, width: int, colour: bool) -> str:
    if (cell, (cell[0] + 1, cell[1])) not in picture.links:
        return " " * (width + 2)
    return _tinted(" " * width + "| ", picture.colours.get(cell) if colour else None)


def _tinted(text: str, colour: int | None) -> str:
    if colour is None:
        return text
    return f"\x1b[30;48;5;{_PALETTE[colour % len(_PALETTE)][0]}m{text}\x1b[0m"


def as_svg(pictures: Sequence[Picture], captions: Sequence[str] = ()) -> str:
    """Draw the pictures below each other in one image, each under its caption if any."""
    parts, top = [], 0
    for number, picture in enumerate(pictures):
        if captions:
            top += _SIDE
            caption = escape(plain(captions[number]))
            parts.append(f'<text x="2" y="{top - 10}" text-anchor="start">{caption}</text>')
        parts += [f'<g transform="translate(0 {top})">', *_svg_shapes(picture), "</g>"]
        top += len(picture.rows) * _SIDE
    widths = [len(picture.rows[0]) * _SIDE for picture in pictures]
    width = max([*widths, *(8 * len(caption) for caption in captions)], default=0)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" '
        f'viewBox="0 0 {width} {top}" font-family="sans-serif" font-size="13" '
        'text-anchor="middle">\n<rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def notebook_svg(rows: Rows, caption: str) -> str | None:
    """Draw a bare grid under its caption, unless it is too large for a notebook."""
    return as_svg([Picture(rows)], [caption]) if fits_a_notebook(rows) else None


def as_html(text: str, picture: Picture | None = None) -> str:
    """Put a text above its drawing, for a notebook. In `<pre>`, `$...$` is no mathematics."""
    drawn = as_svg([picture]) if picture and fits_a_notebook(picture.rows) else ""
    return f'<pre style="white-space: pre-wrap">{escape(plain(text))}</pre>\n{drawn}'


def _svg_shapes(picture: Picture) -> Iterator[str]:
    cells = {(r, c): symbol for r, text in enumerate(picture.rows) for c, symbol in enumerate(text)}
    for cell, symbol in cells.items():
        yield _svg_box(cell, cell, f'fill="{"#444" if symbol == WALL else _fill(picture, cell)}"')
    for first, last in sorted(picture.links):
        yield _svg_box(first, last, f'fill="{_fill(picture, first)}"')
    for cell in sorted(picture.marked):
        yield _svg_box(cell, cell, 'fill="none" stroke="#d00" stroke-width="3"')
    for (row, col), symbol in cells.items():
        if label := picture.labels.get((row, col), symbol.strip(FLOOR + WALL)):
            x, y = col * _SIDE + _SIDE // 2, row * _SIDE + _SIDE // 2 + 4
            size = ' font-size="9"' if len(label) > 3 else ""
            yield f'<text x="{x}" y="{y}"{size}>{escape(label)}</text>'


def _fill(picture: Picture, cell: Cell) -> str:
    colour = picture.colours.get(cell)
    return "#eee" if colour is None else _PALETTE[colour % len(_PALETTE)][1]


def _svg_box(first: Cell, last: Cell, style: str) -> str:
    y, x = (at * _SIDE + _GAP for at in first)
    height, width = ((b - a + 1) * _SIDE - 2 * _GAP for a, b in zip(first, last, strict=True))
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="4" {style}/>'
