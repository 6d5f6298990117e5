"""Checking one program: build it, find its convention, search, shrink, and explain."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any, Generic

from tempter.checking.problems.grid import AnyGridProblem, P
from tempter.judge.board_plan import BoardPlan
from tempter.judge.conventions import ConventionFinder
from tempter.judge.execution.building import build
from tempter.judge.execution.program import CannotRun, Program
from tempter.judge.failures import explain, shrink_failure
from tempter.judge.maze_plan import MazePlan
from tempter.judge.plan import ProgramSession, TestPlan
from tempter.judge.report import FormatOptions, Remedy, Report, Timing
from tempter.judge.runs import ARGUMENTS, STDIN, Convention, ResourceLimits, likely_modes
from tempter.judge.search import BatchSearch
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Verdict

_PLANS: dict[str, Callable[..., TestPlan[Any]]] = {"maze": MazePlan, "board": BoardPlan}
_JUDGE_SECONDS = 1.0
_LEAST_SIDE_OUT_OF_REACH = 16
"""Smaller cases than this are too few to accept a program on."""
_SANITIZED_LIMITS = ResourceLimits(seconds=2, megabytes=256)
_RETYPINGS: dict[str, Callable[[str], str]] = {
    "lines end in CRLF": lambda text: text.replace("\n", "\r\n"),
    "lines have trailing spaces": lambda text: text.replace("\n", " \n"),
    "there are blank lines": lambda text: text.replace("\n", "\n\n"),
}

Cases = Callable[[AnyFormat], Sequence[P]]
"""Particular cases to run, once the format is known."""


def plan_for(kind: AnyGridProblem, max_side: int | None = None) -> TestPlan[Any]:
    """Return the plan for testing a program, with the judge's largest side or this one."""
    return _PLANS[kind.name](kind, max_side)


@dataclass(frozen=True)
class Checker(Generic[P]):
    """A plan with the user's settings. `seconds` and `megabytes` replace the judge's limits."""

    plan: TestPlan[P]
    formats: Sequence[AnyFormat]
    mode: str | None = None
    """Where the input goes, if the user says."""
    convention: Convention | None = None
    """It is known where the user names a format, or where it was found before."""
    seed: int = 0
    budget: float = 10.0
    seconds: float | None = None
    megabytes: float | None = None
    sanitize: bool = False
    timed: bool = True
    """Whether to spend further runs on finding the slowest of some given cases."""

    @classmethod
    def with_options(
        cls, plan: TestPlan[P], stated: FormatOptions, **settings: Any
    ) -> "Checker[P]":
        """Return a checker that holds programs to a format that is named, and finds all else."""
        formats = plan.formats(stated.format, stated.template)
        convention = Convention(formats[0], stated.feed or STDIN) if stated.format else None
        return cls(plan, formats, stated.feed, convention, **settings)

    def check(self, program: Program, cases: Cases[P] | None = None, what: str = "") -> Report:
        """Search for a failure, or run just `cases`, which `what` describes."""
        session, report = self.prepare(program)
        if session is None:
            return report
        try:
            given = cases(session.format) if cases else None
        except InputError as error:
            if len(self.formats) == 1:
                raise
            # The input may well suit the other programs, which follow other formats.
            return report.unsupported(f"the input is not in its format: {error}")
        report = self._test(session, report, given, what)
        if cases is None and report.verdict is Verdict.ACCEPTED:
            report = report.warned(*_try_untidy_inputs(session))
        return report.warned(*_sanitize(session, self.seed)) if self.sanitize else report

    def prepare(self, program: Program) -> tuple[ProgramSession[P] | None, Report]:
        """Build it and find its convention. With no session, the report is final."""
        report = Report(program.name, Verdict.ACCEPTED)
        try:
            built = build(program)
        except CannotRun as cause:
            return None, report.stopped_by(cause)
        report = replace(report, adjustments=built.adjustments, warnings=built.warnings)
        limits = ResourceLimits(
            self.seconds or _JUDGE_SECONDS * built.factors.time,
            self.megabytes or self.plan.megabytes * built.factors.memory,
        )
        modes = [self.mode] if self.mode else likely_modes(file.content for file in program.files)
        likeliest = self.convention or Convention(self.formats[0], modes[0])
        session = ProgramSession(program, self.plan, limits, likeliest)
        if self.convention:
            return session, report
        found, report = ConventionFinder(session, report).find(self.formats, modes)
        return replace(session, convention=found) if found else None, report

    def _test(
        self, session: ProgramSession[P], blank: Report, cases: Sequence[P] | None, what: str
    ) -> Report:
        """Search, shrink and explain. Where its answers cannot be read, search smaller cases."""
        search = BatchSearch(session, blank)
        if cases is None:
            failure, report = search.search(Random(self.seed), self.budget)
        else:
            failure, report = search.run_through(what, cases, self.timed)
        if failure is None:
            return report
        if obstacle := session.obstacle(failure.judged.run):
            return report.stopped_by(obstacle)
        failure = shrink_failure(session, failure)
        if not report.slowest and len(failure.cases) == 1 and (seconds := failure.judged.seconds):
            report = replace(report, slowest=Timing(seconds, session.format.write(failure.cases)))
        reason = session.plan.why_inconclusive(session, failure)
        if reason is None:
            return explain(session, failure, report)
        side = failure.cases[-1].height
        if cases is not None or side < _LEAST_SIDE_OUT_OF_REACH:
            message = f"it cannot be judged at side {side}: {reason}"
            return report.unsupported(message, Remedy.FORMAT)
        smaller = replace(session, plan=replace(session.plan, max_side=side // 2))
        report = self._test(smaller, blank, None, what)
        return report.warned(f"it was checked only below side {side}, where {reason}")


def _try_untidy_inputs(session: ProgramSession[P]) -> Iterator[str]:
    """Yield a warning for each input that breaks it, of those that only real files have."""
    format, plan = session.format, session.plan
    if session.convention.mode == ARGUMENTS:
        return
    samples = plan.batch(plan.samples(format)[::-1][: 2 if format.repeats else 1])
    retypings = dict(_RETYPINGS)
    if ending := format.terminator:
        retypings[f"the final {ending.strip()!r} is missing"] = lambda t: t.removesuffix(ending)
    for condition, retype in retypings.items():
        judged = replace(session, retype=retype).judge_batch(samples, session.limits.seconds)
        if judged.mistake or judged.timed_out:
            outcome = judged.mistake.message if judged.mistake else "it does not end"
            yield f"if {condition}, {outcome}"


def _sanitize(session: ProgramSession[P], seed: int) -> list[str]:
    """Return a warning of the first undefined behaviour that a sanitizer sees on small cases."""
    language, plan, format = session.program.language, session.plan, session.format
    if not (language and language.sanitizer):
        return ["not sanitized: only C and C++ sources can be sanitized"]
    try:
        built = build(session.program, language.sanitizer)
    except CannotRun as cause:
        return [f"not sanitized: {str(cause).splitlines()[0]}"]
    session, rng = (
        replace(session, options=language.sanitizer, limits=_SANITIZED_LIMITS),
        Random(seed),
    )
    batches = [batch for _, batch in islice(plan.opening(format, rng), 6)]
    for batch in (*batches, plan.balanced(format, rng, 2000, plan.tiers[0])):
        for cases in [batch.cases] if format.repeats else [[case] for case in batch.cases[:20]]:
            errors = session.run(cases, session.limits.seconds).errors
            if found := re.search(r".*runtime error.*|(?<=SUMMARY: ).*", errors):
                return ["the sanitizer found: " + built.in_given_names(found[0])]
    return []
