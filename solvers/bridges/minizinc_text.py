"""A MiniZinc model as a list of items, and the edits that solving and blame make to it.

An item is the text up to a semicolon outside all brackets. Nothing more is parsed, and no edit
moves a line, so MiniZinc's messages still point to the user's own.
"""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from tempter.solvers.bridges.solver import Value
from tempter.solvers.bridges.source import ModelText, SourceLine, Syntax, blanked
from tempter.solvers.engines import WIDENING, Part, Role


@cache
def _library(program: str) -> list[str]:
    said = subprocess.run([program, "--config-dirs"], capture_output=True, check=True).stdout
    return [file.name for file in Path(json.loads(said)["mznStdlibDir"], "std").glob("*.mzn")]


def _search_path(folder: Path, name: str) -> list[Path]:
    """Return where to look for an included file: nowhere if MiniZinc's library has it."""
    program = shutil.which("minizinc")
    return [] if program and name in _library(program) else [folder, Path()]


# A string may hold expressions, as in "\(show(x, "a"))", and those may hold strings.
# Each may be left open, or the search for its end would try every way to read it.
_CHARACTER = r'\\.|[^"\\\n]'
_EXPRESSION = rf'\\\((?:"(?:{_CHARACTER})*"|[^"\n)])*'
_STRING = rf'"(?:{_EXPRESSION}|{_CHARACTER})*"?'
SYNTAX = Syntax(
    inert=re.compile(rf"%[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|{_STRING}"),
    include=re.compile(r'\binclude\s*"([^"]*)"\s*;?'),
    search_path=_search_path,
    end=";",
)

_DECLARATION = re.compile(
    r"(?:array\s*\[[^:]*\]\s*of\s+)?var\s++(?!(?:bool|int|float|set|opt)\b)([^:]*[^:\s])\s*:\s*(\w+)"
)


class Span(NamedTuple):
    """A stretch of the model's text."""

    begin: int
    end: int


@dataclass(frozen=True)
class ParsedModel:
    """The text of a model, without its data."""

    source: ModelText

    @cached_property
    def closed(self) -> str:
        """The text, with the last semicolon, which the user may leave out."""
        return self.source.text + SYNTAX.missing_end(self.source.text)

    @cached_property
    def parts(self) -> dict[Role, list[Span]]:
        """Each constraint item, and the domain in each declaration of integer variables."""
        enums = re.findall(r"\benum\s+(\w+)", self._code)
        declared = (_DECLARATION.match(self._code, *item) for item in self._items)
        domains = [
            Span(*found.span(1))
            for found in declared
            if found and found[1] not in enums and not re.search(r"\d\.\d", found[1])
        ]
        return {Role.CONSTRAINT: list(self._starting("constraint")), Role.DOMAIN: domains}

    def describe(self, part: Part) -> tuple[str, SourceLine]:
        """Return the name of a constraint or a variable, if it has one, and its first line."""
        role, index = part
        begin, end = self.parts[role][index]
        if role is Role.DOMAIN:
            named = re.match(r"\s*:\s*(\w+)", self._code[end:])
        else:
            named = re.match(r'constraint\s*::\s*"([^"]*)"', self.source.text[begin:end])
        return named[1] if named else "", self.source.line_at(begin)

    def for_solving(self, dropped: Set[Part]) -> str:
        """Drop the objective, the output and these constraints, and widen these domains.

        With an objective, MiniZinc would list only the solutions that improve on it.
        """
        edits = {Span(begin, end + 1): "" for begin, end in self._starting("output")}
        for begin, end in self._starting("solve"):
            if goal := re.search(r"\b(minimize|maximize)\b", self._code[begin:end]):
                edits[Span(begin + goal.start(), end)] = "satisfy"
        for role, index in dropped:
            span = self.parts[role][index]
            if role is Role.CONSTRAINT:
                edits[span] = "constraint true"
            else:
                domain = " ".join(self._code[slice(*span)].split())
                edits[span] = f"(({domain}) union (-{WIDENING}..{WIDENING}))"
        text = self.closed
        for (begin, end), new in sorted(edits.items(), reverse=True):
            text = text[:begin] + new + blanked(text[begin:end]) + text[end:]
        return text

    @cached_property
    def _code(self) -> str:
        return SYNTAX.masked(self.closed)

    @cached_property
    def _items(self) -> list[Span]:
        """From each item's first word up to its semicolon."""
        items, depth, begin = [], 0, 0
        for mark in re.finditer(r"[()\[\]{};]", self._code):
            if mark[0] != ";":
                depth += 1 if mark[0] in "([{" else -1
            elif depth == 0:
                code = self._code[begin : mark.start()]
                items.append(Span(mark.start() - len(code.lstrip()), mark.start()))
                begin = mark.end()
        return items

    def _starting(self, keyword: str) -> Iterator[Span]:
        opening = re.compile(rf"{keyword}\b")
        return (item for item in self._items if opening.match(self._code, *item))


@cache
def model_of(source: ModelText) -> ParsedModel:
    """Split the model in this text into items, once for all cases."""
    return ParsedModel(source)


def as_literal(value: Value) -> str:
    """Write a number, a set, an array or a table as MiniZinc does.

    >>> as_literal({2, 1}), as_literal([[1, 2], [3, 4]])
    ('{1, 2}', '[| 1, 2 | 3, 4 |]')
    """
    if isinstance(value, int):
        return str(value).lower()  # A Boolean too.
    if isinstance(value, Set):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    rows = [", ".join(map(str, row)) for row in value if not isinstance(row, int)]
    return f"[| {' | '.join(rows)} |]" if rows else str(list(value))
