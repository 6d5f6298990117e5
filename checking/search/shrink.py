"""Shrinking: from a value that fails to a small one that fails in the same way.

>>> shrink(range(100), drop_chunks, lambda kept: {3, 58} <= set(kept))
[3, 58]
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

_LARGEST_GROUP = 32


def shrink(
    failing: T,
    smaller: Callable[[T], Iterable[T]],
    fails: Callable[[T], bool],
    is_over: Callable[[], bool] = lambda: False,
    passing: Callable[[Sequence[T]], int] | None = None,
    key: Callable[[T], Hashable] = repr,
) -> T:
    """Move to each smaller value that still fails, until none does or the work `is_over`.

    After a move it goes on at the same place among the new proposals, since the earlier ones have
    mostly been tried. `passing` may say cheaply how many of a group, from the first, do not fail.
    """
    tried = {key(failing)}

    def first_failing(start: int) -> tuple[int, T] | None:
        proposed = islice(enumerate(smaller(failing)), start, None)
        fresh = ((place, each) for place, each in proposed if key(each) not in tried)
        size = 1
        while not is_over() and (group := list(islice(fresh, size))):
            cleared = passing([each for _, each in group]) if passing else 0
            for number, (place, each) in enumerate(group):
                tried.add(key(each))
                if number >= cleared and not is_over() and fails(each):
                    return place, each
            size = min(2 * size, _LARGEST_GROUP)
        return None

    start = 0
    while found := first_failing(start) or (start and first_failing(0)):
        start, failing = found
    return failing


def drop_chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Yield the items less a half, a quarter and so on, as in delta debugging (Zeller, 2002)."""
    for chunk in chunks(len(items)):
        yield [*items[: chunk.start], *items[chunk.stop :]]


def chunks(length: int) -> Iterator[slice]:
    """Yield the whole of a sequence of this length, then its halves, and so on to single items."""
    size = length
    while size:
        yield from (slice(begin, begin + size) for begin in range(0, length, size))
        size = 0 if size == 1 else (size + 1) // 2


def shrink_sequence(
    sequence: Sequence[T],
    smaller: Callable[[T], Iterable[T]],
    fails: Callable[[Sequence[T]], bool],
    is_over: Callable[[], bool] = lambda: False,
    passing: Callable[[Sequence[T]], int] | None = None,
    key: Callable[[T], Hashable] = repr,
) -> Sequence[T]:
    """Shrink cases that fail in one run, on the last: first their number, and then each of them."""

    def proposals(cases: Sequence[T]) -> Iterator[Sequence[T]]:
        yield from ([*kept, cases[-1]] for kept in drop_chunks(cases[:-1]))
        for place in reversed(range(len(cases))):
            yield from (
                [*cases[:place], each, *cases[place + 1 :]] for each in smaller(cases[place])
            )

    def passing_alone(group: Sequence[Sequence[T]]) -> int:
        """Return how many cases one run clears, if each has to fail by itself."""
        is_each_alone = len(group) > 1 and all(len(cases) == 1 for cases in group)
        return passing([case for (case,) in group]) if passing and is_each_alone else 0

    return shrink(sequence, proposals, fails, is_over, passing_alone, lambda s: tuple(map(key, s)))
