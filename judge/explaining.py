"""From a failure to its report: the confirmed answer, the likely cause, and the line at fault."""

from dataclasses import replace

from tempter.checking.problems.grid import GridProblem, P
from tempter.judge.execution.building import build
from tempter.judge.execution.crashes import CrashKind, CrashSite, crash_site
from tempter.judge.execution.program import CannotRun
from tempter.judge.plan import ProgramSession
from tempter.judge.report import FailingInput, Remedy, Report
from tempter.judge.runner import FailedRun, JudgedRun
from tempter.puzzles.errors import Unclear
from tempter.puzzles.grid import Solution
from tempter.puzzles.judging import Verdict, judge_output
from tempter.solvers.interface import Status, Undecided

_KEPT_OF_OUTPUT = 1 << 16
_LONGEST_SEQUENCE_TO_CONFIRM = 8
_DIAGNOSABLE = Verdict.WRONG_ANSWER, Verdict.BAD_FORMAT, Verdict.CRASH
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


def explain(session: ProgramSession[P], failure: FailedRun[P], report: Report) -> Report:
    """Return the report with the failure in it, and its likely cause and line if they are found."""
    report = _confirm(session, failure, report)
    if report.verdict in _DIAGNOSABLE:
        report = replace(report, likely_cause=session.plan.likely_cause(session, failure))
    site = report.counterexample and _locate(session, failure)
    explains = site and site.kind in _EXPLANATIONS.get(report.verdict, ())
    return replace(report, site=site) if site and explains else report


def _confirm(session: ProgramSession[P], failure: FailedRun[P], report: Report) -> Report:
    """Return the report with the failure in it, if a second solver agrees with the oracle."""
    cases, solvable, mistake = failure.cases, failure.judged.batch.solvable, failure.mistake
    kind, format = session.plan.kind, session.format
    at = len(cases) - 1 if mistake.case is None else mistake.case
    confirmed = range(len(cases)) if len(cases) <= _LONGEST_SEQUENCE_TO_CONFIRM else [at]
    try:
        solutions = {each: _solve_again(kind, cases[each], solvable[each]) for each in confirmed}
    except Undecided as doubt:
        if doubt.status is Status.ERROR:
            raise
        return report.unsupported(f"no second solver could confirm it: {mistake.message} ({doubt})")
    answers = ["YES\n" if each else "NO\n" for each in solvable]
    for index, solution in solutions.items():
        answers[index] = format.write_answer(cases[index], solution)
    drawn = mistake.offered if mistake.offered is not None or mistake.cells else solutions[at]
    texts = format.write(cases), "".join(answers), failure.output[:_KEPT_OF_OUTPUT]
    example = FailingInput(*texts, cases[at], solvable[at], drawn, mistake.cells)
    return replace(report, verdict=mistake.verdict, message=mistake.message, counterexample=example)


def _solve_again(kind: GridProblem[P], case: P, solvable: bool) -> Solution | None:
    """Return a second solver's solution. Raises Undecided unless it agrees with the oracle."""
    result = kind.second_opinion(case)
    if result.answer == "UNKNOWN":
        raise Undecided(result.reason)
    if (result.answer == "YES") != solvable:
        raise Undecided(f"tempter's own solvers disagree about {result.puzzle}", Status.ERROR)
    return result.solution


def _locate(session: ProgramSession[P], failure: FailedRun[P]) -> CrashSite | None:
    """Read the site from the run's trace, or else rerun it in a build that leaves one."""
    language, done = session.program.language, failure.judged.run
    if not (language and language.tracer):
        return crash_site(session.runner.built, done.errors)
    if failure.mistake.verdict is Verdict.CRASH and not done.signalled:
        return None
    try:
        built = build(session.program, language.tracer)
    except CannotRun:  # The sanitizer's libraries are not installed.
        return None
    seconds = session.limits.seconds * (1 if done.timed_out else _SANITIZERS_SLOWNESS)
    traced = replace(session.runner, built=built).run(failure.cases, seconds)
    return crash_site(built, traced.errors)


def judge_own_cases(session: ProgramSession[P], report: Report) -> Report:
    """Judge a program that chooses its own cases, on those that it shows.

    An invalid answer is wrong whoever chose the case. Valid ones prove too little to accept.
    """
    plan, format = session.plan, session.format.one_case_a_run()
    valid: set[P] = set()
    invalid: list[FailedRun[P]] = []
    for asked in plan.each_size(format):
        done = session.judge([asked]).run
        if shown := plan.case_shown(format, asked, done.output):
            batch = plan.batch([shown])
            _, mistake = judge_output(format, batch.cases, batch.solvable, done.output)
            if mistake is None:
                valid.add(shown)
            elif mistake.verdict is Verdict.WRONG_ANSWER and not isinstance(mistake.error, Unclear):
                invalid.append(FailedRun(JudgedRun(batch, done, 0, mistake), mistake))
    count, sides = len(valid), sorted({case.height for case in valid})
    report = replace(report, covered={"cases of its choice": count}, yes=count, distinct=count)
    # A hole that is written into the program may lie off the smaller boards.
    if counting := [each for each in invalid if each.cases[0].height >= min(sides, default=0)]:
        warning = "it chooses its own case, so it was judged on the one that it shows"
        return _confirm(session, counting[0], report.warned(warning))
    listed = ", ".join(map(str, sides))
    seen = {
        0: "its labels do not show which cells make a tile",
        1: f"its one tiling, of side {listed}, is valid",
    }.get(count, f"the {count} tilings that it showed, of side {listed}, are valid")
    message = f"it chooses its own case, so it cannot be tested: {seen}"
    return report.unsupported(message, Remedy.CONVENTION)
