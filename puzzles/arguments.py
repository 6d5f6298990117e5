"""Checks of what a caller passes in Python. Each raises an InputError that names the argument."""

import math
import operator
import reprlib
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import TypeVar

from tempter.puzzles.errors import InputError

T = TypeVar("T")

_SHORT = reprlib.Repr()
_SHORT.maxother = 60


class WrongArgument(InputError, TypeError):
    """An argument is not what it must be."""


def wrong_argument(name: str, wanted: str, given: object) -> WrongArgument:
    """The error for one, which says what is `wanted`, as in "a list of mazes"."""
    return WrongArgument(f"{name} must be {wanted}, not {_SHORT.repr(given)}")


def whole_number(name: str, given: int, least: float = -math.inf, most: float = math.inf) -> int:
    """It as an `int`, which it need not be if it comes from numpy."""
    try:
        whole = operator.index(given)
    except TypeError:
        raise wrong_argument(name, "a whole number", given) from None
    if not least <= whole <= most:
        bounds = f"at least {least}" if whole < least else f"at most {most}"
        raise wrong_argument(name, bounds, given)
    return whole


def check_seconds(name: str, given: float) -> None:
    """Refuse what is not a length of time."""
    if not (isinstance(given, Real) and given > 0):
        raise wrong_argument(name, "a number of seconds above 0", given)


def each_of(name: str, wanted: str, given: Iterable[T]) -> Iterator[T]:
    """The items of a collection."""
    try:
        return iter(given)
    except TypeError:
        raise wrong_argument(name, wanted, given) from None


def cell_list(name: str, given: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The cells, each as a pair of `int`."""
    try:
        return [(operator.index(row), operator.index(col)) for row, col in given]
    except (TypeError, ValueError):
        raise wrong_argument(name, "a list of (row, column) pairs", given) from None
