"""From a failing run to the smallest one: first the sequence of cases, then each case."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.checking.search.shrink import shrink_sequence
from tempter.judge.plan import ProgramSession
from tempter.judge.runner import FailedRun
from tempter.puzzles.errors import Unclear
from tempter.puzzles.judging import Verdict
from tempter.solvers.interface import Deadline, Limits

_SECONDS = 10
_SECONDS_OVER_LIMIT = 3
_MOST_RERUNS = 8
_RERUN_SECONDS = 1
_OVER_LIMIT = Verdict.TOO_SLOW, Verdict.TOO_MUCH_MEMORY

clock = time
"""Has `time` and `sleep`. A test may replace it."""


def shrink(session: ProgramSession[P], found: FailedRun[P]) -> FailedRun[P]:
    """Return the smallest failure, or a flaky one if the same input gives another outcome."""
    return _Reruns(session, found).smallest()


class _Reruns(Generic[P]):
    """Tells the shrinker which cases fail in the same way, and keeps the last that did."""

    def __init__(self, session: ProgramSession[P], found: FailedRun[P]) -> None:
        self._session, self._limits = session, session.limits
        self._best, self._verdict = found, found.mistake.verdict

    def smallest(self) -> FailedRun[P]:
        if self._verdict in _OVER_LIMIT:  # These were run twice already.
            self._shrink(Limits(_SECONDS_OVER_LIMIT).start())
            return self._best
        next_second = int(clock.time()) + 1
        if (index := self._best.mistake.case) is not None:
            self._fails(self._best.cases[index : index + 1])  # Most cases fail alone.
        if flaky := self._flakiness():
            return flaky
        deadline = Limits(_SECONDS).start()
        self._cut_after_the_failure(deadline)
        self._shrink(deadline)
        # Programs seed their randomness from the clock's seconds.
        clock.sleep(max(0, next_second + 0.01 - clock.time()))
        return self._flakiness() or self._best

    def _flakiness(self) -> FailedRun[P] | None:
        """Rerun the best failure, and return it as flaky if the outcome changes."""
        first, deadline = self._best.mistake, Limits(_RERUN_SECONDS).start()
        longer = 2 * self._limits.timeout  # So that a batch which was only just in time still ends.
        for _ in range(_MOST_RERUNS):
            again = self._session.runner.judge(self._best.judged.batch, longer).mistake
            if not again or (again.verdict, again.case) != (first.verdict, first.case):
                message = f"the same input gave different outcomes; in one run {first.message}"
                flaky = replace(first, verdict=Verdict.FLAKY, message=message)
                return self._best._replace(mistake=flaky)
            if deadline.remaining <= 0:
                break
        return None

    def _cut_after_the_failure(self, deadline: Deadline) -> None:
        """Drop the later cases. A crash loses buffered output, so its place takes a bisection."""
        cases, index = self._best.cases, self._best.mistake.case
        if len(cases) == 1 or (index is not None and self._fails(cases[: index + 1])):
            return
        passing, failing = 0, len(cases)
        while failing - passing > 1 and deadline.remaining > 0:
            middle = min((passing + failing) // 2, 4 * passing + 1)
            passing, failing = (
                (passing, middle) if self._fails(cases[:middle]) else (middle, failing)
            )

    def _shrink(self, deadline: Deadline) -> None:
        def is_over() -> bool:
            return deadline.remaining <= 0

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
        if self._session.runner.obstacle(self._session.program, judged.run):
            return False
        self._best = FailedRun(judged, mistake)
        return True
