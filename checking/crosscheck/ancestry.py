"""What code a user's solver rests on, read from the solver without running it.

We follow every name that its functions mention, through their globals, closures and defaults. That
may find more than ever runs, which errs towards a more independent second opinion.
"""

import gc
from collections.abc import Hashable, Iterator
from contextlib import suppress
from importlib import import_module
from pkgutil import resolve_name
from types import CodeType, FunctionType, ModuleType

from tempter.checking.cases.tracing import Line, is_users_code
from tempter.checking.crosscheck.panel import Ancestry
from tempter.checking.problems.grid import AnyGridProblem
from tempter.solvers import registry
from tempter.solvers.base import AnySolver
from tempter.solvers.lineage import lineage_of

_PUBLIC_SOLVING = "tempter.api.solving"
_MOST_OBJECTS = 100_000


def ancestry_of(solver: AnySolver, kind: AnyGridProblem) -> Ancestry:
    """Our lineages that it imports, inherits or calls by name, and the user's own functions."""
    found: set[Hashable] = set()
    words, calls = set[str](), set[str]()
    for each in _reachable(solver):
        if isinstance(each, str):
            words.add(each)
        elif isinstance(each, FunctionType | type):
            found |= lineage_of(str(each.__module__))
        if isinstance(each, FunctionType) and each.__module__ == _PUBLIC_SOLVING:
            calls.add(each.__name__)
        elif isinstance(each, FunctionType) and _is_users(each, solver.home):
            found.add(Line(each.__code__.co_filename, each.__code__.co_firstlineno))
    return frozenset(found).union(*_called(calls, words - {solver.name}, kind))


def _called(functions: set[str], words: set[str], kind: AnyGridProblem) -> Iterator[Ancestry]:
    """The solvers behind these public functions: those that are named, or else the defaults."""
    ours = registry.built_in(kind.name).keys() - {registry.AUTO}
    named = ours & {registry.split(word)[0] for word in words}
    defaults = {
        "solutions": registry.for_listing(kind.name, registry.AUTO),
        "count": registry.for_counting(registry.AUTO),
    }
    for function in functions:
        takes_a_solver = function not in ("decide", "feasible_lengths")
        if named and takes_a_solver:
            yield from (registry.find(kind.name, name).lineage for name in named)
        elif function in defaults:
            yield registry.find(kind.name, defaults[function]).lineage
        else:
            yield from map(kind.oracle_lineage, kind.every_case(2, 2)[:8])


def _reachable(solver: AnySolver) -> list[object]:
    reached: list[object] = list(vars(solver).values())
    seen = set(map(id, reached))
    for each in reached:  # The list grows as it is read.
        fresh = {
            id(other): other for other in _mentioned(each, solver.home) if id(other) not in seen
        }
        seen.update(fresh)
        if len(seen) < _MOST_OBJECTS:
            reached += fresh.values()
    return reached


def _mentioned(thing: object, home: str) -> Iterator[object]:
    if isinstance(thing, FunctionType):
        if _is_users(thing, home):
            yield from _named_in(thing.__code__, thing.__globals__)
            yield from (thing.__closure__, thing.__defaults__, thing.__kwdefaults__)
    elif isinstance(thing, type):
        yield from thing.__mro__
        yield from (each for each in vars(thing).values() if callable(each) or type(each) is str)
    elif not isinstance(thing, ModuleType):  # Only the names that are used count of a module.
        yield from gc.get_referents(thing)


def _named_in(code: CodeType, namespace: dict[str, object]) -> Iterator[object]:
    """The constants, and whatever the names stand for: as globals, imports, or in a module."""
    codes = [code]
    for each in codes:
        codes += (constant for constant in each.co_consts if isinstance(constant, CodeType))
    names = {name for each in codes for name in each.co_names}
    yield from (constant for each in codes for constant in each.co_consts)
    found = [namespace[name] for name in names if name in namespace]
    # An import inside the function has not happened yet, so we make it, if it is one of ours.
    for name in (name for name in names if name.partition(".")[0] == "tempter"):
        with suppress(ImportError):
            found.append(import_module(name))
    modules = [each for each in found if isinstance(each, ModuleType)]
    for module in modules:
        members = [_member(module, name) for name in names]
        found += members
        modules += {each for each in members if isinstance(each, ModuleType)}.difference(modules)
    yield from found


def _member(module: ModuleType, name: str) -> object:
    """Our own packages load their members on demand. Nobody else's code is run."""
    if name not in vars(module) and module.__name__.partition(".")[0] == "tempter":
        with suppress(AttributeError, ImportError, ValueError):
            return resolve_name(f"{module.__name__}.{name}")
    return vars(module).get(name)


def _is_users(function: FunctionType, home: str) -> bool:
    code = function.__code__
    is_generated = code.co_filename == "<string>" and code.co_name.startswith("__")
    return not is_generated and is_users_code(code, str(function.__module__), home)
