"""What is under test, one trial of it on some cases, and the limits that a trial is held to."""

import math
import re
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, Protocol

from tempter.checking.problems.grid import P
from tempter.judge.execution import running
from tempter.judge.execution.crashes import overflowed_stack
from tempter.judge.execution.running import Command, Run
from tempter.judge.feeding import Convention, Delivery
from tempter.puzzles.errors import excerpt
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Mistake, Verdict, judge_output

_OUT_OF_MEMORY = re.compile("MemoryError|bad_alloc|out of memory|memory allocation of")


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
class Trial:
    """How a subject did on one batch."""

    answered: int
    """How many cases, from the first, were answered rightly."""
    mistake: Mistake | None
    output: str
    timed_out: bool
    seconds: float
    """Time on the processor, so that a busy machine accuses nobody."""
    megabytes: float = 0.0
    errors: str = ""
    signalled: bool = False
    """Whether a signal that we did not send ended it."""
    flooded: bool = False


@dataclass(frozen=True)
class Allowance:
    """The time and memory that a case may take when it is run alone."""

    seconds: float
    megabytes: float

    @property
    def patience(self) -> float:
        """How long a run may go on. Time that it spends waiting for a processor is not counted."""
        return 1.5 * self.seconds + 0.3

    def exceeded(self, trial: Trial, cases: int = 1) -> Mistake | None:
        """The limit that a trial of so many cases went over, if it did."""
        run = "one case" if cases == 1 else f"a run of {cases} cases, each quick when alone,"
        if trial.megabytes > self.megabytes:
            used = "all it can get" if math.isinf(trial.megabytes) else f"{trial.megabytes:.0f} MB"
            message = f"{run} takes {used}, and the limit is {self.megabytes:g} MB"
            return Mistake(Verdict.TOO_MUCH_MEMORY, message)
        if trial.timed_out or trial.seconds > self.seconds:
            used = "does not end in time" if trial.timed_out else f"takes {trial.seconds:.2f} s"
            return Mistake(Verdict.TOO_SLOW, f"{run} {used}: the limit is {self.seconds:g} s")
        return None


class Subject(Protocol[P]):
    """A program or a function under test."""

    @property
    def format(self) -> AnyFormat:
        """How its cases and answers are written."""

    def trial(self, batch: Batch[P], seconds: float) -> Trial:
        """Give it the cases in one run, and stop it after `seconds`."""


@dataclass(frozen=True)
class ProgramSubject(Generic[P]):
    """A built program, and the convention by which it is asked."""

    command: Command
    convention: Convention
    retype: Callable[[str], str] = str
    """Changes how the input is laid out."""

    @property
    def format(self) -> AnyFormat:
        """How its cases and answers are written."""
        return self.convention.format

    def delivery(self, cases: Sequence[P]) -> Delivery:
        """What a run on these cases is given."""
        return self.convention.feed.deliver(self.retype(self.format.write(cases)))

    def run(self, cases: Sequence[P], seconds: float) -> Run:
        """Run it once, without judging what it prints."""
        most = (1 << 16) + 32 * len(cases) * self.format.answer_size(cases)
        text, arguments, files = self.delivery(cases)
        return running.run(
            self.command, text, seconds, most, arguments=arguments, files=dict(files)
        )

    def trial(self, batch: Batch[P], seconds: float) -> Trial:
        """Run it once, and judge both its output and how it ended."""
        cases, done = batch.cases, self.run(batch.cases, seconds)
        if self.convention.endless:
            return self._by_its_answers(batch, done)
        whole = done.code == 0 and not done.flooded
        answered, mistake = judge_output(self.format, cases, batch.solvable, done.output, whole)
        starved = done.code != 0 and bool(_OUT_OF_MEMORY.search(done.errors))
        # A batch can fill the file for standard error, which a case alone would not.
        stopped = done.timed_out or (done.code == -signal.SIGXFSZ and len(cases) > 1)
        if done.flooded and not (mistake and mistake.verdict is Verdict.WRONG_ANSWER):
            mistake = Mistake(Verdict.BAD_FORMAT, "it prints far more than the answers")
        elif mistake is None and done.code != 0 and not stopped and not starved:
            mistake = _crash(done, all_right=answered == len(cases))
        megabytes = float("inf") if starved else done.megabytes
        if overflowed_stack(self.command, done):
            megabytes = 0
        used = min(done.cpu_seconds, done.wall_seconds)
        trial = Trial(answered, mistake, done.output, stopped, used, megabytes, done.errors)
        return replace(trial, signalled=done.code < 0 and not stopped, flooded=done.flooded)

    def _by_its_answers(self, batch: Batch[P], done: Run) -> Trial:
        """What it does after them, and how long that takes, comes of our having no more to ask."""
        answered, mistake = judge_output(self.format, batch.cases, batch.solvable, done.output)
        return Trial(answered, mistake, done.output, timed_out=False, seconds=0.0)


def ending_of(done: Run) -> str:
    """How a run ended, with the line of its standard error that tells most."""
    return done.ending + (f": {excerpt(done.complaint, 160)}" if done.complaint else "")


def _crash(done: Run, all_right: bool) -> Mistake:
    opening = "its answers are right, but " if all_right else ""
    return Mistake(Verdict.CRASH, opening + ending_of(done))
