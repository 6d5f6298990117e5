"""Reading a user's source: the statements that never ran, and how near a condition came to holding.

Blocks show only whether `n > 12 and total == limit` held. Its *branch distance* (Korel, 1990) also
shows which of two cases came closer, so a search can climb towards it, as libFuzzer's does. We work
the distance out beside the running code, from its variables, and touch only plain data to do so.
"""

import ast
import dis
import linecache
import operator
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any, NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
Distances = tuple[float, float]
"""How far a condition is from being false, and from being true. At least one of them is 0."""

_CONTAINERS = tuple, list, str, dict, set, frozenset, range
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (abs, len, max, min, set, sum)
}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.USub: operator.neg,
}  # fmt: skip


class Location(NamedTuple):
    """A line of a source file."""

    file: str
    line: int

    @property
    def source(self) -> str:
        """The text of the line, without its indentation."""
        return linecache.getline(self.file, self.line).strip()


def parse(file: str) -> ast.Module:
    """Return the syntax tree of a file or a notebook's cell, or an empty one if it has no text."""
    try:
        return ast.parse("".join(linecache.getlines(file)), file)
    except (SyntaxError, ValueError):  # The file has been edited since it was loaded.
        return ast.parse("")


def never_run(ran: Set[Location]) -> list[Location]:
    """Return the statements that did not run, in the functions that did and those they name."""
    files = {line.file for line in ran}
    functions = [
        (file, node)
        for file in files
        for node in ast.walk(parse(file))
        if isinstance(node, Function)
    ]

    inner = {node for _, each in functions for part in each.body for node in ast.walk(part)}
    outermost = [each for each in functions if each[1] not in inner]

    def has_run(file: str, statement: ast.stmt) -> bool:
        return any((file, number) in ran for number in lines_of(statement))

    used = [(file, f) for file, f in functions if any(has_run(file, s) for s in f.body)]
    for _, caller in used:  # The list grows as it is read.
        names = set(names_in(caller))
        used += [each for each in outermost if each[1].name in names and each not in used]
    statements = ((file, each) for file, function in used for each in _statements(function))
    return sorted({Location(file, s.lineno) for file, s in statements if not has_run(file, s)})


def lines_of(node: ast.stmt | ast.expr) -> range:
    """Return the numbers of the lines that it spans."""
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def names_in(tree: ast.AST) -> Iterator[str]:
    """Yield each variable and attribute that it mentions."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.Attribute):
            yield node.id if isinstance(node, ast.Name) else node.attr


def _statements(function: Function) -> Iterator[ast.stmt]:
    """Yield those that compile to something: a docstring and a declaration do not."""
    for node in ast.walk(function):
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_bare_annotation = isinstance(node, ast.AnnAssign) and node.value is None
        is_silent = is_text or is_bare_annotation or isinstance(node, ast.Global | ast.Nonlocal)
        if isinstance(node, ast.stmt) and node is not function and not is_silent:
            yield node


def conditions_in(file: str) -> Mapping[int, Sequence[ast.expr]]:
    """Return the outermost conditions that begin on each line."""
    return _conditions(file, hash(tuple(linecache.getlines(file))))


@lru_cache(maxsize=64)
def _conditions(file: str, version: int) -> Mapping[int, Sequence[ast.expr]]:
    found, waiting = defaultdict(list), list[ast.AST]([parse(file)])
    for node in waiting:  # The list grows as it is read.
        if isinstance(node, ast.BoolOp | ast.Compare):
            found[node.lineno].append(node)
        else:
            waiting += ast.iter_child_nodes(node)
    return dict(found)


def read_locals(frame: FrameType) -> dict[str, Any]:
    """Return the frame's variables, less any that this version of Python cannot read."""
    variables = frame.f_locals
    if not (3, 13) <= sys.version_info < (3, 13, 3):
        return dict(variables)
    return {name: variables[name] for name in _readable_names(frame.f_code) if name in variables}


@lru_cache(maxsize=1024)
def _readable_names(code: CodeType) -> list[str]:
    """Return its variables, less those that a closure and a comprehension both use.

    To read one of those crashes Python 3.13.0 to 3.13.2.
    """
    instructions = dis.get_instructions(code)
    reused = {each.argval for each in instructions if each.opname == "LOAD_FAST_AND_CLEAR"}
    names = *code.co_varnames, *code.co_cellvars, *code.co_freevars
    return [name for name in names if name not in reused or name not in code.co_cellvars]


