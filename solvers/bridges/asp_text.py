"""Reading an answer set program, and the edits that solving and blame make to its rules.

What a program shows, projects on or minimises has no bearing on which solutions it has, and would
change which of them clingo lists. So those statements are left out, unless they show the answer.
"""

import os
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import clingo
from clingo import ast
from clingo.ast import AST, ASTType
from clingo.script import enable_python

from tempter.puzzles.errors import InputError, plain
from tempter.solvers.bridges.source import Definition, ModelText, SourceLine, Syntax


def _search_path(folder: Path, name: str) -> list[Path]:
    return [Path(), folder, *map(Path, os.environ.get("CLINGOPATH", "").split(os.pathsep))]


SYNTAX = Syntax(
    inert=re.compile(r'%\*[\s\S]*?\*%|%[^\n]*|#script\b[\s\S]*?#end\b|"(?:\\["\\n]|[^"\\\n])*"'),
    include=re.compile(r'#include\s*"([^"]*)"\s*\.'),
    search_path=_search_path,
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

    line: SourceLine
    statement: int
    relaxed: str
    """What is left of it when it is dropped: the atoms that it derives, as a free choice."""
    answers: bool
    """Whether it derives the atoms that make up a solution."""


@dataclass(frozen=True)
class ParsedProgram:
    """The statements that are solved. `source` has them one after another."""

    statements: list[str]
    parts: list[Droppable]
    definitions: list[Definition]
    """Each `#const`, and the facts and rules that define helper atoms."""
    source: ModelText

    def text(self, dropped: Set[int]) -> str:
        """Write the program with these of its parts dropped."""
        relaxed = {self.parts[index].statement: self.parts[index].relaxed for index in dropped}
        return "\n".join(relaxed.get(place, text) for place, text in enumerate(self.statements))


class ClingoLog:
    """Takes clingo's messages, and points each to the user's file and line."""

    def __init__(self, source: ModelText) -> None:
        self._source = source
        self._errors: list[str] = []
        self.warnings: list[str] = []

    def __call__(self, code: clingo.MessageCode, message: str) -> None:
        kept = self._errors if code is clingo.MessageCode.RuntimeError else self.warnings
        kept.append(self._located(message))

    def failure(self, error: RuntimeError) -> str:
        """Return the first error that was logged. The exception says only that there was one."""
        return self._errors[0] if self._errors else self._located(str(error))

    def _located(self, message: str) -> str:
        said = f"clingo: {_PLACE.sub('', message).strip()}"
        place = _PLACE.match(message)
        if place is None:
            return plain(f"{self._source.file}: {said}")
        # An unexpected end of the file is found on the line after the last.
        return (self._source.line(int(place[1])) or self._source.origins[-1]).remark(said)


@cache
def rules_of(source: ModelText, answer: str) -> ParsedProgram:
    """Parse the program, once for all cases. Raises InputError if clingo would refuse it."""
    statements: list[str] = []
    parts, definitions, origins = [], [], []
    for statement in _with_shown_answer(_parsed(source), answer):
        if statement.ast_type in _LEFT_OUT:
            continue
        line = source.origins[statement.location.begin.line - 1]
        if statement.ast_type is ASTType.Rule:
            answers = any(_is_called(atom, answer) for atom in _derived(statement.head))
            relaxed = _relaxed(statement, answers)
            if relaxed is not None:
                parts.append(Droppable(line, len(statements), relaxed, answers))
            elif name := re.match(r"\W*(\w+)", str(statement)):
                definitions.append(Definition(name[1], str(statement), line))
        elif statement.ast_type is ASTType.Definition:
            definitions.append(Definition(statement.name, str(statement.value), line))
        statements.append(str(statement))
        origins += [line] * (1 + statements[-1].count("\n"))
    joined = ModelText(source.file, "\n".join(statements), tuple(origins))
    return ParsedProgram(statements, parts, definitions, joined)


def _parsed(source: ModelText) -> list[AST]:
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
    log = ClingoLog(source)
    statements: list[AST] = []
    try:
        ast.parse_string(source.text, statements.append, logger=log)
        control = clingo.Control(logger=log)
        control.add(source.text)
        control.ground([])  # This finds unsafe variables.
    except RuntimeError as error:
        raise InputError(log.failure(error)) from None
    return statements


def _with_shown_answer(statements: list[AST], answer: str) -> list[AST]:
    """Turn each statement such as `#show at(R,C,T) : ...` into a rule that derives the answer.

    A shown term is no atom, so the program's own atoms of that name are renamed, and cannot see
    it. They are part of the answer too if clingo would show them.
    """

    def shows_answer(statement: AST) -> bool:
        return statement.ast_type is ASTType.ShowTerm and _is_called(statement.term, answer)

    if not (terms := list(filter(shows_answer, statements))):
        return statements
    rename = _Renamer(answer)
    changed = [_rule(s.term, s.body) if shows_answer(s) else s for s in map(rename, statements)]
    shown = [str(each) for each in statements if each.ast_type is ASTType.ShowSignature]
    if rename.found and (not shown or f"#show {answer}/3." in shown):
        at = terms[0].location
        head = ast.Function(at, answer, [ast.Variable(at, name) for name in "ABC"], False)
        changed.append(_rule(head, [rename(_rule(head, []).head)]))
    return changed


def _rule(head: AST, body: Sequence[AST]) -> AST:
    literal = ast.Literal(head.location, ast.Sign.NoSign, ast.SymbolicAtom(head))
    return ast.Rule(head.location, literal, body)


class _Renamer(ast.Transformer):
    """Adds a prime to the name of each atom that is called as the answer is."""

    def __init__(self, answer: str) -> None:
        self._answer, self.found = answer, False

    def visit_SymbolicAtom(self, atom: AST) -> AST:  # noqa: N802
        return atom.update(symbol=self._renamed(atom.symbol))

    def _renamed(self, term: AST) -> AST:
        if term.ast_type is ASTType.Pool:
            return term.update(arguments=list(map(self._renamed, term.arguments)))
        if term.ast_type is ASTType.UnaryOperation:  # Classical negation.
            return term.update(argument=self._renamed(term.argument))
        if not _is_called(term, self._answer):
            return term
        self.found = True
        return term.update(name=f"{self._answer}'")


def _is_called(term: AST, name: str) -> bool:
    if term.ast_type is ASTType.Pool:
        return any(_is_called(each, name) for each in term.arguments)
    return term.ast_type is ASTType.Function and term.name == name and len(term.arguments) == 3


def _choices(head: AST) -> list[AST]:
    """Return the literals in a rule's head, each with its condition."""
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
    """Write the rule without its demands. None if it has none, or only defines helper atoms.

    Each of these has more answer sets than the rule, which a looser definition need not have.
    """
    head = rule.head
    if not list(_derived(head)):
        return ""
    if head.ast_type is ASTType.Literal and not answers:
        return None
    free = rule.update(head=ast.Aggregate(head.location, None, _choices(head), None))
    loose = _unfiltered(free)
    relaxed = loose if loose != free and _can_be_ground(loose) else free
    return None if relaxed == rule and not answers else str(relaxed)


def _unfiltered(choice: AST) -> AST:
    """Rid a choice rule of the tests, such as `R < 3`, that keep it from offering an atom."""

    def kept(literals: Sequence[AST]) -> list[AST]:
        return [each for each in literals if not _is_inequality(each)]

    elements = [each.update(condition=kept(each.condition)) for each in choice.head.elements]
    return choice.update(head=choice.head.update(elements=elements), body=kept(choice.body))


def _is_inequality(literal: AST) -> bool:
    if literal.ast_type is not ASTType.Literal or literal.atom.ast_type is not ASTType.Comparison:
        return False
    return all(guard.comparison != ast.ComparisonOperator.Equal for guard in literal.atom.guards)


def _can_be_ground(rule: AST) -> bool:
    """Say whether the rule is still safe, and has no sum that could recur without end."""
    if "ast.BinaryOperation(" in repr(rule):
        return False
    try:
        control = clingo.Control(logger=lambda code, message: None)
        control.add(str(rule))
        control.ground([])
    except RuntimeError:
        return False
    return True
