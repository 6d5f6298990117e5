"""Sorting files and folders into programs, so that a class gives one row a student.

In a folder of submissions, each loose file is a program unless another needs it, and each
subfolder is one program if it has one place to start. A subfolder with several is a folder of
submissions in its turn. Whatever ends up in no program is reported as passed over.

A file joins a program if one that is already in it imports it, wants a name that it defines
and nothing else does, or is a header that it implements. So `main.cpp` brings `maze.h`, which
brings `maze.cpp`. Nothing outside the program's folder is read, whatever links lead there.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

from tempter.judge.execution.languages import Language, language_of
from tempter.judge.execution.program import Program, is_executable
from tempter.judge.execution.sources import File, SourceInfo
from tempter.puzzles.errors import trying_to

_LARGEST_SOURCE, _LARGEST_PROGRAM = 4 << 20, 256 << 20
_TEST = re.compile(r"^tests?(\b|_)|_tests?$|\.(test|spec)$|^Test(\b|[A-Z])|[a-z]Tests?$")
_FILES_THAT_STAND_FOR_A_FOLDER = "index", "mod"
_HIDDEN = ".", "__pycache__", "__MACOSX", "node_modules", "CMakeFiles"
_MARKS_OF_A_TOOLS_FOLDER = {"pyvenv.cfg", "CACHEDIR.TAG"}
_MARKS_OF_A_PROJECT = "src", "go.mod", "Cargo.toml", "CMakeLists.txt", "pom.xml"
_MOST_STARTS = 12
"""A folder with more is not one student's."""
_MAIN_NAMES = {"main", "__main__", "index"}
_NOT_PROGRAMS = {".in", ".out", ".ans", ".txt", ".md", ".h", ".hpp", ".o", ".class", ".pyc", ".pdf"}
_NOT_PROGRAMS |= {".csv", ".html", ".json", ".png", ".jpg", ".svg", ".docx", ".db", ".yaml", ""}
_NOT_PROGRAMS |= {".mod", ".sum", ".toml", ".lock", ".xml", ".iml"}


def find_programs(paths: Sequence[Path], sandboxed: bool) -> tuple[list[Program], list[Path]]:
    """Return the programs in these files and folders, and the files that are in none of them.

    If they are to be `sandboxed`, none is given another's file.
    """
    _scan.cache_clear()  # A file is read once in a call, however many programs lie around it.
    _sources_in.cache_clear()
    sorter = _Sorter(sandboxed)
    found = [each for path in paths for each in sorter.in_path(path)]
    helpers = {file for each in found for file in sorter.needs(each)[1:]}
    found = [each for each in found if each.real not in helpers or _scan(each.real).has_entry]
    owned = [{each.real, *map(Path.resolve, each.files)} for each in found]
    everyones = frozenset(file for files in owned for file in files if sandboxed)
    programs = [
        sorter.program(each, everyones - own) for each, own in zip(found, owned, strict=True)
    ]
    taken = {Path(file.name).resolve() for program in programs for file in program.files}
    left = [file for file in sorter.seen if file.resolve() not in taken]
    return programs, [file for file in left if file.name != "__init__.py"]


@dataclass(frozen=True)
class _Submission:
    """Where one program starts, by the paths that the user would name."""

    entry: Path
    folder: Path | None = None
    """The one that it was found in, unless the user named the file."""
    files: Sequence[Path] = ()
    """Everything in that folder, if it is its author's own."""

    @property
    def real(self) -> Path:
        return self.entry.resolve()


def _is_test(file: Path) -> bool:
    """Return whether it is named as its author's own tests would be."""
    return bool(_TEST.search(file.stem) or _TEST.search(file.parent.name))


@cache
def _scan(file: Path, language: Language | None = None) -> SourceInfo:
    """Return what the file needs and has, read as `language` or as its suffix says."""
    if not (language := language or language_of(file.suffix)):
        return SourceInfo(False)
    return language.scan(File("", PurePosixPath(), _content(file, _LARGEST_SOURCE)).text)


@cache
def _sources_in(folder: Path, language: Language) -> Mapping[Path, SourceInfo]:
    """Return the sources there that are of use in this language, the shortest names first."""
    files = folder.iterdir() if _is_readable(folder, os.path.isdir) else ()
    return {
        file: _scan(file, language)
        for file in sorted(files, key=lambda file: (len(file.name), file.name))
        if language_of(file.suffix) and _belongs(file, language)
        if not file.name.startswith(".") and _is_readable(file, os.path.isfile)
    }


