"""Giving a program cases until it fails, in batches as large as its speed allows."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from random import Random
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.judge.plan import ProgramSession
from tempter.judge.report import Report, Shortfall, Timing
from tempter.judge.runs import Batch, FailedRun, JudgedRun
from tempter.puzzles.judging import Verdict
from tempter.solvers.interface import Deadline, Limits

_LARGEST_BATCH = 1 << 15
_BATCH_SECONDS = 0.2
_OVERRUN = 3
"""A batch is stopped after this many times what it was meant to take."""
_OVERTIME = 5
"""Lone cases' worth of the program's own time, past the budget, to find what stalled a batch."""
_GROWTH = 6
_PARTS_OF_A_SPLIT = 8
_SHARE_FOR_THE_SLOWEST = 0.2
_MOST_TOLD_APART = 5_000_000
_SHARE_OF_A_SLOW_CASE = 0.05
"""Times vary so much that one case which takes this share of the limit suggests one over it."""
_PRECISION = 0.05
"""The share of the time limit that is not worth a launch, in seeking the slowest case."""
_SECONDS_FOR_LIGHTER_HALVES = 1


class _WrongOutput(Exception):
    """Ends the search."""


class BatchSearch(Generic[P]):
    """Runs batches until an output is wrong. Going over a limit ranks lower, so is only noted."""

    def __init__(self, session: ProgramSession[P], report: Report) -> None:
        self._session, self._report = session, report
        self._plan, self._limits = session.plan, session.limits
        self._wrong: FailedRun[P] | None = None
        self._over_limit: FailedRun[P] | None = None
        self._covered, self._yes, self._distinct = Counter[str](), 0, set[int]()
        self._start_up = self._limits.seconds
        self._overtime = _OVERTIME * self._limits.timeout
        self._thorough = False
        """Whether every case is run, even among many that are too slow."""
        self._seeks_slowest = False
        self._slowest_case: JudgedRun[P] | None = None
        self._slowest_batch: JudgedRun[P] | None = None

    def search(self, rng: Random, budget: float) -> tuple[FailedRun[P] | None, Report]:
        """Follow the plan for `budget` seconds, and return any failure and the report so far."""
        plan, format = self._plan, self._session.format
        samples = plan.batch(plan.samples(format))
        clock = Limits(budget * (1 - _SHARE_FOR_THE_SLOWEST)).start()
        with suppress(_WrongOutput):
            self._run_all("the samples", samples, Limits().start())
            for description, batch in plan.opening(format, rng):
                self._run_all(description, batch, clock, size=2048)
                if clock.remaining <= 0:
                    self._fall_short(Shortfall.SMALL_CASES)
                    break
            self._run_balanced(rng, clock)
            if not self._over_limit:
                self._run_slowest(plan.slowest(format, rng), budget * _SHARE_FOR_THE_SLOWEST)
        return self._finish()

    def run_through(
        self, what: str, cases: Sequence[P], timed: bool
    ) -> tuple[FailedRun[P] | None, Report]:
        """Run just the cases that `what` describes, and if `timed` find the slowest of them."""
        self._thorough, self._seeks_slowest = True, timed
        with suppress(_WrongOutput):
            self._run_all(what, self._plan.batch(cases), Limits().start(), max(len(cases), 1))
        return self._finish()

    def _finish(self) -> tuple[FailedRun[P] | None, Report]:
        failure, limit = self._wrong or self._over_limit, self._limits.seconds
        if not failure:
            self._find_slowest_case()
        covered = dict(self._covered)
        distinct = self._covered.total() if self._thorough else len(self._distinct)
        report = replace(self._report, covered=covered, yes=self._yes, distinct=distinct)
        if slowest := self._slowest_case:
            seconds, typed = slowest.seconds, self._session.format.write(slowest.batch.cases)
            report = replace(report, slowest=Timing(seconds, typed))
            if limit / 3 < seconds <= limit:  # A slower judge might fail it.
                share = f"over a third of the limit of {limit:g} s"
                report = report.warned(f"its slowest case takes {seconds:.2f} s, which is {share}")
        return failure, report

    @property
    def _pace(self) -> float:
        """The seconds to aim at for a batch: a program that is slow to start gets larger ones."""
        return max(_BATCH_SECONDS, min(4 * self._start_up, self._limits.seconds / 2))

    def _run_balanced(self, rng: Random, clock: Deadline) -> None:
        """Run rounds that each bring in a harder tier. One stays until a lone case is too slow."""
        easiest = self._plan.tiers[0]
        sizes = {tier: 1024 if tier == easiest else 32 for tier in self._plan.tiers}
        for rounds in count(1):
            for tier, size in list(sizes.items())[:rounds]:
                if clock.remaining <= 0:
                    return
                batch = self._plan.balanced(self._session.format, rng, max(size, 8), tier)
                sizes[tier] = self._run_all("balanced and boundary cases", batch, clock, 2 * size)
                if self._over_limit and sizes[tier] == 1 < size and tier != easiest:
                    del sizes[tier]

    def _run_slowest(self, batch: Batch[P], seconds: float) -> None:
        """Run the slowest cases. If one has been slow, go on a little past the budget."""
        what, self._seeks_slowest = "the slowest cases", True
        self._run_all(what, batch, Limits(seconds).start(), size=1)
        if self._over_limit:
            return
        self._find_slowest_case()
        longest = _seconds(self._slowest_case) - self._start_up
        if longest > _SHARE_OF_A_SLOW_CASE * self._limits.seconds:
            rest = batch[self._covered[what] :]
            self._run_all(what, rest, Limits(2 * self._limits.timeout).start(), size=1)
            if self._covered[what] < len(batch):
                self._fall_short(Shortfall.SLOWEST_CASES)

    def _run_all(self, what: str, batch: Batch[P], clock: Deadline, size: int = 4096) -> int:
        """Run the cases while there is time, and return the size of batch that suits it."""
        begin, repeats = 0, self._session.format.repeats
        while begin < len(batch) and clock.remaining > 0:
            part = batch[begin : begin + (size if repeats else 1)]
            seconds = self._run(what, part, clock) - self._start_up
            begin += len(part)
            fitting = int(len(part) * self._pace / max(seconds, 1e-4))
            size = max(1, min(fitting, _GROWTH * max(len(part), size // 2), _LARGEST_BATCH))
            if self._over_limit and self._seeks_slowest and not self._thorough:
                break
        return size

    def _run(self, what: str, batch: Batch[P], clock: Deadline) -> float:
        """Run one batch, split it if it goes over a limit, and return the seconds that it took."""
        alone = len(batch) == 1
        quick = self._start_up + _OVERRUN * self._pace
        patient = alone and (self._thorough or not self._over_limit)
        allowed = self._limits.timeout if patient else quick
        judged = self._session.judge_batch(batch, allowed)
        if clock.remaining <= 0:
            self._overtime -= allowed if judged.timed_out else judged.seconds
        self._start_up = min(self._start_up, judged.seconds)
        over = self._limits.exceeded(judged)
        starved = over and over.verdict is Verdict.TOO_MUCH_MEMORY
        if judged.mistake and not (starved and judged.mistake.verdict is Verdict.CRASH):
            self._count(what, batch[: judged.answered])
            self._stop_if_wrong(judged)
        unfinished = judged.answered < len(batch)
        if over and not alone and (not self._over_limit or (unfinished and self._thorough)):
            are_quick = self._run_parts(what, batch, clock) < quick / 2
            if judged.timed_out and are_quick and not self._over_limit:
                self._run_stalled(batch)
        else:
            self._count(what, batch[: judged.answered])
            if not over:
                self._note_time(judged, self._seeks_slowest)
            elif not self._over_limit:
                self._run_again(what, judged)
        return _PARTS_OF_A_SPLIT * quick if judged.timed_out else judged.seconds

    def _run_parts(self, what: str, batch: Batch[P], clock: Deadline) -> float:
        """Run it in parts, even somewhat past the budget, and return their seconds."""
        size, seconds = math.ceil(len(batch) / _PARTS_OF_A_SPLIT), 0.0
        for begin in range(0, len(batch), size):
            if clock.remaining <= 0 and (self._over_limit or self._overtime <= 0):
                self._fall_short(Shortfall.SLOW_BATCH)
                return math.inf
            seconds += self._run(what, batch[begin : begin + size], clock) - self._start_up
        return seconds

    def _run_again(self, what: str, first: JudgedRun[P]) -> None:
        """Rerun a case that went over a limit, since one bad run may be the machine's doing."""
        was_idle = first.timed_out and first.seconds < self._limits.seconds
        judged = self._session.judge_batch(
            first.batch, self._limits.timeout * (2 if was_idle else 1)
        )
        self._note_time(judged)
        if over := self._limits.exceeded(judged):
            self._over_limit = FailedRun(judged, over)
            return
        self._stop_if_wrong(judged)
        if not first.answered:
            self._count(what, first.batch)

    def _run_stalled(self, batch: Batch[P]) -> None:
        """Rerun a batch that timed out although its parts are quick. Only a short run is fair.

        The cases that hang it may lie on both sides of a cut, so those around each cut come first.
        """
        size, reach = math.ceil(len(batch) / _PARTS_OF_A_SPLIT), _PARTS_OF_A_SPLIT // 2
        cuts = range(size, len(batch), size) if size > 1 else ()
        for part in (*(batch[max(cut - reach, 0) : cut + reach] for cut in cuts), batch):
            judged = self._session.judge_batch(part, 2 * self._limits.timeout)
            self._stop_if_wrong(judged)
            over = self._limits.exceeded(judged)
            if over and judged.timed_out and len(part) <= _PARTS_OF_A_SPLIT:
                self._over_limit = FailedRun(judged, over)
                return
        if judged.timed_out:
            stalls = "it stalls on a long run of cases that it answers quickly in short runs"
            self._report = self._report.warned(stalls)

    def _stop_if_wrong(self, judged: JudgedRun[P]) -> None:
        if judged.mistake:
            self._wrong = FailedRun(judged, judged.mistake)
            raise _WrongOutput

    def _fall_short(self, shortfall: Shortfall) -> None:
        if not (self._over_limit or self._report.shortfall):
            self._report = replace(self._report, shortfall=shortfall)

    def _count(self, what: str, batch: Batch[P]) -> None:
        self._covered[what] += len(batch)
        self._yes += sum(batch.solvable)
        if not self._thorough and len(self._distinct) < _MOST_TOLD_APART:
            self._distinct.update(map(hash, batch.cases))

    def _note_time(self, judged: JudgedRun[P], is_worth_halving: bool = False) -> None:
        """Remember the slowest lone case, and the slowest batch that may hide a slower one."""
        if len(judged.batch) == 1 and judged.seconds > _seconds(self._slowest_case):
            self._slowest_case = judged
        if is_worth_halving and judged.seconds > _seconds(self._slowest_batch):
            self._slowest_batch = judged

    def _find_slowest_case(self) -> None:
        batch, self._slowest_batch = self._slowest_batch, None
        if batch:
            self._halve(batch, Limits(_SECONDS_FOR_LIGHTER_HALVES).start())

    def _halve(self, judged: JudgedRun[P], clock: Deadline) -> None:
        """Seek the slowest case of a batch, in the heavier half first.

        No case takes longer alone than a run that holds it, so a part is dropped once it is hardly
        slower than the slowest lone case so far.
        """
        batch, margin = judged.batch, _PRECISION * self._limits.seconds
        if not self._slowest_case:
            self._time(batch[:1])
        if len(batch) > 1 and judged.seconds > _seconds(self._slowest_case) + margin:
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            lighter, heavier = sorted(map(self._time, halves), key=_seconds)
            self._halve(heavier, clock)
            if clock.remaining > 0:
                self._halve(lighter, clock)

    def _time(self, batch: Batch[P]) -> JudgedRun[P]:
        judged = self._session.judge_batch(batch, self._limits.timeout)
        self._note_time(judged)
        return judged


def _seconds(judged: JudgedRun[P] | None) -> float:
    return judged.seconds if judged else 0.0
