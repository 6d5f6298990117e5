"""Reading a stranger's JSON: each value has exactly the type that is expected, or is refused."""

from collections.abc import Callable
from typing import Any, TypeVar

from tempter.proofs.audit.refusal import require
from tempter.puzzles.grid import Cell

T = TypeVar("T")
Record = dict[str, Any]

_JSON_NAMES = {dict: "object", list: "list", str: "string", int: "whole number", bool: "Boolean"}


def field(record: Record, name: str, expected: type[T]) -> T:
    """The value of a key that has to be there."""
    return typed(record.get(name), expected, name)


def typed(value: Any, expected: type[T], name: str) -> T:
    """The exact type: a float would spoil exact sums, and to `isinstance` True is a number."""
    require(type(value) is expected, f"{name} needs a JSON {_JSON_NAMES[expected]}")
    require(expected is not int or abs(value) < 2**63, f"{name} has a number that is too large")
    checked: T = value
    return checked


def list_of(read: Callable[[object, str], T]) -> Callable[[object, str], tuple[T, ...]]:
    """A reader of lists, from a reader of their items."""
    return lambda value, name: tuple(read(item, name) for item in typed(value, list, name))


def read_cell(value: object, name: str) -> Cell:
    """A `[row, column]`."""
    numbers = read_integers(value, name)
    require(len(numbers) == 2, f"{name} needs cells as [row, column]")
    return numbers[0], numbers[1]


read_strings = list_of(lambda value, name: typed(value, str, name))
read_integers = list_of(lambda value, name: typed(value, int, name))
read_cells = list_of(read_cell)
