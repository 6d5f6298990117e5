"""What a run of a program is given, how it went, and the limits that it is held to."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from tempter.checking.problems.grid import P
from tempter.judge.execution.running import ProgramRun
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Mistake, Verdict

_FILE_NAME = re.compile(
    rb"""["']((?:\./)?(?:\w+/)*[\w-][\w .-]*\.(?:txt|inp?|dat|data|csv))["']""", re.I
)
_MOST_FILES = 4

# A mode says where the input goes. It is one of these three words, or else the name of a file.
STDIN, ARGUMENTS, FILE_ARGUMENT = "stdin", "arguments", "file-argument"
MODES = {
    STDIN: "on standard input",
    ARGUMENTS: "as arguments",
    FILE_ARGUMENT: "in a file that its argument names",
}


class ProgramInput(NamedTuple):
    """What one run is given."""

    stdin: str = ""
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Convention:
    """A format, and where the input goes."""

    format: AnyFormat
    mode: str = STDIN
    endless: bool = False
    """Whether it asks for cases for ever, so that only its answers can be judged."""


def likely_modes(sources: Iterable[bytes]) -> list[str]:
    """Return the modes to try, in order. The names of files come from the sources."""
    names = dict.fromkeys(name.decode() for text in sources for name in _FILE_NAME.findall(text))
    inputs_first = sorted(names, key=lambda name: "out" in name.lower())[:_MOST_FILES]
    return [STDIN, *inputs_first, ARGUMENTS, FILE_ARGUMENT]


def describe_mode(mode: str) -> str:
    """Return where the input goes, in words."""
    return MODES.get(mode, f"in the file {mode}")


@dataclass(frozen=True)
class Batch(Generic[P]):
    """Cases for one run, and the oracle's answer to each."""

    cases: Sequence[P]
    solvable: Sequence[bool]

    def __len__(self) -> int:
        return len(self.cases)

    def __getitem__(self, part: slice) -> "Batch[P]":
        return Batch(self.cases[part], self.solvable[part])


@dataclass(frozen=True)
class JudgedRun(Generic[P]):
    """How a program did on one batch."""

    batch: Batch[P]
    run: ProgramRun
    answered: int
    """How many cases, from the first, were answered rightly."""
    mistake: Mistake | None
    timed_out: bool = False
    seconds: float = 0.0
    megabytes: float = 0.0


class FailedRun(NamedTuple, Generic[P]):
    """A run, and what is wrong with its output or its use of time or memory."""

    judged: JudgedRun[P]
    mistake: Mistake

    @property
    def cases(self) -> Sequence[P]:
        """The cases that fail when they are given in one run."""
        return self.judged.batch.cases

    @property
    def output(self) -> str:
        """What the program printed for them."""
        return self.judged.run.output


@dataclass(frozen=True)
class ResourceLimits:
    """The time and memory that a case may take when it is run alone."""

    seconds: float
    megabytes: float

    @property
    def timeout(self) -> float:
        """How long a run may go on. Time that it spends waiting for a processor is not counted."""
        return 1.5 * self.seconds + 0.3

    def exceeded(self, judged: JudgedRun[P]) -> Mistake | None:
        """Return the limit that a run went over, if it did."""
        cases = len(judged.batch)
        run = "one case" if cases == 1 else f"a run of {cases} cases, each quick when alone,"
        if judged.megabytes > self.megabytes:
            size = judged.megabytes
            used = "all it can get" if math.isinf(size) else f"{size:.0f} MB"
            message = f"{run} takes {used}, and the limit is {self.megabytes:g} MB"
            return Mistake(Verdict.TOO_MUCH_MEMORY, message)
        if judged.timed_out or judged.seconds > self.seconds:
            used = "does not end in time" if judged.timed_out else f"takes {judged.seconds:.2f} s"
            return Mistake(Verdict.TOO_SLOW, f"{run} {used}: the limit is {self.seconds:g} s")
        return None
