"""One time limit, shared among several pieces of work on a case."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from tempter.solvers import worker
from tempter.solvers.interface import AnyResult, Limits, Status, Undecided, out_of_time

T = TypeVar("T")
R = TypeVar("R", bound=AnyResult)


class SharedLimit:
    """Counts only the work itself: starting a worker and its imports are free."""

    def __init__(self, limits: Limits) -> None:
        self._seconds = limits.seconds or math.inf
        self.spent = 0.0

    def call(self, task: Callable[[], T], patience: float = math.inf) -> T:
        """Run the task in a worker, for at most `patience`. Raises Undecided if it cannot end."""
        seconds, began = min(self._left(), patience), time.perf_counter()
        try:
            value, took = worker.call(partial(_timed, task), seconds)
        except Undecided:
            self.spent += time.perf_counter() - began
            self._left()  # If the time is up, name the user's limit and not what was left of it.
            raise
        self.spent += took
        return value

    def solve(self, runner: Callable[[Limits], R], patience: float = math.inf) -> R:
        """Run a solver for what is left of the limit, or for at most `patience`."""
        left = min(self._left(), patience)
        result = runner(Limits(None if math.isinf(left) else left))
        self.spent += result.seconds
        if result.status is Status.UNKNOWN:
            self._left()
        return result

    def _left(self) -> float:
        if self.spent >= self._seconds:
            raise out_of_time(self._seconds)
        return self._seconds - self.spent


def _timed(task: Callable[[], T], _emit: object) -> tuple[T, float]:
    began = time.perf_counter()
    return task(), time.perf_counter() - began
