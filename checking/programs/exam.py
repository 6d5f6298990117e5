"""All that testing a program needs to know about one puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from tempter.checking.kind import AnyKind
from tempter.checking.programs.subjects import Subject, Trial
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle
from tempter.puzzles.judging import Mistake


class Batch(NamedTuple):
    cases: Sequence[AnyPuzzle]
    solvable: Sequence[bool]

    def part(self, begin: int, end: int) -> "Batch":
        return Batch(self.cases[begin:end], self.solvable[begin:end])


@dataclass(frozen=True)
class Failure:
    """Cases that fail when they are given in one run."""

    batch: Batch
    mistake: Mistake
    trial: Trial


@dataclass(frozen=True)
class Exam(ABC):
    kind: AnyKind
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
    def opening(self, judge: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch]]:
        """The cases that every program gets after the samples, each batch with its description."""

    @abstractmethod
    def balanced(self, judge: AnyFormat, rng: Random, count: int, tier: int) -> Batch: ...

    @abstractmethod
    def slowest(self, judge: AnyFormat, rng: Random) -> Batch: ...

    @abstractmethod
    def likely_cause(self, subject: Subject, failure: Failure, seconds: float) -> str | None:
        """A known fault whose behaviour the subject's matches, if there is one."""

    @abstractmethod
    def faults_caught(self, files: Sequence[Sequence[Any]]) -> dict[str, bool]:
        """For each known fault, whether these test files expose it."""

    @abstractmethod
    def understand(self, puzzle: Any, returned: object) -> object:
        """What a function returned, as a bare YES or NO, or as a solution."""

    def samples(self) -> list[AnyPuzzle]:
        return self.fitting(self.kind.samples())

    def fitting(self, cases: Sequence[AnyPuzzle]) -> list[AnyPuzzle]:
        """Those within the user's largest side, or else a few of the very smallest."""
        side = self.max_side or MAX_SIDE
        kept = [case for case in cases if max(case.height, case.width) <= side]
        return kept or [case for case in self.kind.every_case(2, 2) if case.area == 3][:4]

    def probes(self) -> list[AnyPuzzle]:
        """Cases that tell the conventions apart."""
        return self.samples()

    def kind_for(self, judge: AnyFormat) -> AnyKind:
        """The cases that this judge may ask."""
        return self.kind

    def side(self, judge: AnyFormat) -> int:
        return self.max_side or judge.max_side

    def batch(self, cases: Sequence[AnyPuzzle]) -> Batch:
        return Batch(cases, self.kind.solvable(cases))
