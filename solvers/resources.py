"""The clock that time limits go by, and the memory that a solver may plan to use.

The clock stands still while compiled code is loaded or compiled. Most solvers load theirs before it
starts, but some only find out on the way whether the puzzle is hard enough to be worth the wait.
"""

import os
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

clock_watchers: list[Callable[[bool], None]] = []
"""Each is told whether the clock runs, whenever that changes. A worker passes it to its parent."""

_standstill = 0.0


def now() -> float:
    """Seconds from some moment, less those for which the clock stood still."""
    return time.perf_counter() - _standstill


@contextmanager
def clock_stopped() -> Iterator[None]:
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
    for watcher in clock_watchers:
        watcher(running)


@cache
def memory_budget() -> int:
    """Half of the least that the machine, its container and `ulimit` allow, in bytes."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0) // 2


def memory_shortage(what: str, needed: float) -> str | None:
    """Why something of `needed` bytes will not fit in memory, or None if it will."""
    if needed <= memory_budget():
        return None
    return (
        f"{what} would need about {needed / 2**30:,.1f} GB of memory, "
        f"and {memory_budget() / 2**30:.1f} GB may be used here"
    )
