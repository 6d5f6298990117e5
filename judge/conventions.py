"""Finding a program's convention, by trying a few small cases in each that it might follow.

A candidate is given its first probe, and is dropped unless the output can be read as an answer to
a case of that size. Candidates that differ only in what the numbers mean, such as whether they
count from 0, share that run, so hundreds of them cost a few dozen runs. The rest get every probe.

Nobody is accused without evidence that they were asked as they expect. That evidence is an answer
of the right size to every probe, or a right answer to several. Failing that there is no fit.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.judge.exam import Exam
from tempter.judge.execution.running import Command, Run
from tempter.judge.feeding import STDIN, Convention, Delivery, Feed
from tempter.judge.probing import Mark, Prober, ended_well
from tempter.judge.subjects import ProgramSubject
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import judge_output

_LINES_OF_AN_ANSWER = 4
_RUNS_OF_THE_USUAL_LAYOUTS = 12
_WANTED_SOMETHING_ELSE = re.compile(
    r"ValueError|EOFError|StopIteration|InputMismatch|NumberFormat|NoSuchElement|invalid_argument"
    r"|FileNotFound|No such file|ImportError|ModuleNotFound|TclError|Headless"
    r"|name '(raw_input|xrange)'"
)
_FAULT_OF_LOGIC = re.compile(
    r"Recursion|StackOverflow|call stack|IndexError|IndexOutOf|NullPointer"
)


class Basis(Enum):
    """Why a convention is taken to be the program's."""

    STATED = auto()
    """The user or the exercise says so."""
    FOLLOWED = auto()
    """Its answers show that it was understood."""
    OWN_CASES = auto()
    """Its answers can be read, but they are to cases of its own choosing."""
    CRASHES = auto()
    """It is a guess, since the program crashes however it is asked."""


@dataclass(frozen=True)
class Fit(Generic[P]):
    """A program's convention, with the probes that it answered rightly and what it printed."""

    convention: Convention
    basis: Basis = Basis.STATED
    answers: Sequence[tuple[P, str]] = ()
    stops_after_one: bool = False
    """Whether it takes one case a run, in a format that has several."""


@dataclass(frozen=True)
class NoFit:
    """What was tried in vain, and the run that tells most about it."""

    feeds: Sequence[Feed]
    runs: int
    given: Delivery
    done: Run


@dataclass(frozen=True)
class _Attempt(Generic[P]):
    """One candidate, and the marks for its probes. The last probe is the smallest."""

    convention: Convention
    probes: Sequence[P]
    marks: Sequence[Mark]

    @property
    def rights(self) -> int:
        return self.marks.count(Mark.RIGHT)

    @property
    def is_legible(self) -> bool:
        """Programs may well refuse the smallest case."""
        return all(self.marks[:-1] or self.marks)

    @property
    def is_perfect(self) -> bool:
        return self.rights == len(self.marks)

    def merit(self) -> tuple[bool, bool, bool, int]:
        """The smallest probe counts first: it is too small for a fault in the recursion."""
        return self.is_perfect, self.is_legible, self.marks[-1] is Mark.RIGHT, sum(self.marks)


def find_convention(
    command: Command, exam: Exam[P], formats: Sequence[AnyFormat], feeds: Sequence[Feed]
) -> Fit[P] | NoFit:
    """The convention that a program follows, of those with one of these formats and feeds."""
    return _Finder(command, exam).find(formats, feeds)