def measure(
    conditions: Sequence[ast.expr], frame: FrameType, nearest: dict[Hashable, float]
) -> bool:
    """Lower the `nearest` distance to each outcome. Return whether any could be worked out."""
    names, measured = frame.f_globals | read_locals(frame), False
    for node in conditions:
        for outcome, distance in enumerate(_distances(node, names) or ()):
            key = frame.f_code.co_filename, node.lineno, node.col_offset, str(bool(outcome))
            nearest[key], measured = min(distance, nearest.get(key, distance)), True
    return measured


def _distances(node: ast.expr, names: Mapping[str, Any]) -> Distances | None:
    """Return the distances, leaving out each part that cannot be worked out safely."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            inner = _distances(operand, names)
            return inner and inner[::-1]
        case ast.BoolOp(ast.And(), parts):
            return _of_all([_distances(each, names) for each in parts])
        case ast.BoolOp(ast.Or(), parts):
            inner = _of_all([each and each[::-1] for each in (_distances(p, names) for p in parts)])
            return inner and inner[::-1]
    try:
        if not isinstance(node, ast.Compare):
            return (1, 0) if _plain(_value(node, names)) else (0, 1)
        sides = [_plain(_value(each, names)) for each in (node.left, *node.comparators)]
        return _of_all(
            [_compare(op, *pair) for op, pair in zip(node.ops, pairwise(sides), strict=True)]
        )
    except Exception:
        return None


def _of_all(parts: Sequence[Distances | None]) -> Distances | None:
    known = [each for each in parts if each]
    return (min(false for false, _ in known), sum(true for _, true in known)) if known else None


def _compare(relation: ast.cmpop, left: Any, right: Any) -> Distances:
    match relation:
        case ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot():
            gap = _gap(left, right)
        case ast.In() | ast.NotIn():
            gap = (
                0
                if left in right
                else min((_gap(left, each) for each in list(right)[:8]), default=1)
            )
        case _:
            excess = left - right if isinstance(relation, ast.Lt | ast.LtE) else right - left
            holds = excess < 0 or (excess == 0 and isinstance(relation, ast.LtE | ast.GtE))
            return (_scale(1 - excess), 0) if holds else (0, _scale(1 + excess))
    distances = (0, _scale(gap)) if gap else (1, 0)
    return distances[::-1] if isinstance(relation, ast.NotEq | ast.NotIn | ast.IsNot) else distances


def _gap(left: Any, right: Any) -> float:
    """Return how much two values differ. Sequences differ by the sum of their members' gaps."""
    if isinstance(left, int | float) and isinstance(right, int | float):
        return abs(left - right)
    if _plain(left) == _plain(right):
        return 0
    if (
        isinstance(left, tuple | list | str)
        and len(left) > 1
        and isinstance(right, tuple | list | str)
    ):
        return sum(map(_gap, left, right)) + abs(len(left) - len(right))
    return 1


def _scale(gap: float) -> float:
    """Keep it below 1, so that no one part of a condition outweighs the others."""
    return gap / (gap + 1)


def _plain(value: Any) -> Any:
    """Return the value if it is plain data. On a solver's variables, `==` makes a constraint."""
    if isinstance(value, (int, float, type(None), tuple)) or type(value) in _CONTAINERS:
        return value
    raise TypeError


def _value(node: ast.expr | None, names: Mapping[str, Any]) -> Any:
    """Work out an expression without running any code that could have an effect."""
    match node:
        case None:
            return None
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return names[name]
        case ast.Attribute(owner, attribute):
            return getattr(_value(owner, names), attribute)
        case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
            return tuple(_value(each, names) for each in parts)
        case ast.Slice(lower, upper, step):
            return slice(*(_value(each, names) for each in (lower, upper, step)))
        case ast.Subscript(container, index):
            return _plain(_value(container, names))[_value(index, names)]
        case ast.BinOp(left, arithmetic, right):
            return _ARITHMETIC[type(arithmetic)](
                *(_plain(_value(each, names)) for each in (left, right))
            )
        case ast.UnaryOp(sign, operand):
            return _ARITHMETIC[type(sign)](_plain(_value(operand, names)))
        case ast.Call(ast.Name(name), arguments, []):
            values = [_plain(_value(each, names)) for each in arguments]
            if name != "len":  # Nor may they add up or compare the variables in a list.
                for members in (each for each in values if isinstance(each, _CONTAINERS)):
                    list(map(_plain, members))
            return _FUNCTIONS[name](*values)
    raise TypeError
