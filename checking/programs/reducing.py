"""From a failing run to the smallest one: first the sequence of cases, then each case."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from tempter.checking.cases.shrink import shorten, shrink
from tempter.checking.programs.allowance import Allowance
from tempter.checking.programs.exam import Exam, Failure
from tempter.checking.programs.subjects import Subject
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Mistake, Verdict
from tempter.solvers.interface import Limits

_SECONDS = 10
_MOST_RERUNS = 8
_RERUN_SECONDS = 1
_CANDIDATES_IN_A_RUN = 64
_OVER_LIMIT = Verdict.TOO_SLOW, Verdict.TOO_MUCH_MEMORY
_LONGEST_SEQUENCE_TO_EDIT = 8


class Reducer:
    def __init__(self, subject: Subject, exam: Exam, allowance: Allowance, found: Failure) -> None:
        self._subject, self._exam, self._allowance = subject, exam, allowance
        self._best = found
        self._verdict = found.mistake.verdict
        self._clock = Limits(3 if self._verdict in _OVER_LIMIT else _SECONDS).start()

    def reduced(self) -> Failure:
        """The smallest failure found, or a flaky one if the same input gives another outcome."""
        if self._verdict in _OVER_LIMIT:  # These were run twice already.
            shorten(self._best.batch.cases, self._fails, self._clock)
            self._shrink_cases()
            return self._best
        next_second = int(time.time()) + 1
        if (index := self._best.mistake.case) is not None:
            self._fails(self._best.batch.cases[index : index + 1])  # Most cases fail alone.
        if flaky := self._flakiness():
            return flaky
        self._clock = Limits(_SECONDS).start()
        self._cut_after_the_failure()
        shorten(self._best.batch.cases, self._fails, self._clock)
        self._shrink_cases()
        # Programs seed their randomness from the clock's seconds.
        time.sleep(max(0, next_second + 0.01 - time.time()))
        return self._flakiness() or self._best

    def _flakiness(self) -> Failure | None:
        """Reruns get longer, so that a batch which was only just quick enough still ends."""
        first, clock = self._best.mistake, Limits(_RERUN_SECONDS).start()
        for _ in range(_MOST_RERUNS):
            again = self._subject.trial(*self._best.batch, 2 * self._allowance.patience).mistake
            if not again or (again.verdict, again.case) != (first.verdict, first.case):
                message = f"the same input gave different outcomes; in one run {first.message}"
                flaky = replace(first, verdict=Verdict.FLAKY, message=message)
                return replace(self._best, mistake=flaky)
            if clock.remaining <= 0:
                break
        return None

    def _cut_after_the_failure(self) -> None:
        """A crash loses the output that was still buffered, so its place is found by bisection."""
        cases, index = self._best.batch.cases, self._best.mistake.case
        if len(cases) == 1 or (index is not None and self._fails(cases[: index + 1])):
            return
        passing, failing = 0, len(cases)
        while failing - passing > 1 and self._clock.remaining > 0:
            middle = min((passing + failing) // 2, 4 * passing + 1)
            passing, failing = (
                (passing, middle) if self._fails(cases[:middle]) else (middle, failing)
            )

    def _shrink_cases(self) -> None:
        before = None
        while (
            before != (cases := self._best.batch.cases) and len(cases) <= _LONGEST_SEQUENCE_TO_EDIT
        ):
            before = cases
            for place in reversed(range(len(cases))):
                case, finder = self._best.batch.cases[place], partial(self._first_failing, place)
                shrink(case, self._propose, self._exam.kind.size, finder, self._clock)
            if len(cases) == 1:
                return

    def _propose(self, case: AnyPuzzle) -> Iterator[AnyPuzzle]:
        return filter(self._subject.format.asks, self._exam.kind.smaller(case))

    def _first_failing(self, place: int, candidates: Iterator[AnyPuzzle]) -> AnyPuzzle | None:
        cases = self._best.batch.cases
        while group := list(islice(candidates, _CANDIDATES_IN_A_RUN)):
            for candidate in group[self._passed_in_one_run(group) :]:
                if self._clock.remaining <= 0:
                    return None
                if self._fails([*cases[:place], candidate, *cases[place + 1 :]]):
                    return candidate
        return None

    def _passed_in_one_run(self, candidates: Sequence[AnyPuzzle]) -> int:
        """Where a case fails alone, one launch rules out many candidates."""
        alone = len(self._best.batch.cases) == 1 and self._verdict is Verdict.WRONG_ANSWER
        if not (alone and self._subject.format.repeats):
            return 0
        return self._subject.trial(*self._exam.batch(candidates), self._allowance.seconds).answered

    def _fails(self, cases: Sequence[AnyPuzzle]) -> bool:
        """Whether they fail in the same way. If so, they are the best so far."""
        batch = self._exam.batch(cases)
        trial = self._subject.trial(*batch, self._allowance.patience)
        mistake: Mistake | None = trial.mistake
        if self._verdict in _OVER_LIMIT:
            # A case that is only just too slow would pass when it is replayed.
            was_idle = trial.seconds < self._allowance.seconds <= self._best.trial.seconds
            clearly = (trial.timed_out and not was_idle) or self._verdict is Verdict.TOO_MUCH_MEMORY
            mistake = self._allowance.exceeded(trial, len(cases)) if clearly else None
        if mistake is None or mistake.verdict is not self._verdict:
            return False
        self._best = Failure(batch, mistake, trial)
        return True
