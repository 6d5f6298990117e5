"""From the file where a program starts to all the files that it needs.

A file joins the program if one that is already in it imports it, wants a name that it defines
and nothing else does, or is a header that it implements. So `main.cpp` brings `maze.h`, which
brings `maze.cpp`. Nothing outside the program's folder is read, whatever links lead there.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from pathlib import Path, PurePosixPath

from tempter.judge.execution.languages import Language, language_of
from tempter.judge.execution.outlines import Outline
from tempter.judge.execution.sources import File
from tempter.puzzles.errors import trying_to

_LARGEST_SOURCE = 4 << 20
_TEST = re.compile(r"^tests?(\b|_)|_tests?$|\.(test|spec)$|^Test(\b|[A-Z])|[a-z]Tests?$")
_FILES_THAT_STAND_FOR_A_FOLDER = "index", "mod"


def is_test(file: Path) -> bool:
    """Whether it is named as its author's own tests would be."""
    return bool(_TEST.search(file.stem) or _TEST.search(file.parent.name))


class Gatherer:
    """Reads each file once, however many programs lie around it."""

    def __init__(self) -> None:
        self._outlines: dict[tuple[Path, str], Outline] = {}
        self._listings: dict[tuple[Path, str], dict[Path, Outline]] = {}

    def outline(self, file: Path, language: Language | None = None) -> Outline:
        """What the file needs and has, read as `language` or as its suffix says."""
        language = language or language_of(file.suffix)
        if language is None:
            return Outline(False)
        if (file, language.name) not in self._outlines:
            with trying_to("read", file), file.open("rb") as stream:
                text = File("", PurePosixPath(), stream.read(_LARGEST_SOURCE)).text
            self._outlines[file, language.name] = language.outline(text)
        return self._outlines[file, language.name]

    def sources_in(self, folder: Path, language: Language) -> Mapping[Path, Outline]:
        """The sources there that a program in this language could use. Short names come first."""
        if (folder, language.name) not in self._listings:
            names = os.listdir(folder) if _is_readable(folder, os.path.isdir) else []  # noqa: PTH208
            files = (folder / name for name in sorted(names, key=lambda name: (len(name), name)))
            self._listings[folder, language.name] = {
                file: self.outline(file, language)
                for file in files
                if language_of(file.suffix) and belongs(file, language)
                if not file.name.startswith(".") and _is_readable(file, os.path.isfile)
            }
        return self._listings[folder, language.name]

    def root_of(self, entry: Path) -> Path:
        """The folder that a lone file's imports are counted from."""
        package = self.outline(entry).package
        is_laid_out = package and entry.parent.parts[-len(package) :] == package
        return entry.parents[len(package)] if is_laid_out else entry.parent

    def needed_by(
        self,
        entry: Path,
        root: Path,
        own: Sequence[Path] = (),
        withheld: AbstractSet[Path] = frozenset(),
    ) -> list[Path]:
        """The entry, and then what it needs from under `root`, except what is `withheld`.

        Files that are its author's `own` are found in whichever folder they are.
        """
        language = language_of(entry.suffix)
        if language is None:
            return [entry]
        search = _Search(self, language, root, withheld)
        own_folders = sorted({file.parent for file in own})
        folders = [entry.parent, root, *own_folders]
        found: list[Path] = []
        more = [entry]
        while more:
            found += more
            imported = [each for file in more for each in search.imported(file, folders)]
            more = [file for file in dict.fromkeys(imported) if file not in found]
            more = more or search.next_wanted(found, own_folders)
        return found


def belongs(file: Path, language: Language) -> bool:
    """Whether a program in this language could have any use for it."""
    is_source = language_of(file.suffix) in (language, language.otherwise or language)
    return is_source or not {file.suffix, file.name}.isdisjoint(language.companions)


class _Search:
    def __init__(
        self, gatherer: Gatherer, language: Language, root: Path, withheld: AbstractSet[Path]
    ) -> None:
        self._gatherer, self._language = gatherer, language
        self._root, self._withheld = root, withheld

    def imported(self, file: Path, folders: Sequence[Path]) -> Iterator[Path]:
        """Each path that it names is taken from the first folder that has it."""
        for path in self._outline(file).paths:
            bases = dict.fromkeys([file.parent, *folders])
            meanings = (self._files_at(Path(os.path.normpath(base / path))) for base in bases)
            yield from next(filter(None, meanings), [])

    def next_wanted(self, found: Sequence[Path], own_folders: Sequence[Path]) -> list[Path]:
        """One more file, if any is wanted. So `maze` joins, and then `maze copy` is a repeat."""
        outlines = [self._outline(file) for file in found]
        defined = {name for outline in outlines for name in outline.offers}
        wanted = {name for outline in outlines for name in outline.wants} - defined
        headers = {file.name for file in found}

        def is_wanted(file: Path, outline: Outline) -> bool:
            if outline.has_entry:
                return bool(outline.lends & wanted)
            is_repeat = outline.offers and outline.offers <= defined
            is_spare = is_repeat or is_test(Path(file.name))
            return bool(outline.offers & wanted or (outline.implements & headers and not is_spare))

        for folder in dict.fromkeys([*(file.parent for file in found), *own_folders]):
            for file, outline in self._gatherer.sources_in(folder, self._language).items():
                if is_wanted(file, outline) and file not in found and self._is_ours(file):
                    return [file]
        return []

    def _files_at(self, path: Path) -> list[Path]:
        """The file that an import means, or all the sources in the folder that it means."""
        if not path.is_relative_to(self._root):
            return []
        stems = [path, *(path / stem for stem in _FILES_THAT_STAND_FOR_A_FOLDER)]
        spellings = (Path(f"{stem}{end}") for stem in stems for end in self._language.suffixes)
        if file := next(filter(self._is_ours, [path, *spellings]), None):
            return [file]
        return list(filter(self._is_ours, self._gatherer.sources_in(path, self._language)))

    def _is_ours(self, file: Path) -> bool:
        if not _is_readable(file, os.path.isfile):
            return False
        real = file.resolve()
        is_inside = file.is_relative_to(self._root) and real.is_relative_to(self._root)
        return is_inside and real not in self._withheld

    def _outline(self, file: Path) -> Outline:
        return self._gatherer.outline(file, self._language)


def _is_readable(path: Path, is_of_kind: Callable[[Path], bool]) -> bool:
    """A source can name any path. Unlike pathlib's tests, those of os.path never raise."""
    return is_of_kind(path) and os.access(path, os.R_OK)
