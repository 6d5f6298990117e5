"""Pieces drawn in a file, with blank lines between them.

A label above a drawing gives the piece a name, a number of copies, or both:

    square x2
    ##
    ##
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from typing import Unpack

from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.formats.base import by_column
from tempter.puzzles.grid import Cell
from tempter.puzzles.text import Line, Lines, is_title
from tempter.puzzles.tiles import Piece, Shape, TileOptions, TileSet, inked_cells, shapes_of_piece

_INK = str.maketrans(dict.fromkeys("XxOo*", "#"))
_DRAWING = re.compile(r"[#XxOo*.,;\s]*")
_LETTERS_FOR_CELLS = ("X", "O")
_HOW_TO_DRAW = "draw # for a cell and . for a gap"

_NO_LIMIT = "any"
_COPIES = rf"(?P<copies>-?\d{{1,18}}|{_NO_LIMIT})"
_COUNTED_LABELS = (
    rf"(?!.*\d\s[x×*]\s\d)(?P<name>.*[\s:,(]|)[x×*]\s?{_COPIES}\)?",  # L x2, but not 6 x 10
    rf"(?P<name>.*[\s:,(]|){_COPIES}\s?(?:[x×]|copy|copies)\)?",  # L, 2 copies
    rf"{_COPIES}\s?[x×*]\s+(?P<name>\D.*)",  # 2x L
)


@dataclass
class _DrawnPiece:
    """A drawing, and the lines of text above it."""

    labels: list[Line] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)


def read_tiles(lines: Lines, **options: Unpack[TileOptions]) -> TileSet:
    """Read the file's pieces. If it gives any count, a drawing without one is a single copy."""
    entries = list(_entries(lines))
    if entries:
        _drop_titles(lines, entries)
    has_counts = any(_counted(label.text) for entry in entries for label in entry.labels)
    default_copies = 1 if has_counts else None
    _refuse_stray_letters(lines, entries)
    pieces: list[Piece] = []
    first_names: dict[tuple[Shape, ...], str] = {}
    for entry in (each for each in entries if each.labels or each.rows):
        pieces.append(piece := _piece(lines, entry, default_copies, options))
        if piece.name and (first := first_names.setdefault(piece.shapes, piece.name)) != piece.name:
            both = f"{excerpt(first)} and {piece} are one piece, with the copies of both"
            lines.note(entry.labels[0].number, f"{both}: they differ only by turns or flips")
    with lines.blaming(1):
        return TileSet.of_pieces(pieces, lines.name, **options)


def _entries(lines: Lines) -> Iterator[_DrawnPiece]:
    """Yield each drawing with the labels above it, even across blank lines."""
    every, entry = list(lines.raw()), _DrawnPiece()
    for line, below in zip_longest(every, every[1:]):
        if not line.text:
            if entry.rows:
                yield entry
                entry = _DrawnPiece()
        elif _DRAWING.fullmatch(line.text) and (entry.rows or not _is_a_name(line, below)):
            entry.rows.append(line)
        elif entry.rows:
            advice = f"{_HOW_TO_DRAW}, and leave a blank line before a label"
            raise lines.error(line.number, f"{excerpt(line.text)}: {advice}")
        else:
            entry.labels.append(line)
    if entry != _DrawnPiece():
        yield entry


def _is_a_name(line: Line, below: Line | None) -> bool:
    """Say whether this is a lone O or X above a row that is drawn otherwise, and so no cell."""
    letter, row = line.text.strip().upper(), below.text.upper() if below else ""
    return letter in _LETTERS_FOR_CELLS and bool(row) and letter not in row


def _drop_titles(lines: Lines, entries: list[_DrawnPiece]) -> None:
    """Drop the words above the first drawing, but for a last line that is its label."""
    first, *others = entries
    others_have_labels = any(other.labels for other in others)
    while first.labels and _is_caption(first.labels[0].text):
        number, text = first.labels[0]
        if len(first.labels) == 1 and (others_have_labels or _counted(text)):
            return
        lines.note(number, f"skipped the title {excerpt(text)}")
        del first.labels[0]


def _refuse_stray_letters(lines: Lines, entries: list[_DrawnPiece]) -> None:
    """Refuse an O or X between blank lines in a file drawn otherwise: it may be a name."""
    for entry, following in pairwise(entries):
        if len(entry.rows) == 1 and following.rows and not (entry.labels or following.labels):
            [line] = entry.rows
            if _is_a_name(line, following.rows[0]):
                advice = "put a name right above its drawing, and draw # for a cell"
                raise lines.error(line.number, f"{excerpt(line.text)} is unclear: {advice}")


def _is_caption(text: str) -> bool:
    return is_title(text) and bool(re.search(r"[^\W\d_]{2}", text))


def _piece(
    lines: Lines, entry: _DrawnPiece, default_copies: int | None, options: TileOptions
) -> Piece:
    name, copies = "", default_copies
    if entry.labels:
        number, text = entry.labels[0]
        with lines.blaming(number):
            name, copies = _name_and_copies(text, default_copies)
            if len(entry.labels) > 1 or not entry.rows:
                raise InputError(f"{excerpt(text)} has no drawing below it: {_HOW_TO_DRAW}")
        if not _counted(text) and re.search(r"\b\d+\b", name):
            lines.note(number, f"took {excerpt(text)} as a name: a count is written as in x2")
    first = (entry.labels or entry.rows)[0]
    if default_copies and not _counted(first.text):
        advice = "write x any for no limit"
        lines.note(first.number, f"this piece has no count, so it is one copy: {advice}")
    with lines.blaming(first.number):
        cells = _cells([text for _, text in entry.rows])
        return Piece(shapes_of_piece(cells, options), copies, name)


def _name_and_copies(label: str, default_copies: int | None) -> tuple[str, int | None]:
    counted = _counted(label)
    if "#" in label or not (counted or re.search(r"[^\W\d_]", label)):
        raise InputError(f"{excerpt(label)}: {_HOW_TO_DRAW}, and write a count as in x2")
    if not counted:
        return label.strip().rstrip(":"), default_copies
    copies = None if counted["copies"].lower() == _NO_LIMIT else int(counted["copies"])
    return counted["name"].strip().rstrip(":,( \t"), copies


def _counted(label: str) -> re.Match[str] | None:
    matches = (re.fullmatch(form, label.strip(), re.IGNORECASE) for form in _COUNTED_LABELS)
    return next(filter(None, matches), None)


def _cells(rows: list[str]) -> list[Cell]:
    rows = by_column(rows)
    if [row.strip().upper() for row in rows] == ["O", "OO", "OO"]:
        raise InputError("the O above the square could be its name or a cell: draw # for a cell")
    cells = inked_cells(row.translate(_INK) for row in rows)
    padded = len({row for row, _ in cells}) < len(rows)
    if padded and "X" in "".join(rows).upper():
        raise InputError("X could be a cell, or a hole as in a board: draw # for a tile's cells")
    return cells
