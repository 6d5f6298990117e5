"""Feeding cases to a subject until it fails, in batches as large as its speed allows."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Generic, NoReturn

from tempter.checking.problems.grid import P
from tempter.judge.exam import Failure, Sitting
from tempter.judge.report import Shortfall, Timing
from tempter.judge.subjects import Batch, Trial
from tempter.judge.timing import Stopwatch
from tempter.puzzles.judging import Verdict
from tempter.solvers.interface import Deadline, Limits

_LARGEST_BATCH = 1 << 15
_BATCH_SECONDS = 0.2
_OVERRUN = 3
"""A batch is stopped after this many times what it was meant to take."""
_OVERTIME = 5
"""Lone cases' worth of the subject's own time, past the budget, to find what stalled a batch."""
_GROWTH = 6
_PARTS_OF_A_SPLIT = 8
_SHARE_FOR_THE_SLOWEST = 0.2
_MOST_TOLD_APART = 5_000_000


@dataclass(frozen=True)
class Outcome(Generic[P]):
    """What a search found, and what the subject answered rightly on the way."""

    failure: Failure[P] | None
    covered: Mapping[str, int]
    yes: int
    distinct: int
    shortfall: Shortfall | None
    warnings: Sequence[str]
    slowest: Timing | None


def search(sitting: Sitting[P], rng: Random, budget: float) -> Outcome[P]:
    """Follow the exam's plan for `budget` seconds, or until an output is wrong."""
    feeder = _Feeder(sitting, thorough=False)
    return feeder.outcome(lambda: feeder.follow_plan(rng, budget))


def run_through(sitting: Sitting[P], what: str, cases: Sequence[P], timed: bool) -> Outcome[P]:
    """Give it just these cases, which `what` describes, however long they take.

    If they are `timed`, some are run again to find the slowest.
    """
    feeder, batch = _Feeder(sitting, thorough=True), sitting.exam.batch(cases)
    feeder.seeks_slowest = timed
    return feeder.outcome(lambda: feeder.feed(what, batch, Limits().start(), max(len(batch), 1)))


class _Found(Exception):
    """Ends the feeding at a wrong output."""


