"""Giving a built program a batch of cases in its convention, and judging that run."""

import math
import re
import signal
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from tempter.checking.problems.grid import P
from tempter.judge.execution import running
from tempter.judge.execution.crashes import overflowed_stack
from tempter.judge.execution.program import Build, CannotRun, Obstacle, Program, find_obstacle
from tempter.judge.execution.running import Run
from tempter.puzzles.errors import excerpt
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Mistake, Verdict, judge_output

_OUT_OF_MEMORY = re.compile("MemoryError|bad_alloc|out of memory|memory allocation of")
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
    run: Run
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


@dataclass(frozen=True)
class Runner(Generic[P]):
    """Runs a built program in one convention."""

    built: Build
    megabytes: float
    convention: Convention
    retype: Callable[[str], str] = str
    """Changes how the input is laid out."""

    def input_for(self, cases: Sequence[P]) -> ProgramInput:
        """Return what a run on these cases is given."""
        mode, text = self.convention.mode, self.retype(self.convention.format.write(cases))
        if mode == FILE_ARGUMENT:
            return ProgramInput("", ("input.txt",), (("input.txt", text),))
        if mode == ARGUMENTS:
            return ProgramInput(arguments=tuple(text.split()))
        return ProgramInput(text) if mode == STDIN else ProgramInput(files=((mode, text),))

    def run(self, cases: Sequence[P], seconds: float, by_the_clock: bool = False) -> Run:
        """Run it once, without judging what it prints."""
        most = (1 << 16) + 32 * len(cases) * self.convention.format.answer_size(cases)
        command, (text, arguments, files) = self.built.within(self.megabytes), self.input_for(cases)
        return running.run(command, text, seconds, most, arguments, dict(files), by_the_clock)

    def judge(self, batch: Batch[P], seconds: float) -> JudgedRun[P]:
        """Run it once, and judge both its output and how it ended."""
        cases, done = batch.cases, self.run(batch.cases, seconds)
        format, whole = self.convention.format, done.ended_well or self.convention.endless
        answered, mistake = judge_output(format, cases, batch.solvable, done.output, whole)
        if self.convention.endless:  # What it does after its answers comes of our asking no more.
            return JudgedRun(batch, done, answered, mistake)
        starved = done.over_cap or (done.code != 0 and _OUT_OF_MEMORY.search(done.errors))
        # A batch can fill the file for standard error, which a case alone would not.
        stopped = done.timed_out or (done.code == -signal.SIGXFSZ and len(cases) > 1)
        if done.flooded and not (mistake and mistake.verdict is Verdict.WRONG_ANSWER):
            mistake = Mistake(Verdict.BAD_FORMAT, "it prints far more than the answers")
        elif mistake is None and done.code != 0 and not stopped and not starved:
            opening = "its answers are right, but " if answered == len(cases) else ""
            mistake = Mistake(Verdict.CRASH, opening + self.describe_ending(done))
        megabytes = math.inf if starved else done.megabytes
        if done.code != 0 and overflowed_stack(self.built.within(self.megabytes), done):
            megabytes = 0
        return JudgedRun(batch, done, answered, mistake, stopped, done.seconds, megabytes)

    def describe_ending(self, done: Run) -> str:
        """Return how a run ended, with the line of its standard error that tells most."""
        complaint = self.built.in_given_names(done.complaint)
        return done.ending + (f": {excerpt(complaint, 160)}" if complaint else "")

    def obstacle(self, program: Program, done: Run) -> CannotRun | None:
        """Return what this machine or the sandbox did to a run, if that is why it failed."""
        if done.over_cap:
            return CannotRun(Obstacle.SANDBOX, done.over_cap)
        return find_obstacle(program, self.built.in_given_names(done.errors))
