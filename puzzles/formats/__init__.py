"""The judges' formats, and reading a file in one of them."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tempter.puzzles.errors import BadFormat, InputError, unknown_name
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import BOARD_FORMATS
from tempter.puzzles.formats.lines import Lines, Notify, decoded
from tempter.puzzles.formats.maze import MazeFormat
from tempter.puzzles.formats.shapes import read_tiles
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import TILE_NAMES, TileSet, named_tiles

_LARGEST_OUTPUT = 1 << 28

FORMATS: dict[str, tuple[AnyFormat, ...]] = {"maze": (MazeFormat(),), "board": BOARD_FORMATS}
"""For each puzzle: first its default format, and last one that holds any case."""


def find_format(kind: str, name: str | None = None, tiles: TileSet | None = None) -> AnyFormat:
    if kind not in FORMATS:
        raise unknown_name("puzzle", kind, FORMATS)
    known: dict[str, Any] = {each.name: each for each in FORMATS[kind]}
    if name is not None and name not in known:
        raise unknown_name(f"{kind} format", name, known)
    found = known[name or FORMATS[kind][0].name]
    if tiles and not hasattr(found, "tiles"):
        raise InputError(f"a {kind} has no tiles: drop --tiles")
    chosen: AnyFormat = replace(found, tiles=tiles) if tiles else found
    return chosen


def general_format(kind: str, tiles: TileSet | None = None) -> AnyFormat:
    return find_format(kind, FORMATS[kind][-1].name, tiles)


def as_input(puzzle: AnyPuzzle) -> str:
    """A whole input file with this one case."""
    return general_format(puzzle.kind).write([puzzle])


def find_tiles(name_or_file: str, notify: Notify) -> TileSet:
    if name_or_file in TILE_NAMES or not Path(name_or_file).exists():
        return named_tiles(name_or_file)
    with open_lines(name_or_file, notify) as lines:
        return read_tiles(lines)


def read_cases(
    lines: Lines, kind: str, name: str | None = None, tiles: TileSet | None = None
) -> tuple[AnyFormat, Iterator[Any]]:
    """The file's format and its cases. A region shows by its header, whatever was named."""
    chosen = find_format(kind, name, tiles)
    lines.skip_titles()
    if len(_first_line(lines).split()) == 2:
        chosen = general_format(kind, tiles)
    return chosen, chosen.read(lines)


def _first_line(lines: Lines) -> str:
    return line.text if (line := lines.peek()) else ""


@contextmanager
def open_lines(file: str | Path, notify: Notify) -> Iterator[Lines]:
    """The lines of a file, or of standard input for `-`."""
    with open_bytes(file) as stream:
        yield Lines(stream, "<stdin>" if file == "-" else str(file), notify)


def open_bytes(file: str | Path) -> io.BufferedReader:
    try:
        if file == "-":
            return open(sys.stdin.fileno(), "rb", closefd=False)
        return Path(file).open("rb")
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None


def lines_of(data: bytes, name: str = "<text>", notify: Notify = lambda note: None) -> Lines:
    return Lines(io.BufferedReader(io.BytesIO(data)), name, notify)


def read_text(file: str | Path) -> str:
    """An output file, in whichever encoding it was saved."""
    with open_bytes(file) as stream:
        text = decoded(stream).read(_LARGEST_OUTPUT)
    if len(text) == _LARGEST_OUTPUT:
        raise BadFormat(f"{file} is longer than any right output")
    return text
