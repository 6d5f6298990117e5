"""All that testing a program needs to know about one puzzle, and one program under that test."""

import math
import re
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Generic

from tempter.checking.problems.grid import GridProblem, P
from tempter.judge.execution import running
from tempter.judge.execution.building import build
from tempter.judge.execution.crashes import overflowed_stack
from tempter.judge.execution.program import Build, CannotRun, Obstacle, Program, find_obstacle
from tempter.judge.execution.running import ProgramRun
from tempter.judge.report import FormatOptions
from tempter.judge.runs import (
    ARGUMENTS,
    FILE_ARGUMENT,
    STDIN,
    Batch,
    Convention,
    FailedRun,
    JudgedRun,
    ProgramInput,
    ResourceLimits,
)
from tempter.puzzles.errors import excerpt
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import MAX_SIDE
from tempter.puzzles.judging import Mistake, Verdict, judge_output

_CASES_IN_A_FILE, _CELLS_IN_A_FILE = 300, 70_000
_SLOW_CASES = 3
_FILES_FOR_A_BATCH = 4
_OUT_OF_MEMORY = re.compile("MemoryError|bad_alloc|out of memory|memory allocation of")


@dataclass(frozen=True)
class TestPlan(ABC, Generic[P]):
    """Which cases a program is given, how it may be asked, and which faults are known."""

    kind: GridProblem[P]
    max_side: int | None = None
    """Replaces the judge's."""
    megabytes: ClassVar[int]
    """The judge's limit on memory."""
    tiers: ClassVar[Sequence[int]]
    """Rising bounds on how hard a case is, so that a slow program still meets easy ones."""

    def __post_init__(self) -> None:
        self.kind.check_side(self.max_side or self.kind.default_side)

    @abstractmethod
    def formats(self, name: str | None, template: str | None) -> list[AnyFormat]:
        """Return the formats that a program might follow, given what the user said."""

    @abstractmethod
    def probes(self, format: AnyFormat) -> list[P]:
        """Return a few cases that show whether a program follows this format, the smallest last."""

    @abstractmethod
    def opening(self, format: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch[P]]]:
        """Yield the batches that every program gets after the samples, each with its name."""

    @abstractmethod
    def balanced(self, format: AnyFormat, rng: Random, count: int, tier: int) -> Batch[P]:
        """Return about `count` cases near the boundary of YES and NO, no harder than `tier`."""

    @abstractmethod
    def slowest(self, format: AnyFormat, rng: Random) -> Batch[P]:
        """Return the cases on which a right program takes longest."""

    @abstractmethod
    def faults_caught(self, files: Sequence[Sequence[P]]) -> dict[str, bool]:
        """Return, for each known fault, whether these test files expose it."""

    @abstractmethod
    def likely_cause(self, session: "ProgramSession[P]", failure: FailedRun[P]) -> str | None:
        """Return a known fault whose behaviour the program's matches, if there is one."""

    def why_inconclusive(self, session: "ProgramSession[P]", failure: FailedRun[P]) -> str | None:
        """Return why a failure shows only that we cannot read the answers at that size, if so."""
        return None

    def samples(self, format: AnyFormat) -> list[P]:
        """Return the statement's cases, or the nearest that the format can ask."""
        return self.fitting(self.kind.samples())

    def fitting(self, cases: Sequence[P]) -> list[P]:
        """Return those within the user's largest side, or else a few of the very smallest."""
        side = self.max_side or MAX_SIDE
        kept = [case for case in cases if max(case.height, case.width) <= side]
        return kept or [case for case in self.kind.every_case(2, 2) if case.area == 3][:4]

    def endings(self, format: AnyFormat) -> list[AnyFormat]:
        """Return the format with each word after the case that may stop a looping program."""
        return []

    def options_for(self, format: AnyFormat) -> list[FormatOptions]:
        """Return the ways in which a user could state this format, the strictest first."""
        return [FormatOptions()]

    def warnings(self, format: AnyFormat) -> list[str]:
        """Return what may be a slip in a format that was found, or limits the test."""
        return []

    def case_shown(self, format: AnyFormat, asked: P, output: str) -> P | None:
        """Return the case of the size of `asked` that an output seems to answer, if it shows."""
        return None

    def each_size(self, format: AnyFormat) -> list[P]:
        """Return a few cases of each modest size, for a program that heeds only their size."""
        return []

    def kind_for(self, format: AnyFormat) -> GridProblem[P]:
        """Return the cases that this judge may ask."""
        return self.kind

    def side(self, format: AnyFormat) -> int:
        """Return the largest side to ask about."""
        return self.max_side or format.max_side

    def batch(self, cases: Sequence[P]) -> Batch[P]:
        """Return the cases with the oracle's answers."""
        return Batch(cases, self.kind.solvable(cases))

    def suite(self, format: AnyFormat, rng: Random) -> dict[str, Sequence[P]]:
        """Return a small, strong suite of tests: the cases of each file, by the file's name."""
        groups: list[tuple[str, Sequence[P]]] = [("sample", self.samples(format))]
        for _, batch in self.opening(format, rng):
            groups.append((f"side-{max(c.height for c in batch.cases)}", _some(batch.cases, rng)))
        for tier in self.tiers[: 2 if format.repeats else 1]:
            batch = self.balanced(format, rng, 20 * _CASES_IN_A_FILE, tier)
            groups.append(("boundaries", _some(batch.cases, rng)))
        # A file a case, since a judge's time limit is for a whole file.
        groups += [("slow", [case]) for case in self.slowest(format, rng).cases[:_SLOW_CASES]]
        files: dict[str, Sequence[P]] = {}
        for title, cases in groups:
            for part in [cases] if format.repeats else [[c] for c in cases[:_FILES_FOR_A_BATCH]]:
                if part not in files.values():
                    files[f"{len(files) + 1:02}-{title}"] = part
        return files


