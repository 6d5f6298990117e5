"""The standard streams, when one is closed or full.

Results that cannot be written are an error. Notes that cannot be written are dropped, and change
neither the results nor the exit code.
"""

import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

from tempter.puzzles.errors import trying_to

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_INPUT, _RESULTS, _NOTES = range(3)


def prepare() -> None:
    """Make all three safe to use. One that a caller has put in their place is left alone."""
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
