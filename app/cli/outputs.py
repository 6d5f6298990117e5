"""The one guard on outputs: before any work, refuse a path that would cost the user a file.

An option that names an output has one of the types here, and its command is a `Writing`.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tempter.puzzles.errors import InputError, trying_to

_SQLITE_HEADER = b"SQLite format 3\0"
_PAGE_SUFFIXES = ".html", ".htm", ".svg"
_PAGE_OPENINGS = b"<!doctype html", b"<html", b"<svg", b"<?xml"


class Holds(Enum):
    """What an output is, which decides what it may replace."""

    TEXT = auto()
    PAGE = auto()
    """A page or a drawing."""
    JOURNAL = auto()
    FILES = auto()
    TEXT_OR_FILES = auto()


class Output(click.Path):
    """A path to write. With `allow_dash`, `-` gives None, which stands for standard output."""

    def __init__(self, holds: Holds, allow_dash: bool = False) -> None:
        super().__init__(
            file_okay=holds is not Holds.FILES,
            dir_okay=holds in (Holds.FILES, Holds.TEXT_OR_FILES),
            writable=True,
            allow_dash=allow_dash,
            path_type=Path,
        )
        self.holds = holds

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value != "-":
            return super().convert(value, param, ctx)
        if not self.allow_dash:
            self.fail(f"it cannot go to standard output: name a {self.name}", param, ctx)
        return None


FILE = Output(Holds.TEXT)
FILE_OR_FOLDER = Output(Holds.TEXT_OR_FILES, allow_dash=True)
PAGE = Output(Holds.PAGE)
JOURNAL = Output(Holds.JOURNAL)
FOLDER = Output(Holds.FILES)


class Writing(click.Command):
    """A command that runs only once each of its outputs is known to be safe to write."""

    def invoke(self, ctx: click.Context) -> Any:
        if outputs := list(self._outputs(ctx)):
            self._require_safe(outputs, _inputs(ctx.params))
        return super().invoke(ctx)

    def _require_safe(
        self, outputs: Iterable[tuple[str, Path, Holds]], inputs: Iterable[str | Path]
    ) -> None:
        taken = {_identity(file): "an input of this command" for file in inputs}
        taken[_identity("/dev/stdout")] = "where standard output goes"
        for option, path, holds in outputs:
            with trying_to("write", path):
                if holds not in (Holds.JOURNAL, Holds.FILES) and _is_stream(path):
                    continue
                cause = _clash(path, taken) or _bad_place(path, holds) or _loss(path, holds)
            if cause:
                raise InputError(f"will not write {option} {path}: {cause}")
            taken[_identity(path)] = f"written by {option} too"

    def _outputs(self, ctx: click.Context) -> Iterator[tuple[str, Path, Holds]]:
        """Those that the user named. A default folder may never be needed."""
        for param in self.params:
            name = param.name or ""
            is_named = ctx.get_parameter_source(name) is not ParameterSource.DEFAULT
            if isinstance(param.type, Output) and is_named and ctx.params[name]:
                yield param.opts[0], ctx.params[name], param.type.holds


def require_safe(path: Path, inputs: Iterable[str]) -> None:
    """The same guard, for a text whose path is an argument and not an option."""
    taken = {_identity(file): "an input of this command" for file in inputs}
    if not _is_stream(path) and (cause := _clash(path, taken) or _loss(path, Holds.TEXT)):
        raise InputError(f"will not write {path}: {cause}")


def _inputs(params: Mapping[str, Any]) -> list[str | Path]:
    """The files that a command reads, from the parameters that commands share."""
    from tempter.checking.campaigns import fingerprints  # Most runs do without it.

    files = [params.get("file"), *params.get("paths", ())]
    if params.get("tiles"):
        files.append(params["tiles"].name)
    if params.get("tests"):
        files += (each for each in params["tests"].rglob("*") if each.suffix not in _PAGE_SUFFIXES)
    specs = params.get("solver", ""), *params.get("specs", ()), *params.get("commands", ())
    for word, file in fingerprints.named_files(specs).items():
        if re.search(r"[./]", word):  # Not a solver's bare name.
            files += [file, *(each for _, each in fingerprints.included_by(file, set()))]
    if params.get("file", "") in (None, "-"):
        with suppress(OSError):
            files.append(f"/dev/fd/{sys.stdin.fileno()}")
    return [file for file in files if file and fingerprints.is_file(file)]


def _identity(path: str | Path) -> tuple[int, int] | str:
    """Equal for all the names of one file, links included, even before it exists."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def _clash(path: Path, taken: Mapping[tuple[int, int] | str, str]) -> str | None:
    use = taken.get(_identity(path))
    return f"it is {use}" if use else None


def _bad_place(path: Path, holds: Holds) -> str | None:
    """Why nothing can be made there. Missing folders are made, except for a journal."""
    target = Path(os.path.realpath(path))
    folder = target if holds is Holds.FILES or target.is_dir() else target.parent
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not nearest.is_dir():
        return f"{nearest} is a file, not a folder"
    if holds is Holds.JOURNAL and nearest != folder:
        return f"the folder {path.parent} does not exist"  # A typo must not start a run afresh.
    if not os.access(nearest, os.W_OK):
        return f"the folder {nearest} is read-only"
    return None


def _loss(path: Path, holds: Holds) -> str | None:
    """Why the file that is there is not one to replace. A journal looks after itself."""
    if holds is Holds.JOURNAL or not path.is_file():
        return None

    from tempter.judge.execution.languages import language_of  # Most runs do without it.

    with trying_to("read", path), path.open("rb") as stream:
        opening = stream.read(64)
    suffix = path.resolve().suffix
    if opening.startswith(_SQLITE_HEADER):
        return "it is a journal, or another database"
    if language_of(suffix):
        return "it is a source file"
    is_page = suffix.lower() in _PAGE_SUFFIXES or opening.lower().startswith(_PAGE_OPENINGS)
    if holds is Holds.PAGE and opening and not is_page:
        return "it holds something other than a page or a drawing"
    return None


def _is_stream(path: Path) -> bool:
    """A pipe or a device has nothing to lose."""
    return path.is_char_device() or path.is_fifo() or path == Path("/dev/stdout")
