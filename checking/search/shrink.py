"""Shrinking. Passes only propose candidates; one order says which are smaller."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from tempter.checking.problems.grid import Size
from tempter.solvers.interface import Deadline

T = TypeVar("T")

_CANDIDATES_AT_ONCE = 64
_LONGEST_SEQUENCE_TO_EDIT = 8


def shrink(
    failing: T,
    propose: Callable[[T], Iterable[T]],
    size: Callable[[T], Size],
    fails: Callable[[T], bool],
    deadline: Deadline,
    passing: Callable[[Sequence[T]], int] = lambda group: 0,
) -> T:
    """Move to the smallest candidate that still fails, until none does or the time is up.

    `passing` may say cheaply how many of a group, from the first, need not be tried alone.
    """
    tried: set[T] = set()

    def suspects(current: T) -> Iterator[T]:
        bound = size(current)
        fresh = set(_until(deadline, propose(current))) - tried
        smaller = sorted((each for each in fresh if size(each) < bound), key=size)
        for begin in _until(deadline, range(0, len(smaller), _CANDIDATES_AT_ONCE)):
            group = smaller[begin : begin + _CANDIDATES_AT_ONCE]
            cleared = passing(group)
            for place, candidate in _until(deadline, enumerate(group)):
                tried.add(candidate)
                if place >= cleared:
                    yield candidate

    while (found := next(filter(fails, suspects(failing)), None)) is not None:
        failing = found
    return failing


def shrink_sequence(
    sequence: Sequence[T],
    propose: Callable[[T], Iterable[T]],
    size: Callable[[T], Size],
    fails: Callable[[Sequence[T]], bool],
    deadline: Deadline,
    passing: Callable[[Sequence[T]], int] = lambda group: 0,
) -> Sequence[T]:
    """Shorten cases that fail in one run, then shrink each in its place until none changes."""
    cases, before = list(shorten(sequence, fails, deadline)), None

    def fails_at(place: int, case: T) -> bool:
        return fails([*cases[:place], case, *cases[place + 1 :]])

    if len(cases) == 1:
        return [shrink(cases[0], propose, size, partial(fails_at, 0), deadline, passing)]
    while cases != before and len(cases) <= _LONGEST_SEQUENCE_TO_EDIT:
        before = cases.copy()
        for place in reversed(range(len(cases))):
            cases[place] = shrink(cases[place], propose, size, partial(fails_at, place), deadline)
    return cases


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
