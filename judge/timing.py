"""Finding the slowest case, although most cases are run many to a launch.

No case takes longer alone than a run that holds it. So the slowest run is halved, the heavier
half first, and a part is dropped once it is hardly slower than the slowest lone case so far.
"""

from typing import Generic

from tempter.checking.problems.grid import P
from tempter.judge.exam import Sitting
from tempter.judge.report import Timing
from tempter.judge.subjects import Allowance, Batch, Trial
from tempter.solvers.interface import Deadline, Limits

_PRECISION = 0.05
"""The share of the time limit that is not worth a launch."""
_SECONDS_FOR_OTHER_PARTS = 1


class Stopwatch(Generic[P]):
    """Is shown trials, and knows the slowest case among them."""

    def __init__(self, sitting: Sitting[P]) -> None:
        self._sitting = sitting
        self._slowest: tuple[float, Batch[P]] | None = None
        self._suspect: tuple[float, Batch[P]] | None = None

    def note(self, batch: Batch[P], trial: Trial, worth_halving: bool = False) -> None:
        """Remember a lone case's time, or a batch that may hide a slow one."""
        if not trial.seconds:  # A program that never stops asking cannot be timed.
            return
        if len(batch) == 1 and (not self._slowest or trial.seconds > self._slowest[0]):
            self._slowest = trial.seconds, batch
        if worth_halving and (not self._suspect or trial.seconds > self._suspect[0]):
            self._suspect = trial.seconds, batch

    def slowest(self, look_closer: bool) -> Timing | None:
        """The slowest case and its time, if any case was timed alone or we `look_closer`."""
        if look_closer and self._suspect and len(self._suspect[1]) > 1:
            self._halve(*self._suspect, Limits(_SECONDS_FOR_OTHER_PARTS).start())
        if not self._slowest:
            return None
        seconds, case = self._slowest
        return Timing(seconds, self._sitting.subject.format.write(case.cases))

    def _halve(self, seconds: float, batch: Batch[P], clock: Deadline) -> None:
        margin = _PRECISION * self._sitting.allowance.seconds
        if not self._slowest:
            self._time(batch[:1])
        if len(batch) == 1 or (self._slowest and seconds <= self._slowest[0] + margin):
            return
        halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        timed = [(self._time(half), half) for half in halves]
        lighter, heavier = sorted(timed, key=lambda pair: pair[0])
        self._halve(*heavier, clock)
        if clock.remaining > 0:
            self._halve(*lighter, clock)

    def _time(self, batch: Batch[P]) -> float:
        trial = self._sitting.subject.trial(batch, self._sitting.allowance.patience)
        self.note(batch, trial)
        return trial.seconds


def near_the_limit(slowest: Timing | None, allowance: Allowance) -> list[str]:
    """A warning for a case that a slower judge might fail."""
    if slowest and allowance.seconds / 3 < slowest.seconds <= allowance.seconds:
        limit = f"over a third of the limit of {allowance.seconds:g} s"
        return [f"its slowest case takes {slowest.seconds:.2f} s, which is {limit}"]
    return []