def _some(cases: Sequence[P], rng: Random) -> list[P]:
    largest = max(case.height * case.width for case in cases)
    most = max(1, min(_CASES_IN_A_FILE, _CELLS_IN_A_FILE // largest))
    distinct = list(dict.fromkeys(cases))
    return rng.sample(distinct, min(most, len(distinct)))


@dataclass(frozen=True)
class ProgramSession(Generic[P]):
    """One program under test, with its plan and its limits: what all the steps share."""

    program: Program
    plan: TestPlan[P]
    limits: ResourceLimits
    convention: Convention
    options: str = ""
    """What to add to the compiler's command, for a sanitizer."""
    retype: Callable[[str], str] = str
    """Changes how the input is laid out."""

    @property
    def format(self) -> AnyFormat:
        """How its cases and answers are written."""
        return self.convention.format

    @property
    def built(self) -> Build:
        """The program, which is built once in each process. Raises CannotRun."""
        return build(self.program, self.options)

    def input_for(self, cases: Sequence[P]) -> ProgramInput:
        """Return what a run on these cases is given."""
        mode, text = self.convention.mode, self.retype(self.format.write(cases))
        if mode == FILE_ARGUMENT:
            return ProgramInput("", ("input.txt",), (("input.txt", text),))
        if mode == ARGUMENTS:
            return ProgramInput(arguments=tuple(text.split()))
        return ProgramInput(text) if mode == STDIN else ProgramInput(files=((mode, text),))

    def run(self, cases: Sequence[P], seconds: float, by_the_clock: bool = False) -> ProgramRun:
        """Run it once, without judging what it prints."""
        most = (1 << 16) + 32 * len(cases) * self.format.answer_size(cases)
        command = self.built.within(self.limits.megabytes)
        text, arguments, files = self.input_for(cases)
        return running.run(command, text, seconds, most, arguments, dict(files), by_the_clock)

    def judge(self, cases: Sequence[P]) -> JudgedRun[P]:
        """Run it once on these cases, for as long as a lone case may take."""
        return self.judge_batch(self.plan.batch(cases), self.limits.timeout)

    def judge_batch(self, batch: Batch[P], seconds: float) -> JudgedRun[P]:
        """Run it once, and judge both its output and how it ended."""
        cases, done = batch.cases, self.run(batch.cases, seconds)
        whole = done.ended_well or self.convention.endless
        answered, mistake = judge_output(self.format, cases, batch.solvable, done.output, whole)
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
        if done.code != 0 and overflowed_stack(self.built.within(self.limits.megabytes), done):
            megabytes = 0
        return JudgedRun(batch, done, answered, mistake, stopped, done.seconds, megabytes)

    def describe_ending(self, done: ProgramRun) -> str:
        """Return how a run ended, with the line of its standard error that tells most."""
        complaint = self.built.in_given_names(done.complaint)
        return done.ending + (f": {excerpt(complaint, 160)}" if complaint else "")

    def obstacle(self, done: ProgramRun) -> CannotRun | None:
        """Return what this machine or the sandbox did to a run, if that is why it failed."""
        if done.over_cap:
            return CannotRun(Obstacle.SANDBOX, done.over_cap)
        return find_obstacle(self.program, self.built.in_given_names(done.errors))
