"""All that testing a program needs to know about one puzzle, and one program under that test."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Generic

from tempter.checking.problems.grid import GridProblem, P
from tempter.judge.execution.program import Program
from tempter.judge.report import FormatOptions
from tempter.judge.runner import Batch, FailedRun, JudgedRun, ResourceLimits, Runner
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import MAX_SIDE

_CASES_IN_A_FILE, _CELLS_IN_A_FILE = 300, 70_000
_SLOW_CASES = 3
_FILES_FOR_A_BATCH = 4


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
    runner: Runner[P]
    plan: TestPlan[P]
    limits: ResourceLimits

    @property
    def format(self) -> AnyFormat:
        """How its cases and answers are written."""
        return self.runner.convention.format

    def judge(self, cases: Sequence[P]) -> JudgedRun[P]:
        """Run it once on these cases, for as long as a lone case may take."""
        return self.runner.judge(self.plan.batch(cases), self.limits.timeout)
