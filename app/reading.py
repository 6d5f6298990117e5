"""The one place where a user's file, however it was saved, becomes text."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from tempter.puzzles.errors import BadFormat, trying_to
from tempter.puzzles.formats.lines import Lines, Notify
from tempter.puzzles.formats.shapes import read_tiles
from tempter.puzzles.tiles import TILE_NAMES, TileSet, named_tiles

STANDARD_INPUT = "-"

_LARGEST_OUTPUT = 1 << 28
_OR_WINDOWS = "tempter.windows"


@contextmanager
def open_lines(file: str | Path, notify: Notify) -> Iterator[Lines]:
    """The lines of a file, or of standard input for `-`, as they arrive."""
    with _open(file) as stream:
        yield Lines(decoded(_blocks(stream, file)), _name(file), notify, stream.seekable())


def read_text(file: str | Path) -> str:
    """A whole file. Raises BadFormat if it is too long to be an output."""
    text = io.StringIO()
    with _open(file) as stream:
        for piece in decoded(_blocks(stream, file)):
            text.write(piece)
            if text.tell() >= _LARGEST_OUTPUT:
                raise BadFormat(f"{_name(file)} is longer than any right output")
    return text.getvalue()


def find_tiles(name_or_file: str, notify: Notify) -> TileSet:
    """The tile set of this name, or the shapes that are drawn in this file."""
    if name_or_file in TILE_NAMES or not Path(name_or_file).exists():
        return named_tiles(name_or_file)
    with open_lines(name_or_file, notify) as lines:
        return read_tiles(lines)


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text of each block as it arrives, in the form of Unicode that the first one shows."""
    remaining = iter(blocks)
    first = next(remaining, b"")
    # A detector that looks for prose takes a grid for UTF-16, and `L ×2` for Windows-1252.
    encoding = json.detect_encoding(first)
    yield from codecs.iterdecode(chain([first], remaining), encoding, _OR_WINDOWS)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Windows saves an ellipsis as a byte that is not UTF-8, and it may come at any point."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_OR_WINDOWS, _as_windows_1252)


def _open(file: str | Path) -> io.BufferedReader:
    with trying_to("read", _name(file)):
        if file == STANDARD_INPUT:
            return open(sys.stdin.fileno(), "rb", closefd=False)
        return Path(file).open("rb")


def _blocks(stream: io.BufferedReader, file: str | Path) -> Iterator[bytes]:
    with trying_to("read", _name(file)):
        yield from iter(stream.read1, b"")


def _name(file: str | Path) -> str:
    return "<stdin>" if file == STANDARD_INPUT else str(file)
