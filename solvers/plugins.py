"""Users' own solvers and encoders, from a file or from an installed package."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from importlib import metadata
from inspect import getmodule
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from tempter.puzzles.errors import InputError, trying_to, unknown_name
from tempter.solvers.adapting import Theirs, is_usable
from tempter.solvers.base import NotInstalled, noticing_absence

ENTRY_POINTS = "tempter.solvers"
MODULE_PREFIX = "tempter_plugin_"
_loaded = ContextVar[dict[Path, ModuleType]]("loaded")


def installed(kind: str) -> dict[str, metadata.EntryPoint]:
    """The entry points for this puzzle: those named `maze.NAME` or `board.NAME`, or just `NAME`."""
    found = {}
    for point in metadata.entry_points(group=ENTRY_POINTS):
        prefix, _, name = point.name.rpartition(".")
        if prefix in ("", kind):
            found[name] = point
    return found


def installed_packages() -> set[str]:
    """Return the top-level packages that hold the entry points."""
    return {point.module.partition(".")[0] for point in metadata.entry_points(group=ENTRY_POINTS)}


def from_package(kind: str, name: str) -> Theirs:
    """What an installed package offers under this name."""
    point = installed(kind)[name]
    try:
        with redirect_stdout(sys.stderr), noticing_absence():
            return _usable(point.load(), name)
    except NotInstalled:
        raise
    except Exception as error:
        raise InputError(f"the solver {name} ({point.value}) did not load: {error}") from None


def from_file(file: str, name: str) -> Theirs:
    """Run a user's file, and return the solver that it calls `name`."""
    return _usable(find_in_file(file, name), name)


def find_in_file(file: str, name: str) -> Any:
    """Run a user's file, and return whatever it calls `name`."""
    loaded = _loaded.get({})
    if (path := Path(file).resolve()) not in loaded:
        loaded[path] = _run_file(Path(file))
    module = loaded[path]
    if name not in vars(module):
        defined = [key for key, value in vars(module).items() if getmodule(value) is module]
        raise unknown_name(f"name in {file}:", name, defined)
    return vars(module)[name]


@contextmanager
def each_file_once() -> Iterator[None]:
    """Let the names that are taken from one file share its classes and its variables."""
    token = _loaded.set(_loaded.get({}))
    try:
        yield
    finally:
        _loaded.reset(token)


def _usable(found: Theirs, name: str) -> Theirs:
    if not is_usable(found):
        raise InputError(
            f"{name} is neither a function that returns a model or an answer, "
            "nor a solver with declines() and solve()"
        )
    return found


def _run_file(path: Path) -> ModuleType:
    with trying_to("read", path):
        source = path.read_bytes()
    name = f"{MODULE_PREFIX}{hashlib.sha256(source).hexdigest()[:16]}"
    module = ModuleType(name)
    module.__file__ = str(path.resolve())
    sys.modules[name] = module
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # For the modules beside it.
    try:
        with redirect_stdout(sys.stderr), noticing_absence():
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except NotInstalled:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} did not load: {type(error).__name__}: {error}") from None
    # Workers get the code itself: they may be on a machine without the file.
    cloudpickle.register_pickle_by_value(module)
    return module
