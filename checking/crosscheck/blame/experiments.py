"""Experiments on a user's source, to find a line at fault that is itself no constraint.

A loop that stops one short, or a condition that is too strict, may leave a variable out, feed a
constraint the wrong terms, or make a plain function say NO. We make one small change at a time, in
memory, and the caller sees whether the fault has gone. This is fault localisation by mutation
(Papadakis and Le Traon, 2015), with conditions forced as by Zhang, Gupta and Gupta (2006).
"""

import ast
import gc
import os
import sys
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import partial
from multiprocessing import Pipe, get_context
from traceback import walk_stack
from types import CodeType, FunctionType

from tempter.checking.cases.coverage import syntax_of
from tempter.checking.cases.tracing import Line, is_users
from tempter.solvers.interface import Deadline

Price = tuple[int, ...]
"""The score of a change that helps. The lower it is, the likelier the change is the one meant."""

_FLIPS: dict[type[ast.cmpop], tuple[ast.cmpop, ...]] = {
    ast.Eq: (ast.NotEq(),),
    ast.NotEq: (ast.Eq(),),
    ast.In: (ast.NotIn(),),
    ast.NotIn: (ast.In(),),
    ast.Lt: (ast.LtE(), ast.Gt()),
    ast.LtE: (ast.Lt(), ast.GtE()),
    ast.Gt: (ast.GtE(), ast.Lt()),
    ast.GtE: (ast.Gt(), ast.LtE()),
}
_OUTWARD = (
    "os.exec", "os.kill", "os.posix_spawn", "os.remove", "os.rename", "os.rmdir", "os.system",
    "os.truncate", "shutil.", "socket.", "subprocess.",
)  # fmt: skip
"""Python's audit events for what reaches outside the process."""


def experiments(
    ran: Set[Line], home: str, score: Callable[[], Price | None], deadline: Deadline
) -> list[tuple[Price, Line]]:
    """Each change to a line that ran which gets a score, as that score and the line.

    Altered code may leave wrong values in a cache, so it runs in a copy of this process.
    """
    ours, theirs = Pipe(duplex=False)

    def experiment() -> None:
        sys.addaudithook(partial(_keep_to_itself, home))
        for line in _altered_in_turn(ran):
            theirs.send((score(), line))

    copy = get_context("fork").Process(target=experiment)
    copy.start()
    theirs.close()
    scores = []
    with ours, suppress(EOFError):
        while deadline.remaining > 0 and ours.poll(deadline.remaining):
            scores.append(ours.recv())
    copy.kill()
    copy.join()
    return [(points, line) for points, line in scores if points is not None]


def _altered_in_turn(ran: Set[Line]) -> Iterator[Line]:
    """Yield a line for each change. Until the next, the user's functions are altered there."""
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    for file in sorted({line.file for line in ran}):
        own = [each for each in functions if each.__code__.co_filename == file]
        tree = syntax_of(file)
        for node, changed in list(_changes(tree)):
            if Line(file, node.lineno) in ran:
                _Swap(node, changed).visit(tree)
                code = compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)
                _Swap(changed, node).visit(tree)
                with _running(code, own):
                    yield Line(file, node.lineno)


def _keep_to_itself(home: str, event: str, arguments: tuple[object, ...]) -> None:
    """Altered code may run a line that was never meant to run, such as one that deletes a file."""
    flags = arguments[-1] if event == "open" else 0
    writes = isinstance(flags, int) and flags & (os.O_WRONLY | os.O_RDWR)
    if writes or event.startswith(_OUTWARD):
        frames = walk_stack(sys._getframe())
        if any(is_users(frame, home) and frame.f_code.co_name != "<module>" for frame, _ in frames):
            raise PermissionError(f"an experiment may not use {event}")


def _changes(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each expression in which a slip is common, with each thing that may have been meant."""
    for node in ast.walk(tree):
        match node:
            case ast.If(test=test) | ast.IfExp(test=test):
                yield from _forced(test)
            case ast.comprehension(ifs=conditions) | ast.BoolOp(values=conditions):
                for condition in conditions:
                    yield from _forced(condition)
            case ast.Call(func=ast.Name(id="range"), args=[_, *_]):
                yield from _widened(node)
            case ast.Constant(value=int(number)) if not isinstance(number, bool):
                for other in number - 1, number + 1:
                    yield node, ast.copy_location(ast.Constant(other), node)
            case ast.Compare(ops=operators):
                for place, operator in enumerate(operators):
                    for flip in _FLIPS.get(type(operator), ()):
                        flipped = deepcopy(node)
                        flipped.ops[place] = flip
                        yield node, flipped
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
