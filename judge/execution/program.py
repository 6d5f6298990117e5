"""Somebody's program, what building it gives, and what may keep it from being run."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from tempter.judge.execution import running
from tempter.judge.execution.languages import Language, LimitFactors, language_of
from tempter.judge.execution.running import Command
from tempter.judge.execution.sandbox import NoSandbox
from tempter.judge.execution.sources import File
from tempter.puzzles.errors import InputError
from tempter.puzzles.judging import Verdict
from tempter.puzzles.text import Notify

_EXECUTABLE_MARKS = b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\x00\x00\x00\x02"
_SMALLEST_STACK, _LARGEST_STACK = 8 << 20, 1 << 30
_SPARE_STACK = 1 << 20
"""For the runtime itself, so that it is the first to notice an overflow, and says where."""
_THREADS = 8
"""How many of a runtime's may each reserve a stack, out of the cap on data."""
_REFUSED = re.compile(
    "Read-only file system|EROFS|Permission denied|Network is unreachable|Connection refused"
    "|failure in name resolution|UnknownHost|EAI_AGAIN|error while loading shared|^cannot start "
)
_NOT_FOUND = re.compile(
    r"no such file|not ?found|(cannot|can't|not) (find|open)|KeyError: '(?-i:[A-Z_]{3,})'", re.I
)


@dataclass(frozen=True)
class Program:
    """A program with its own bytes, so that a worker on another machine can build it."""

    name: str
    home: str
    files: tuple[File, ...] = ()
    """The one where it starts, and then those that it needs. None if `name` is a command line."""
    spares: tuple[File, ...] = ()
    """The rest of its author's sources."""
    sandboxed: bool = False

    @classmethod
    def from_command(cls, line: str) -> "Program":
        """Return the program of a command line, whose paths are counted from the current folder."""
        try:
            if not shlex.split(line):
                raise ValueError("it is empty")
        except ValueError as error:
            raise InputError(f"cannot read the command {line!r}: {error}") from None
        return cls(line, str(Path.cwd()))

    @property
    def content(self) -> bytes:
        """The bytes of the file where it starts."""
        return self.files[0].content if self.files else b""

    @property
    def source(self) -> str:
        """The text of the files that it needs, or nothing unless its language is known."""
        return "\n".join(file.text for file in self.files) if self.language else ""

    @property
    def helpers(self) -> list[str]:
        """The names of its files, other than one that it is named after."""
        return [file.name for file in (*self.files, *self.spares) if file.name != self.name]

    @property
    def language(self) -> Language | None:
        """Its language, or None for a command line, an executable, or one that we do not know."""
        return language_of(self.files[0].path.suffix) if self.files else None

    @property
    def is_in_unknown_language(self) -> bool:
        """Whether it is a file that we can neither build nor run."""
        return bool(self.files) and not (self.language or is_executable(self.content))


def is_executable(beginning: bytes) -> bool:
    """Return whether the system can run a file that begins so."""
    return beginning.startswith(_EXECUTABLE_MARKS)


def confine(
    programs: Sequence[Program], sandbox: bool | None, may_go_without: bool, notify: Notify
) -> list[Program]:
    """Return the programs, each sandboxed or not as the user chose. Raises NoSandbox.

    If the user made no choice, files are sandboxed and command lines are not. Where there can
    then be no sandbox, a lone file that `may_go_without` is run as any test runner would run it.
    """
    chosen = [
        replace(each, sandboxed=bool(each.files) if sandbox is None else sandbox)
        for each in programs
    ]
    if not (confined := [each for each in chosen if each.sandboxed]):
        return chosen
    try:
        running.require_sandbox()
    except NoSandbox as lack:
        if sandbox or len(confined) > 1 or not may_go_without:
            raise
        notify(f"{confined[0].name} runs with your rights, in no sandbox: {lack.reason}")
        return [replace(each, sandboxed=False) for each in chosen]
    return chosen


