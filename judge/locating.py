"""Pointing at the line: running a shrunk failure again in a build that says where it breaks."""

from dataclasses import replace

from tempter.checking.problems.grid import P
from tempter.judge.exam import Failure
from tempter.judge.execution.built import NotBuilt
from tempter.judge.execution.compiling import lacking
from tempter.judge.execution.crashes import CrashKind, CrashSite, crash_site
from tempter.judge.execution.program import Program, build
from tempter.judge.report import Report
from tempter.judge.subjects import Allowance, ProgramSubject
from tempter.puzzles.judging import Verdict

_SANITIZERS_SLOWNESS = 4
_SPOIL_AN_ANSWER = {CrashKind.STRAY_WRITE, CrashKind.NO_RETURN}
# A program can read out of range and still answer rightly, so that explains only a crash.
_EXPLANATIONS = {
    Verdict.CRASH: set(CrashKind),
    Verdict.FLAKY: {CrashKind.INDEX, CrashKind.FREED, *_SPOIL_AN_ANSWER},
    Verdict.WRONG_ANSWER: _SPOIL_AN_ANSWER,
    Verdict.BAD_FORMAT: _SPOIL_AN_ANSWER,
    # The optimiser can turn an endless recursion into an endless loop.
    Verdict.TOO_SLOW: {CrashKind.RECURSION, CrashKind.NO_RETURN},
    Verdict.TOO_MUCH_MEMORY: {CrashKind.RECURSION},
}


def located(
    program: Program,
    subject: ProgramSubject[P],
    allowance: Allowance,
    failure: Failure[P],
    report: Report,
) -> Report:
    """The report with the site of the failure, or `unsupported` if this machine is the cause."""
    language, trial = program.language, failure.trial
    if language is None or report.counterexample is None:
        return report
    if lack := lacking(language, trial.errors):
        return replace(
            report, verdict=lack.verdict, message=str(lack), counterexample=None, likely_cause=None
        )
    if not language.tracer:
        site = crash_site(build(program), trial.errors)
    elif trial.signalled or report.verdict is not Verdict.CRASH:
        site = _traced(program, subject, allowance, failure)
    else:
        return report
    explains = site and site.kind in _EXPLANATIONS.get(report.verdict, ())
    return replace(report, site=site) if explains else report


def _traced(
    program: Program, subject: ProgramSubject[P], allowance: Allowance, failure: Failure[P]
) -> CrashSite | None:
    try:
        built = build(program, trace=True)
    except NotBuilt:  # The sanitizer's libraries are not installed.
        return None
    traced = replace(subject, command=built.within(allowance.megabytes))
    seconds = allowance.seconds * (1 if failure.trial.timed_out else _SANITIZERS_SLOWNESS)
    return crash_site(built, traced.run(failure.batch.cases, seconds).errors)
