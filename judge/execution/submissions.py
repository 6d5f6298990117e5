"""Sorting files and folders into programs, so that a class gives one row a student.

In a folder of submissions, each loose file is a program unless another needs it, and each
subfolder is one program if it has one place to start. A subfolder with several is a folder of
submissions in its turn. Whatever ends up in no program is reported as passed over.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tempter.judge.execution.gathering import Gatherer, belongs, is_test
from tempter.judge.execution.languages import language_of
from tempter.judge.execution.program import Program, is_executable
from tempter.puzzles.errors import trying_to

_HIDDEN = ".", "__pycache__", "__MACOSX", "node_modules", "CMakeFiles"
_MARKS_OF_A_TOOLS_FOLDER = {"pyvenv.cfg", "CACHEDIR.TAG"}
_MARKS_OF_A_PROJECT = "src", "go.mod", "Cargo.toml", "CMakeLists.txt", "pom.xml"
_MOST_STARTS = 12
"""A folder with more is not one student's."""
_MAIN_NAMES = {"main", "__main__", "index"}
_NOT_PROGRAMS = {".in", ".out", ".ans", ".txt", ".md", ".h", ".hpp", ".o", ".class", ".pyc", ".pdf"}
_NOT_PROGRAMS |= {".csv", ".html", ".json", ".png", ".jpg", ".svg", ".docx", ".db", ".yaml", ""}
_NOT_PROGRAMS |= {".mod", ".sum", ".toml", ".lock", ".xml", ".iml"}


@dataclass(frozen=True)
class Submissions:
    """The programs that were found, and the files that are in none of them."""

    programs: Sequence[Program]
    passed_over: Sequence[Path]


def find_programs(paths: Sequence[Path], sandboxed: bool = False) -> Submissions:
    """The programs in these files and folders. If `sandboxed`, none is given another's file."""
    sorter = _Sorter(sandboxed)
    found = [each for path in paths for each in sorter.in_path(path)]
    helpers = {file for each in found for file in sorter.needs(each)[1:]}
    found = [each for each in found if each.real not in helpers or sorter.has_entry(each.entry)]
    owned = [{each.real, *map(Path.resolve, each.files)} for each in found]
    everyones = frozenset(file for files in owned for file in files if sandboxed)
    programs = [
        sorter.program(each, everyones - own) for each, own in zip(found, owned, strict=True)
    ]
    taken = {Path(file.name).resolve() for program in programs for file in program.files}
    left = [file for file in sorter.seen if file.resolve() not in taken]
    return Submissions(programs, [file for file in left if file.name != "__init__.py"])


@dataclass(frozen=True)
class _Submission:
    """Paths are as the user would name them."""

    entry: Path
    folder: Path | None = None
    """The one that it was found in, unless the user named the file."""
    files: Sequence[Path] = ()
    """Everything in that folder, if it is its author's own."""

    @property
    def real(self) -> Path:
        return self.entry.resolve()


@dataclass
class _Sorter:
    sandboxed: bool
    seen: list[Path] = field(default_factory=list)
    gatherer: Gatherer = field(default_factory=Gatherer)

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
            if all(map(is_test, _sources(rest))):
                others = [file for file in rest if not language_of(file.suffix)]
                return [whole, *self._as_many(path, others)]
        return list(self._as_many(path, files))

    def has_entry(self, file: Path) -> bool:
        return self.gatherer.outline(file.resolve()).has_entry

    def needs(self, each: _Submission, withheld: frozenset[Path] = frozenset()) -> list[Path]:
        """The real paths of its entry and of what that needs."""
        return self.gatherer.needed_by(each.real, self._root(each), self._own(each), withheld)

    def program(self, each: _Submission, withheld: frozenset[Path]) -> Program:
        """It is named after its folder if it has several sources, and otherwise after its file."""
        needed = self.needs(each, withheld)
        language = language_of(each.entry.suffix)
        own = [file for file in self._own(each) if language and belongs(file, language)]
        spares = [file for file in own if file not in needed and file not in withheld]
        program = Program.from_files(each.entry, self._root(each), needed[1:], spares)
        has_several = len(_sources([*needed, *spares])) > 1
        name = str(each.folder) if each.files and has_several else program.name
        return replace(program, name=name, sandboxed=self.sandboxed)

    def _root(self, each: _Submission) -> Path:
        is_fenced = each.files or self.sandboxed
        if is_fenced and each.folder and each.real.is_relative_to(each.folder.resolve()):
            return each.folder.resolve()
        return self.gatherer.root_of(each.real)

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
        """The folder as one program, unless it has no sources or several places to start."""
        sources = [_Submission(file, folder, files) for file in _sources(files)]
        starts = [each for each in sources if self.has_entry(each.entry)]
        if not starts:
            return sources[0] if sources else None
        starts = [each for each in starts if not is_test(each.entry.relative_to(folder))] or starts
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
    """Anything unknown may be, so that no submission goes unlisted."""
    if file.suffix.lower() not in _NOT_PROGRAMS:
        return file.name != "__init__.py"
    with trying_to("read", file), file.open("rb") as stream:
        return is_executable(stream.read(8))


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
