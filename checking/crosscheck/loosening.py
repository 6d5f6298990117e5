"""Experiments on a user's source, for a fault that leaves no constraint behind to point at.

If a variable was never made, or a plain function said NO, then some condition, range or slice
left it out. We loosen each in turn, in memory, and the caller sees whether the fault has gone.
This is predicate switching (Zhang, Gupta and Gupta, 2006).
"""

import ast
import gc
from collections.abc import Generator, Iterator, Set
from contextlib import contextmanager, suppress
from copy import deepcopy
from types import CodeType, FunctionType

from tempter.checking.cases.coverage import syntax_of
from tempter.checking.cases.tracing import Line


def experiments(ran: Set[Line]) -> Generator[Line, None, None]:
    """Yield a line for each experiment. Until the next, the user's functions are altered there.

    Altered code may leave wrong values in a cache, so the process is not to be used afterwards.
    """
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    for file in sorted({line.file for line in ran}):
        own = [each for each in functions if each.__code__.co_filename == file]
        tree = syntax_of(file)
        for node, looser in list(_loosenings(tree)):
            if Line(file, node.lineno) in ran:
                _Swap(node, looser).visit(tree)
                code = compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)
                _Swap(looser, node).visit(tree)
                with _running(code, own):
                    yield Line(file, node.lineno)


def _loosenings(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each expression that can leave something out, with each of its looser forms."""
    for node in ast.walk(tree):
        match node:
            case ast.If(test=test) | ast.IfExp(test=test):
                yield from _forced(test)
            case ast.comprehension(ifs=conditions) | ast.BoolOp(values=conditions):
                for condition in conditions:
                    yield from _forced(condition)
            case ast.Call(func=ast.Name(id="range"), args=[_, *_]):
                yield from _widened(node)
            case ast.Slice():
                yield node, ast.copy_location(ast.Slice(step=deepcopy(node.step)), node)


def _forced(condition: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    """The condition is still worked out, since it may bind a name."""
    for operator, outcome in (ast.Or(), True), (ast.And(), False):
        forced = ast.BoolOp(operator, [deepcopy(condition), ast.Constant(outcome)])
        yield condition, ast.copy_location(forced, condition)


def _widened(call: ast.Call) -> Iterator[tuple[ast.expr, ast.expr]]:
    stop = min(len(call.args) - 1, 1)
    for place, shift in [(stop, 1), (stop, 2), (0, -1), (0, -2)][: 4 if stop else 2]:
        wider = deepcopy(call)
        if not isinstance(wider.args[place], ast.Starred):
            wider.args[place] = ast.BinOp(wider.args[place], ast.Add(), ast.Constant(shift))
            yield call, wider


class _Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


@contextmanager
def _running(module: CodeType, functions: list[FunctionType]) -> Iterator[None]:
    """Give the functions their code from this module, whose own top level is never run."""
    codes = [module]
    for code in codes:  # The list grows as it is read.
        codes += (each for each in code.co_consts if isinstance(each, CodeType))
    by_place = {(code.co_qualname, code.co_firstlineno): code for code in codes}
    originals = [function.__code__ for function in functions]
    for function, old in zip(functions, originals, strict=True):
        with suppress(ValueError):  # The file has been edited since it was loaded.
            function.__code__ = by_place.get((old.co_qualname, old.co_firstlineno), old)
    try:
        yield
    finally:
        for function, old in zip(functions, originals, strict=True):
            function.__code__ = old
