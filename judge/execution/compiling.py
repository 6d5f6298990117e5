"""Building an adjusted copy of a program's sources, and telling whose fault a failure is."""

import math
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from tempter.judge.execution import running, sandbox
from tempter.judge.execution.adjustments import SUPPLIES
from tempter.judge.execution.built import Build, NotBuilt, Obstacle
from tempter.judge.execution.languages import Language, language_of
from tempter.judge.execution.running import Command
from tempter.judge.execution.sandbox import Sandbox
from tempter.judge.execution.sources import Copy, File

_COMPILE_SECONDS = 60
_KEPT_OF_COMPLAINT = 2000
_FIRST_ERROR = re.compile(r"^[^\n:]+:(\d+):(?:\d+:)? (?:fatal )?error", re.M)
_NO_RETURN = re.compile(r"^(.+):(\d+):\d+: warning: (?:control reaches|no return)", re.M)


@dataclass(frozen=True)
class Job:
    """What to build."""

    language: Language
    files: Sequence[File]
    """The entry, and then the files that it needs."""
    spares: Sequence[File]
    """Files that are put beside those, in case it needs them after all."""
    home: str
    sandboxed: bool
    options: str = ""


def compile_sources(job: Job) -> Build:
    """Try each of the language's ways until one builds it. Raises NotBuilt."""
    has_entry = any(job.language.outline(file.text).has_entry for file in job.files)
    complaints = []
    for outcome in _attempts(job):
        if isinstance(outcome, Build) and has_entry:
            return outcome
        if isinstance(outcome, Build) or (not has_entry and re.search(r"\bmain\b", outcome)):
            raise NotBuilt(Obstacle.NO_ENTRY)
        complaints.append(outcome)
    complaint = max(complaints, key=_progress)
    raise NotBuilt(_blame(job, complaint), complaint[:_KEPT_OF_COMPLAINT])


def lacking(language: Language, complaint: str) -> NotBuilt | None:
    """What this machine lacks, if that is what a compiler or a run complains of."""
    signs = {
        Obstacle.OTHER_VERSION: language.other_version,
        Obstacle.MISSING_LIBRARY: language.missing_library,
    }
    for obstacle, sign in signs.items():
        if lines := re.search(rf"^.*(?:{sign}).*", complaint, re.M):
            return NotBuilt(obstacle, lines[0].strip())
    return None


def require_installed(tool: str) -> None:
    """Raises NotBuilt unless the tool can be run."""
    if not shutil.which(tool):
        raise NotBuilt(Obstacle.MISSING_TOOL, tool)


def _attempts(job: Job) -> Iterator[Build | str]:
    """The build, or the compiler's complaint, of each way in turn."""
    workshop = _Workshop(job)
    for report, options in job.language.attempts.items():
        yield workshop.attempt(report, options)
    if (other := job.language.otherwise) and shutil.which(other.compile.split()[0]):
        for outcome in _attempts(replace(job, language=other)):
            if isinstance(outcome, Build):
                remarks = (f"compiled as {other.name}", *outcome.adjustments)
                outcome = replace(outcome, adjustments=remarks)
            yield outcome


def _progress(complaint: str) -> float:
    """How far the compiler came. The attempt that came furthest knows best what is wrong."""
    if found := _FIRST_ERROR.search(complaint):
        return int(found[1])
    return math.inf if "undefined reference" in complaint else 0


def _blame(job: Job, complaint: str) -> Obstacle:
    if lack := lacking(job.language, complaint):
        return lack.obstacle
    name = f"smallest{job.language.suffixes[0]}"
    smallest = File(name, PurePosixPath(name), job.language.smallest.encode())
    works = isinstance(next(_attempts(replace(job, files=[smallest], spares=[]))), Build)
    return Obstacle.COMPILE_ERROR if works else Obstacle.BROKEN_TOOL


