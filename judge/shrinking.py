"""From a failing run to the smallest one: first the sequence of cases, then each case."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.checking.search.shrink import shrink_sequence
from tempter.judge.exam import Failure, Sitting
from tempter.puzzles.errors import Unclear
from tempter.puzzles.judging import Mistake, Verdict
from tempter.solvers.interface import Deadline, Limits

_SECONDS = 10
_SECONDS_OVER_LIMIT = 3
_MOST_RERUNS = 8
_RERUN_SECONDS = 1
_OVER_LIMIT = Verdict.TOO_SLOW, Verdict.TOO_MUCH_MEMORY


def shrunk(sitting: Sitting[P], found: Failure[P]) -> Failure[P]:
    """The smallest failure found, or a flaky one if the same input gives another outcome."""
    return _Reruns(sitting, found).smallest()


class _Reruns(Generic[P]):
    """Tells the shrinker which cases fail in the same way, and keeps the last that did."""

    def __init__(self, sitting: Sitting[P], found: Failure[P]) -> None:
        self._subject, self._exam = sitting.subject, sitting.exam
        self._allowance = sitting.allowance
        self._best, self._verdict = found, found.mistake.verdict

    def smallest(self) -> Failure[P]:
        if self._verdict in _OVER_LIMIT:  # These were run twice already.
            self._shrink(Limits(_SECONDS_OVER_LIMIT).start())
            return self._best
        next_second = int(time.time()) + 1
        if (index := self._best.mistake.case) is not None:
            self._fails(self._best.batch.cases[index : index + 1])  # Most cases fail alone.
        if flaky := self._flakiness():
            return flaky
        clock = Limits(_SECONDS).start()
        self._cut_after_the_failure(clock)
        self._shrink(clock)
        # Programs seed their randomness from the clock's seconds.
        time.sleep(max(0, next_second + 0.01 - time.time()))
        return self._flakiness() or self._best

    def _flakiness(self) -> Failure[P] | None:
        """Reruns get longer, so that a batch which was only just quick enough still ends."""
        first, clock = self._best.mistake, Limits(_RERUN_SECONDS).start()
        for _ in range(_MOST_RERUNS):
            again = self._subject.trial(self._best.batch, 2 * self._allowance.patience).mistake
            if not again or (again.verdict, again.case) != (first.verdict, first.case):
                message = f"the same input gave different outcomes; in one run {first.message}"
                flaky = replace(first, verdict=Verdict.FLAKY, message=message)
                return replace(self._best, mistake=flaky)
            if clock.remaining <= 0:
                break
        return None

    def _cut_after_the_failure(self, clock: Deadline) -> None:
        """A crash loses the output that was still buffered, so its place is found by bisection."""
        cases, index = self._best.batch.cases, self._best.mistake.case
        if len(cases) == 1 or (index is not None and self._fails(cases[: index + 1])):
            return
        passing, failing = 0, len(cases)
        while failing - passing > 1 and clock.remaining > 0:
            middle = min((passing + failing) // 2, 4 * passing + 1)
            passing, failing = (
                (passing, middle) if self._fails(cases[:middle]) else (middle, failing)
            )

    def _shrink(self, clock: Deadline) -> None:
        cases, size = self._best.batch.cases, self._exam.kind.size
        shrink_sequence(cases, self._propose, size, self._fails, clock, self._passed_in_one_run)

    def _propose(self, case: P) -> Iterator[P]:
        return filter(self._subject.format.asks, self._exam.kind.smaller(case))

    def _passed_in_one_run(self, candidates: Sequence[P]) -> int:
        """Where a case fails alone, one launch rules out many candidates."""
        if not (self._verdict is Verdict.WRONG_ANSWER and self._subject.format.repeats):
            return 0
        return self._subject.trial(self._exam.batch(candidates), self._allowance.seconds).answered

    def _fails(self, cases: Sequence[P]) -> bool:
        """Whether they fail in the same way. If so, they are the best so far."""
        batch = self._exam.batch(cases)
        trial = self._subject.trial(batch, self._allowance.patience)
        mistake: Mistake | None = trial.mistake
        if self._verdict in _OVER_LIMIT:
            # A case that is only just too slow would pass when it is replayed.
            was_idle = trial.seconds < self._allowance.seconds <= self._best.trial.seconds
            clearly = (trial.timed_out and not was_idle) or self._verdict is Verdict.TOO_MUCH_MEMORY
            mistake = self._allowance.exceeded(trial, len(cases)) if clearly else None
        if mistake is None or mistake.verdict is not self._verdict:
            return False
        if isinstance(mistake.error, Unclear) and not isinstance(self._best.mistake.error, Unclear):
            return False
        self._best = Failure(batch, mistake, trial)
        return True
