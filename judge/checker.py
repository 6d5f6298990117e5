"""Checking one program: build it, find its convention, search, shrink, and explain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.judge import cautions
from tempter.judge.conventions import Basis, Fit, NoFit, find_convention
from tempter.judge.exam import Exam, Failure, Sitting
from tempter.judge.execution.built import NotBuilt
from tempter.judge.execution.languages import Leeway
from tempter.judge.execution.program import Program, build
from tempter.judge.execution.running import Command
from tempter.judge.explaining import explained
from tempter.judge.feeding import STDIN, Convention, Feed, likely_feeds
from tempter.judge.fitting import with_fit, without_fit
from tempter.judge.locating import located
from tempter.judge.own_cases import report_on_own_cases
from tempter.judge.report import Remedy, Report, Statement, Timing
from tempter.judge.search import run_through, search
from tempter.judge.shrinking import shrunk
from tempter.judge.subjects import Allowance, ProgramSubject
from tempter.judge.timing import near_the_limit
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Verdict

JUDGE_SECONDS = 1.0
_LEAST_SIDE_OUT_OF_REACH = 16
"""Smaller cases than this are too few to accept a program on."""

Cases = Callable[[AnyFormat], Sequence[P]]
"""Particular cases to run, once the format is known."""


@dataclass(frozen=True)
class Entrant(Generic[P]):
    """A program that is built and can be asked, with the report on it so far."""

    subject: ProgramSubject[P]
    allowance: Allowance
    fit: Fit[P]
    blank: Report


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
    feed: Feed | None = None
    """How programs are fed, if the user says."""
    fit: Fit[P] | None = None
    """The convention, where the user names a format or it was found before."""

    @classmethod
    def by_settings(cls, exam: Exam[P], stated: Statement) -> "Checker[P]":
        """A format that is named is the law. Whatever else is left open is found."""
        candidates = exam.conventions(stated.format, stated.template)
        feed = Feed.named(stated.feed) if stated.feed else None
        fit = Fit[P](Convention(candidates[0], feed or STDIN)) if stated.format else None
        return cls(exam, candidates, feed=feed, fit=fit)

    def check(self, program: Program, cases: Cases[P] | None = None, what: str = "") -> Report:
        """Search for a failure, or run just `cases`, which `what` describes."""
        entrant = self.prepare(program)
        if isinstance(entrant, Report):
            return entrant
        subject, allowance, blank = entrant.subject, entrant.allowance, entrant.blank
        try:
            given = cases(subject.format) if cases else None
        except InputError as error:
            if len(self.candidates) == 1:
                raise
            # The input may well suit the other programs, which follow other formats.
            message = f"not in its format: {error}"
            return replace(blank, verdict=Verdict.UNSUPPORTED, message=message)
        sitting = Sitting(subject, self.exam, allowance, _source(program))
        report = self.examine(
            sitting, blank, given, what, partial(located, program, subject, allowance)
        )
        warnings = list(report.warnings)
        if cases is None and report.verdict is Verdict.ACCEPTED:
            warnings += cautions.fragilities(subject, self.exam, allowance.seconds)
        if self.sanitize:
            warnings += cautions.sanitizer_findings(program, subject, self.exam, self.seed)
        return replace(report, warnings=warnings)

    def prepare(self, program: Program) -> Entrant[P] | Report:
        """Build it and find its convention. If it cannot be given our cases, the whole report."""
        try:
            built = build(program)
        except NotBuilt as failure:
            return Report(program.name, failure.verdict, str(failure))
        allowance = self.allowance(built.leeway)
        command = built.within(allowance.megabytes)
        blank = Report(program.name, Verdict.ACCEPTED, "", "", built.adjustments, built.warnings)
        fit = self.fit or self._find_convention(program, command)
        if isinstance(fit, NoFit):
            return without_fit(blank, fit)
        subject = ProgramSubject[P](command, fit.convention)
        if fit.basis is Basis.OWN_CASES:
            return report_on_own_cases(Sitting(subject, self.exam, allowance), blank)
        return Entrant(subject, allowance, fit, with_fit(blank, fit, self.exam))

    def _find_convention(self, program: Program, command: Command) -> Fit[P] | NoFit:
        feeds = [self.feed] if self.feed else likely_feeds(file.content for file in program.files)
        return find_convention(command, self.exam, self.candidates, feeds)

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
            warnings=[*blank.warnings, *outcome.warnings, *slow, *sitting.limits],
            slowest=outcome.slowest,
        )
        if outcome.failure is None:
            return report
        failure = shrunk(sitting, outcome.failure)
        if not report.slowest and len(failure.batch) == 1 and failure.trial.seconds:
            typed = sitting.subject.format.write(failure.batch.cases)
            report = replace(report, slowest=Timing(failure.trial.seconds, typed))
        excuse = sitting.exam.excuse(sitting, failure)
        if excuse is None:
            return locate(failure, explained(sitting, failure, report))
        side = failure.batch.cases[-1].height
        if cases is not None or side < _LEAST_SIDE_OUT_OF_REACH:
            message = f"it cannot be judged at side {side}: {excuse}"
            return replace(
                report, verdict=Verdict.UNSUPPORTED, message=message, remedy=Remedy.FORMAT
            )
        exam = replace(sitting.exam, max_side=side // 2)
        limit = f"it was checked only below side {side}, where {excuse}"
        return self.examine(replace(sitting, exam=exam, limits=[limit]), blank, locate=locate)


def _source(program: Program) -> str:
    texts = (file.content.decode(errors="replace") for file in program.files)
    return "\n".join(texts) if program.language else ""
