"""Where a command's results go: the files that its options name, and the standard streams.

An output replaces a file only if that is empty, or is evidently an earlier output of the same kind.
An option that names one has a type from here, and its command is a `Writing`, which checks them all
before any work.
"""

import io
import os
import re
import sys
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

import click
from click.core import ParameterSource

from tempter.puzzles.errors import InputError, trying_to

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_INPUT, _RESULTS, _NOTES = range(3)


class OutputPath(click.Path):
    """A path to write. With `allow_dash`, `-` gives None, which stands for standard output."""

    def __init__(self, holds: str, is_ours: Callable[[BinaryIO], object], **settings: Any) -> None:
        """`is_ours` says whether a file is an earlier output, which `holds` names for a message."""
        super().__init__(writable=True, path_type=Path, **{"dir_okay": False, **settings})
        self.holds, self.is_ours = holds, is_ours

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value != "-":
            return super().convert(value, param, ctx)
        if not self.allow_dash:
            self.fail(f"it cannot go to standard output: name a {self.name}", param, ctx)
        return None

    def require_safe(self, path: Path, option: str, taken: Mapping[Hashable, str]) -> None:
        """Raise InputError unless the path can be written with no loss, and is not `taken`."""
        with trying_to("write", path):
            is_stream = path.is_char_device() or path.is_fifo() or path == Path("/dev/stdout")
            if is_stream and self is not JOURNAL and self.file_okay:
                return  # It has nothing to lose.
            if cause := taken.get(_identity(path)) or self._bad_place(path) or self._loss(path):
                raise InputError(f"will not write {option} {path}: {cause}")

    def _bad_place(self, path: Path) -> str | None:
        """Say why nothing can be made there. Missing folders are made, except for a journal."""
        target = Path(os.path.realpath(path))
        folder = target if target.is_dir() else target.parent
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        if not nearest.is_dir():
            return f"{nearest} is a file, not a folder"
        if self is JOURNAL and nearest != folder:  # A typo must not start a run afresh.
            return f"the folder {path.parent} does not exist"
        return None if os.access(nearest, os.W_OK) else f"the folder {nearest} is read-only"

    def _loss(self, path: Path) -> str | None:
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as stream:
                if not self.is_ours(stream):
                    return f"it holds something other than {self.holds}: move or delete it first"
        return None


def _opens_with(pattern: bytes) -> Callable[[BinaryIO], object]:
    return lambda stream: re.match(pattern, stream.read(1024), re.DOTALL)


PAGE = OutputPath(
    "a page or a drawing by tempter",
    _opens_with(
        rb"<!doctype html>.*<title>tempter: |<svg[^>]*>\s*<title>tempter</title>"  # Or a plot.
        rb'|<svg[^>]* font-size="13" text-anchor="middle">\n<rect width="100%"'
    ),
)
JOURNAL = OutputPath("a journal", _opens_with(b"SQLite format 3\0"))  # It checks its own tables.
REPORT = OutputPath(
    "a checker's report",
    _opens_with(rb"(ok|wrong answer|wrong output format|FAIL)\s|<\?xml[^>]*>\s*<result outcome"),
)
FOLDER = OutputPath("a folder", lambda _: False, file_okay=False, dir_okay=True)


class Writing(click.Command):
    """A command that runs only once each of its outputs is known to be safe to write."""

    def invoke(self, ctx: click.Context) -> Any:
        taken = {_identity("/dev/stdout"): "it is where standard output goes"}
        for param in self.params:
            name, option = param.name or "", param.opts[0]
            # A default folder may never be needed.
            is_named = ctx.get_parameter_source(name) is not ParameterSource.DEFAULT
            if isinstance(param.type, OutputPath) and is_named and (path := ctx.params[name]):
                param.type.require_safe(path, option, taken)
                taken[_identity(path)] = f"it is written by {option} too"
        return super().invoke(ctx)


def _identity(path: str | Path) -> Hashable:
    """Return a key that is equal for all the names of one file, even before it exists."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def prepare_streams() -> None:
    """Make the standard streams safe to use when one is closed or full, unless a caller set it.

    Results that cannot be written are an error. Notes are dropped, and change nothing else.
    """
    # A closed one would be the next file that we open, perhaps a journal. What holds its place
    # is opened the wrong way round, so that using it still fails.
    for descriptor, way in (_INPUT, os.O_WRONLY), (_RESULTS, os.O_RDONLY), (_NOTES, os.O_WRONLY):
        if _is_closed(descriptor):
            os.set_inheritable(os.open(os.devnull, way), True)
    if sys.stdin is None:
        sys.stdin = os.fdopen(_INPUT, closefd=False)
    if sys.stdout is sys.__stdout__:
        sys.stdout = _as_text(_Results(_RESULTS, "w", closefd=False), like=sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _as_text(_Notes(_NOTES, "w", closefd=False), like=sys.stderr)


class _Results(io.FileIO):
    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            _discard(_RESULTS)  # Python flushes on the way out, and would fail again.
            if isinstance(error, BrokenPipeError):
                raise
            with trying_to("write to", "standard output"):
                raise


class _Notes(io.FileIO):
    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError:
            _discard(_NOTES)
            return super().write(data)


def _as_text(raw: io.FileIO, like: TextIO | None) -> TextIO:
    encoding = like.encoding if like else None
    return io.TextIOWrapper(
        io.BufferedWriter(raw), encoding, "backslashreplace", line_buffering=True
    )


def _is_closed(descriptor: int) -> bool:
    try:
        os.fstat(descriptor)
    except OSError:
        return True
    return False


def _discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
