"""Feeding cases to a subject until it fails, in batches as large as its speed allows."""

import math
from collections import Counter
from itertools import count
from random import Random

from tempter.checking.programs.allowance import Allowance
from tempter.checking.programs.exam import Batch, Exam, Failure
from tempter.checking.programs.subjects import Subject, Trial
from tempter.puzzles.judging import Verdict
from tempter.solvers.interface import Deadline, Limits

_LARGEST_BATCH = 1 << 15
_BATCH_SECONDS = 0.2
_OVERRUN = 3
"""A batch is stopped after this many times what it was meant to take."""
_GROWTH = 6
_PARTS_OF_A_SPLIT = 8
_SHARE_FOR_THE_SLOWEST = 0.2
_MOST_TOLD_APART = 5_000_000


class Found(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Hunt:
    """Raises Found for a wrong output. Going over a limit is only noted, since that ranks lower."""

    def __init__(self, subject: Subject, exam: Exam, allowance: Allowance, thorough: bool) -> None:
        """A `thorough` hunt runs every case, even among many that are too slow."""
        self.over_limit: Failure | None = None
        self.covered = Counter[str]()
        self.warnings: list[str] = []
        self.yes = 0
        self.distinct: set[int] = set()
        self._subject, self._exam = subject, exam
        self._allowance, self._thorough = allowance, thorough
        self._start_up = allowance.seconds

    @property
    def _pace(self) -> float:
        """The seconds to aim at for a batch: a program that is slow to start gets larger ones."""
        return max(_BATCH_SECONDS, min(4 * self._start_up, self._allowance.seconds / 2))

    def search(self, rng: Random, budget: float) -> None:
        exam, judge = self._exam, self._subject.format
        samples = exam.batch(exam.samples())
        clock = Limits(budget * (1 - _SHARE_FOR_THE_SLOWEST)).start()
        self.feed("the samples", samples, Limits().start())
        for description, batch in exam.opening(judge, rng):
            self.feed(description, batch, clock, size=2048)
            if clock.remaining <= 0:
                self._warn("the budget ran out before the small cases did: raise --budget")
                break
        self._feed_balanced(rng, clock)
        if not self.over_limit:
            slowest = exam.slowest(judge, rng)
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
                if self.over_limit and sizes[tier] == 1 < size and tier != easiest:
                    del sizes[tier]

    def feed(
        self, what: str, batch: Batch, clock: Deadline, size: int = 4096, until_slow: bool = False
    ) -> int:
        """Run the cases while there is time. Returns the size of batch that suits the subject."""
        begin, repeats = 0, self._subject.format.repeats
        while begin < len(batch.cases) and clock.remaining > 0:
            part = batch.part(begin, begin + (size if repeats else 1))
            seconds = self._run(what, part, clock) - self._start_up
            begin += len(part.cases)
            fitting = int(len(part.cases) * self._pace / max(seconds, 1e-4))
            size = max(1, min(fitting, _GROWTH * max(len(part.cases), size // 2), _LARGEST_BATCH))
            if until_slow and self.over_limit:
                break
        return size

    def _run(self, what: str, batch: Batch, clock: Deadline) -> float:
        """Returns the seconds that it took. A batch over the limits is split."""
        alone = len(batch.cases) == 1
        quick = self._start_up + _OVERRUN * self._pace
        patient = alone and (self._thorough or not self.over_limit)
        trial = self._subject.trial(*batch, self._allowance.patience if patient else quick)
        self._start_up = min(self._start_up, trial.seconds)
        over = self._allowance.exceeded(trial)
        starved = over and over.verdict is Verdict.TOO_MUCH_MEMORY
        if trial.mistake and not (starved and trial.mistake.verdict is Verdict.CRASH):
            self._count(what, batch.part(0, trial.answered))
            raise Found(Failure(batch, trial.mistake, trial))
        unfinished = trial.answered < len(batch.cases)
        if over and not alone and (not self.over_limit or (unfinished and self._thorough)):
            are_quick = self._run_parts(what, batch, clock) < quick / 2
            if trial.timed_out and are_quick and not self.over_limit:
                self._run_stalled(batch)
        else:
            self._count(what, batch.part(0, trial.answered))
            if over and not self.over_limit:
                self._run_again(what, batch, trial)
        return _PARTS_OF_A_SPLIT * quick if trial.timed_out else trial.seconds

    def _run_parts(self, what: str, batch: Batch, clock: Deadline) -> float:
        """Returns their seconds. Finding what stalled a batch may go somewhat over the budget."""
        size, seconds = math.ceil(len(batch.cases) / _PARTS_OF_A_SPLIT), 0.0
        for begin in range(0, len(batch.cases), size):
            overtime = 0 if self.over_limit else _OVERRUN * self._allowance.patience
            if clock.remaining + overtime <= 0:
                self._warn("the budget ran out inside a batch that was slow: raise --budget")
                return math.inf
            seconds += self._run(what, batch.part(begin, begin + size), clock) - self._start_up
        return seconds

    def _run_again(self, what: str, case: Batch, first: Trial) -> None:
        """One bad run may be the machine's doing. One that was hardly running gets longer."""
        was_idle = first.timed_out and first.seconds < self._allowance.seconds
        trial = self._subject.trial(*case, self._allowance.patience * (2 if was_idle else 1))
        if over := self._allowance.exceeded(trial):
            self.over_limit = Failure(case, over, trial)
        elif trial.mistake:
            raise Found(Failure(case, trial.mistake, trial))
        elif not first.answered:
            self._count(what, case)

    def _run_stalled(self, batch: Batch) -> None:
        """It timed out, yet its parts are quick. A few cases are a fair test, thousands are not."""
        trial = self._subject.trial(*batch, 2 * self._allowance.patience)
        over = self._allowance.exceeded(trial, len(batch.cases))
        if trial.mistake:
            raise Found(Failure(batch, trial.mistake, trial))
        if over and trial.timed_out and len(batch.cases) <= _PARTS_OF_A_SPLIT:
            self.over_limit = Failure(batch, over, trial)
        elif trial.timed_out:
            self._warn("it stalls on a long run of cases that it answers quickly in short runs")

    def _warn(self, warning: str) -> None:
        if not self.over_limit and warning not in self.warnings:
            self.warnings.append(warning)

    def _count(self, what: str, batch: Batch) -> None:
        self.covered[what] += len(batch.cases)
        self.yes += sum(batch.solvable)
        if not self._thorough and len(self.distinct) < _MOST_TOLD_APART:
            self.distinct.update(map(hash, batch.cases))
