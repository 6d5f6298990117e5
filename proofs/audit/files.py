"""Reading files from a stranger: in bounded memory, however an editor or git has re-saved them."""

import codecs
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tempter.proofs.audit.refusal import Refused, TooLarge, require

Words = list[str]

MAX_JSON = 12_000_000
MAX_LINE = 4_000_000
"""In characters."""
MAX_CONTAINERS = 500_000
"""Parsed, an empty list takes forty times the memory of its text."""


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
def blaming(name: str) -> Iterator[None]:
    """Say where a refusal arose."""
    try:
        yield
    except Refused as refusal:
        raise type(refusal)(f"{name}: {refusal}") from None


@contextmanager
def _opened(file: Path) -> Iterator[TextIO]:
    with blaming(file.name):
        try:
            # A link could lead out of the folder, and a pipe or a device may never end.
            require(not (file.is_symlink() or file.parent.is_symlink()), "it is behind a link")
            require(file.is_file(), "the file is missing")
            with file.open(encoding=_encoding(file)) as stream:
                yield stream
        except OSError as error:
            raise Refused(f"it cannot be read: {error.strerror}") from None
        except UnicodeError:
            raise Refused("it is not UTF-8 text") from None


def _encoding(file: Path) -> str:
    with file.open("rb") as stream:
        wide = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return "utf-16" if wide else "utf-8-sig"
