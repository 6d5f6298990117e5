"""Digests of what a campaign runs and reads, to notice a change, or a difference elsewhere."""

import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec, source_from_cache
from pathlib import Path
from traceback import walk_stack

from tempter.solvers.dependencies import STANDARD_FOLDER, is_library_file, is_users

_DECIDING_LAYERS = "puzzles", "audit", "models", "solvers", "proofs", "checking", "judge"
_SYSTEM_FOLDERS = "/dev/", "/proc/", "/sys/"
_listeners: list[tuple[Collection[str], set[str], set[str]]] = []


@dataclass(frozen=True)
class UsersCode:
    """What the user brought to a campaign."""

    specs: Sequence[str]
    """Problems, solvers, programs and commands, as they were given."""
    opened: Collection[str] = ()
    """The other files that they are known to use before the campaign begins."""
    modules: Mapping[str, str | None] = field(default_factory=dict)
    """What they import: each module with its file, or with None if any build of it will do."""

    def files(self) -> dict[str, str | None]:
        """Return the digest of each file that is named."""
        return {word: digest(file) for word, file in named_files(self.specs).items()}

    def needed_by_workers(self) -> dict[str, str | None]:
        """Return the digest of each module that a worker must have."""
        return {name: file and digest(Path(file)) for name, file in self.modules.items()}


@contextmanager
def noting_files(homes: Collection[str]) -> Iterator[set[str]]:
    """Collect the files that are read or imported inside, or are looked for in vain.

    A library's count only if the user's code, whose packages are `homes`, led to them.
    """
    read, written = set[str](), set[str]()
    if homes:
        _listen()
    _listeners.append((homes, read, written))
    try:
        yield read
    finally:
        _listeners.pop()
        read -= written


@cache
def _listen() -> None:
    _own_folders()  # It opens files itself, so the hook must find it ready.
    sys.addaudithook(_note_file)  # It can never be removed, so there is only one.


def _note_file(event: str, arguments: tuple[object, ...]) -> None:
    if (
        event not in ("open", "sqlite3.connect")
        or not _listeners
        or not isinstance(arguments[0], str | os.PathLike)
    ):
        return
    (homes, read, written), file = _listeners[-1], os.path.abspath(arguments[0])  # noqa: PTH100
    with suppress(ValueError):
        file = source_from_cache(file)
    is_standard = file.startswith(STANDARD_FOLDER) and "-packages/" not in file
    if is_standard or file.startswith((*_SYSTEM_FOLDERS, *_own_folders())) or "__pycache__" in file:
        return
    if is_library_file(file) and not any(
        is_users(frame, home) or f"/{home}/" in file
        for frame, _ in walk_stack(sys._getframe())
        for home in homes
    ):
        return
    writes = isinstance(arguments[-1], int) and arguments[-1] & (os.O_WRONLY | os.O_RDWR)
    (written if writes else read).add(file)


@cache
def _own_folders() -> tuple[str, ...]:
    """Return where tempter is, where numba keeps its work, and where a worker has its scratch."""
    packages = (
        import_module(name).__path__[0]
        for name in ("tempter", *(f"tempter.{each}" for each in _DECIDING_LAYERS))
    )
    scratch = [folder] if Path(folder := tempfile.gettempdir()).name.startswith("tempter-") else []
    return tuple(
        f"{each}/" for each in (*packages, *scratch, os.environ.get("NUMBA_CACHE_DIR", "/dev"))
    )


def fingerprint(files: Iterable[str]) -> dict[str, str | None]:
    """Return the digest of each file. One below the working folder goes by its name from there."""
    paths = (Path(each).absolute() for each in files)
    names = (
        path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path for path in paths
    )
    return {str(name): digest(name) for name in names if not name.is_dir()}


def find_recorded(key: str) -> Path:
    """Return the file that a key of a journal's `imports` stands for.

    A key is a path, or a module's name, or `NAME, which FILE uses` for one that may be beside FILE.
    """
    name, _, user = key.removesuffix(" uses").partition(", which ")
    beside = Path(user).parent
    if is_file(beside / name) or not re.fullmatch(r"[\w.]+", name):
        return beside / name
    found = locate(name, beside if user else None) or beside / name
    is_library = user and is_library_file(str(found)) and found.name == "__init__.py"
    return found.parent if is_library else found


def locate(name: str, beside: Path | None = None) -> Path | None:
    """Return a module's file, without running it or the packages that it is in."""
    top, *rest = name.split(".")
    roots = [beside / top] if beside else []
    with suppress(ValueError):
        if spec := find_spec(top):
            roots += map(
                Path, spec.submodule_search_locations or [str(spec.origin).removesuffix(".py")]
            )
    stems = (root.joinpath(*rest) for root in roots)
    return next(
        (
            path
            for stem in stems
            for path in (stem / "__init__.py", Path(f"{stem}.py"), stem)
            if path.is_file() or (path.is_dir() and not beside)
        ),
        None,
    )


def named_files(specs: Iterable[str]) -> dict[str, Path]:
    """Return each word of these solvers or commands that names a file or an installed program."""
    found = {}
    for spec in specs:
        for word in (spec, *re.split(r"[:=,]", spec), *re.split(r"[\s:=,'\"]", spec)):
            if file := word if is_file(word) else shutil.which(word):
                found[word] = Path(file)
    return found


def is_file(word: str | Path) -> bool:
    """Return whether it names a file. A word that is too long to be a name does not."""
    return os.path.isfile(word)  # noqa: PTH113


def digest(path: Path) -> str | None:
    """Return the digest of a file, or of the Python in a folder, or None if it is absent."""
    if os.path.isdir(path):  # noqa: PTH112
        return _combine(digest(file) for file in sorted(path.rglob("*.py")) if file.is_file())
    if not (is_file(path) and os.access(path, os.R_OK)):
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


@cache
def own_version() -> str:
    """Return a digest of all of tempter that bears on a verdict."""
    return _combine(
        digest(Path(import_module(f"tempter.{each}").__path__[0])) for each in _DECIDING_LAYERS
    )


def _combine(digests: Iterable[str | None]) -> str:
    return hashlib.sha256("".join(map(str, digests)).encode()).hexdigest()[:16]
