"""Results go to standard output, notes and progress to standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from threading import Event, Thread
from typing import TextIO

from tempter.puzzles.drawing import Picture
from tempter.puzzles.errors import plain

Advance = Callable[..., None]

_QUIET_SECONDS = 0.5


class Exit(IntEnum):
    """The exit codes, which mean the same for every command."""

    OK = 0
    WRONG = 1
    BAD_INPUT = 2
    FAULT = 3
    INCONCLUSIVE = 4

    @classmethod
    def worst(cls, codes: Iterable["Exit"]) -> "Exit":
        """Return the code that says the most about a run that met all of these."""
        found = set(codes)
        order = cls.BAD_INPUT, cls.FAULT, cls.WRONG, cls.INCONCLUSIVE
        return next((code for code in order if code in found), cls.OK)

    @classmethod
    def of(cls, status: str) -> "Exit":
        """Return the code for a solver's status."""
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
    """Print a remark that is no part of the results."""
    print(f"tempter: {plain(text)}", file=sys.stderr, flush=True)


def write_json(record: object) -> None:
    """Print a record on one line."""
    import json

    write(json.dumps(record) + "\n")


def draw(picture: Picture, aside: bool = False) -> None:
    """Draw on standard output, or `aside` on standard error when that is kept for JSON."""
    from tempter.puzzles.drawing import as_text

    stream = sys.stderr if aside else sys.stdout
    print(as_text(picture, wants_colour(stream)) + "\n", file=stream, flush=True)


def wants_colour(stream: TextIO) -> bool:
    """Whether it is a terminal, unless the environment says otherwise."""
    return (stream.isatty() or "FORCE_COLOR" in os.environ) and not os.environ.get("NO_COLOR")


@contextmanager
def progress(what: str, total: float | None = None, unit: str = "") -> Iterator[Advance]:
    """Yield a function to call with the amount done so far, and perhaps with a remark.

    Only a terminal shows the bar, and only once the work has taken a while.
    """
    if not sys.stderr.isatty():
        yield lambda *_: None
        return

    finished, began = Event(), time.monotonic()
    latest = 0.0, ""

    def advance(done: float, remark: str = "") -> None:
        nonlocal latest
        latest = done, remark

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
            return

        from tempter.reports.terminal import progress_bar

        with progress_bar(unit) as bar:
            task = bar.add_task(plain(what), total=total)
            bar.tasks[0].start_time = began
            while not finished.wait(0.1):
                bar.update(task, completed=latest[0], description=plain(what + latest[1]))

    (thread := Thread(target=show, daemon=True)).start()
    try:
        yield advance
    finally:
        finished.set()
        thread.join()
