"""Altering a user's source, to find a line at fault that is itself no constraint.

A loop that stops one short, or a condition that is too strict, may leave a variable out, feed a
constraint the wrong terms, or make a plain function say NO. We make one small change at a time, in
memory, and the caller sees whether the fault has gone. This is fault localisation by mutation
(Papadakis and Le Traon, 2015), with conditions forced as by Zhang, Gupta and Gupta (2006).

Altered code could reach a line that the user never meant to run. So every call that the real code
did not make is taken out first. The rest runs in a copy of this process, which Python stops from
touching anything outside it, and which the system does not let write to any file.
"""

import ast
import os
import resource
import sys
from collections.abc import Callable, Container, Hashable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cache
from itertools import islice
from multiprocessing import Pipe, get_context
from types import CodeType, FunctionType

from tempter.checking.blame.dataflow import users_functions
from tempter.checking.search.conditions import Function, Location, lines_of, parse
from tempter.checking.search.tracing import calls_made
from tempter.solvers.interface import Deadline

Score = tuple[int, ...]
"""How much is still wrong after a change that mends the fault. The lower, the likelier."""
Change = tuple[ast.expr, ast.expr]

_MOST_CHANGES = 600
_NEAREST_NAMES = 6
_MAKE_CONTAINERS = "dict", "list", "range", "set", "sorted", "tuple"
_SWAPS: dict[type, tuple[type, ...]] = {
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE), ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,), ast.NotIn: (ast.In,),
    ast.Lt: (ast.LtE, ast.Gt), ast.LtE: (ast.Lt, ast.GtE, ast.Eq),
    ast.Gt: (ast.GtE, ast.Lt), ast.GtE: (ast.Gt, ast.LtE, ast.Eq),
    ast.Add: (ast.Sub,), ast.Sub: (ast.Add,), ast.And: (ast.Or,), ast.Or: (ast.And,),
}  # fmt: skip
_HARMLESS_EVENTS = (
    "array.", "builtins.", "code.", "compile", "cpython.", "ctypes.addressof", "ctypes.cdata",
    "ctypes.string_at", "exec", "function.", "gc.", "glob.", "import", "marshal.", "object.",
    "os.listdir", "os.scandir", "pickle.", "sys.", "time.", "_thread.",
)  # fmt: skip
"""Python's audit events for what stays inside the process. Every other one is refused."""


def find_mending_lines(
    lines: Sequence[Location],
    home: str,
    features: Container[Hashable],
    spared: Set[CodeType],
    score: Callable[[], Score | None],
    deadline: Deadline,
    has_suspect: bool,
) -> list[tuple[Score, Location]]:
    """Change each of these lines in turn, and return the score of each change that gets one.

    `features` are the blocks that the real code ran. The functions that are `spared`, such as the
    reference, stay as they are. Bolder changes are tried until two lines mend everything. The
    slowest, which put other names in, are spared if one line does and the caller `has_suspect`.
    """
    ours, theirs = Pipe(duplex=False)

    def experiment() -> None:
        functions = [each for each in users_functions(home) if each.__code__ not in spared]
        files = {each.__code__.co_filename for each in functions}
        sources = {file: _AlterableFile(file, functions, features) for file in files}
        mending = set[Location]()
        _confine()
        for changes in _plain_changes, _bold_changes, _other_names:
            if len(mending) + (has_suspect and changes is _other_names) > 1:
                return
            on_line = (
                (line, change)
                for line in lines
                if line.file in files
                for change in sources[line.file].find(changes, line.line)
            )
            for line, change in islice(on_line, _MOST_CHANGES):
                with sources[line.file].changed(*change), suppress(Exception):
                    theirs.send((points := score(), line))
                    mending.update([line] * (points is not None and not any(points)))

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


def _confine() -> None:
    """Keep this process, for the rest of its life, from changing anything outside it."""

    def refuse(event: str, arguments: tuple[object, ...]) -> None:
        flags = arguments[-1] if event == "open" else None
        only_reads = isinstance(flags, int) and not flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
        if not (only_reads or event.startswith(_HARMLESS_EVENTS)):
            raise PermissionError(f"altered code may not use {event}")

    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    sys.addaudithook(refuse)


