"""Users' own solvers and encoders, from a file or from an installed package."""

import hashlib
import sys
from importlib import metadata, util
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from tempter.puzzles.errors import InputError, unknown_name

ENTRY_POINTS = "tempter.solvers"


def installed(kind: str) -> dict[str, Any]:
    """The entry points for this puzzle: those named `maze.NAME` or `board.NAME`, or just `NAME`."""
    found = {}
    for point in metadata.entry_points(group=ENTRY_POINTS):
        prefix, _, name = point.name.rpartition(".")
        if prefix in ("", kind):
            found[name] = point
    return found


def from_package(kind: str, name: str) -> Any:
    point = installed(kind)[name]
    try:
        return _usable(point.load(), name)
    except Exception as error:
        raise InputError(f"the solver {name} ({point.value}) did not load: {error}") from None


def from_file(file: str, name: str) -> Any:
    module = _run_file(Path(file))
    if not hasattr(module, name):
        defined = [
            key
            for key, value in vars(module).items()
            if getattr(value, "__module__", None) == module.__name__
        ]
        raise unknown_name(f"name in {file}:", name, defined)
    return _usable(getattr(module, name), name)


def _usable(found: Any, name: str) -> Any:
    is_encoder = callable(found) and not isinstance(found, type)
    if not is_encoder and not (hasattr(found, "solve") and hasattr(found, "declines")):
        raise InputError(
            f"{name} is neither a function that returns an Encoding, "
            "nor a solver with declines() and solve()"
        )
    return found


def _run_file(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    name = f"tempter_plugin_{hashlib.sha256(source).hexdigest()[:16]}"
    module = util.module_from_spec(util.spec_from_loader(name, None))  # type: ignore[arg-type]
    module.__file__ = str(path.resolve())
    sys.modules[name] = module
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # For the modules beside it.
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} did not load: {type(error).__name__}: {error}") from None
    # Workers get the code itself: they may be on a machine without the file.
    cloudpickle.register_pickle_by_value(module)
    return module
