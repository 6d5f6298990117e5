"""What checking one program found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum

from tempter.checking.problems.grid import AnyGridProblem, Record
from tempter.judge.execution.crashes import CrashKind, CrashSite, Location
from tempter.puzzles.grid import AnyPuzzle, Cell, Solution
from tempter.puzzles.judging import Verdict


class Shortfall(StrEnum):
    """What a search had to leave undone, and a larger budget would do."""

    SMALL_CASES = "the budget ran out before the small cases did"
    SLOW_BATCH = "the budget ran out inside a batch that was slow"


class Remedy(StrEnum):
    """What the user could settle, so that an unsupported program can be judged."""

    CONVENTION = "convention"
    FORMAT = "format"
    """Hold it to a judge's format, in which its output is wrong."""


@dataclass(frozen=True)
class Statement:
    """The settings that state a convention, so that it need not be found."""

    format: str | None = None
    template: str | None = None
    feed: str | None = None


@dataclass(frozen=True)
class Counterexample:
    """A shrunk input, with the right output and the subject's."""

    input: str
    expected: str
    actual: str
    puzzle: AnyPuzzle
    """The case at fault."""
    solvable: bool
    drawn: Solution | None
    """The subject's invalid solution, or else a right one."""
    cells: Sequence[Cell] = ()

    @property
    def is_one_of_many(self) -> bool:
        """Whether the expected output shows a solution, and so is not the only right one."""
        return bool(set(self.expected.split()) - {"YES", "NO"})

    def to_record(self, kind: AnyGridProblem) -> Record:
        """As version 1 of the journal stores it."""
        return {
            "input": self.input,
            "expected": self.expected,
            "actual": self.actual,
            "puzzle": kind.to_record(self.puzzle),
            "solvable": self.solvable,
            "drawn": list(self.drawn or ()),
            "cells": self.cells,
        }

    @classmethod
    def from_record(cls, record: Record, kind: AnyGridProblem) -> "Counterexample":
        """The counterexample that `to_record` stored."""
        puzzle = kind.from_record(record["puzzle"])
        return cls(
            input=record["input"],
            expected=record["expected"],
            actual=record["actual"],
            puzzle=puzzle,
            solvable=record["solvable"],
            drawn=puzzle.as_solution(record["drawn"]) if record["drawn"] else None,
            cells=[(row, col) for row, col in record["cells"]],
        )


@dataclass(frozen=True, order=True)
class Timing:
    """The processor time of one case that was run alone, and that case."""

    seconds: float
    input: str


@dataclass(frozen=True)
class Report:
    """The verdict on one program or function, and the evidence for it."""

    program: str
    verdict: Verdict
    message: str = ""
    convention: str = ""
    """The format that was detected, if the user named none and there is a choice."""
    adjustments: Sequence[str] = ()
    warnings: Sequence[str] = ()
    covered: Mapping[str, int] = field(default_factory=dict)
    """How many cases of each sort were answered rightly."""
    yes: int = 0
    distinct: int = 0
    counterexample: Counterexample | None = None
    likely_cause: str | None = None
    shortfall: Shortfall | None = None
    statement: Statement | None = None
    remedy: Remedy | None = None
    site: CrashSite | None = None
    slowest: Timing | None = None

    @property
    def cause(self) -> str | None:
        """The likely cause, or else the kind of crash."""
        return self.likely_cause or (str(self.site.kind) if self.site else None)

    @property
    def location(self) -> Location | None:
        """The line at fault, if one was found."""
        return self.site.location if self.site else None

    @property
    def cases(self) -> int:
        """How many cases were answered rightly."""
        return sum(self.covered.values())

    @property
    def coverage(self) -> str:
        """Those cases by sort, in words."""
        sorts = "; ".join(f"{what} {count:,}" for what, count in self.covered.items() if count)
        split = f"{self.yes:,} YES, {self.cases - self.yes:,} NO"
        return f"{self.cases:,} cases ({self.distinct:,} distinct; {split}): {sorts}"

    def to_record(self, kind: AnyGridProblem) -> Record:
        """As version 1 of the journal stores it."""
        found, place = self.counterexample, self.location
        return {
            "program": self.program,
            "verdict": self.verdict,
            "message": self.message,
            "convention": self.convention,
            "adjustments": self.adjustments,
            "warnings": self.warnings,
            "covered": self.covered,
            "yes": self.yes,
            "distinct": self.distinct,
            "counterexample": found and found.to_record(kind),
            "likely_cause": self.likely_cause,
            "shortfall": self.shortfall and self.shortfall.name,
            "statement": self.statement and asdict(self.statement),
            "remedy": self.remedy,
            "crash_kind": self.site and self.site.kind.name,
            "location": place and [place.file, place.line, place.source],
            "slowest": self.slowest and [self.slowest.seconds, self.slowest.input],
        }

    @classmethod
    def from_record(cls, record: Record, kind: AnyGridProblem) -> "Report":
        """The report that `to_record` stored."""
        found, crash = record["counterexample"], record.get("crash_kind")
        place = Location(*record["location"]) if record.get("location") else None
        return cls(
            program=record["program"],
            verdict=Verdict(record["verdict"]),
            message=record["message"],
            convention=record["convention"],
            adjustments=record["adjustments"],
            warnings=record["warnings"],
            covered=record["covered"],
            yes=record["yes"],
            distinct=record["distinct"],
            counterexample=found and Counterexample.from_record(found, kind),
            likely_cause=record["likely_cause"],
            shortfall=Shortfall[record["shortfall"]] if record.get("shortfall") else None,
            statement=Statement(**record["statement"]) if record.get("statement") else None,
            remedy=Remedy(record["remedy"]) if record.get("remedy") else None,
            site=CrashSite(CrashKind[crash], place) if crash else None,
            slowest=Timing(*record["slowest"]) if record.get("slowest") else None,
        )
