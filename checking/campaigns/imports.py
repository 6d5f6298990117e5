"""The modules that a user's Python imports, found by reading it. None of them is run.

Reading also finds an import inside a function, which loading the file would not.
"""

import ast
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_INSTALLED = {"site-packages", "dist-packages"}


class Module(NamedTuple):
    """A user's own file, or the whole of an installed library, whose imports are not followed."""

    path: Path
    is_library: bool = False


def imported_by_file(file: Path) -> dict[str, Module]:
    """By name, all that the file imports, however indirectly, but for Python's and our own."""
    return _closure(list(_names_in(file, package="")), file.resolve().parent, own="")


def imported_with(name: str) -> dict[str, Module]:
    """This module, which counts as the user's even if it is installed, and all that it imports."""
    return _closure(list(_with_parents(name)), None, own=name.partition(".")[0])


def locate(name: str, beside: Path | None = None) -> Path | None:
    """A module's file, or the folder of a package that has no `__init__.py`."""
    top, *rest = name.split(".")
    for root in _roots(top, beside):
        stem = root.joinpath(*rest)
        for path in stem / "__init__.py", stem.with_name(f"{stem.name}.py"), stem:
            if path.exists():
                return path
    return None


def _closure(waiting: list[str], beside: Path | None, own: str) -> dict[str, Module]:
    found: dict[str, Module] = {}
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in found or top == "tempter" or not (path := locate(name, beside)):
            continue
        is_package = path.name == "__init__.py"
        if top != own and _INSTALLED.intersection(path.parts):
            if name == top:
                found[name] = Module(path.parent if is_package else path, is_library=True)
        elif path.is_file():
            found[name] = Module(path)
            waiting += _names_in(path, name if is_package else name.rpartition(".")[0])
    return dict(sorted(found.items()))


def _roots(top: str, beside: Path | None) -> Iterator[Path]:
    if beside and ((beside / f"{top}.py").is_file() or any((beside / top).glob("**/*.py"))):
        yield beside / top
    if top not in {*sys.stdlib_module_names, "__main__"} and (spec := find_spec(top)):
        if spec.submodule_search_locations is not None:
            yield from map(Path, spec.submodule_search_locations)
        elif spec.origin:
            yield Path(spec.origin.removesuffix(".py"))


def _names_in(file: Path, package: str) -> Iterator[str]:
    """All that might be modules: in `from a import b`, both `a` and `a.b`."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, RecursionError):  # It imports nothing, since it cannot run.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _with_parents(alias.name)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            for alias in node.names:
                yield from _with_parents(".".join(filter(None, [base, node.module, alias.name])))


def _with_parents(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition(".")[0]