def _belongs(file: Path, language: Language) -> bool:
    """Return whether a program in this language could have any use for it."""
    is_source = language_of(file.suffix) in (language, language.otherwise or language)
    return is_source or not {file.suffix, file.name}.isdisjoint(language.companions)


@dataclass(frozen=True)
class _DependencyScanner:
    """Finds the files that one program's imports and names stand for."""

    language: Language
    root: Path
    withheld: AbstractSet[Path]

    def needed_by(self, entry: Path, own: Sequence[Path]) -> list[Path]:
        """Return the entry, and then what it needs. Its author's `own` may be in any folder."""
        own_folders = sorted({file.parent for file in own})
        folders = [entry.parent, self.root, *own_folders]
        found: list[Path] = []
        more = [entry]
        while more:
            found += more
            imported = [each for file in more for each in self._imported(file, folders)]
            more = [file for file in dict.fromkeys(imported) if file not in found]
            more = more or self._next_wanted(found, own_folders)
        return found

    def _imported(self, file: Path, folders: Sequence[Path]) -> Iterator[Path]:
        """Yield the files that it imports, each from the first folder that has it."""
        for path in _scan(file, self.language).paths:
            bases = dict.fromkeys([file.parent, *folders])
            meanings = (self._files_at(Path(os.path.normpath(base / path))) for base in bases)
            yield from next(filter(None, meanings), [])

    def _next_wanted(self, found: Sequence[Path], own_folders: Sequence[Path]) -> list[Path]:
        """Return one more file that is wanted, if any. After `maze`, `maze copy` is a repeat."""
        infos = [_scan(file, self.language) for file in found]
        defined = {name for info in infos for name in info.offers}
        wanted = {name for info in infos for name in info.wants} - defined
        headers = {file.name for file in found}

        def is_wanted(file: Path, info: SourceInfo) -> bool:
            if info.has_entry:
                return bool(info.lends & wanted)
            is_repeat = info.offers and info.offers <= defined
            is_spare = is_repeat or _is_test(Path(file.name))
            return bool(info.offers & wanted or (info.implements & headers and not is_spare))

        for folder in dict.fromkeys([*(file.parent for file in found), *own_folders]):
            for file, info in _sources_in(folder, self.language).items():
                if is_wanted(file, info) and file not in found and self._is_ours(file):
                    return [file]
        return []

    def _files_at(self, path: Path) -> list[Path]:
        """Return the file that an import means, or all the sources in the folder that it means."""
        if not path.is_relative_to(self.root):
            return []
        stems = [path, *(path / stem for stem in _FILES_THAT_STAND_FOR_A_FOLDER)]
        spellings = (Path(f"{stem}{end}") for stem in stems for end in self.language.suffixes)
        if file := next(filter(self._is_ours, [path, *spellings]), None):
            return [file]
        return list(filter(self._is_ours, _sources_in(path, self.language)))

    def _is_ours(self, file: Path) -> bool:
        if not _is_readable(file, os.path.isfile):
            return False
        real = file.resolve()
        is_inside = file.is_relative_to(self.root) and real.is_relative_to(self.root)
        return is_inside and real not in self.withheld


def _is_readable(path: Path, is_of_kind: Callable[[Path], bool]) -> bool:
    """Test a path that a source named. Unlike pathlib's tests, those of os.path never raise."""
    return is_of_kind(path) and os.access(path, os.R_OK)


