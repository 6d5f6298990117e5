"""Finding a program's convention, by trying a few small cases, called probes, in each.

A candidate is given its first probe, and is dropped unless the output can be read as an answer to
a case of that size. Candidates that differ only in what the numbers mean, such as whether they
count from 0, share that run, so hundreds of them cost a few dozen runs. The rest get every probe.

Nobody is accused without evidence that they were asked as they expect. That evidence is an answer
of the right size to every probe, or a right answer to several. Failing that it is unsupported.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Generic

from tempter.checking.problems.grid import P
from tempter.judge.execution.running import ProgramRun
from tempter.judge.failures import judge_own_cases
from tempter.judge.plan import ProgramSession
from tempter.judge.report import FormatOptions, Remedy, Report
from tempter.judge.runs import MODES, STDIN, Convention, ProgramInput, describe_mode
from tempter.puzzles.errors import Unclear, WrongHole, excerpt
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Verdict, judge_output

_SECONDS = 4.0
"""Of the program's own time. No candidate is begun after that."""
_QUICK_SECONDS, _SLOWEST_START_SECONDS = 0.3, 2.0
_LEAST_PROBES = 3
_SAYS_YES_OR_NO = re.compile(r"(yes|no)\W*$", re.I | re.M)
_ENDLESS = "no input that we tried makes it stop asking, so only its answers were judged"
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


class Mark(IntEnum):
    """How an output answers a probe."""

    ILLEGIBLE = 0
    OTHER_CASE = 1
    WRONG = 2
    RIGHT = 3


@dataclass(frozen=True)
class _Marked(Generic[P]):
    """One candidate, and the marks for its probes. The last probe is the smallest."""

    convention: Convention
    probes: Sequence[P]
    marks: Sequence[Mark]

    @property
    def rights(self) -> int:
        return self.marks.count(Mark.RIGHT)

    @property
    def is_legible(self) -> bool:
        """Whether every answer could be read, but for the smallest, which programs may refuse."""
        return all(self.marks[:-1] or self.marks)

    @property
    def is_perfect(self) -> bool:
        return self.rights == len(self.marks)

    def merit(self) -> tuple[bool, bool, bool, int]:
        """Return its rank. The smallest probe counts first, as it needs no recursion."""
        return self.is_perfect, self.is_legible, self.marks[-1] is Mark.RIGHT, sum(self.marks)