class _Finder(Generic[P]):
    def __init__(self, command: Command, exam: Exam[P]) -> None:
        self._command, self._exam, self._prober = command, exam, Prober(command, exam)

    def find(self, formats: Sequence[AnyFormat], feeds: Sequence[Feed]) -> Fit[P] | NoFit:
        usual = Convention(formats[0], feeds[0])
        is_only_format = len(formats) == 1 and usual.feed == STDIN
        if is_only_format and self._takes_the_statements_input(usual):
            return Fit(usual)
        candidates = [Convention(format, feed) for feed in feeds for format in formats]
        # A fault may show on the very first probe, so another opens a second round.
        attempts = self._attempts(candidates, opener=0) or self._attempts(candidates, opener=2)
        if attempts and (fit := self._settle(attempts)):
            return fit
        if is_only_format and not any(map(_is_a_named_file, feeds)) and self._always_fails():
            return Fit(usual)
        if crashing := self._crashing_however_asked(candidates):
            return Fit(crashing, Basis.CRASHES)
        given, done = max(self._prober.runs.items(), key=lambda run: _progress(run[1]))
        return NoFit(list(self._prober.feeds), len(self._prober.runs), given, done)

    def _attempts(self, candidates: Sequence[Convention], opener: int) -> list[_Attempt[P]]:
        """The candidates for which there is evidence, up to the first that is perfect."""
        found: list[_Attempt[P]] = []
        for candidate, probes in self._worth_trying(candidates, opener, found):
            is_right = self._prober.mark(candidate, probes[opener]) is Mark.RIGHT
            if not (is_right or opener or self._prober.mark(candidate, probes[1 % len(probes)])):
                continue  # Its answers do not grow with the case.
            convention = self._prober.with_its_ending(candidate, probes[opener])
            marks = self._prober.marks(convention, probes)
            attempt = _Attempt(convention, probes[: len(marks)], marks)
            if attempt.is_legible or attempt.rights > 1:
                found.append(attempt)
            if attempt.is_perfect:
                break
        return found

    def _worth_trying(
        self, candidates: Sequence[Convention], opener: int, found: Sequence[_Attempt[P]]
    ) -> Iterator[tuple[Convention, list[P]]]:
        """The candidates whose opening probe gets a legible answer, each with all its probes."""
        legible: dict[tuple[Delivery, int, type[AnyFormat]], bool] = {}
        for convention in candidates:
            probes = self._exam.probes(convention.format)
            if len(probes) <= opener or (convention.feed == STDIN and self._prober.ignores_stdin()):
                continue
            probe = probes[opener]
            given = ProgramSubject[P](self._command, convention).delivery([probe])
            # Once the layout is known, only what its numbers mean is still open.
            is_settled = self._prober.is_out_of_time or any(each.is_legible for each in found)
            if is_settled and given not in self._prober.runs:
                continue
            reading = given, probe.height, type(convention.format)
            if reading not in legible:
                legible[reading] = bool(self._prober.mark(convention, probe))
            if legible[reading]:
                yield convention, probes

    def _settle(self, attempts: Sequence[_Attempt[P]]) -> Fit[P] | None:
        best = max(attempts, key=_Attempt.merit)
        is_obeyed = any(2 * each.rights > len(each.marks) for each in attempts)
        if not is_obeyed and self._chooses_its_cases(best):
            return Fit(best.convention, Basis.OWN_CASES)
        convention, first = best.convention, next(iter(self._prober.runs.values()))
        outputs = {self._prober.run(convention, probe).output for probe in best.probes}
        if self._prober.ignores_stdin() and outputs == {first.output}:
            return None  # Nothing shows that the input reached it.
        right = [p for p, mark in zip(best.probes, best.marks, strict=True) if mark is Mark.RIGHT]
        answers = [(probe, self._prober.run(best.convention, probe).output) for probe in right]
        if convention.format.repeats and not self._prober.repeats(convention, right):
            single = replace(convention, format=convention.format.one_case_a_run())
            return Fit(single, Basis.FOLLOWED, answers, stops_after_one=True)
        return Fit(convention, Basis.FOLLOWED, answers)

    def _chooses_its_cases(self, attempt: _Attempt[P]) -> bool:
        """Whether it prints the same for cases of one size, or rightly answers other ones."""
        format = attempt.convention.format.one_case_a_run()
        outputs = {
            probe: self._prober.run(attempt.convention, probe).output for probe in attempt.probes
        }
        shown = {probe: self._exam.shown(format, probe, outputs[probe]) for probe in outputs}
        alike = [probe for probe in outputs if probe.height == attempt.probes[0].height]
        if not any(shown.values()):
            return False
        if len(alike) > 1 and len({outputs[probe] for probe in alike}) == 1:
            return True
        judged = (judge_output(format, [c], [True], outputs[p]) for p, c in shown.items() if c)
        return 2 * sum(answered for answered, _ in judged) > len(outputs)

    def _takes_the_statements_input(self, convention: Convention) -> bool:
        """Where an exercise has one format, a program that reads its input is held to that."""
        for probe in self._exam.probes(convention.format):
            done = self._prober.run(convention, probe)
            if done.timed_out or done.flooded:
                return True
            crashed = done.code != 0 and not _WANTED_SOMETHING_ELSE.search(done.errors)
            answers = self._exam.mentions_an_answer(done.output)
            if done.read_input and (crashed or answers or self._prober.mark(convention, probe)):
                return True
        return False

    def _always_fails(self) -> bool:
        """Whether every run failed, and none for want of some other input or library."""
        runs = self._prober.runs.values()
        return all(done.code and not _WANTED_SOMETHING_ELSE.search(done.errors) for done in runs)

    def _crashing_however_asked(self, candidates: Sequence[Convention]) -> Convention | None:
        """A candidate to show the crash in, if each input that it takes in ends in a fault."""
        typed = [done for given, done in self._prober.runs.items() if given.stdin]
        taken = [done for done in typed if not _WANTED_SOMETHING_ELSE.search(done.errors)]
        if len(typed) < _RUNS_OF_THE_USUAL_LAYOUTS or not all(map(_failed_by_itself, taken)):
            return None
        for convention in candidates:
            probes = self._exam.probes(convention.format)
            runs = (self._prober.run(convention, probe) for probe in probes)
            if probes and convention.feed == STDIN and taken and all(map(_failed_by_itself, runs)):
                return replace(convention, format=convention.format.one_case_a_run())
        return None


def _is_a_named_file(feed: Feed) -> bool:
    return bool(feed.file) and not feed.as_arguments


def _progress(done: Run) -> tuple[bool, bool, int]:
    """How far a run seems to have got."""
    return ended_well(done), done.read_input, min(done.output.count("\n"), _LINES_OF_AN_ANSWER)


def _failed_by_itself(done: Run) -> bool:
    by_a_signal = done.code < 0 and not (done.timed_out or done.flooded)
    return done.read_input and (by_a_signal or bool(_FAULT_OF_LOGIC.search(done.errors)))