class _AlterableFile:
    """The functions of one file, with the calls that were never made taken out."""

    def __init__(
        self, file: str, functions: Sequence[FunctionType], features: Container[Hashable]
    ) -> None:
        self._file, self._tree = file, parse(file)
        self._functions = [each for each in functions if each.__code__.co_filename == file]
        codes = (code for each in self._functions for code in _codes_in(each.__code__))
        made = {end for code in codes for end in calls_made(code, features)}
        for call in (each for each in ast.walk(self._tree) if isinstance(each, ast.Call)):
            if (call.end_lineno, call.end_col_offset) not in made:
                # The callee stays in the text, so that the function keeps its free variables.
                failing = ast.Subscript(ast.Tuple([], ast.Load()), ast.Constant(0), ast.Load())
                call.func = _placed(ast.BoolOp(ast.And(), [failing, call.func]), call)
        self._parents = {
            child: node for node in ast.walk(self._tree) for child in ast.iter_child_nodes(node)
        }
        self._install(self._tree.body)

    def find(
        self, changes: Callable[[ast.AST, Function], Iterator[Change]], line: int
    ) -> list[Change]:
        """Return those of these changes that begin on this line of a function."""
        outermost = [
            node
            for each in self._tree.body
            for node in (each.body if isinstance(each, ast.ClassDef) else [each])
        ]
        functions = (
            each for each in outermost if isinstance(each, Function) and line in lines_of(each)
        )
        return [
            change
            for function in functions
            for node in ast.walk(function)
            if not isinstance(node, ast.stmt | ast.expr) or line in lines_of(node)
            for change in changes(node, function)
            if change[0].lineno == line
        ]

    @contextmanager
    def changed(self, old: ast.expr, new: ast.expr) -> Iterator[None]:
        """Let the functions run with one expression in place of another."""
        codes, parent = [each.__code__ for each in self._functions], self._parents[old]
        _replace_child(parent, old, _placed(new, old))
        try:
            self._install([each for each in self._tree.body if old.lineno in lines_of(each)])
            yield
        finally:
            _replace_child(parent, new, old)
            for function, code in zip(self._functions, codes, strict=True):
                function.__code__ = code

    def _install(self, statements: list[ast.stmt]) -> None:
        """Give the functions their code from these statements, which are never run themselves."""
        with suppress(SyntaxError, ValueError):  # The file has been edited since it was loaded.
            module = compile(ast.Module(statements, []), self._file, "exec", dont_inherit=True)
            by_place = {(code.co_qualname, code.co_firstlineno): code for code in _codes_in(module)}
            for function in self._functions:
                old = function.__code__
                with suppress(ValueError):  # It would need other variables from around it.
                    function.__code__ = by_place.get((old.co_qualname, old.co_firstlineno), old)


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _codes_in(each)


def _placed(new: ast.expr, old: ast.expr) -> ast.expr:
    """Return the new expression, with the old one's place in the source."""
    return ast.fix_missing_locations(ast.copy_location(new, old))


def _replace_child(parent: ast.AST, old: ast.expr, new: ast.expr) -> None:
    for name, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, name, new)
        elif isinstance(value, list) and old in value:
            value[value.index(old)] = new


def _plain_changes(node: ast.AST, function: Function) -> Iterator[Change]:
    """Yield each expression in which a slip is common, with each thing that may have been meant."""
    match node:
        case ast.If(test=test) | ast.IfExp(test=test):
            yield from _forced(test)
        case ast.Assign(value=ast.Compare() as test) | ast.Return(value=ast.Compare() as test):
            yield from _forced(test)
        case ast.comprehension(ifs=conditions) | ast.BoolOp(values=conditions):
            yield from (change for each in conditions for change in _forced(each))
        case ast.Call(func=ast.Name(id="range"), args=bounds):
            yield from (change for each in bounds[:2] for change in _shifted(each, 1, -1, 2))
        case ast.Constant(value=int(number)) if not isinstance(number, bool):
            yield from _shifted(node, 1, -1)
        case ast.Compare(ops=operators):
            for place, operator in enumerate(operators):
                for other in _SWAPS.get(type(operator), ()):
                    flipped = deepcopy(node)
                    flipped.ops[place] = other()
                    yield node, flipped
        case ast.Slice():
            yield node, ast.Slice(step=deepcopy(node.step))
        case ast.Assign(value=value) | ast.Return(value=ast.expr() as value):
            if _may_be_a_number(value):
                yield from _shifted(value, 1, -1)
                yield value, ast.BinOp(deepcopy(value), ast.Mult(), ast.Constant(4))


