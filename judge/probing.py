"""Trying a program on small cases, called probes, to see whether it follows a convention."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.judge.exam import Exam
from tempter.judge.execution.running import Command, Run
from tempter.judge.feeding import STDIN, Convention, Delivery, Feed
from tempter.judge.subjects import ProgramSubject
from tempter.puzzles.errors import Unclear, WrongHole
from tempter.puzzles.judging import Verdict, judge_output

_SECONDS = 4.0
"""Of the program's own time. No candidate is begun after that."""
_LEAST_PROBES = 3
_QUICK_SECONDS = 0.3
_SLOWEST_START_SECONDS = 2.0


class Mark(IntEnum):
    """How an output answers a probe."""

    ILLEGIBLE = 0
    OTHER_CASE = 1
    WRONG = 2
    RIGHT = 3


class Prober(Generic[P]):
    """Runs a program once for each different input, whichever candidates ask for it."""

    def __init__(self, command: Command, exam: Exam[P]) -> None:
        self._command, self._exam = command, exam
        self.runs: dict[Delivery, Run] = {}
        self.feeds: list[Feed] = []
        self._patience, self._spent = _QUICK_SECONDS, 0.0

    @property
    def is_out_of_time(self) -> bool:
        """Whether the program has used up the time for probes."""
        return self._spent > _SECONDS

    def run(self, convention: Convention, probe: P) -> Run:
        """What the program does with this probe."""
        subject = ProgramSubject[P](self._command, convention)
        given = subject.delivery([probe])
        if given not in self.runs:
            done = subject.run([probe], self._patience)
            if not self.runs and done.timed_out and not done.flooded:  # It may be slow to start.
                self._spent += self._patience
                done = subject.run([probe], _SLOWEST_START_SECONDS)
            used = min(done.cpu_seconds, done.wall_seconds)
            if done.timed_out:
                self._spent += max(used, self._patience)
            else:
                self._spent += used
                if not done.flooded:
                    self._patience = max(self._patience, 3 * used)
            self.runs[given] = done
            if convention.feed not in self.feeds:
                self.feeds.append(convention.feed)
        return self.runs[given]

    def mark(self, convention: Convention, probe: P) -> Mark:
        """How it ended does not count: it may only be waiting for another case."""
        output, solvable = self.run(convention, probe).output, self._exam.kind.solvable([probe])
        answered, mistake = judge_output(
            convention.format.one_case_a_run(), [probe], solvable, output
        )
        if answered or mistake is None or isinstance(mistake.error, Unclear):
            return Mark.RIGHT
        if mistake.verdict is not Verdict.WRONG_ANSWER:
            return Mark.ILLEGIBLE
        return Mark.OTHER_CASE if isinstance(mistake.error, WrongHole) else Mark.WRONG

    def marks(self, convention: Convention, probes: Sequence[P]) -> list[Mark]:
        """A slow program is spared the last probes."""
        subject, marks = ProgramSubject[P](self._command, convention), []
        for index, probe in enumerate(probes):
            is_free = subject.delivery([probe]) in self.runs
            if index < _LEAST_PROBES or is_free or not self.is_out_of_time:
                marks.append(self.mark(convention, probe))
            else:
                break
        return marks

    def ignores_stdin(self) -> bool:
        """Whether it was offered standard input, and never read any."""
        runs = [done for given, done in self.runs.items() if given.stdin]
        return bool(runs) and not any(done.read_input for done in runs)

    def with_its_ending(self, convention: Convention, probe: P) -> Convention:
        """A program that answers and then fails may be asking for more, and can be told to stop."""
        first = self.run(convention, probe)
        if ended_well(first) or convention.feed != STDIN or self.is_out_of_time:
            return convention
        runs = [first]
        for format in self._exam.endings(convention.format):
            ended = replace(convention, format=format)
            runs.append(self.run(ended, probe))
            if ended_well(runs[-1]):
                return ended
        reads_on = len({(done.code, done.errors) for done in runs}) > 1 or first.flooded
        if reads_on and len(runs) > 1:
            return replace(convention, format=convention.format.one_case_a_run(), endless=True)
        return convention

    def repeats(self, convention: Convention, right: Sequence[P]) -> bool:
        """Whether it goes on to a second case, even if it then gets that one wrong."""
        if not right:
            return False
        subject = ProgramSubject[P](self._command, convention)
        trial = subject.trial(self._exam.batch([right[0], right[-1]]), 2 * self._patience)
        stopped = trial.mistake and trial.mistake.verdict is Verdict.BAD_FORMAT
        return trial.answered > 0 and not stopped


def ended_well(done: Run) -> bool:
    """Whether a run came to an ordinary end."""
    return done.code == 0 and not done.flooded
