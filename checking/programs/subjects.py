"""What is under test, a program or a Python function, and one trial of it on some cases."""

import re
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from tempter.checking.execution import running
from tempter.checking.execution.running import Command, Run
from tempter.puzzles.errors import BadFormat, InvalidSolution, excerpt
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Mistake, Verdict, judge_answer, judge_output

_OUT_OF_MEMORY = re.compile("MemoryError|bad_alloc")


@dataclass(frozen=True)
class Trial:
    answered: int
    """How many cases, from the first, were answered rightly."""
    mistake: Mistake | None
    output: str
    timed_out: bool
    seconds: float
    """Time on the processor, so that a busy machine accuses nobody."""
    megabytes: float = 0.0
    errors: str = ""


class Subject(Protocol):
    @property
    def format(self) -> AnyFormat: ...

    def trial(self, cases: Sequence[AnyPuzzle], solvable: Sequence[bool], seconds: float) -> Trial:
        """Give it the cases in one run, and stop it after `seconds`."""


@dataclass(frozen=True)
class ProgramSubject:
    command: Command
    format: AnyFormat
    retype: Callable[[str], str] = str
    """Changes how the input is laid out."""

    def run(self, cases: Sequence[AnyPuzzle], seconds: float) -> Run:
        most_output = (1 << 16) + 32 * len(cases) * self.format.answer_size(cases)
        text = self.retype(self.format.write(cases))
        return running.run(self.command, text, seconds, most_output)

    def trial(self, cases: Sequence[AnyPuzzle], solvable: Sequence[bool], seconds: float) -> Trial:
        done = self.run(cases, seconds)
        whole = done.code == 0 and not done.flooded
        answered, mistake = judge_output(self.format, cases, solvable, done.output, whole)
        starved = done.code != 0 and bool(_OUT_OF_MEMORY.search(done.errors))
        # A batch can fill the file for standard error, which a case alone would not.
        stopped = done.timed_out or (done.code == -signal.SIGXFSZ and len(cases) > 1)
        if done.flooded and not (mistake and mistake.verdict is Verdict.WRONG_ANSWER):
            mistake = Mistake(Verdict.BAD_FORMAT, "it prints far more than the answers")
        elif mistake is None and done.code != 0 and not stopped and not starved:
            mistake = _crash(done, all_right=answered == len(cases))
        megabytes = float("inf") if starved else done.megabytes
        used = min(done.cpu_seconds, done.wall_seconds)
        return Trial(answered, mistake, done.output, stopped, used, megabytes, done.errors)


def _crash(done: Run, all_right: bool) -> Mistake:
    lines = done.errors.strip().splitlines()
    telling = [line for line in lines if re.search("Error|Exception", line)] or lines
    said = f": {excerpt(telling[-1].strip(), 160)}" if telling else ""
    return Mistake(Verdict.CRASH, "its answers are right, but " * all_right + done.ending + said)


class _TimeIsUp(BaseException):
    """Not an Exception, so that the function under test does not swallow it."""


@dataclass(frozen=True)
class FunctionSubject:
    """Runs in this process, where a debugger and coverage can follow it."""

    function: Callable[[Any], object]
    format: AnyFormat
    understand: Callable[[Any, object], object]
    """Turns a puzzle and the returned value into a bare YES or NO, or a solution."""

    def trial(self, cases: Sequence[AnyPuzzle], solvable: Sequence[bool], seconds: float) -> Trial:
        said: list[str] = []
        mistakes: list[Mistake] = []
        started, timed_out = time.process_time(), False
        try:
            with _alarm(seconds):
                for index, (case, expected) in enumerate(zip(cases, solvable, strict=True)):
                    text, mistake = self._call(index, case, expected)
                    said.append(text)
                    mistakes += filter(None, [mistake])
        except _TimeIsUp:
            timed_out = True
        first = mistakes[0] if mistakes else None
        answered = len(said) if first is None else first.case or 0
        used = time.process_time() - started
        return Trial(answered, first, "".join(said), timed_out, used)

    def _call(self, index: int, case: AnyPuzzle, solvable: bool) -> tuple[str, Mistake | None]:
        try:
            returned = self.function(case)
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            message = f"it raised {error!r} at {where.filename}:{where.lineno}"
            return "", Mistake(Verdict.CRASH, message, index)
        try:
            answer = self.understand(case, returned)
        except (InvalidSolution, TypeError, ValueError, IndexError, OverflowError) as fault:
            invalid = isinstance(fault, InvalidSolution) and not isinstance(fault, BadFormat)
            verdict = Verdict.WRONG_ANSWER if invalid else Verdict.BAD_FORMAT
            return f"{returned!r}\n", Mistake(
                verdict, f"what it returned is no answer: {fault}", index
            )
        mistake = judge_answer(index, case, solvable, answer)
        if mistake and not isinstance(answer, bool):
            return f"{returned!r}\n", mistake
        return "NO\n" if answer is False else "YES\n", mistake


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
