"""What can be wrong with a puzzle, a solution or an argument, and how to say so."""

import errno
import math
import operator
import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from os import PathLike
from typing import TypeVar

T = TypeVar("T")

_SHORT = reprlib.Repr()
_SHORT.maxother = 60


class InputError(ValueError):
    """A puzzle, file or option that cannot be used. The message names the cause."""


class WrongArgument(InputError, TypeError):
    """An argument, given in Python, is not what it must be."""


class InvalidSolution(ValueError):
    """A path or tiling that breaks the rules. `cells` are the ones at fault."""

    def __init__(self, message: str, cells: Iterable[tuple[int, int]] = ()) -> None:
        super().__init__(message)
        self.cells = tuple(cells)


class BadFormat(InvalidSolution):
    """Output that cannot be read as an answer at all."""


class WrongHole(InvalidSolution):
    """A grid that has a tile where the hole is, as if it answered another case."""


class Unfinished(InvalidSolution):
    """A grid with cells that were never written. It may be a draft, printed on the way."""


class Unclear(InvalidSolution):
    """A grid that may picture a tiling, but whose labels do not tell the tiles apart."""


def excerpt(text: str, length: int = 40) -> str:
    """Quote somebody's text for a message: short, and with control characters spelt out."""
    return repr(text[:length]) + ("..." if len(text) > length else "")


def unknown_name(what: str, name: str, known: Iterable[str]) -> InputError:
    """Return the error for a misspelt name, with the nearest match."""
    import difflib  # Slow to load, and only needed on the way out.

    choices = list(known)
    nearest = difflib.get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    listed = f"Choose from: {', '.join(choices)}" if choices else "There are none to choose from"
    return InputError(f"unknown {what} {excerpt(name)}. {hint}{listed}")


@contextmanager
def trying_to(verb: str, path: str | PathLike[str]) -> Iterator[None]:
    """Turn a failure to `read` or to `write` into an InputError that names the path."""
    try:
        yield
    except OSError as error:
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror or error
        raise InputError(f"cannot {verb} {path}: {cause}") from None


def plain(text: str) -> str:
    """Spell out whatever a terminal would obey in somebody's text. Line breaks stay."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def wrong_argument(name: str, wanted: str, given: object) -> WrongArgument:
    """Return the error for an argument, which says what is `wanted`, as in "a list of mazes"."""
    return WrongArgument(f"{name} must be {wanted}, not {_SHORT.repr(given)}")


def whole_number(name: str, given: int, least: float = -math.inf, most: float = math.inf) -> int:
    """Return the argument as an `int`, which it is not yet if it comes from numpy."""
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
    """Return the items of an argument, which must be a collection."""
    try:
        return iter(given)
    except TypeError:
        raise wrong_argument(name, wanted, given) from None


def cell_list(name: str, given: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the cells of an argument, each as a pair of `int`."""
    try:
        return [(operator.index(row), operator.index(col)) for row, col in given]
    except (TypeError, ValueError):
        raise wrong_argument(name, "a list of (row, column) pairs", given) from None
