"""A Python function as the subject of a check."""

import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.judge.checker import Checker
from tempter.judge.exam import Sitting
from tempter.judge.execution.languages import Leeway
from tempter.judge.report import Report
from tempter.judge.subjects import Batch, Trial
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Mistake, Verdict, judge_answer
from tempter.solvers.interface import AnyResult
from tempter.solvers.returned import NoAnswer

_LEEWAY = Leeway(time=2, memory=2)


def check_function(checker: Checker[P], function: Callable[[P], object]) -> Report:
    """Search for a case on which the function fails, then shrink and explain it."""
    subject = FunctionSubject(function, checker.candidates[0], checker.exam.understand)
    blank = Report(getattr(function, "__name__", repr(function)), Verdict.ACCEPTED)
    allowance = checker.allowance(_LEEWAY)
    return checker.examine(Sitting(subject, checker.exam, allowance), blank)


class _TimeIsUp(BaseException):
    """Not an Exception, so that the function under test does not swallow it."""


@dataclass(frozen=True)
class FunctionSubject(Generic[P]):
    """Runs in this process, where a debugger and coverage can follow it."""

    function: Callable[[P], object]
    format: AnyFormat
    understand: Callable[[P, object], AnyResult]
    """Turns a puzzle and the returned value into an answer."""

    def trial(self, batch: Batch[P], seconds: float) -> Trial:
        """Call it on each case, until `seconds` have passed."""
        said: list[str] = []
        mistakes: list[Mistake] = []
        started, timed_out = time.process_time(), False
        try:
            with _alarm(seconds):
                for index, (case, expected) in enumerate(
                    zip(batch.cases, batch.solvable, strict=True)
                ):
                    text, mistake = self._call(index, case, expected)
                    said.append(text)
                    mistakes += filter(None, [mistake])
        except _TimeIsUp:
            timed_out = True
        first = mistakes[0] if mistakes else None
        answered = len(said) if first is None else first.case or 0
        used = time.process_time() - started
        return Trial(answered, first, "".join(said), timed_out, used)

    def _call(self, index: int, case: P, solvable: bool) -> tuple[str, Mistake | None]:
        try:
            returned = self.function(case)
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            message = f"it raised {error!r} at {where.filename}:{where.lineno}"
            return "", Mistake(Verdict.CRASH, message, index)
        try:
            result = self.understand(case, returned)
        except NoAnswer as fault:
            return f"{returned!r}\n", Mistake(Verdict.BAD_FORMAT, str(fault), index)
        except InvalidSolution as fault:
            return f"{returned!r}\n", Mistake(Verdict.WRONG_ANSWER, str(fault), index, fault.cells)
        if result.answer == "UNKNOWN":
            return "", Mistake(Verdict.BAD_FORMAT, f"it has no answer: {result.reason}", index)
        answer = result.answer == "YES" if result.solution is None else result.solution
        mistake = judge_answer(index, case, solvable, answer)
        is_plain = returned is None or isinstance(returned, bool | str)
        return f"{returned!r}\n" if mistake and not is_plain else f"{result.answer}\n", mistake


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Only the main thread gets signals, so in another one a function runs to its end."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise _TimeIsUp

    handler = signal.signal(signal.SIGALRM, ring)
    earlier = signal.setitimer(signal.ITIMER_REAL, min(seconds, 10**6))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, *earlier)
