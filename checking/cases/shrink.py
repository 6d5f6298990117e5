"""Shrinking. Passes only propose candidates; one order says which are smaller."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from tempter.solvers.interface import Deadline

T = TypeVar("T")


def shrink(
    failing: T,
    propose: Callable[[T], Iterable[T]],
    size: Callable[[T], Any],
    first_failing: Callable[[Iterator[T]], T | None],
    deadline: Deadline,
) -> T:
    """Move to the smallest candidate that still fails, until none does or the time is up."""
    tried: set[T] = set()

    def untried(current: T) -> Iterator[T]:
        bound = size(current)
        fresh = set(_until(deadline, propose(current))) - tried
        for candidate in _until(deadline, sorted((c for c in fresh if size(c) < bound), key=size)):
            tried.add(candidate)
            yield candidate

    while (smaller := first_failing(untried(failing))) is not None:
        failing = smaller
    return failing


def shorten(
    sequence: Sequence[T], fails: Callable[[Sequence[T]], bool], deadline: Deadline
) -> Sequence[T]:
    """Drop what is not needed from before the last item, which is the one that fails."""
    kept = 1
    while kept < len(sequence) and deadline.remaining > 0 and not fails(sequence[-kept:]):
        kept *= 2
    if deadline.remaining > 0:
        sequence = sequence[-kept:]
    chunk = len(sequence) // 2
    while chunk and deadline.remaining > 0:
        for begin in _until(deadline, range(0, len(sequence) - 1, chunk)):
            shorter = [*sequence[:begin], *sequence[begin + chunk : -1], sequence[-1]]
            if fails(shorter):
                sequence, chunk = shorter, min(chunk, len(shorter) // 2)
                break
        else:
            chunk //= 2
    return sequence


def _until(deadline: Deadline, items: Iterable[T]) -> Iterator[T]:
    for item in items:
        if deadline.remaining <= 0:
            return
        yield item