def _bold_changes(node: ast.AST, function: Function) -> Iterator[Change]:
    """Yield other operators, terms left out, numbers halved or doubled, and values one off."""
    match node:
        case ast.BinOp(left, operator, right):
            yield from ((node, deepcopy(each)) for each in (left, right))
            for other in _SWAPS.get(type(operator), ()):
                yield node, ast.BinOp(deepcopy(left), other(), deepcopy(right))
        case ast.BoolOp(operator, values):
            yield node, ast.BoolOp(_SWAPS[type(operator)][0](), deepcopy(values))
        case ast.UnaryOp(_, operand):
            yield node, deepcopy(operand)
        case ast.Constant(value=int(number)) if number > 2:
            yield from ((node, ast.Constant(each)) for each in (number // 2, 2 * number))
        case ast.Compare(left, _, sides) | ast.Call(left, sides):
            for each in filter(_may_be_a_number, [*[left] * isinstance(node, ast.Compare), *sides]):
                yield from _shifted(each, 1, -1)


def _other_names(node: ast.AST, function: Function) -> Iterator[Change]:
    """Yield, for each operand, the function's other variables or its owner's other attributes."""
    if not isinstance(node, ast.expr | ast.Assign) or isinstance(node, ast.Attribute):
        return
    callees, values = _callees_and_values(function)
    for operand in (each for each in ast.iter_child_nodes(node) if each not in callees):
        match operand:
            case ast.Name(own, ast.Load()):
                bound = (each for each in values if isinstance(each, ast.Name))
                distances = {
                    each.id: abs(each.lineno - operand.lineno)
                    for each in bound
                    if isinstance(each.ctx, ast.Store) and each.id != own
                }
                nearest = sorted(distances, key=lambda name: (distances[name], name))
                for name in nearest[:_NEAREST_NAMES]:
                    yield operand, ast.Name(name, ast.Load())
            case ast.Attribute(ast.Name(owner), own, ast.Load()):
                uses = (each for each in values if isinstance(each, ast.Attribute))
                names = {each.attr for each in uses if ast.unparse(each.value) == owner}
                for name in sorted(names - {own}):
                    yield operand, ast.Attribute(ast.Name(owner, ast.Load()), name, ast.Load())


@cache
def _callees_and_values(function: Function) -> tuple[set[ast.AST], list[ast.AST]]:
    """Return what the function calls, and all its other nodes."""
    callees: set[ast.AST] = {each.func for each in ast.walk(function) if isinstance(each, ast.Call)}
    return callees, [each for each in ast.walk(function) if each not in callees]


def _may_be_a_number(node: ast.expr) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name)):
            return name.islower() and name not in _MAKE_CONTAINERS
        case ast.Name() | ast.Attribute() | ast.Subscript() | ast.BinOp():
            return True
    return False


def _forced(condition: ast.expr) -> Iterator[Change]:
    """Yield it made true, and made false. It is still worked out, since it may bind a name."""
    for operator, outcome in (ast.Or(), True), (ast.And(), False):
        yield condition, ast.BoolOp(operator, [deepcopy(condition), ast.Constant(outcome)])


def _shifted(value: ast.expr, *shifts: int) -> Iterator[Change]:
    if not isinstance(value, ast.Starred):
        yield from ((value, ast.BinOp(deepcopy(value), ast.Add(), ast.Constant(n))) for n in shifts)
