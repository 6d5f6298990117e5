"""Following a value back to the line that made it, and finding what outlives a case.

The flow is read from the source, by name: a line that uses `cap` or `self.cap` depends on each line
that ran and assigned to that name. That may find too much, so it only proposes and orders lines.
"""

import ast
import gc
import reprlib
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache
from inspect import signature
from types import FunctionType

from tempter.checking.search.conditions import Function, Location, names_in, parse
from tempter.solvers.dependencies import is_users_code

_ADDERS = {"append", "extend", "setdefault", "update"}
_CACHED = type(cache(len))
_WHOLE = reprlib.Repr()
vars(_WHOLE).update(dict.fromkeys(("maxdict", "maxlist", "maxset", "maxtuple", "maxdeque"), 1000))


@dataclass(frozen=True, eq=False)
class SourceStatement:
    """A simple statement, or the head of a compound one."""

    location: Location
    lines: range
    node: ast.AST
    uses: Set[str]
    defines: Set[str]
    within: Sequence["SourceStatement"]
    """The heads of the loops, conditions and functions around it, the innermost first."""

    @property
    def computes(self) -> bool:
        """Whether it assigns or returns something that it works out."""
        kinds = ast.BinOp, ast.Compare, ast.JoinedStr, ast.DictComp
        has_sums = any(isinstance(each, kinds) for each in ast.walk(self.node))
        has_sums |= not self.uses.isdisjoint(("min", "max", "sum"))
        return isinstance(self.node, ast.Assign | ast.AugAssign | ast.Return) and has_sums

    @property
    def is_constant(self) -> bool:
        """Whether it writes down a number or a table, outside any function or with no variable."""
        value = self.node.value if isinstance(self.node, ast.Assign | ast.AnnAssign) else None
        constants = (n for n in ast.walk(value) if isinstance(n, ast.Constant)) if value else ()
        has_number = any(type(each.value) in (int, float) for each in constants)
        is_outside = not any(isinstance(each.node, Function) for each in self.within)
        return has_number and (is_outside or not (self.uses or isinstance(value, ast.Constant)))


class DataFlow:
    """The statements of a user's files that ran, and those that are outside any function."""

    def __init__(self, ran: Set[Location]) -> None:
        every = (
            each
            for file in sorted({line.file for line in ran})
            for each in _read(file, parse(file).body, ())
        )
        self._statements = [
            each
            for each in every
            if any((each.location.file, number) in ran for number in each.lines)
            or not any(isinstance(head.node, Function) for head in each.within)
        ]

    def at(self, lines: Iterable[Location]) -> list[SourceStatement]:
        """Return the statements on these lines."""
        return [
            each
            for file, number in lines
            for each in self._statements
            if each.location.file == file and number in each.lines
        ]

    def origins(self, lines: Iterable[Location]) -> list[SourceStatement]:
        """Return these lines' statements and all that they depend on, the nearest first."""
        found = self.at(lines)
        for user in found:  # The list grows as it is read.
            makers = [each for each in reversed(self._statements) if each.defines & user.uses]
            heads = [
                each for each in user.within if not isinstance(each.node, Function | ast.ClassDef)
            ]
            found += [each for each in (*makers, *heads) if each not in found]
        return found

    def carriers(self, names: Set[str]) -> list[Location]:
        """Return the lines that make a key for these containers, store in them, or use them."""
        users = [each for each in self._statements if names & (each.uses | each.defines)]
        keys = {name for each in users for name in _keys(each.node, names)}
        homes = [each.within[-1:] for each in users]
        makers = [
            each
            for each in self._statements
            if each.defines & keys
            and each.within[-1:] in homes
            and isinstance(each.node, ast.Assign)
        ]
        users.sort(key=lambda each: (not each.within, not each.defines & names))
        return [each.location for each in (*makers, *users)]


def _read(
    file: str, body: Sequence[ast.AST], within: Sequence[SourceStatement]
) -> Iterator[SourceStatement]:
    for node in (each for each in body if isinstance(each, ast.stmt | ast.excepthandler)):
        children = list(ast.iter_child_nodes(node))
        inner = [each for each in children if isinstance(each, ast.stmt | ast.excepthandler)]
        own = [each for each in children if each not in inner]
        last = inner[0].lineno - 1 if inner else node.end_lineno or node.lineno
        defines = {name for each in own for name in _assigned(each)}
        if isinstance(node, ast.Return):
            defines |= {each.node.name for each in within if isinstance(each.node, Function)}
        uses = {name for each in own for name in names_in(each)} - {"self"}
        uses -= defines if isinstance(node, ast.Assign) else set()
        lines = range(node.lineno, max(last, node.lineno) + 1)
        statement = SourceStatement(Location(file, node.lineno), lines, node, uses, defines, within)
        yield statement
        yield from _read(file, inner, (statement, *within))


def _assigned(tree: ast.AST) -> Iterator[str]:
    """Yield the names that it binds, or whose containers it adds to."""
    match tree:
        case ast.Name(name, ast.Store()) | ast.Attribute(_, name, ast.Store()):
            yield name
        case ast.Subscript(container, _, ast.Store()):
            yield from _container(container)
        case ast.Call(ast.Attribute(container, method)) if method in _ADDERS:
            yield from _container(container)
        case ast.Tuple(parts) | ast.List(parts):
            yield from (name for part in parts for name in _assigned(part))


def _container(tree: ast.AST) -> Iterator[str]:
    match tree:
        case ast.Name(name) | ast.Attribute(_, name):
            yield name
        case ast.Subscript(inner):
            yield from _container(inner)


def _keys(tree: ast.AST, containers: Set[str]) -> Iterator[str]:
    """Yield the names in each key with which one of the containers is looked into."""
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(container, key) | ast.Call(ast.Attribute(container), [key, *_]):
                if not containers.isdisjoint(_container(container)):
                    yield from names_in(key)


def users_functions(home: str) -> list[FunctionType]:
    """Return every function of the user's that exists in this process."""
    every = (each for each in gc.get_objects() if type(each) is FunctionType)
    return [
        each
        for each in every
        if is_users_code(str(each.__module__), each.__code__.co_filename, home)
    ]


def snapshot_state(functions: Sequence[FunctionType]) -> dict[tuple[int, str], str]:
    """Return, as text, each value that could carry something from one call of them to the next."""
    spaces: list[tuple[object, dict[str, object]]] = []
    for function in functions:
        defaults = {name: each.default for name, each in signature(function).parameters.items()}
        spaces += [
            (function.__globals__, function.__globals__),
            (function, defaults | vars(function)),
        ]
        owners = (
            each
            for each in function.__globals__.values()
            if type(each).__module__ == function.__module__ or isinstance(each, type)
        )
        spaces += ((each, dict(vars(each))) for each in owners if hasattr(each, "__dict__"))
    return {
        (id(owner), name): _WHOLE.repr(
            value.cache_info().currsize if isinstance(value, _CACHED) else value
        )
        for owner, space in spaces
        for name, value in space.items()
        if not name.startswith("__")
    }
