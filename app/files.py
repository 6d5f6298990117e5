"""The one way to read a user's files, and the one way to write them. An error names the path.

A file is written whole or not at all: first to a draft beside its place, which is then renamed.
A write that fails, or is interrupted, leaves what was there before.
"""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

from tempter.puzzles.errors import BadFormat, InputError, trying_to
from tempter.puzzles.formats.shapes import read_tiles
from tempter.puzzles.text import Lines, Notify, as_text_stream, decode
from tempter.puzzles.tiles import TILE_NAMES, TileOptions, TileSet

STANDARD_INPUT = "-"

_MEGABYTE = 1 << 20
_MOST_MEGABYTES = 256
_DRAFT = ".tempter-draft-"
_EXECUTABLE = 0o755


class TooLong(InputError, BadFormat):
    """A file that is too long to read whole. In a program's output, that is the program's fault."""


@contextmanager
def open_lines(file: str | Path, notify: Notify) -> Iterator[Lines]:
    """Open the lines of a file, or of standard input for `-`, as they arrive."""
    with _open(file) as stream:
        with trying_to("read", _name(file)):
            text = as_text_stream(stream)
        yield Lines(text, _name(file), notify)


def read_text(file: str | Path) -> str:
    """Read a whole file. Raises TooLong if it is past the limit."""
    with _open(file) as stream, trying_to("read", _name(file)):
        data = b"".join(islice(iter(partial(stream.read, _MEGABYTE), b""), _MOST_MEGABYTES))
        if stream.read(1):
            raise TooLong(f"{_name(file)} is longer than the limit of {_MOST_MEGABYTES} MB")
    return decode(data)


def find_tiles(name_or_file: str, notify: Notify, **options: Unpack[TileOptions]) -> TileSet:
    """Return the tile set of this name, or read the pieces that are drawn in this file."""
    if name_or_file in TILE_NAMES or not Path(name_or_file).exists():
        return TileSet.named(name_or_file, **options)
    with open_lines(name_or_file, notify) as lines:
        return read_tiles(lines, **options)


def _open(file: str | Path) -> io.BufferedReader:
    with trying_to("read", _name(file)):
        if file == STANDARD_INPUT:
            return open(sys.stdin.fileno(), "rb", closefd=False)
        return Path(file).open("rb")


def _name(file: str | Path) -> str:
    return "<stdin>" if file == STANDARD_INPUT else str(file)


def write_file(file: Path, text: str) -> None:
    """Create or replace a file. A link stays a link, and a replaced file keeps its permissions."""
    with trying_to("write", file):
        if file.exists() and not file.is_file():
            file.write_bytes(_encoded(text))  # A pipe or a device has nothing to lose.
            return
        target = Path(os.path.realpath(file))
        with _drafts_in(target.parent) as drafts:
            draft = drafts / target.name
            with draft.open("wb") as stream:
                stream.write(_encoded(text))
                stream.flush()
                os.fsync(stream.fileno())  # Or a power cut could leave neither old nor new.
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def write_folder(folder: Path, files: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
    """Fill a new or empty folder with texts, by relative path. Scripts are made executable."""
    require_empty(folder)
    with trying_to("write", folder), _drafts_in(folder) as drafts:
        for path, text in files.items() if isinstance(files, Mapping) else files:
            draft = drafts / path
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_encoded(text))
            if text.startswith("#!"):
                draft.chmod(_EXECUTABLE)
        # The folder itself stays, since it may be a mount point or somebody's working folder.
        for draft in list(drafts.iterdir()):
            draft.rename(folder / draft.name)


def require_empty(folder: Path) -> None:
    """Raise InputError if the folder holds anything but the draft of a run that was killed."""
    with trying_to("write", folder):
        if folder.exists() and any(not each.name.startswith(_DRAFT) for each in folder.iterdir()):
            raise InputError(f"{folder} is not empty: give a new or empty folder")


def _encoded(text: str) -> bytes:
    """Encode as UTF-8. A file's name, which a report may quote, need not be valid Unicode."""
    return text.encode(errors="backslashreplace")


@contextmanager
def _drafts_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_DRAFT, dir=folder) as drafts:
        yield Path(drafts)
