"""Checking one program: build it, find its convention, search, shrink, and explain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Generic

from tempter.checking.execution.built import NotBuilt
from tempter.checking.execution.languages import Leeway
from tempter.checking.execution.program import Program, build
from tempter.checking.kind import P
from tempter.checking.programs import cautions
from tempter.checking.programs.conventions import find_convention
from tempter.checking.programs.exam import Exam, Failure, Sitting
from tempter.checking.programs.explaining import explained
from tempter.checking.programs.locating import located
from tempter.checking.programs.report import Report, Timing
from tempter.checking.programs.search import run_through, search
from tempter.checking.programs.shrinking import shrunk
from tempter.checking.programs.subjects import Allowance, ProgramSubject
from tempter.checking.programs.timing import near_the_limit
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
    timed: bool = True
    """Whether to spend further runs on finding the slowest of some given cases."""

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
        locate = partial(located, program, subject, allowance)
        report = self.examine(Sitting(subject, self.exam, allowance), blank, given, what, locate)
        warnings = list(report.warnings)
        if cases is None and report.verdict is Verdict.ACCEPTED:
            warnings += cautions.fragilities(subject, self.exam, allowance.seconds)
        if self.sanitize:
            warnings += cautions.sanitizer_findings(program, subject, self.exam, self.seed)
        return replace(report, warnings=warnings)

    def prepare(self, program: Program) -> tuple[ProgramSubject[P], Allowance, Report]:
        """The built program in its format, its limits, and a blank report. Raises NotBuilt."""
        built = build(program)
        allowance = self.allowance(built.leeway)
        command = built.within(allowance.megabytes)
        fit = find_convention(command, self.exam, self.candidates, allowance.patience)
        blank = Report(program.name, Verdict.ACCEPTED, "", fit.remark, built.adjustments)
        blank = replace(blank, warnings=built.warnings, guessed=fit.guessed)
        return ProgramSubject(command, fit.format), allowance, blank

    def allowance(self, leeway: Leeway) -> Allowance:
        """The user's limits, or else the judge's with that leeway."""
        seconds = self.seconds or JUDGE_SECONDS * leeway.time
        return Allowance(seconds, self.megabytes or self.exam.megabytes * leeway.memory)

    def examine(
        self,
        sitting: Sitting[P],
        blank: Report,
        cases: Sequence[P] | None = None,
        what: str = "",
        locate: Callable[[Failure[P], Report], Report] = lambda failure, report: report,
    ) -> Report:
        """Search, shrink and explain: the steps that programs and functions share."""
        if cases is None:
            outcome = search(sitting, Random(self.seed), self.budget)
        else:
            outcome = run_through(sitting, what, cases, self.timed)
        slow = near_the_limit(outcome.slowest, sitting.allowance)
        report = replace(
            blank,
            covered=outcome.covered,
            yes=outcome.yes,
            distinct=outcome.distinct,
            shortfall=outcome.shortfall,
            warnings=[*blank.warnings, *outcome.warnings, *slow],
            slowest=outcome.slowest,
        )
        if outcome.failure is None:
            return report
        failure = shrunk(sitting, outcome.failure)
        if not report.slowest and len(failure.batch) == 1:
            typed = sitting.subject.format.write(failure.batch.cases)
            report = replace(report, slowest=Timing(failure.trial.seconds, typed))
        return locate(failure, explained(sitting, failure, report))
