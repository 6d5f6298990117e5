"""All that testing a program needs to know about one puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic

from tempter.checking.problems.grid import GridProblem, P
from tempter.judge.report import Statement
from tempter.judge.subjects import Allowance, Batch, Subject, Trial
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import MAX_SIDE
from tempter.puzzles.judging import Mistake


@dataclass(frozen=True)
class Failure(Generic[P]):
    """Cases that fail when they are given in one run."""

    batch: Batch[P]
    mistake: Mistake
    trial: Trial


@dataclass(frozen=True)
class Exam(ABC, Generic[P]):
    """Which cases a program is given, how it may be asked, and which faults are known."""

    kind: GridProblem[P]
    max_side: int | None = None
    """Replaces the judge's."""

    def __post_init__(self) -> None:
        if self.max_side is not None and self.max_side < 2:
            raise InputError(f"the largest side is at least 2, not {self.max_side}")
        self.kind.check_side(self.max_side or self.kind.default_side)

    @property
    @abstractmethod
    def megabytes(self) -> int:
        """The judge's limit on memory."""

    @property
    @abstractmethod
    def tiers(self) -> Sequence[int]:
        """Rising bounds on how hard a case is, so that a slow program still meets easy ones."""

    @abstractmethod
    def conventions(self, name: str | None, template: str | None) -> list[AnyFormat]:
        """The formats that a program might follow, given what the user said."""

    @abstractmethod
    def opening(self, format: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch[P]]]:
        """The cases that every program gets after the samples, each batch with its description."""

    @abstractmethod
    def balanced(self, format: AnyFormat, rng: Random, count: int, tier: int) -> Batch[P]:
        """About `count` random cases near the boundary of YES and NO, no harder than `tier`."""

    @abstractmethod
    def slowest(self, format: AnyFormat, rng: Random) -> Batch[P]:
        """The cases on which a right program takes longest."""

    @abstractmethod
    def likely_cause(self, sitting: "Sitting[P]", failure: Failure[P]) -> str | None:
        """A known fault whose behaviour the subject's matches, if there is one."""

    @abstractmethod
    def faults_caught(self, files: Sequence[Sequence[P]]) -> dict[str, bool]:
        """For each known fault, whether these test files expose it."""

    def samples(self, format: AnyFormat) -> list[P]:
        """The statement's cases, or the nearest that the format can ask."""
        return self.fitting(self.kind.samples())

    def fitting(self, cases: Sequence[P]) -> list[P]:
        """Those within the user's largest side, or else a few of the very smallest."""
        side = self.max_side or MAX_SIDE
        kept = [case for case in cases if max(case.height, case.width) <= side]
        return kept or [case for case in self.kind.every_case(2, 2) if case.area == 3][:4]

    def probes(self, format: AnyFormat) -> list[P]:
        """A few small cases that show whether a program follows this format, the smallest last."""
        return self.samples(format)

    def endings(self, format: AnyFormat) -> list[AnyFormat]:
        """The format with each word after the case that may tell a looping program to stop."""
        return []

    def statements(self, format: AnyFormat) -> list[Statement]:
        """The ways in which a user could state this format, the strictest first."""
        return [Statement()]

    def oddities(self, format: AnyFormat) -> list[str]:
        """Warnings about a format that was found: what may be a slip, or limits the test."""
        return []

    def mentions_an_answer(self, output: str) -> bool:
        """Whether an output that cannot be read is still clearly an attempt at an answer."""
        return False

    def shown(self, format: AnyFormat, asked: P, output: str) -> P | None:
        """The case of the size of `asked` that an output seems to answer, if outputs show that."""
        return None

    def each_size(self, format: AnyFormat) -> list[P]:
        """A few cases of each modest size, for a program that heeds only their size."""
        return []

    def excuse(self, sitting: "Sitting[P]", failure: Failure[P]) -> str | None:
        """Why a failure shows only that we cannot read the program's answers at that size."""
        return None

    def kind_for(self, format: AnyFormat) -> GridProblem[P]:
        """The cases that this judge may ask."""
        return self.kind

    def side(self, format: AnyFormat) -> int:
        """The largest side to ask about."""
        return self.max_side or format.max_side

    def batch(self, cases: Sequence[P]) -> Batch[P]:
        """The cases with the oracle's answers."""
        return Batch(cases, self.kind.solvable(cases))


@dataclass(frozen=True)
class Sitting(Generic[P]):
    """One subject taking an exam under limits: what searching, shrinking and explaining share."""

    subject: Subject[P]
    exam: Exam[P]
    allowance: Allowance
    source: str = ""
    """The program's text, if we have it, to confirm a cause that its behaviour suggests."""
    limits: Sequence[str] = ()
    """Why its exam is smaller than the user asked, for the report."""

    def trial(self, cases: Sequence[P]) -> Trial:
        """One run on these cases, for as long as a lone case may take."""
        return self.subject.trial(self.exam.batch(cases), self.allowance.patience)
