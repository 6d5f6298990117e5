"""Depth-first search that reads like recursion, and has no recursion limit."""

from collections.abc import Callable, Iterator

from tempter.solvers.interface import Deadline


def depth_first(
    choices: Callable[[], Iterator[object]], complete: Callable[[], bool], deadline: Deadline
) -> Iterator[None]:
    """Pause at each complete state.

    `choices()` is a generator that makes a choice, yields, and takes the choice back.
    """
    levels: list[Iterator[object]] = [iter([None])]
    while levels:
        deadline.check()
        for _ in levels[-1]:
            if complete():
                yield
            else:
                levels.append(choices())
            break
        else:
            levels.pop()