class _Feeder(Generic[P]):
    """A wrong output stops it. Going over a limit is only noted, since that ranks lower."""

    def __init__(self, sitting: Sitting[P], thorough: bool) -> None:
        """A `thorough` one runs every case, even among many that are too slow."""
        self._wrong: Failure[P] | None = None
        self._over_limit: Failure[P] | None = None
        self._covered = Counter[str]()
        self._shortfall: Shortfall | None = None
        self._warnings: list[str] = []
        self._yes = 0
        self._distinct: set[int] = set()
        self._subject, self._exam = sitting.subject, sitting.exam
        self._allowance, self._thorough = sitting.allowance, thorough
        self._start_up = sitting.allowance.seconds
        self._overtime = _OVERTIME * sitting.allowance.patience
        self._stopwatch = Stopwatch(sitting)
        self.seeks_slowest = False

    def outcome(self, feeding: Callable[[], object]) -> Outcome[P]:
        with suppress(_Found):
            feeding()
        distinct = self._covered.total() if self._thorough else len(self._distinct)
        failure, covered = self._wrong or self._over_limit, dict(self._covered)
        remarks = self._shortfall, self._warnings
        slowest = self._stopwatch.slowest(look_closer=not failure)
        return Outcome(failure, covered, self._yes, distinct, *remarks, slowest)

    @property
    def _pace(self) -> float:
        """The seconds to aim at for a batch: a program that is slow to start gets larger ones."""
        return max(_BATCH_SECONDS, min(4 * self._start_up, self._allowance.seconds / 2))

    def follow_plan(self, rng: Random, budget: float) -> None:
        exam, format = self._exam, self._subject.format
        samples = exam.batch(exam.samples(format))
        clock = Limits(budget * (1 - _SHARE_FOR_THE_SLOWEST)).start()
        self.feed("the samples", samples, Limits().start())
        for description, batch in exam.opening(format, rng):
            self.feed(description, batch, clock, size=2048)
            if clock.remaining <= 0:
                self._fall_short(Shortfall.SMALL_CASES)
                break
        self._feed_balanced(rng, clock)
        if not self._over_limit:
            slowest, self.seeks_slowest = exam.slowest(format, rng), True
            clock = Limits(budget * _SHARE_FOR_THE_SLOWEST).start()
            self.feed("the slowest cases", slowest, clock, size=1, until_slow=True)

    def _feed_balanced(self, rng: Random, clock: Deadline) -> None:
        """Each round brings in a harder tier. A tier stays until a lone case of it is too slow."""
        easiest = self._exam.tiers[0]
        sizes = {tier: 1024 if tier == easiest else 32 for tier in self._exam.tiers}
        for rounds in count(1):
            for tier, size in list(sizes.items())[:rounds]:
                if clock.remaining <= 0:
                    return
                batch = self._exam.balanced(self._subject.format, rng, max(size, 8), tier)
                sizes[tier] = self.feed("balanced and boundary cases", batch, clock, 2 * size)
                if self._over_limit and sizes[tier] == 1 < size and tier != easiest:
                    del sizes[tier]

    def feed(
        self,
        what: str,
        batch: Batch[P],
        clock: Deadline,
        size: int = 4096,
        until_slow: bool = False,
    ) -> int:
        """Run the cases while there is time. Returns the size of batch that suits the subject."""
        begin, repeats = 0, self._subject.format.repeats
        while begin < len(batch) and clock.remaining > 0:
            part = batch[begin : begin + (size if repeats else 1)]
            seconds = self._run(what, part, clock) - self._start_up
            begin += len(part)
            fitting = int(len(part) * self._pace / max(seconds, 1e-4))
            size = max(1, min(fitting, _GROWTH * max(len(part), size // 2), _LARGEST_BATCH))
            if until_slow and self._over_limit:
                break
        return size

    def _run(self, what: str, batch: Batch[P], clock: Deadline) -> float:
        """Returns the seconds that it took. A batch over the limits is split."""
        alone = len(batch) == 1
        quick = self._start_up + _OVERRUN * self._pace
        patient = alone and (self._thorough or not self._over_limit)
        allowed = self._allowance.patience if patient else quick
        trial = self._subject.trial(batch, allowed)
        if clock.remaining <= 0:
            self._overtime -= allowed if trial.timed_out else trial.seconds
        self._start_up = min(self._start_up, trial.seconds)
        over = self._allowance.exceeded(trial)
        starved = over and over.verdict is Verdict.TOO_MUCH_MEMORY
        if trial.mistake and not (starved and trial.mistake.verdict is Verdict.CRASH):
            self._count(what, batch[: trial.answered])
            self._stop_at(Failure(batch, trial.mistake, trial))
        unfinished = trial.answered < len(batch)
        if over and not alone and (not self._over_limit or (unfinished and self._thorough)):
            are_quick = self._run_parts(what, batch, clock) < quick / 2
            if trial.timed_out and are_quick and not self._over_limit:
                self._run_stalled(batch)
        else:
            self._count(what, batch[: trial.answered])
            if not over:
                self._stopwatch.note(batch, trial, self.seeks_slowest)
            if over and not self._over_limit:
                self._run_again(what, batch, trial)
        return _PARTS_OF_A_SPLIT * quick if trial.timed_out else trial.seconds

    def _run_parts(self, what: str, batch: Batch[P], clock: Deadline) -> float:
        """Returns their seconds. Finding what stalled a batch may go somewhat over the budget."""
        size, seconds = math.ceil(len(batch) / _PARTS_OF_A_SPLIT), 0.0
        for begin in range(0, len(batch), size):
            if clock.remaining <= 0 and (self._over_limit or self._overtime <= 0):
                self._fall_short(Shortfall.SLOW_BATCH)
                return math.inf
            seconds += self._run(what, batch[begin : begin + size], clock) - self._start_up
        return seconds

    def _run_again(self, what: str, case: Batch[P], first: Trial) -> None:
        """One bad run may be the machine's doing. One that was hardly running gets longer."""
        was_idle = first.timed_out and first.seconds < self._allowance.seconds
        trial = self._subject.trial(case, self._allowance.patience * (2 if was_idle else 1))
        self._stopwatch.note(case, trial)
        if over := self._allowance.exceeded(trial):
            self._over_limit = Failure(case, over, trial)
        elif trial.mistake:
            self._stop_at(Failure(case, trial.mistake, trial))
        elif not first.answered:
            self._count(what, case)

    def _run_stalled(self, batch: Batch[P]) -> None:
        """It timed out, yet its parts are quick. A few cases are a fair test, thousands are not."""
        trial = self._subject.trial(batch, 2 * self._allowance.patience)
        over = self._allowance.exceeded(trial, len(batch))
        if trial.mistake:
            self._stop_at(Failure(batch, trial.mistake, trial))
        if over and trial.timed_out and len(batch) <= _PARTS_OF_A_SPLIT:
            self._over_limit = Failure(batch, over, trial)
        elif trial.timed_out:
            self._warnings = [
                "it stalls on a long run of cases that it answers quickly in short runs"
            ]

    def _stop_at(self, failure: Failure[P]) -> NoReturn:
        self._wrong = failure
        raise _Found

    def _fall_short(self, shortfall: Shortfall) -> None:
        if not self._over_limit:
            self._shortfall = self._shortfall or shortfall

    def _count(self, what: str, batch: Batch[P]) -> None:
        self._covered[what] += len(batch)
        self._yes += sum(batch.solvable)
        if not self._thorough and len(self._distinct) < _MOST_TOLD_APART:
            self._distinct.update(map(hash, batch.cases))
