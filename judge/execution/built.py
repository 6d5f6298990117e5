"""What building a program gives: something to run, or the reason why there is nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from tempter.judge.execution.languages import Language, Leeway
from tempter.judge.execution.running import Command
from tempter.judge.execution.sources import File
from tempter.puzzles.judging import Verdict

_SMALLEST_STACK, _LARGEST_STACK = 8 << 20, 1 << 30
_SPARE_STACK = 1 << 20
"""For the runtime itself, so that it is the first to notice an overflow, and says where."""
_THREADS = 8
"""How many of a runtime's may each reserve a stack, out of the cap on data."""


@dataclass(frozen=True)
class Build:
    """A program that is ready to run."""

    command: Command
    leeway: Leeway = field(default_factory=Leeway)
    adjustments: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    folder: Path | None = None
    language: Language | None = None
    originals: Mapping[Path, File] = field(default_factory=dict)
    """The file that each of our copies was made from."""

    def within(self, megabytes: float) -> Command:
        """The command for this limit on memory. As on a judge, its stack may take all of that."""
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
        )

    def in_given_names(self, text: str) -> str:
        """What a run said, with the names of our copies changed to those of the originals."""
        for copy, original in self.originals.items():
            text = text.replace(str(copy), original.name)
        return text


class Obstacle(Enum):
    """Why a program cannot be run."""

    COMPILE_ERROR = "{}"
    ENDLESS_COMPILE = "it did not compile in {} s"
    NO_ENTRY = "it has no entry point, so there is nothing to run"
    UNKNOWN_LANGUAGE = "it is neither executable nor in {}"
    MISSING_TOOL = "{} is not installed, or cannot be run"
    BROKEN_TOOL = "the tools here cannot build even the smallest program:\n{}"
    OTHER_VERSION = "it needs a newer compiler than this machine has, or another one:\n{}"
    MISSING_LIBRARY = "it needs a library that this machine does not have:\n{}"
    NO_SANITIZER = "only C and C++ sources can be sanitized"

    @property
    def verdict(self) -> Verdict:
        """Only the first two are the program's fault."""
        at_fault = self in (Obstacle.COMPILE_ERROR, Obstacle.ENDLESS_COMPILE)
        return Verdict.BUILD_ERROR if at_fault else Verdict.UNSUPPORTED


class NotBuilt(Exception):
    """There is nothing to run."""

    def __init__(self, obstacle: Obstacle, detail: str = "") -> None:
        super().__init__(obstacle, detail)
        self.obstacle, self.detail = obstacle, detail

    def __str__(self) -> str:
        return self.obstacle.value.format(self.detail)

    @property
    def verdict(self) -> Verdict:
        """Whether that is the program's fault."""
        return self.obstacle.verdict
