"""The clock that time limits go by. It stands still while compiled code is loaded or compiled.

Most solvers load theirs before the clock starts. This is for one that only finds out on the way
whether the puzzle is hard enough to be worth the wait.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

watchers: list[Callable[[bool], None]] = []
"""Each is told whether the clock runs, whenever that changes. A worker passes it to its parent."""

_standstill = 0.0


def now() -> float:
    """Seconds from some moment, less those for which the clock stood still."""
    return time.perf_counter() - _standstill


@contextmanager
def stopped() -> Iterator[None]:
    """Whatever is done inside counts against no time limit."""
    global _standstill
    began = time.perf_counter()
    _announce(running=False)
    try:
        yield
    finally:
        _standstill += time.perf_counter() - began
        _announce(running=True)


def _announce(running: bool) -> None:
    for watcher in watchers:
        watcher(running)
