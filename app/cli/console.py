"""Results go to standard output, notes and progress to standard error."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import TextIO

from tempter.puzzles.errors import InputError, plain
from tempter.puzzles.picture import Picture


class Exit(IntEnum):
    OK = 0
    WRONG = 1
    BAD_INPUT = 2
    FAULT = 3
    INCONCLUSIVE = 4

    @classmethod
    def worst(cls, codes: Iterable["Exit"]) -> "Exit":
        found = set(codes)
        order = cls.BAD_INPUT, cls.FAULT, cls.WRONG, cls.INCONCLUSIVE
        return next((code for code in order if code in found), cls.OK)

    @classmethod
    def of(cls, status: str) -> "Exit":
        """The code for a solver's status."""
        unsure = status in ("unknown", "unsupported")
        return cls.FAULT if status == "error" else cls.INCONCLUSIVE if unsure else cls.OK


def write(text: str) -> None:
    """Print our own text at once, exactly as it is."""
    sys.stdout.write(text)
    sys.stdout.flush()


def say(text: str = "") -> None:
    """Print a line that may quote somebody's text."""
    write(plain(text) + "\n")


def note(text: str) -> None:
    print(f"tempter: {plain(text)}", file=sys.stderr, flush=True)


def write_json(record: object) -> None:
    import json

    write(json.dumps(record) + "\n")


def draw(picture: Picture, aside: bool = False) -> None:
    """Draw on standard output, or `aside` on standard error when that is kept for JSON."""
    from tempter.puzzles.drawing import as_text

    stream = sys.stderr if aside else sys.stdout
    print(as_text(picture, wants_colour(stream)) + "\n", file=stream, flush=True)


def wants_colour(stream: TextIO) -> bool:
    return (stream.isatty() or "FORCE_COLOR" in os.environ) and not os.environ.get("NO_COLOR")


def save(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None


@contextmanager
def progress(what: str, total: float | None, unit: str = "") -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the amount done so far. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return

    from tempter.reports.terminal import progress_bar

    with progress_bar(unit) as bar:
        task = bar.add_task(plain(what), total=total)
        yield lambda done: bar.update(task, completed=done)
