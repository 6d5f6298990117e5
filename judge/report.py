"""What checking one program found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum

from tempter.checking.problem import Record
from tempter.checking.problems.grid import AnyGridProblem
from tempter.judge.execution.crashes import CrashKind, CrashLine, CrashSite
from tempter.judge.execution.program import CannotRun, Obstacle
from tempter.puzzles.grid import AnyPuzzle, Cell, Solution
from tempter.puzzles.judging import Verdict

# Fields that version 1 of the journal stores as they are.
_OF_AN_INPUT = "input", "expected", "actual", "solvable"
_OF_A_REPORT = (
    "program", "message", "convention", "adjustments", "warnings", "covered", "yes", "distinct",
    "likely_cause",
)  # fmt: skip


class Shortfall(StrEnum):
    """What a search had to leave undone, and a larger budget would do."""

    SMALL_CASES = "the budget ran out before the small cases did"
    SLOWEST_CASES = "the budget ran out before the slowest cases did, and some are slow"
    SLOW_BATCH = "the budget ran out inside a batch that was slow"


class Remedy(StrEnum):
    """What the user could settle, so that an unsupported program can be judged."""

    CONVENTION = "convention"
    FORMAT = "format"
    """Hold it to a judge's format, in which its output is wrong."""
    SANDBOX = "sandbox"


@dataclass(frozen=True)
class FormatOptions:
    """The options that state a convention, so that it need not be found."""

    format: str | None = None
    template: str | None = None
    feed: str | None = None


@dataclass(frozen=True)
class FailingInput:
    """A shrunk input, with the right output and the program's."""

    input: str
    expected: str
    actual: str
    puzzle: AnyPuzzle
    """The case at fault."""
    solvable: bool
    drawn: Solution | None
    """The program's invalid solution, or else a right one."""
    cells: Sequence[Cell] = ()

    def to_record(self, kind: AnyGridProblem) -> Record:
        """Return it as version 1 of the journal stores it."""
        return {name: getattr(self, name) for name in _OF_AN_INPUT} | {
            "puzzle": kind.to_record(self.puzzle),
            "drawn": list(self.drawn or ()),
            "cells": self.cells,
        }

    @classmethod
    def from_record(cls, record: Record, kind: AnyGridProblem) -> "FailingInput":
        """Return the failing input that `to_record` stored."""
        puzzle = kind.from_record(record["puzzle"])
        return cls(
            **{name: record[name] for name in _OF_AN_INPUT},
            puzzle=puzzle,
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
    """The verdict on one program, and the evidence for it."""

    program: str
    verdict: Verdict
    message: str = ""
    """For an unsupported program it begins with the cause in short, and a colon."""
    convention: str = ""
    """The format that was detected, if the user named none and there is a choice."""
    adjustments: Sequence[str] = ()
    warnings: Sequence[str] = ()
    covered: Mapping[str, int] = field(default_factory=dict)
    """How many cases of each sort were answered rightly."""
    yes: int = 0
    distinct: int = 0
    counterexample: FailingInput | None = None
    likely_cause: str | None = None
    shortfall: Shortfall | None = None
    statement: FormatOptions | None = None
    remedy: Remedy | None = None
    site: CrashSite | None = None
    slowest: Timing | None = None

    @property
    def cause(self) -> str | None:
        """The likely cause, or else the kind of crash."""
        return self.likely_cause or (str(self.site.kind) if self.site else None)

    @property
    def location(self) -> CrashLine | None:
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
        noun = "case" if self.cases == 1 else "cases"
        return f"{self.cases:,} {noun} ({self.distinct:,} distinct; {split}): {sorts}"

    def unsupported(self, message: str, remedy: Remedy | None = None) -> "Report":
        """Return the report, saying that the program cannot be judged."""
        return replace(self, verdict=Verdict.UNSUPPORTED, message=message, remedy=remedy)

    def stopped_by(self, cause: CannotRun) -> "Report":
        """Return the report, saying why the program cannot be built or run."""
        remedy = Remedy.SANDBOX if cause.obstacle is Obstacle.SANDBOX else None
        return replace(self, verdict=cause.verdict, message=str(cause), remedy=remedy)

    def warned(self, *warnings: str) -> "Report":
        """Return the report with these warnings too."""
        return replace(self, warnings=list(dict.fromkeys([*self.warnings, *warnings])))

    def to_record(self, kind: AnyGridProblem) -> Record:
        """Return it as version 1 of the journal stores it."""
        found, place = self.counterexample, self.location
        return {name: getattr(self, name) for name in _OF_A_REPORT} | {
            "verdict": self.verdict,
            "counterexample": found and found.to_record(kind),
            "shortfall": self.shortfall and self.shortfall.name,
            "statement": self.statement and asdict(self.statement),
            "remedy": self.remedy,
            "crash_kind": self.site and self.site.kind.name,
            "location": place and [place.file, place.line, place.source],
            "slowest": self.slowest and [self.slowest.seconds, self.slowest.input],
        }

    @classmethod
    def from_record(cls, record: Record, kind: AnyGridProblem) -> "Report":
        """Return the report that `to_record` stored."""
        found, crash = record["counterexample"], record.get("crash_kind")
        place = CrashLine(*record["location"]) if record.get("location") else None
        return cls(
            **{name: record[name] for name in _OF_A_REPORT},
            verdict=Verdict(record["verdict"]),
            counterexample=found and FailingInput.from_record(found, kind),
            shortfall=Shortfall[record["shortfall"]] if record.get("shortfall") else None,
            statement=FormatOptions(**record["statement"]) if record.get("statement") else None,
            remedy=Remedy(record["remedy"]) if record.get("remedy") else None,
            site=CrashSite(CrashKind[crash], place) if crash else None,
            slowest=Timing(*record["slowest"]) if record.get("slowest") else None,
        )
