"""The statements of a user's code that no case reached, which is what a search did not test."""

import ast
import linecache
from collections.abc import Iterator, Set

from tempter.checking.cases.tracing import Line

Function = ast.FunctionDef | ast.AsyncFunctionDef


def source_of(line: Line) -> str:
    """The text of a line, without its indentation."""
    return linecache.getline(*line).strip()


def syntax_of(file: str) -> ast.Module:
    """The syntax tree of a file or a notebook's cell. It is empty if the text is not at hand."""
    try:
        return ast.parse("".join(linecache.getlines(file)), file)
    except (SyntaxError, ValueError):  # The file has been edited since it was loaded.
        return ast.parse("")


def never_run(ran: Set[Line]) -> list[Line]:
    """The statements that did not run, in the functions that did and in those that they name."""
    functions = [
        (file, node)
        for file in {line.file for line in ran}
        for node in ast.walk(syntax_of(file))
        if isinstance(node, Function)
    ]

    def has_run(file: str, statement: ast.stmt) -> bool:
        numbers = range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)
        return any(Line(file, number) in ran for number in numbers)

    used = [(file, f) for file, f in functions if any(has_run(file, s) for s in f.body)]
    for _, caller in used:  # The list grows as it is read.
        names = set(_names(caller))
        used += [each for each in functions if each[1].name in names and each not in used]
    statements = ((file, each) for file, function in used for each in _statements(function))
    return sorted({Line(file, each.lineno) for file, each in statements if not has_run(file, each)})


def _names(function: Function) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.Name | ast.Attribute):
            yield node.id if isinstance(node, ast.Name) else node.attr


def _statements(function: Function) -> Iterator[ast.stmt]:
    """Those that compile to something: a docstring and a declaration do not."""
    for node in ast.walk(function):
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_bare_annotation = isinstance(node, ast.AnnAssign) and node.value is None
        is_silent = is_text or is_bare_annotation or isinstance(node, ast.Global | ast.Nonlocal)
        if isinstance(node, ast.stmt) and node is not function and not is_silent:
            yield node
