"""Reading somebody else's files: in bounded memory, however an editor or git has re-saved them.

Each value of a JSON file has exactly the type that is expected, or is refused.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from tempter.audit import Refused, TooLarge, require

T = TypeVar("T")
U = TypeVar("U")
Reader = Callable[[object, str], T]
"""Takes a JSON value, and its name for a refusal."""
Record = dict[str, Any]
Words = list[str]

MAX_JSON = 12_000_000
MAX_LINE = 4_000_000
"""In characters."""
MAX_CONTAINERS = 500_000
"""Parsed, an empty list takes forty times the memory of its text."""
_JSON_NAMES = {dict: "object", list: "list", str: "string", int: "whole number", bool: "Boolean"}


def read_json(file: Path) -> object:
    """The value in a JSON file. Refuses one so large that reading it could exhaust memory."""
    with _opened(file) as stream:
        text = stream.read(MAX_JSON + 1)
        if len(text) > MAX_JSON:
            raise TooLarge(f"it has more than {MAX_JSON:,} characters")
        if text.count("[") + text.count("{") > MAX_CONTAINERS:
            raise TooLarge(f"it has more than {MAX_CONTAINERS:,} lists and objects")
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise Refused(f"it is cut short or is not JSON ({error})") from None


@contextmanager
def read_words(file: Path) -> Iterator[Iterator[Words]]:
    """The words of each line that has any. A refusal meanwhile is blamed on the current line."""
    number = 0

    def lines(stream: TextIO) -> Iterator[Words]:
        nonlocal number
        while line := stream.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise TooLarge(f"it has more than {MAX_LINE:,} characters")
            if words := line.split():
                yield words

    with _opened(file) as stream:
        try:
            yield lines(stream)
        except Refused as refusal:
            raise type(refusal)(f"line {number}: {refusal}") from None


def integers(words: Words) -> list[int]:
    """The words as numbers. Refuses any that is not a whole number of a sensible size."""
    require(max(map(len, words), default=0) <= 10, "a number is too long")
    try:
        return list(map(int, words))
    except ValueError:
        raise Refused("something is not a whole number") from None


@contextmanager
def refusals_in(name: str) -> Iterator[None]:
    """Say where a refusal arose."""
    try:
        yield
    except Refused as refusal:
        raise type(refusal)(f"{name}: {refusal}") from None


@contextmanager
def _opened(file: Path) -> Iterator[TextIO]:
    with refusals_in(file.name):
        try:
            # A link could lead out of the folder, and a pipe or a device may never end.
            require(not (file.is_symlink() or file.parent.is_symlink()), "it is behind a link")
            require(file.is_file(), "the file is missing")
            with file.open("rb") as raw:
                encoding = json.detect_encoding(raw.read(4))
            with file.open(encoding=encoding, errors="replace") as stream:
                yield stream
        except OSError as error:
            raise Refused(f"it cannot be read: {error.strerror}") from None


def field(record: Record, name: str, expected: type[T]) -> T:
    """The value of a key that has to be there."""
    return typed(record.get(name), expected, name)


def typed(value: Any, expected: type[T], name: str) -> T:
    """The value, if it has exactly this type. A float would spoil exact sums."""
    require(type(value) is expected, f"{name} needs a JSON {_JSON_NAMES[expected]}")
    require(expected is not int or abs(value) < 2**63, f"{name} has a number that is too large")
    checked: T = value
    return checked


def list_of(read: Reader[T]) -> Reader[tuple[T, ...]]:
    """Make a reader of lists from a reader of their items."""
    return lambda value, name: tuple(read(item, name) for item in typed(value, list, name))


def pair_of(first: Reader[T], second: Reader[U]) -> Reader[tuple[T, U]]:
    """Make a reader of lists that have two items."""

    def read(value: object, name: str) -> tuple[T, U]:
        items = typed(value, list, name)
        require(len(items) == 2, f"{name} needs pairs")
        return first(items[0], name), second(items[1], name)

    return read


def read_integer(value: object, name: str) -> int:
    """Read a whole number."""
    return typed(value, int, name)


read_strings = list_of(lambda value, name: typed(value, str, name))
read_integers = list_of(read_integer)
read_cell = pair_of(read_integer, read_integer)
read_cells = list_of(read_cell)