@dataclass(frozen=True)
class Build:
    """A program that is ready to run."""

    command: Command
    factors: LimitFactors = field(default_factory=LimitFactors)
    adjustments: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    folder: Path | None = None
    language: Language | None = None
    originals: Mapping[Path, File] = field(default_factory=dict)
    """The file that each of our copies was made from."""

    def within(self, megabytes: float) -> Command:
        """Return the command for this limit on memory. As on a judge, its stack may take it all."""
        stack = min(max(int(megabytes * 2**20), _SMALLEST_STACK), _LARGEST_STACK)
        option = self.language.stack_option.format(kilobytes=stack >> 10) if self.language else ""
        tool, *rest = self.command.words
        data = self.command.data_bytes
        return replace(
            self.command,
            words=[tool, *option.split(), *rest],
            environment={**self.command.environment, "TEMPTER_STACK_BYTES": str(stack)},
            data_bytes=data and data + stack * (_THREADS if option else 1),
            stack_bytes=stack + _SPARE_STACK,
            file_megabytes=megabytes,
        )

    def in_given_names(self, text: str) -> str:
        """Return what a tool or a run said, with each of our copies called as its original is."""
        names: dict[str, str] = {}
        for copy, original in self.originals.items():
            for start in range(len(copy.parts) if self.language else 1):  # Tools shorten paths.
                names.setdefault(str(Path(*copy.parts[start:])), original.name)
        if not names:
            return text
        any_name = "|".join(map(re.escape, names))
        return re.sub(
            rf"(?<![\w./])(?:\./)?({any_name})(?!\w)", lambda found: names[found[1]], text
        )


class Obstacle(Enum):
    """Why a program cannot be run. The words before the colon are the cause in short."""

    COMPILE_ERROR = "{}"
    ENDLESS_COMPILE = "it did not compile in {} s"
    NO_ENTRY = "it has no entry point: there is nothing to run"
    UNKNOWN_LANGUAGE = "its language is unknown: it is neither executable nor in {}"
    MISSING_TOOL = "a tool is missing: {} is not installed, or cannot be run"
    BROKEN_TOOL = "the tools here cannot build even the smallest program:\n{}"
    OTHER_VERSION = "it needs a newer compiler than this machine has, or another one:\n{}"
    MISSING_LIBRARY = "it needs a library that this machine does not have:\n{}"
    SANDBOX = "it needs something that the sandbox withholds:\n{}"


class CannotRun(Exception):
    """A program cannot be built, or cannot be run here."""

    def __init__(self, obstacle: Obstacle, detail: str = "") -> None:
        super().__init__(obstacle, detail)
        self.obstacle, self.detail = obstacle, detail

    def __str__(self) -> str:
        return self.obstacle.value.format(self.detail)

    @property
    def verdict(self) -> Verdict:
        """`build-error` if that is the program's fault, and otherwise `unsupported`."""
        at_fault = self.obstacle in (Obstacle.COMPILE_ERROR, Obstacle.ENDLESS_COMPILE)
        return Verdict.BUILD_ERROR if at_fault else Verdict.UNSUPPORTED


def find_obstacle(program: Program, complaint: str, folder: str = "") -> CannotRun | None:
    """Return what this machine or the sandbox lacks, if a compiler or a run complains of that.

    Relative paths in the complaint are counted from `folder`, or are in a scratch folder.
    """
    if language := program.language:
        signs = {
            Obstacle.OTHER_VERSION: language.other_version,
            Obstacle.MISSING_LIBRARY: language.missing_library,
        }
        for obstacle, sign in signs.items():
            if lines := re.search(rf"^.*(?:{sign}).*", complaint, re.M):
                return CannotRun(obstacle, lines[0].strip())

    def is_outside(word: str) -> bool:
        """Return whether it names a variable, or a file or its folder, that the user has."""
        if word.startswith("/"):
            return os.path.exists(word.rpartition("/")[0])  # noqa: PTH110 (never raises)
        is_beside = folder and os.path.isfile(Path(folder, word))  # noqa: PTH113
        return bool(is_beside) or word in os.environ

    own = {file.name for file in program.files}
    for line in complaint.splitlines() if program.sandboxed else ():
        words = set(re.findall(r"[^\s'\"():,]+", line)) - own
        is_hidden = _NOT_FOUND.search(line) and (not language or any(map(is_outside, words)))
        if is_hidden or _REFUSED.search(line):
            return CannotRun(Obstacle.SANDBOX, line.strip())
    return None
