"""The text of a model in another language, and where each of its lines came from."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tempter.puzzles.errors import InputError, plain, trying_to
from tempter.puzzles.text import decode


class SourceLine(NamedTuple):
    """A line of one of the user's files. Numbers count from 1."""

    file: str
    number: int
    text: str

    def remark(self, message: str) -> str:
        """Lay out a system's message about this line as a compiler would."""
        return plain(f"{self.file}:{self.number}: {message}\n    {self.text.strip()}")


@dataclass(frozen=True)
class Syntax:
    """As much of a language as it takes to find the files that a model includes."""

    inert: re.Pattern[str]
    """A comment or a string."""
    include: re.Pattern[str]
    """A statement that includes a file. Its group is the file's name."""
    search_path: Callable[[Path, str], list[Path]]
    """For a file's folder and a name that it includes, the user's folders to look in, in order."""
    end: str
    """What ends a statement, if the last one in a file may go without."""

    def masked(self, text: str) -> str:
        """Blank the comments and the insides of strings, so that only code is left."""

        def mask(match: re.Match[str]) -> str:
            found = match[0]
            is_string = len(found) > 1 and found.startswith('"')
            return f'"{blanked(found[1:-1])}"' if is_string else blanked(found)

        return self.inert.sub(mask, text)

    def missing_end(self, text: str) -> str:
        """Return what has to follow the text before more can be written after it."""
        code = self.masked(text).rstrip()
        return f"\n{self.end}" if code and not code.endswith(self.end) else ""


@dataclass(frozen=True)
class ModelText:
    """A model, with the user's files that it includes written out in their places.

    It is read once, so an edit cannot change a run half-way, and a worker needs no files.
    """

    file: str
    text: str
    origins: tuple[SourceLine, ...]
    """For each line of the text, the line that it came from."""
    words: frozenset[str] = frozenset()
    """The names in its code, outside comments and strings."""

    @classmethod
    def read(cls, file: str, syntax: Syntax) -> "ModelText":
        """Read the model in this file. What it includes from a library is left to the system."""
        pieces = list(_expanded(Path(file), syntax, set()))
        text = "\n".join(each for each, _ in pieces)
        words = frozenset(re.findall(r"\w+", syntax.masked(text)))
        return cls(file, text, tuple(line for _, line in pieces), words)

    def line(self, number: int) -> SourceLine | None:
        """Return where this line of the text came from, or None if it is not the user's."""
        return self.origins[number - 1] if 1 <= number <= len(self.origins) else None

    def line_at(self, offset: int) -> SourceLine:
        """Return where this character of the text came from."""
        return self.origins[self.text.count("\n", 0, offset)]


class Definition(NamedTuple):
    """A statement that gives a name its value."""

    name: str
    code: str
    line: SourceLine


def find_constants(code: str, definitions: Sequence[Definition]) -> list[tuple[str, int]]:
    """Return the lines that define what the code depends on, plain numbers and near ones first."""
    defined, texts, found = {each.name for each in definitions}, [code], dict[Definition, None]()
    for text in texts:
        names = set(re.findall(r"\w+", text))
        fresh = [each for each in definitions if each.name in names and each not in found]
        found |= dict.fromkeys(fresh)
        texts += (each.code for each in fresh)

    def is_plain(each: Definition) -> bool:
        names = set(re.findall(r"\w+", each.code))
        return any(map(str.isdigit, names)) and defined.isdisjoint(names - {each.name})

    ordered = sorted(found, key=is_plain, reverse=True)
    return list(dict.fromkeys(each.line[:2] for each in ordered))


def blanked(text: str) -> str:
    """Put spaces in place of the text, so that what follows keeps its line and column."""
    return re.sub(r"[^\n]", " ", text)


@cache
def pass_on(warning: str) -> None:
    """Show a system's warning where the system would, but once and not for every case."""
    print(warning, file=sys.stderr)


def _expanded(path: Path, syntax: Syntax, seen: set[Path]) -> Iterator[tuple[str, SourceLine]]:
    """Yield each line of the file and of those that it includes, with its origin."""
    seen.add(path.resolve())
    text = _read(path)
    lines = [SourceLine(str(path), number, each) for number, each in enumerate(text.split("\n"), 1)]

    def stretch(begin: int, end: int) -> Iterator[tuple[str, SourceLine]]:
        return zip(text[begin:end].split("\n"), lines[text.count("\n", 0, begin) :], strict=False)

    # It would hide all that is written after this file. Nothing else takes in a line break.
    for match in syntax.inert.finditer(f"{text}\n"):
        if match.end() > len(text):
            line = lines[text.count("\n", 0, match.start())]
            raise InputError(line.remark("this comment is never closed"))
    done = 0
    for match in syntax.include.finditer(syntax.masked(text)):
        name = text[slice(*match.span(1))]
        places = (folder / name for folder in syntax.search_path(path.parent, name))
        if included := next(filter(os.path.isfile, places), None):
            yield from stretch(done, match.start())
            if included.resolve() not in seen:
                inner = list(_expanded(included, syntax, seen))
                yield from inner
                if end := syntax.missing_end("\n".join(each for each, _ in inner)):
                    yield end.strip(), inner[-1][1]
            done = match.end()
    yield from stretch(done, len(text))


def _read(path: Path) -> str:
    with trying_to("read", path):
        text = decode(path.read_bytes())
    # A web page leaves no-break spaces behind, and at a NUL clingo would silently stop reading.
    text = re.sub("[\xa0\0]", " ", text)
    return re.sub(r"\r\n?", "\n", text).rstrip()
