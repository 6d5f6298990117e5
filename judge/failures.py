"""From a failing run to its report: the smallest input, its right answer, the cause and line."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Generic

from tempter.checking.problems.grid import GridProblem, P
from tempter.checking.search.shrink import drop_chunks, shrink, shrink_sequence
from tempter.judge.execution.building import build
from tempter.judge.execution.crashes import CrashKind, CrashSite, crash_site
from tempter.judge.execution.program import CannotRun
from tempter.judge.plan import ProgramSession
from tempter.judge.report import FailingInput, Remedy, Report
from tempter.judge.runs import FailedRun, JudgedRun
from tempter.puzzles.errors import Unclear
from tempter.puzzles.grid import Solution
from tempter.puzzles.judging import Verdict, judge_output
from tempter.solvers.interface import Deadline, Limits, Status, Undecided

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
_SHRINK_SECONDS, _SHRINK_SECONDS_OVER_LIMIT = 10, 3
_MOST_RERUNS, _RERUN_SECONDS = 8, 1
_OVER_LIMIT = Verdict.TOO_SLOW, Verdict.TOO_MUCH_MEMORY

clock = time
"""Has `time` and `sleep`. A test may replace it."""


def shrink_failure(session: ProgramSession[P], found: FailedRun[P]) -> FailedRun[P]:
    """Return the smallest failure, or a flaky one if the same input gives another outcome."""
    return _Reruns(session, found).smallest()


class _Reruns(Generic[P]):
    """Tells the shrinker which cases fail in the same way, and keeps the last that did."""

    def __init__(self, session: ProgramSession[P], found: FailedRun[P]) -> None:
        self._session, self._limits = session, session.limits
        self._best, self._verdict = found, found.mistake.verdict

    def smallest(self) -> FailedRun[P]:
        if self._verdict in _OVER_LIMIT:  # These were run twice already.
            self._shrink(Limits(_SHRINK_SECONDS_OVER_LIMIT).start())
            return self._best
        next_second = int(clock.time()) + 1
        if (index := self._best.mistake.case) is not None:
            self._fails(self._best.cases[index : index + 1])  # Most cases fail alone.
        if flaky := self._flakiness():
            return flaky
        self._shrink(Limits(_SHRINK_SECONDS).start())
        # Programs seed their randomness from the clock's seconds.
        clock.sleep(max(0, next_second + 0.01 - clock.time()))
        return self._flakiness() or self._best

    def _flakiness(self) -> FailedRun[P] | None:
        """Rerun the best failure, and return it as flaky if the outcome changes."""
        first, deadline = self._best.mistake, Limits(_RERUN_SECONDS).start()
        longer = 2 * self._limits.timeout  # So that a batch which was only just in time still ends.
        for _ in range(_MOST_RERUNS):
            again = self._session.judge_batch(self._best.judged.batch, longer).mistake
            if not again or (again.verdict, again.case) != (first.verdict, first.case):
                message = f"the same input gave different outcomes; in one run {first.message}"
                flaky = replace(first, verdict=Verdict.FLAKY, message=message)
                return self._best._replace(mistake=flaky)
            if deadline.remaining <= 0:
                break
        return None

    def _shrink(self, deadline: Deadline) -> None:
        def is_over() -> bool:
            return deadline.remaining <= 0

        cases, index = self._best.cases, self._best.mistake.case
        if len(cases) > 1 and (index is None or not self._fails(cases[: index + 1])):
            # A crash loses buffered output, so any of the cases may be the one at fault.
            shrink(
                cases, lambda kept: filter(None, drop_chunks(kept)), self._fails, is_over, key=tuple
            )
        cases, passing = self._best.cases, self._passed_in_one_run
        shrink_sequence(cases, self._propose, self._fails, is_over, passing, key=lambda case: case)

    def _propose(self, case: P) -> Iterator[P]:
        return filter(self._session.format.asks, self._session.plan.kind.shrink(case))

    def _passed_in_one_run(self, candidates: Sequence[P]) -> int:
        """Return how many of the candidates, from the first, one launch rules out."""
        if not (self._verdict is Verdict.WRONG_ANSWER and self._session.format.repeats):
            return 0
        return self._session.judge(candidates).answered

    def _fails(self, cases: Sequence[P]) -> bool:
        """Return whether they fail in the same way. If so, they are the best so far."""
        judged = self._session.judge(cases)
        mistake = judged.mistake
        if self._verdict in _OVER_LIMIT:
            # A case that is only just too slow would pass when it is replayed.
            was_idle = judged.seconds < self._limits.seconds <= self._best.judged.seconds
            is_slow = judged.timed_out and not was_idle
            clearly = is_slow or self._verdict is Verdict.TOO_MUCH_MEMORY
            mistake = self._limits.exceeded(judged) if clearly else None
        if mistake is None or mistake.verdict is not self._verdict:
            return False
        if isinstance(mistake.error, Unclear) and not isinstance(self._best.mistake.error, Unclear):
            return False
        if self._session.obstacle(judged.run):
            return False
        self._best = FailedRun(judged, mistake)
        return True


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
        return crash_site(session.built, done.errors)
    if failure.mistake.verdict is Verdict.CRASH and not done.signalled:
        return None
    try:
        built = build(session.program, language.tracer)
    except CannotRun:  # The sanitizer's libraries are not installed.
        return None
    seconds = session.limits.seconds * (1 if done.timed_out else _SANITIZERS_SLOWNESS)
    traced = replace(session, options=language.tracer).run(failure.cases, seconds)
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
