"""An answer set program as a list of statements, and the edits that solving and blame make to it.

What a program shows, projects on or minimises has no bearing on which solutions it has, and would
change which of them clingo lists. So those statements are left out.
"""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import clingo
from clingo import ast
from clingo.ast import AST, ASTType
from clingo.script import enable_python

from tempter.puzzles.errors import InputError, plain
from tempter.solvers.bridges.source import Line, Source, Syntax

SYNTAX = Syntax(
    inert=re.compile(r'%\*[\s\S]*?\*%|%[^\n]*|#script\b[\s\S]*?#end\b|"(?:\\["\\n]|[^"\\\n])*"'),
    include=re.compile(r'#include\s*"([^"]*)"\s*\.'),
    end="",
)

_LEFT_OUT = {
    ASTType.Comment,
    ASTType.Minimize,
    ASTType.ProjectAtom,
    ASTType.ProjectSignature,
    ASTType.ShowSignature,
    ASTType.ShowTerm,
}
_PLACE = re.compile(r"<(?:block|string)>:(\d+):[\d:-]+: ")


class Droppable(NamedTuple):
    """A rule that can refuse a solution."""

    line: Line
    statement: int
    relaxed: str
    """What is left of it when it is dropped: the atoms that it derives, as a free choice."""
    answers: bool
    """Whether it derives the atoms that make up a solution."""


@dataclass(frozen=True)
class Rules:
    """The statements that are solved. `source` has them one after another."""

    statements: list[str]
    parts: list[Droppable]
    source: Source

    def text(self, dropped: Set[int]) -> str:
        """The program with these of its parts dropped."""
        relaxed = {self.parts[index].statement: self.parts[index].relaxed for index in dropped}
        return "\n".join(relaxed.get(place, text) for place, text in enumerate(self.statements))


class Log:
    """Takes clingo's messages, and points each to the user's file and line."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._errors: list[str] = []
        self.warnings: list[str] = []

    def __call__(self, code: clingo.MessageCode, message: str) -> None:
        kept = self._errors if code is clingo.MessageCode.RuntimeError else self.warnings
        kept.append(self._located(message))

    def failure(self, error: RuntimeError) -> str:
        """The first error that was logged, since the exception says only that there was one."""
        return self._errors[0] if self._errors else self._located(str(error))

    def _located(self, message: str) -> str:
        said = f"clingo: {_PLACE.sub('', message).strip()}"
        place = _PLACE.match(message)
        if place is None:
            return plain(f"{self._source.file}: {said}")
        # An unexpected end of the file is found on the line after the last.
        return (self._source.line(int(place[1])) or self._source.origins[-1]).remark(said)


@cache
def rules_of(source: Source, answer: str) -> Rules:
    """Parse the program, once for all cases. Raises InputError if clingo would refuse it."""
    statements: list[str] = []
    parts, origins = [], []
    for written in _parsed(source):
        statement = _as_rule(written) if _shows(written, answer) else written
        if statement.ast_type in _LEFT_OUT:
            continue
        line = source.origins[statement.location.begin.line - 1]
        if statement.ast_type is ASTType.Rule:
            answers = any(_is_called(atom, answer) for atom in _derived(statement.head))
            relaxed = _relaxed(statement, answers)
            if relaxed is not None:
                parts.append(Droppable(line, len(statements), relaxed, answers))
        statements.append(str(statement))
        origins += [line] * (1 + statements[-1].count("\n"))
    return Rules(statements, parts, Source(source.file, "\n".join(statements), tuple(origins)))


def _parsed(source: Source) -> list[AST]:
    code = SYNTAX.masked(source.text)
    # clingo would quote half of such a character, on which its Python module aborts the process.
    if stray := re.search(r"[^\x01-\x7f]", code):
        raise InputError(source.line_at(stray.start()).remark(f"{stray[0]!a} is not in ASP"))
    if steps := re.search(r"<incmode>|#program\s+(?!base\b)", code):
        reason = "a program is ground once, so all of it must be in `#program base`"
        raise InputError(source.line_at(steps.start()).remark(reason))
    if main := re.search(r"^(def|function) main\b", source.text, re.MULTILINE):
        reason = "tempter grounds and solves the program, so a script cannot have a `main`"
        raise InputError(source.line_at(main.start()).remark(reason))
    enable_python()
    log = Log(source)
    statements: list[AST] = []
    try:
        ast.parse_string(source.text, statements.append, logger=log)
        control = clingo.Control(logger=log)
        control.add(source.text)
        control.ground([])  # This finds unsafe variables.
    except RuntimeError as error:
        raise InputError(log.failure(error)) from None
    return statements


def _shows(statement: AST, answer: str) -> bool:
    """Whether it gives the answer as in `#show at(R,C,T) : ...`, with no atom behind it."""
    return statement.ast_type is ASTType.ShowTerm and _is_called(statement.term, answer)


def _as_rule(show: AST) -> AST:
    head = ast.Literal(show.location, ast.Sign.NoSign, ast.SymbolicAtom(show.term))
    return ast.Rule(show.location, head, show.body)


def _is_called(term: AST, name: str) -> bool:
    if term.ast_type is ASTType.Pool:
        return any(_is_called(each, name) for each in term.arguments)
    return term.ast_type is ASTType.Function and term.name == name and len(term.arguments) == 3


def _choices(head: AST) -> list[AST]:
    """The literals in a rule's head, each with its condition."""
    if head.ast_type is ASTType.Literal:
        return [ast.ConditionalLiteral(head.location, head, [])]
    if head.ast_type is ASTType.HeadAggregate:
        return [element.condition for element in head.elements]
    return list(head.elements) if head.ast_type is not ASTType.TheoryAtom else []


