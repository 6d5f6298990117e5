"""Checking one program: build it, find its convention, search, shrink, and explain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Generic

from tempter.checking.execution.program import NotBuilt, Program, build
from tempter.checking.kind import P
from tempter.checking.programs import cautions
from tempter.checking.programs.conventions import find_convention
from tempter.checking.programs.exam import Exam, Sitting
from tempter.checking.programs.explaining import explained
from tempter.checking.programs.report import Report
from tempter.checking.programs.search import run_through, search
from tempter.checking.programs.shrinking import shrunk
from tempter.checking.programs.subjects import Allowance, ProgramSubject
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Verdict

JUDGE_SECONDS = 1.0

Cases = Callable[[AnyFormat], Sequence[P]]
"""Particular cases to run, once the format is known."""


@dataclass(frozen=True)
class Checker(Generic[P]):
    """An exam with the user's settings. `seconds` and `megabytes` replace the judge's limits."""

    exam: Exam[P]
    candidates: Sequence[AnyFormat]
    seed: int = 0
    budget: float = 10.0
    seconds: float | None = None
    megabytes: float | None = None
    sanitize: bool = False

    def check(self, program: Program, cases: Cases[P] | None = None, what: str = "") -> Report:
        """Search for a failure, or run just `cases`, which `what` describes."""
        try:
            subject, allowance, blank = self.prepare(program)
        except NotBuilt as failure:
            return Report(program.name, failure.verdict, str(failure))
        try:
            given = cases(subject.format) if cases else None
        except InputError as error:
            if len(self.candidates) == 1:
                raise
            # The input may well suit the other programs, which follow other formats.
            message = f"not in its format: {error}"
            return replace(blank, verdict=Verdict.UNSUPPORTED, message=message, guessed=False)
        report = self.examine(Sitting(subject, self.exam, allowance), blank, given, what)
        warnings = list(report.warnings)
        if cases is None and report.verdict is Verdict.ACCEPTED:
            warnings += cautions.fragilities(subject, self.exam, allowance.seconds)
        if self.sanitize:
            warnings += cautions.sanitizer_findings(program, subject, self.exam, self.seed)
        return replace(report, warnings=warnings)

    def prepare(self, program: Program) -> tuple[ProgramSubject[P], Allowance, Report]:
        """The built program in its format, its limits, and a blank report. Raises NotBuilt."""
        built = build(program)
        allowance = self.allowance(built.allowance)
        fit = find_convention(built.command, self.exam, self.candidates, allowance.patience)
        blank = Report(program.name, Verdict.ACCEPTED, "", fit.remark, built.adjustments)
        blank = replace(blank, warnings=built.warnings, guessed=fit.guessed)
        return ProgramSubject(built.command, fit.format), allowance, blank

    def allowance(self, factor: int) -> Allowance:
        """The user's limits, or else `factor` times the judge's."""
        seconds = self.seconds or JUDGE_SECONDS * factor
        return Allowance(seconds, self.megabytes or self.exam.megabytes * factor)

    def examine(
        self, sitting: Sitting[P], blank: Report, cases: Sequence[P] | None = None, what: str = ""
    ) -> Report:
        """Search, shrink and explain: the steps that programs and functions share."""
        if cases is None:
            outcome = search(sitting, Random(self.seed), self.budget)
        else:
            outcome = run_through(sitting, what, cases)
        report = replace(
            blank,
            covered=outcome.covered,
            yes=outcome.yes,
            distinct=outcome.distinct,
            shortfall=outcome.shortfall,
            warnings=[*blank.warnings, *outcome.warnings],
        )
        if outcome.failure is None:
            return report
        return explained(sitting, shrunk(sitting, outcome.failure), report)
