"""Checking one program or function, from building it to the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

from tempter.checking.execution.program import NotBuilt, Program, build
from tempter.checking.programs import conventions
from tempter.checking.programs.allowance import Allowance
from tempter.checking.programs.exam import Exam, Failure
from tempter.checking.programs.hunt import Found, Hunt
from tempter.checking.programs.reducing import Reducer
from tempter.checking.programs.report import Counterexample, Report
from tempter.checking.programs.subjects import FunctionSubject, ProgramSubject, Subject
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict
from tempter.solvers.interface import Limits, Status, Undecided

JUDGE_SECONDS = 1.0
_KEPT_OF_OUTPUT = 1 << 16
_LONGEST_SEQUENCE_TO_CONFIRM = 8

Cases = Callable[[AnyFormat], Sequence[AnyPuzzle]]
"""Particular cases to run, once the format is known."""


@dataclass(frozen=True)
class Checker:
    exam: Exam
    candidates: Sequence[AnyFormat]
    seed: int = 0
    budget: float = 10.0
    seconds: float | None = None
    megabytes: float | None = None
    sanitize: bool = False

    def prepare(self, program: Program) -> tuple[ProgramSubject, Allowance, Report]:
        """The built program in its format, its limits, and a blank report. Raises NotBuilt."""
        built = build(program)
        allowance = self._allowance(built.allowance)
        judge, remark = conventions.detect(
            built.command, self.exam, self.candidates, allowance.patience
        )
        blank = Report(
            program.name, Verdict.ACCEPTED, "", remark, built.adjustments, built.warnings
        )
        return ProgramSubject(built.command, judge), allowance, blank

    def check(self, program: Program, cases: Cases | None = None, what: str = "") -> Report:
        """Search for a failure, or run just `cases`, which `what` describes."""
        try:
            subject, allowance, blank = self.prepare(program)
        except NotBuilt as failure:
            return Report(program.name, failure.verdict, str(failure))
        try:
            given = cases and cases(subject.format)
        except InputError as error:
            if len(self.candidates) == 1:
                raise
            # The input may well suit the other programs, which follow other formats.
            return replace(
                blank, verdict=Verdict.UNSUPPORTED, message=f"not in its format: {error}"
            )
        report = self._examine(subject, allowance, blank, given, what)
        warnings = [*blank.warnings, *report.warnings]
        if conventions.GUESSED in report.convention:
            doubt = "It is right in no format that we know: try --format or --input-template"
            report = replace(report, message=f"{report.message}. {doubt}")
        if cases is None and report.verdict is Verdict.ACCEPTED:
            warnings += conventions.fragilities(subject, self.exam, allowance.seconds)
        if self.sanitize:
            warnings += conventions.sanitizer_findings(
                program, subject.format, self.exam, self.seed
            )
        return replace(report, warnings=warnings)

    def check_function(self, function: Callable[[Any], object]) -> Report:
        subject = FunctionSubject(function, self.candidates[0], self.exam.understand)
        blank = Report(getattr(function, "__name__", repr(function)), Verdict.ACCEPTED)
        return self._examine(subject, self._allowance(2), blank, None, "")

    def _allowance(self, factor: int) -> Allowance:
        seconds = self.seconds or JUDGE_SECONDS * factor
        return Allowance(seconds, self.megabytes or self.exam.megabytes * factor)

    def _examine(
        self,
        subject: Subject,
        allowance: Allowance,
        blank: Report,
        cases: Sequence[AnyPuzzle] | None,
        what: str,
    ) -> Report:
        hunt = Hunt(subject, self.exam, allowance, thorough=cases is not None)
        try:
            if cases is None:
                hunt.search(Random(self.seed), self.budget)
            else:
                hunt.feed(what, self.exam.batch(cases), Limits().start(), size=max(len(cases), 1))
            failure = hunt.over_limit
        except Found as found:
            failure = found.failure
        covered = dict(hunt.covered)
        distinct = len(hunt.distinct) if cases is None else sum(covered.values())
        report = replace(
            blank, covered=covered, yes=hunt.yes, distinct=distinct, warnings=hunt.warnings
        )
        if failure is None:
            return report
        failure = Reducer(subject, self.exam, allowance, failure).reduced()
        return self._accuse(subject, allowance, failure, report)

    def _accuse(
        self, subject: Subject, allowance: Allowance, failure: Failure, report: Report
    ) -> Report:
        verdict, message = failure.mistake.verdict, failure.mistake.message
        try:
            example = self._counterexample(subject.format, failure)
        except Undecided as doubt:
            if doubt.status is Status.ERROR:
                raise
            return replace(report, verdict=Verdict.UNSUPPORTED, message=f"{message}, but {doubt}")
        diagnosable = verdict in (Verdict.WRONG_ANSWER, Verdict.BAD_FORMAT, Verdict.CRASH)
        cause = (
            self.exam.likely_cause(subject, failure, allowance.patience) if diagnosable else None
        )
        return replace(
            report, verdict=verdict, message=message, counterexample=example, likely_cause=cause
        )

    def _counterexample(self, judge: AnyFormat, failure: Failure) -> Counterexample:
        (cases, solvable), mistake = failure.batch, failure.mistake
        at = len(cases) - 1 if mistake.case is None else mistake.case
        few = len(cases) <= _LONGEST_SEQUENCE_TO_CONFIRM
        confirm = partial(self._confirmed_solution, failure)
        solutions = {index: confirm(index) for index in (range(len(cases)) if few else [at])}
        answers = (
            judge.write_answer(case, solutions[index])
            if index in solutions
            else ("YES\n" if solvable[index] else "NO\n")
            for index, case in enumerate(cases)
        )
        wrong = mistake.offered is not None
        return Counterexample(
            judge.write(cases),
            "".join(answers),
            failure.trial.output[:_KEPT_OF_OUTPUT],
            cases[at],
            solvable[at],
            mistake.offered if wrong else None if mistake.cells else solutions[at],
            mistake.cells,
        )

    def _confirmed_solution(self, failure: Failure, index: int) -> object:
        """Nobody is accused on the word of one solver."""
        result = self.exam.kind.second_opinion(failure.batch.cases[index])
        if result.answer == "UNKNOWN":
            raise Undecided(f"no second solver could confirm the answer ({result.reason})")
        if (result.answer == "YES") != failure.batch.solvable[index]:
            raise Undecided(f"tempter's own solvers disagree about {result.puzzle}", Status.ERROR)
        return result.solution