@dataclass
class _Sorter:
    """Sorts files into submissions, and keeps a list of all that it has seen."""

    sandboxed: bool
    seen: list[Path] = field(default_factory=list)

    def in_path(self, path: Path) -> list[_Submission]:
        if not path.is_dir():
            return [_Submission(path)]
        files = sorted(_walk(path))
        self.seen += files
        whole = self._as_one(path, files)
        if whole and any((path / mark).exists() for mark in _MARKS_OF_A_PROJECT):
            return [whole]
        # Otherwise it may be a small class, and no submission must go unlisted.
        needed = self.needs(whole) if whole else []
        if whole and len(needed) > 1:
            rest = [file for file in files if file.resolve() not in needed]
            if all(map(_is_test, _sources(rest))):
                others = [file for file in rest if not language_of(file.suffix)]
                return [whole, *self._as_many(path, others)]
        return list(self._as_many(path, files))

    def needs(self, each: _Submission, withheld: frozenset[Path] = frozenset()) -> list[Path]:
        """Return the real paths of its entry and of what that needs."""
        if not (language := language_of(each.real.suffix)):
            return [each.real]
        scanner = _DependencyScanner(language, self._root(each), withheld)
        return scanner.needed_by(each.real, self._own(each))

    def program(self, each: _Submission, withheld: frozenset[Path]) -> Program:
        """Read its files. It is named after its folder if it has several, or else its file."""
        needed = self.needs(each, withheld)
        language = language_of(each.entry.suffix)
        own = [file for file in self._own(each) if language and _belongs(file, language)]
        spares = [file for file in own if file not in needed and file not in withheld]
        entry, home, root = each.entry, each.real.parent, self._root(each)

        def read(file: Path) -> File:
            name = os.path.normpath(entry.parent / os.path.relpath(file, home))
            return File(name, PurePosixPath(file.relative_to(root)), _content(file))

        first = File(str(entry), PurePosixPath(home.relative_to(root), entry.name), _content(entry))
        files = first, *map(read, needed[1:])
        name = each.folder if each.files and len(_sources([*needed, *spares])) > 1 else entry
        return Program(str(name), str(home), files, tuple(map(read, spares)), self.sandboxed)

    def _root(self, each: _Submission) -> Path:
        """Return the folder that its imports are counted from, and may not leave."""
        is_fenced = each.files or self.sandboxed
        if is_fenced and each.folder and each.real.is_relative_to(each.folder.resolve()):
            return each.folder.resolve()
        package = _scan(each.real).package
        is_laid_out = package and each.real.parent.parts[-len(package) :] == package
        return each.real.parents[len(package) if is_laid_out else 0]

    def _own(self, each: _Submission) -> list[Path]:
        root = self._root(each)
        return [file for file in map(Path.resolve, each.files) if file.is_relative_to(root)]

    def _as_many(self, folder: Path, files: Sequence[Path]) -> Iterator[_Submission]:
        by_student: dict[Path, list[Path]] = {}
        for file in files:
            by_student.setdefault(folder / file.relative_to(folder).parts[0], []).append(file)
        for path, inside in by_student.items():
            if inside == [path]:
                if _may_be_a_program(path):
                    yield _Submission(path, folder)
            elif whole := self._as_one(path, inside):
                yield whole
            else:
                yield from self._as_many(path, inside)

    def _as_one(self, folder: Path, files: Sequence[Path]) -> _Submission | None:
        """Return the folder as one program, unless it has no sources or several entry points."""
        sources = [_Submission(file, folder, files) for file in _sources(files)]
        starts = [each for each in sources if _scan(each.real).has_entry]
        if not starts:
            return sources[0] if sources else None
        starts = [each for each in starts if not _is_test(each.entry.relative_to(folder))] or starts
        if len(starts) > _MOST_STARTS:
            return None
        used = {file for each in starts for file in self.needs(each)[1:]}
        starts = [each for each in starts if each.real not in used] or starts
        if len({each.entry.parent for each in starts}) == 1 < len(starts):
            starts = [each for each in starts if each.entry.stem.lower() in _MAIN_NAMES]
        return starts[0] if len(starts) == 1 else None


def _sources(files: Sequence[Path]) -> list[Path]:
    return [file for file in files if language_of(file.suffix) and file.name != "__init__.py"]


def _may_be_a_program(file: Path) -> bool:
    """Return whether it may be one. Anything unknown may, so that no submission goes unlisted."""
    if file.suffix.lower() not in _NOT_PROGRAMS:
        return file.name != "__init__.py"
    return is_executable(_content(file, 8))


def _content(file: Path, most: int = _LARGEST_PROGRAM) -> bytes:
    with trying_to("read", file), file.open("rb") as stream:
        return stream.read(most)


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [
            name
            for name in subfolders
            if not name.startswith(_HIDDEN)
            and not any(Path(folder, name, mark).exists() for mark in _MARKS_OF_A_TOOLS_FOLDER)
        ]
        files = (Path(folder, name) for name in names if not name.startswith(_HIDDEN))
        yield from filter(Path.is_file, files)