def _derived(head: AST) -> Iterator[AST]:
    for choice in _choices(head):
        literal = choice.literal
        if literal.sign == ast.Sign.NoSign and literal.atom.ast_type is ASTType.SymbolicAtom:
            yield literal.atom.symbol


def _relaxed(rule: AST, answers: bool) -> str | None:
    """The rule without its demands, or None if it has none or only defines helper atoms.

    Each of these has more answer sets than the rule, which a looser definition need not have.
    """
    head = rule.head
    if not any(True for _ in _derived(head)):
        return ""
    if head.ast_type is ASTType.Literal and not answers:
        return None
    free = rule.update(head=ast.Aggregate(head.location, None, _choices(head), None))
    loose = _unfiltered(free)
    relaxed = loose if loose != free and _can_be_ground(loose) else free
    return None if relaxed == rule and not answers else str(relaxed)


def _unfiltered(choice: AST) -> AST:
    """A choice rule without the tests, such as `R < 3`, that keep it from offering an atom."""

    def kept(literals: Sequence[AST]) -> list[AST]:
        return [each for each in literals if not _is_inequality(each)]

    elements = [each.update(condition=kept(each.condition)) for each in choice.head.elements]
    return choice.update(head=choice.head.update(elements=elements), body=kept(choice.body))


def _is_inequality(literal: AST) -> bool:
    if literal.ast_type is not ASTType.Literal or literal.atom.ast_type is not ASTType.Comparison:
        return False
    return all(guard.comparison != ast.ComparisonOperator.Equal for guard in literal.atom.guards)


def _can_be_ground(rule: AST) -> bool:
    """A test may have bound a variable, or ended a recursion such as `{ on(T+1) } :- on(T)`."""
    arithmetic = _Arithmetic()
    arithmetic(rule)
    if arithmetic.found:
        return False
    try:
        control = clingo.Control(logger=lambda code, message: None)
        control.add(str(rule))
        control.ground([])
    except RuntimeError:
        return False
    return True


class _Arithmetic(ast.Transformer):
    """Notes whether a statement holds a sum, a product or the like."""

    found = False

    def visit_BinaryOperation(self, node: AST) -> AST:  # noqa: N802
        self.found = True
        return node