class _Workshop:
    """A folder with the adjusted copies in it, and the commands that build and run them."""

    def __init__(self, job: Job) -> None:
        self._job, self._language = job, job.language
        self._folder = running.new_folder().resolve()
        self._top = self._folder / "source"
        self._copies: dict[Path, Copy] = {}
        for copy in _copies(job):
            self._copies.setdefault(self._top / copy.path, copy)
        for file, copy in self._copies.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(copy.text.encode(errors="surrogateescape"))
        self._entry = next(iter(self._copies))
        self._root = _installation(job.language.find_root)

    def attempt(self, report: str, options: str) -> Build | str:
        language = self._language
        compiler = self._command(f"{language.compile} {self._job.options} {options}", builds=True)
        done = running.run(compiler, "", _COMPILE_SECONDS)
        if done.timed_out:
            raise NotBuilt(Obstacle.ENDLESS_COMPILE, str(_COMPILE_SECONDS))
        said = self._in_given_names(done.errors + done.output).strip()
        if done.code != 0:
            return said or done.ending
        adjustments = [each for copy in self._copies.values() for each in copy.adjustments]
        return Build(
            self._command(language.run, builds=False),
            language.leeway,
            tuple(dict.fromkeys(filter(None, [*adjustments, report]))),
            tuple(self._warnings(said)),
            self._folder,
            language,
            {file: copy.original for file, copy in self._copies.items()},
        )

    def _command(self, line: str, builds: bool) -> Command:
        words = [word for pattern in line.split() for word in self._filled(pattern)]
        require_installed(words[0])
        environment = {
            name: os.pathsep.join(self._filled(pattern))
            for name, pattern in self._language.environment.items()
        }
        command = Command(words, {"ONLINE_JUDGE": "true", **environment})
        if builds:  # Complaints are read, so they have to be in English.
            in_english = {**command.environment, "LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
            command = replace(command, environment=in_english, folder=self._top)
        return replace(command, sandbox=self._sandbox(words[0], builds))

    def _filled(self, pattern: str) -> Sequence[str]:
        """The words that one word of a language's command stands for."""
        entry, headers = self._entry, sorted({str(file.parent) for file in self._copies})
        lists = {
            "{sources}": [str(file) for file, copy in self._copies.items() if copy.is_listed],
            "{start}": self._copies[entry].start or [str(entry)],
            "{import_path}": [str(entry.parent), str(self._top), str(self._folder)],
            "{includes}": [
                *(f"-iquote{folder}" for folder in [*headers, self._job.home]),
                *(f"-idirafter{folder}" for folder in headers),
            ],
        }
        single = {"python": sys.executable, "entry": entry, "build": self._folder}
        return lists[pattern] if pattern in lists else [pattern.format(root=self._root, **single)]

    def _sandbox(self, tool: str, builds: bool) -> Sandbox | None:
        if not self._job.sandboxed:
            return None
        tools = [] if Path(tool).is_relative_to(self._folder) else sandbox.installation_of(tool)
        if not builds:
            return Sandbox((*tools, self._folder))
        if self._root and not sandbox.is_of_system(self._root):
            tools.append(self._root)
        return Sandbox((*tools, SUPPLIES), writable=(self._folder,))

    def _in_given_names(self, text: str) -> str:
        names = {}
        for file, copy in self._copies.items():
            names[str(file)] = names[f"./{copy.path}"] = names[str(copy.path)] = copy.original.name
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        named = re.sub(rf"(?<![\w./])(?:{any_name})(?=[:\"])", lambda found: names[found[0]], text)
        return named.replace("\N{LEFT SINGLE QUOTATION MARK}", "'").replace("\u2019", "'")

    def _warnings(self, said: str) -> Iterator[str]:
        """Such a program often works for its author, and breaks once it is optimised."""
        for file, line in _NO_RETURN.findall(said):
            place = "" if file == self._job.files[0].name else f" of {file}"
            yield f"a function can end without a return, on line {line}{place}"


def _copies(job: Job) -> Iterator[Copy]:
    """The entry gets a plain name, since tools give meanings to `random.py` and `a_test.go`."""
    entry, *needed = job.files
    adjust = job.language.adjust
    stem = "solution"
    while any(file.path.stem == stem for file in (*needed, *job.spares)):
        stem += "_"
    suffix = entry.path.suffix if entry.path.suffix in job.language.suffixes else None
    renamed = entry.path.with_name(stem + (suffix or job.language.suffixes[0]))
    yield adjust(Copy(entry, entry.text, renamed, is_entry=True))
    outlines = [job.language.outline(file.text) for file in job.files]
    included = {name for outline in outlines for name in outline.implements}
    for file in needed:
        is_unit = bool(language_of(file.path.suffix)) and file.path.name not in included
        yield adjust(Copy(file, file.text, file.path, is_listed=is_unit))
    for file in (*job.spares, entry) if needed or job.spares else ():  # Some import the entry.
        copy = adjust(Copy(file, file.text, file.path))
        yield replace(copy, is_listed=False, adjustments=())


@cache
def _installation(question: str) -> Path | None:
    """Asking the tool gets past version managers, which would not work in a sandbox."""
    if not (words := question.split()):
        return None
    require_installed(words[0])
    done = running.run(Command(words), "", _COMPILE_SECONDS)
    if done.code != 0:
        raise NotBuilt(Obstacle.MISSING_TOOL, words[0])
    return Path(done.output.strip())
