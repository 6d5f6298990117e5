"""A MiniZinc model as a list of items, and the edits that solving and blame make to it.

An item is the text up to a semicolon outside all brackets. Only declarations and conjunctions are
taken apart, and no edit moves a line, so MiniZinc's messages still point to the user's own.
"""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Set
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tempter.solvers.bridges.source import Definition, ModelText, Syntax, blanked, find_constants
from tempter.solvers.engines import WIDENING, Label, Part, Role

Types = Mapping[str, Mapping[str, Any]]
"""What MiniZinc says about each name: its `type`, and any `dim`, `set` or `enum_type`."""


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

_BRACKET = re.compile(r"(?P<opens>[(\[{]|\b(?:if|case)\b)|[)\]}]|\bend(?:if|case)\b")
# These are matched against text in which the insides of brackets are blank.
_VARIABLE = re.compile(
    r"(array\s*\[\s*\]\s*of\s+)?var\s++(?:opt\s+)?+(?:set\s+of\s+)?+"
    r"(?P<domain>[^:]*[^:\s])\s*:\s*(?P<name>\w+)[^=]*(?:=\s*(?P<value>[\s\S]+))?"
)
_DEFINITION = re.compile(
    r"(?:predicate\s+|test\s+|[^:=]*:\s*)?(\w+)\s*(?:\(\s*\)\s*)?(?:::[^=]*)?="
)
_CONSTRAINT = re.compile(r'constraint\b\s*(?:::\s*"( *)")?')
_WRAPPED = re.compile(r"(?:forall\s*\(\s*\)\s*)?\((\s*)\)|let\s*\{\s*\}\s*in\b([\s\S]*)")
_WEAKER_THAN_AND = re.compile(r"\\/|->|<-|\bxor\b|[\u2228\u2190\u2192\u2194\u22bb]")
_AND = re.compile(r"/\\|\u2227")


class Fragment(NamedTuple):
    """A stretch of the model's text, with the name of its constraint or its variable."""

    begin: int
    end: int
    name: str = ""
    is_value: bool = False
    """Whether it is what a declaration makes a variable equal to."""


class ParsedModel:
    """The text of a model, without its data."""

    def __init__(self, source: ModelText) -> None:
        self.source = source
        self.closed = source.text + SYNTAX.missing_end(source.text)
        """The text, with the last semicolon, which the user may leave out."""
        self.variables: list[str] = []
        self.parts: dict[Role, list[Fragment]] = {role: [] for role in Role}
        self.sign = 1
        """-1 if it maximises."""
        self._code = SYNTAX.masked(self.closed)
        self._outputs: list[Fragment] = []
        self._definitions: list[Definition] = []
        for item in re.finditer(r"([^;\s][^;]*);", _outermost(self._code)):
            self._take_item(item.string, *item.span(1))

    def label(self, part: Part) -> Label:
        """Return a part's name, its first line, and the definitions that it rests on."""
        begin, end, name, _ = self.parts[part[0]][part[1]]
        constants = find_constants(self._code[begin:end], self._definitions)
        return Label(name, self.source.line_at(begin)[:2], constants=constants)

    def for_solving(self, dropped: Set[Part], types: Types) -> str:
        """Drop the output, and these constraints or the objective, and widen these domains."""
        edits = dict.fromkeys(self._outputs, "")
        for role, index in dropped:
            for piece in self.parts[role][index : index + 1]:
                edits[piece] = self._loosen(role, piece, types.get(piece.name, {}))
        text = self.closed
        for (begin, end, *_), new in sorted(edits.items(), reverse=True):
            text = text[:begin] + new + blanked(text[begin:end]) + text[end:]
        return text

    def _loosen(self, role: Role, piece: Fragment, kind: Mapping[str, Any]) -> str:
        """Return what stands in the place of a part that is dropped."""
        old = " ".join(self._code[piece.begin : piece.end].split())
        room = f"-{WIDENING}..{WIDENING}"
        if role is Role.DOMAIN:
            wider = "float" if kind.get("type") == "float" else f"(({old}) union ({room}))"
            return str(kind.get("enum_type", wider))
        if piece.is_value:
            slack = f"let {{ var {room}: tempter_slack }} in tempter_slack"
            return f"({old}) + {slack}" if kind == {"type": "int"} else old
        return "true" if role is Role.CONSTRAINT else "satisfy"

    def _take_item(self, outer: str, begin: int, end: int) -> None:
        keyword = re.split(r"\W", outer[begin:end], maxsplit=1)[0]
        if keyword == "output":
            self._outputs.append(Fragment(begin, end + 1))
        elif keyword == "solve":
            if goal := re.compile(r"\b(minimize|maximize)\b").search(outer, begin, end):
                self.parts[Role.OBJECTIVE].append(Fragment(goal.start(), end))
                self.sign = -1 if goal[0] == "maximize" else 1
        elif found := _CONSTRAINT.match(outer, begin, end):
            name = self.closed[slice(*found.span(1))]
            self.parts[Role.CONSTRAINT] += self._conjuncts(found.end(), end, name)
        elif found := _DEFINITION.match(outer, begin, end):
            line, value = self.source.line_at(begin), self._code[found.end() : end]
            self._definitions.append(Definition(found[1], value, line))
        if found := _VARIABLE.match(outer, begin, end):
            self.variables.append(name := found["name"])
            if found["domain"] not in ("bool", "int", "float"):
                self.parts[Role.DOMAIN].append(Fragment(*found.span("domain"), name))
            if found["value"] and not found[1]:  # Blame puts the later of two constraints first.
                self.parts[Role.CONSTRAINT].insert(0, Fragment(*found.span("value"), name, True))

    def _conjuncts(self, begin: int, end: int, name: str) -> Iterator[Fragment]:
        """Yield the terms of a conjunction, even within brackets, a `forall` or a plain `let`."""
        while True:
            code = self._code[begin:end]
            begin, outer = end - len(code.lstrip()), _outermost(code).strip()
            before_let = re.split(r"\blet\b", outer)[0]
            if _WEAKER_THAN_AND.search(before_let) or not (mark := _AND.search(before_let)):
                break
            yield from self._conjuncts(begin, begin + mark.start(), name)
            begin += mark.end()
        inner: list[Fragment] = []
        if wrapped := _WRAPPED.fullmatch(outer):
            first, last = (begin + each for each in wrapped.span(wrapped.lastindex or 0))
            if not re.search(r"\b(var|constraint)\b", self._code[begin:first]):
                inner += self._conjuncts(first, last, name)
        yield from inner if len(inner) > 1 else [Fragment(begin, begin + len(outer), name)]


model_of = cache(ParsedModel)


def _outermost(code: str) -> str:
    """Blank whatever is within brackets, or between `if` and `endif`."""
    stretches, depth, done = [], 0, 0
    for mark in _BRACKET.finditer(code):
        depth += 1 if mark["opens"] else -1
        if mark["opens"] and depth == 1:
            stretches.append(code[done : (done := mark.end())])
        elif not mark["opens"] and depth == 0:
            stretches.append(blanked(code[done : (done := mark.start())]))
    return "".join(stretches) + code[done:]


def as_literal(value: Any) -> str:
    """Write a number, a set, an array or a table as MiniZinc does. None is the absent value.

    >>> as_literal({2, 1}), as_literal([[1, 2], [3, 4]])
    ('{1, 2}', '[| 1, 2 | 3, 4 |]')
    """
    if isinstance(value, Set):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return f"[| {' | '.join(str(row)[1:-1] for row in value)} |]"
    return "<>" if value is None else json.dumps(value)
