"""Tiles drawn in a file, with blank lines between them."""

import re
from itertools import groupby

from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.formats.lines import Lines, is_title
from tempter.puzzles.tiles import Shape, TileSet, checked_piece, inked_cells

_INK = str.maketrans(dict.fromkeys("XxOo*", "#"))
_DRAWING = re.compile(r"[#XxOo*.\s]*")


def read_tiles(lines: Lines) -> TileSet:
    pieces: list[Shape] = []
    for inked, block in groupby(lines.raw(), key=lambda line: bool(line.text)):
        drawing = list(block) if inked else []
        while drawing and not pieces and _is_caption(drawing[0].text):
            title = drawing.pop(0)
            lines.note(title.number, f"skipped the title {excerpt(title.text)}")
        for number, text in drawing:
            if not _DRAWING.fullmatch(text):
                raise lines.error(number, f"{excerpt(text)}: draw # for a cell and . for a gap")
        if drawing:
            with lines.blaming(drawing[0].number):
                pieces.append(_piece([line.text for line in drawing]))
    with lines.blaming(1):
        return TileSet.of(pieces, lines.name)


def _is_caption(text: str) -> bool:
    return is_title(text) and bool(re.search(r"[^\W\d_]{2}", text)) and not _DRAWING.fullmatch(text)


def _piece(rows: list[str]) -> Shape:
    if any(re.search(r"\S\t", row) for row in rows):
        rows = [row.replace("\t", " ") for row in rows]
    margin = min(len(row) - len(row.lstrip()) for row in rows)
    rows = [row[margin:] for row in rows]
    if not any(row[1::2].strip() for row in rows):
        rows = [row[::2] for row in rows]
    cells = inked_cells(row.translate(_INK) for row in rows)
    padded = len({row for row, _ in cells}) < len(rows)
    if padded and "X" in "".join(rows).upper():
        raise InputError("X could be a cell, or a hole as in a board: draw # for a tile's cells")
    return checked_piece(cells)
