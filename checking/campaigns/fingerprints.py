"""Digests of the code that a campaign runs, to notice that it has changed, or differs elsewhere."""

import hashlib
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from tempter.checking.campaigns.imports import Module, imported_by_file, imported_with
from tempter.solvers import bridges, plugins, registry

_DECIDING_LAYERS = "puzzles", "models", "solvers", "proofs", "checking", "judge"
_INCLUDE = re.compile(r'\binclude\s*"([^"\n]+)"')


@dataclass(frozen=True)
class UsersCode:
    """What the user brought to a campaign."""

    kind: str
    specs: Sequence[str]
    """Solvers, programs and commands, as they were given. None given means every solver."""
    helpers: Sequence[str] = ()
    """The other files of programs that have several."""

    def files(self) -> dict[str, str]:
        """The digest of each file that is named."""
        return {word: digest(file) for word, file in named_files(self.specs).items()}

    def imports(self) -> dict[str, str]:
        """The digest of each plug-in, and of all that they and the named files bring in."""
        found = {name: digest(module.path) for name, module in self._of_plug_ins().items()}
        found |= {name: digest(Path(name)) for name in self.helpers}
        for word, file in named_files(self.specs).items():
            modules = imported_by_file(file) if file.suffix == ".py" else {}
            paths = {name: module.path for name, module in modules.items()}
            paths.update(included_by(file, set()))
            found |= {f"{name}, which {word} uses": digest(path) for name, path in paths.items()}
        return found

    def needed_by_workers(self) -> dict[str, str | None]:
        """The modules that solvers import, with their digests. Any build of a library will do."""
        modules = self._of_plug_ins()
        for name in self._solver_names():
            file, _, attribute = name.rpartition(":")
            if attribute and file.endswith(".py"):
                modules |= imported_by_file(Path(file))
        return {
            name: None if module.is_library else digest(module.path)
            for name, module in modules.items()
        }

    def _solver_names(self) -> list[str]:
        return [registry.split(spec)[0] for spec in self.specs]

    def _of_plug_ins(self) -> dict[str, Module]:
        modules: dict[str, Module] = {}
        for name, point in plugins.installed(self.kind).items():
            if not self.specs or name in self._solver_names():
                modules |= imported_with(point.module)
        return modules


def named_files(specs: Iterable[str]) -> dict[str, Path]:
    """Each word of these solvers or commands that names a file or an installed program."""
    found = {}
    for spec in specs:
        for word in (spec, *re.split(r"[:=,]", spec), *re.split(r"[\s:=,'\"]", spec)):
            if file := word if is_file(word) else shutil.which(word):
                found[word] = Path(file)
    return found


def is_file(word: str | Path) -> bool:
    """Whether it names a file. A word that is too long to be a name does not."""
    try:
        return Path(word).is_file()
    except OSError:
        return False


def digest(path: Path) -> str:
    """Of a file's bytes, or of the Python in a folder."""
    if path.is_dir():
        return _digest_of_folder(path)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


@cache
def own_version() -> str:
    """Python's version, and a digest of all of tempter that bears on a verdict."""
    layers = (import_module(f"tempter.{layer}").__path__[0] for layer in _DECIDING_LAYERS)
    code = _combined(_digest_of_folder(Path(layer)) for layer in layers)
    return f"{code} on Python {sys.version_info.major}.{sys.version_info.minor}"


def _digest_of_folder(folder: Path) -> str:
    return _combined(digest(file) for file in sorted(folder.rglob("*.py")) if file.is_file())


def _combined(digests: Iterable[str]) -> str:
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]


def included_by(file: Path, seen: set[Path]) -> Iterator[tuple[str, Path]]:
    """What a MiniZinc or ASP file brings in with `include "name"`, if it is not yet `seen`."""
    if bridges.bridge_for(file.name) and file.resolve() not in seen:
        seen.add(file.resolve())
        for name in _INCLUDE.findall(file.read_text(errors="replace")):
            if is_file(neighbour := file.parent / name):
                yield name, neighbour
                yield from included_by(neighbour, seen)
