"""The one place where a user's file, however it was saved, becomes text."""

import codecs
import io
import math
import re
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
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NARROW_ENCODINGS = ["utf_8", "cp1252", "latin_1"]
"""The likeliest first. Latin-1 fits any bytes, so a title in another encoding is only garbled."""
_CUT_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{0,2}\Z")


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
    return text.getvalue().removeprefix("\ufeff")


def find_tiles(name_or_file: str, notify: Notify) -> TileSet:
    """The tile set of this name, or the shapes that are drawn in this file."""
    if name_or_file in TILE_NAMES or not Path(name_or_file).exists():
        return named_tiles(name_or_file)
    with open_lines(name_or_file, notify) as lines:
        return read_tiles(lines)


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text of each block as it arrives. Until one is more than ASCII, all encodings agree."""
    remaining = iter(blocks)
    for block in remaining:
        if block.isascii() and not _is_wide(block):
            yield block.decode("ascii")
        else:
            yield from codecs.iterdecode(chain([block], remaining), _encoding(block), "replace")


def _encoding(block: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library prefers what looks like prose, and a grid does so most when misread as UTF-16.
    if _is_wide(block):
        sample, candidates = block[: len(block) // 4 * 4], _WIDE_ENCODINGS
    else:
        sample, candidates = _CUT_CHARACTER.sub(b"", block), _NARROW_ENCODINGS
    best_first = from_bytes(sample, cp_isolation=candidates, threshold=math.inf)
    fitting = [name for match in best_first for name in match.could_be_from_charset]
    likeliest = [name for name in _NARROW_ENCODINGS if name in fitting] or fitting
    return likeliest[0] if likeliest else "utf_8"  # `Lines` will say that it is binary data.


def _is_wide(block: bytes) -> bool:
    """Each ASCII character then comes with a zero byte. A stray one is only damage."""
    return block.count(0) > len(block) // 8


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
