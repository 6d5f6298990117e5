"""How a program is handed its input: on standard input, as arguments, or in a file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tempter.puzzles.formats.base import AnyFormat

_FILE_NAME = re.compile(
    rb"""["']((?:\./)?(?:\w+/)*[\w-][\w .-]*\.(?:txt|inp?|dat|data|csv))["']""", re.I
)
_MOST_FILES = 4


class Delivery(NamedTuple):
    """What one run is given."""

    stdin: str = ""
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Feed:
    """Where the text of the input goes. With both fields, the file's name is the argument."""

    as_arguments: bool = False
    file: str = ""

    @classmethod
    def named(cls, name: str) -> "Feed":
        """The feed that a user means by this word, which is a file's name unless it is ours."""
        return _BY_NAME.get(name) or cls(file=name)

    @property
    def name(self) -> str:
        """The word for `named`."""
        return next((name for name, feed in _BY_NAME.items() if feed == self), self.file)

    def deliver(self, text: str) -> Delivery:
        """A run's surroundings, with this input in its place."""
        if self.file:
            return Delivery("", (self.file,) if self.as_arguments else (), ((self.file, text),))
        return Delivery(arguments=tuple(text.split())) if self.as_arguments else Delivery(text)

    def __str__(self) -> str:
        if self.as_arguments:
            return "in a file that its argument names" if self.file else "as arguments"
        return f"in the file {self.file}" if self.file else "on standard input"


STDIN = Feed()
_BY_NAME = {"stdin": STDIN, "arguments": Feed(True), "file-argument": Feed(True, "input.txt")}


@dataclass(frozen=True)
class Convention:
    """A format, and how a program is fed."""

    format: AnyFormat
    feed: Feed = STDIN
    endless: bool = False
    """Whether it asks for cases for ever, so that only its answers can be judged."""


def likely_feeds(sources: Iterable[bytes]) -> list[Feed]:
    """The feeds to try, in order. Those of a named file come from the names in the sources."""
    names = dict.fromkeys(name.decode() for text in sources for name in _FILE_NAME.findall(text))
    inputs_first = sorted(names, key=lambda name: "out" in name.lower())[:_MOST_FILES]
    stdin, *others = _BY_NAME.values()
    return [stdin, *(Feed(file=name) for name in inputs_first), *others]