class ConventionFinder(Generic[P]):
    """Probes a program. It is run once for each different input, whichever candidates ask."""

    def __init__(self, session: ProgramSession[P], report: Report) -> None:
        """Start from a session in the likeliest convention, and the report so far."""
        self._session, self._plan, self._report = session, session.plan, report
        self._runs: dict[ProgramInput, ProgramRun] = {}
        self._legible: set[ProgramRun] = set()
        self._timeout, self._spent = _QUICK_SECONDS, 0.0

    def find(
        self, formats: Sequence[AnyFormat], modes: Sequence[str]
    ) -> tuple[Convention | None, Report]:
        """Return the convention, and the report that names it. With None, the report is final."""
        usual = self._session.convention
        is_only_format = len(formats) == 1 and usual.mode == STDIN
        if is_only_format and self._takes_the_statements_input(usual):
            return usual, self._report
        if is_only_format and self._is_of_another_exercise():
            return None, self._unsupported("it never said YES or NO", [STDIN])
        candidates = [Convention(format, mode) for mode in modes for format in formats]
        # A fault may show on the very first probe, so another opens a second round.
        attempts = self._attempts(candidates, opener=0) or self._attempts(candidates, opener=2)
        if attempts and (settled := self._settle(attempts)):
            return settled
        names_a_file = any(mode not in MODES for mode in modes)
        if is_only_format and not names_a_file and all(map(_is_a_crash, self._runs.values())):
            return usual, self._report
        if crashing := self._crashing_however_asked(candidates):
            guess = f"{crashing.format.name} (a guess: it crashes however it is asked)"
            return crashing, replace(self._report, convention=guess)
        return None, self._unsupported("", modes)

    def _session_in(self, convention: Convention) -> ProgramSession[P]:
        return replace(self._session, convention=convention)

    def _run(self, convention: Convention, probe: P) -> ProgramRun:
        session = self._session_in(convention)
        if (given := session.input_for([probe])) not in self._runs:
            done = session.run([probe], self._timeout)
            if not self._runs and done.timed_out and not done.flooded:  # It may be slow to start.
                self._spent += self._timeout
                done = session.run([probe], _SLOWEST_START_SECONDS)
            self._spent += max(done.seconds, self._timeout if done.timed_out else 0)
            if not (done.timed_out or done.flooded):
                self._timeout = max(self._timeout, 3 * done.seconds)
            self._runs[given] = done
        return self._runs[given]

    def _may_run(self, convention: Convention, probe: P) -> bool:
        """Return whether there is time for this probe, or it has been run already."""
        return (
            self._spent <= _SECONDS or self._session_in(convention).input_for([probe]) in self._runs
        )

    def _mark(self, convention: Convention, probe: P) -> Mark:
        """Mark the output. How the run ended does not count: it may be waiting for another case."""
        done, format = self._run(convention, probe), convention.format.one_case_a_run()
        solvable = self._plan.kind.solvable([probe])
        answered, mistake = judge_output(format, [probe], solvable, done.output)
        if mistake and not answered and mistake.verdict is not Verdict.WRONG_ANSWER:
            return Mark.ILLEGIBLE
        self._legible.add(done)
        if answered or mistake is None or isinstance(mistake.error, Unclear):
            return Mark.RIGHT
        return Mark.OTHER_CASE if isinstance(mistake.error, WrongHole) else Mark.WRONG

    def _ignores_stdin(self) -> bool:
        runs = [done for given, done in self._runs.items() if given.stdin]
        return bool(runs) and not any(done.read_input for done in runs)

    def _attempts(self, candidates: Sequence[Convention], opener: int) -> list[_Marked[P]]:
        """Return the candidates for which there is evidence, up to the first that is perfect."""
        found: list[_Marked[P]] = []
        for candidate, probes in self._worth_trying(candidates, opener, found):
            is_right = self._mark(candidate, probes[opener]) is Mark.RIGHT
            if not (is_right or opener or self._mark(candidate, probes[1 % len(probes)])):
                continue  # Its answers do not grow with the case.
            convention, marks = self._with_its_ending(candidate, probes[opener]), list[Mark]()
            for probe in probes:
                if len(marks) >= _LEAST_PROBES and not self._may_run(convention, probe):
                    break  # A slow program is spared the last probes.
                marks.append(self._mark(convention, probe))
            attempt = _Marked(convention, probes[: len(marks)], marks)
            if attempt.is_legible or attempt.rights > 1:
                found.append(attempt)
            if attempt.is_perfect:
                break
        return found

    def _worth_trying(
        self, candidates: Sequence[Convention], opener: int, found: Sequence[_Marked[P]]
    ) -> Iterator[tuple[Convention, list[P]]]:
        """Yield the candidates whose opening probe gets a legible answer, each with its probes."""
        legible: dict[tuple[ProgramInput, int, type[AnyFormat]], bool] = {}
        for convention in candidates:
            probes = self._plan.probes(convention.format)
            if len(probes) <= opener or (convention.mode == STDIN and self._ignores_stdin()):
                continue
            probe = probes[opener]
            given = self._session_in(convention).input_for([probe])
            # Once the layout is known, only what its numbers mean is still open.
            is_settled = self._spent > _SECONDS or any(each.is_legible for each in found)
            if is_settled and given not in self._runs:
                continue
            done = self._run(convention, probe)
            if done.signalled and done.read_input and not done.output:
                # Its answer may have been lost in a buffer, when it found no further case.
                endings = self._plan.endings(convention.format)
                convention = Convention(endings[0]) if endings else convention
            reading = given, probe.height, type(convention.format)
            if reading not in legible:
                legible[reading] = bool(self._mark(convention, probe))
            if legible[reading]:
                yield convention, probes

    def _with_its_ending(self, convention: Convention, probe: P) -> Convention:
        """Add the word that stops a program which answers and then fails in asking for more."""
        runs = [self._run(convention, probe)]
        if runs[0].ended_well or convention.mode != STDIN or self._spent > _SECONDS:
            return convention
        for format in self._plan.endings(convention.format):
            runs.append(self._run(Convention(format), probe))
            if runs[-1].ended_well:
                return Convention(format)
        reads_on = len({(done.code, done.errors) for done in runs}) > 1 or runs[0].flooded
        if reads_on and len(runs) > 1:
            return Convention(convention.format.one_case_a_run(), endless=True)
        return convention

    def _settle(self, attempts: Sequence[_Marked[P]]) -> tuple[Convention | None, Report] | None:
        """Choose the best attempt, unless nothing shows that the input reached the program."""
        best = max(attempts, key=_Marked.merit)
        convention, format, mode = best.convention, best.convention.format, best.convention.mode
        outputs = {probe: self._run(convention, probe).output for probe in best.probes}
        is_obeyed = any(2 * each.rights > len(each.marks) for each in attempts)
        if not is_obeyed and self._chooses_its_cases(format.one_case_a_run(), outputs):
            return None, judge_own_cases(self._session_in(convention), self._report)
        first = next(iter(self._runs.values()))
        if self._ignores_stdin() and set(outputs.values()) == {first.output}:
            return None
        right = [p for p, mark in zip(best.probes, best.marks, strict=True) if mark is Mark.RIGHT]
        name = format.name if mode == STDIN else f"{format.name}, fed {describe_mode(mode)}"
        if format.repeats and not self._repeats(convention, right):
            convention = replace(convention, format=format.one_case_a_run())
            name += ", one case a run"
        options = self._options(convention, {probe: outputs[probe] for probe in right})
        options = replace(options, feed=None if mode == STDIN else mode)
        report = replace(self._report, convention=f"{name} (detected)", statement=options)
        warnings = self._plan.warnings(format) + ([_ENDLESS] if convention.endless else [])
        return convention, report.warned(*warnings)

    def _options(self, convention: Convention, outputs: dict[P, str]) -> FormatOptions:
        """Return how to state it. A judge's format is named only if these outputs keep to it."""
        *strict, loosest = self._plan.options_for(convention.format)
        for each in strict if outputs and not convention.endless else []:
            [format] = self._plan.formats(each.format, each.template)
            if not any(judge_output(format, [case], [True], outputs[case])[1] for case in outputs):
                return each
        return loosest

    def _repeats(self, convention: Convention, right: Sequence[P]) -> bool:
        """Return whether it goes on to a second case, even if it then gets that one wrong."""
        if not right:
            return False
        batch = self._plan.batch([right[0], right[-1]])
        judged = self._session_in(convention).judge_batch(batch, 2 * self._timeout)
        stopped = judged.mistake and judged.mistake.verdict is Verdict.BAD_FORMAT
        return judged.answered > 0 and not stopped

    def _chooses_its_cases(self, format: AnyFormat, outputs: dict[P, str]) -> bool:
        """Return whether it prints the same for cases of one size, or rightly answers others."""
        shown = {probe: self._plan.case_shown(format, probe, outputs[probe]) for probe in outputs}
        alike = [outputs[probe] for probe in outputs if probe.height == next(iter(outputs)).height]
        if any(shown.values()) and len(set(alike)) == 1 < len(alike):
            return True
        judged = (judge_output(format, [c], [True], outputs[p]) for p, c in shown.items() if c)
        return 2 * sum(answered for answered, _ in judged) > len(outputs)

    def _takes_the_statements_input(self, convention: Convention) -> bool:
        """Return whether it reads the exercise's one format, and so is held to that."""
        has_failed = False
        for probe in self._plan.probes(convention.format):
            done = self._run(convention, probe)
            is_stuck = done.timed_out or done.flooded
            has_failed |= is_stuck or (done.read_input and _is_a_crash(done))
            says = _SAYS_YES_OR_NO.search(done.output)
            if done.read_input and (says or self._mark(convention, probe)):
                return True
            if has_failed and not self._is_of_another_exercise():
                return True
        return False

    def _is_of_another_exercise(self) -> bool:
        """Return whether it reads a maze, and YES or NO is neither in its output nor its files."""
        runs, files = self._runs.values(), self._session.program.files
        return (
            self._plan.kind.name == "maze"
            and any(done.read_input for done in runs)
            and not any(re.search(r"YES|NO|Yes|\byes", done.output) for done in runs)
            and not any(re.search("YES|Yes|yes", file.text) for file in files)
        )

    def _crashing_however_asked(self, candidates: Sequence[Convention]) -> Convention | None:
        """Return a candidate to show the crash in, if each input that it takes ends in a fault."""
        typed = [done for given, done in self._runs.items() if given.stdin]
        taken = [done for done in typed if not _WANTED_SOMETHING_ELSE.search(done.errors)]
        if len(typed) < _RUNS_OF_THE_USUAL_LAYOUTS or not all(map(_failed_by_itself, taken)):
            return None
        for convention in candidates:
            probes = self._plan.probes(convention.format)
            runs = (self._run(convention, probe) for probe in probes)
            if probes and convention.mode == STDIN and taken and all(map(_failed_by_itself, runs)):
                return Convention(convention.format.one_case_a_run())
        return None

    def _unsupported(self, cause: str, modes: Sequence[str]) -> Report:
        """Return the report on a program that we could not ask, with the run that tells most."""

        def progress(given: ProgramInput) -> tuple[bool, bool, bool, int]:
            done = self._runs[given]
            lines = min(done.output.count("\n"), _LINES_OF_AN_ANSWER)
            return done.read_input, done.ended_well, done not in self._legible, lines

        given, session = max(self._runs, key=progress), self._session
        done, output = self._runs[given], session.built.in_given_names(self._runs[given].output)
        if not done.ended_well and (obstacle := session.obstacle(done)):
            return self._report.stopped_by(obstacle)
        did = f"it printed {excerpt(output.strip(), 200) if output.strip() else 'nothing'}"
        if done.timed_out or done.code:
            did += f", and {'did not end' if done.timed_out else session.describe_ending(done)}"
        if self._ignores_stdin():
            cause = "it reads nothing from standard input, and no other way fits it"
        elif done.ended_well and done.read_input and output.count("\n") > 1:
            cause = cause or "its output could not be read as an answer"
        text = given.stdin or "".join(text for _, text in given.files) or " ".join(given.arguments)
        message = (
            f"{cause or 'no convention that we know fits it'}: we tried {len(self._runs)} inputs, "
            f"{', '.join(map(describe_mode, modes))}. Given {excerpt(text.strip())}, {did}"
        )
        return self._report.unsupported(message, Remedy.CONVENTION)


def _is_a_crash(done: ProgramRun) -> bool:
    """Return whether it failed, and not for want of some other input or a library."""
    return done.code != 0 and not _WANTED_SOMETHING_ELSE.search(done.errors)


def _failed_by_itself(done: ProgramRun) -> bool:
    return done.read_input and (done.signalled or bool(_FAULT_OF_LOGIC.search(done.errors)))
