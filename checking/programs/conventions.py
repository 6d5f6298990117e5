"""Finding out which format a program follows, and how it copes outside the statement."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from tempter.checking.execution.program import NotBuilt, Program, build
from tempter.checking.execution.running import Command
from tempter.checking.programs.exam import Batch, Exam
from tempter.checking.programs.subjects import ProgramSubject
from tempter.puzzles.formats.base import ENDS_EARLY, AnyFormat
from tempter.puzzles.judging import Verdict

GUESSED = "a guess"

_MOST_HANGS = 3
_SANITIZED_SECONDS = 2
_RETYPINGS: dict[str, Callable[[str], str]] = {
    "lines end in CRLF": lambda text: text.replace("\n", "\r\n"),
    "lines have trailing spaces": lambda text: text.replace("\n", " \n"),
    "there are blank lines": lambda text: text.replace("\n", "\n\n"),
}


def detect(
    command: Command, exam: Exam, candidates: Sequence[AnyFormat], seconds: float
) -> tuple[AnyFormat, str]:
    """The format that the program follows best, and how sure that is."""
    if len(candidates) == 1:
        return candidates[0], ""
    probes = exam.batch(exam.probes())
    fits: list[_Fit] = []
    for candidate in candidates:
        fits.append(_fit(ProgramSubject(command, candidate), probes, seconds))
        if fits[-1].right == len(probes.cases) or sum(fit.hung for fit in fits) > _MOST_HANGS:
            break
    winner = max(fits, key=lambda fit: (2 * fit.right + fit.legible, fit.shaped))
    best: Any = winner.format
    if not winner.right:
        return best, f"{best.name} ({GUESSED})"
    if best.repeats and _reads_one_case(ProgramSubject(command, best), probes, seconds):
        best = replace(best, name=f"{best.name}, one case a run", repeats=False)
    return best, f"{best.name} (detected)"


class _Fit(NamedTuple):
    format: AnyFormat
    right: int
    legible: int
    """How many answers were wrong, but of the right form."""
    shaped: bool
    """Whether, if nothing else, the output has about a line for each row."""
    hung: bool


def _fit(subject: ProgramSubject, probes: Batch, seconds: float) -> _Fit:
    right = legible = 0
    for index in range(len(probes.cases)):
        trial = subject.trial(*probes.part(index, index + 1), seconds)
        right += trial.answered
        legible += bool(trial.mistake and trial.mistake.verdict is Verdict.WRONG_ANSWER)
        if not right + legible:
            break
    spare_lines = trial.output.count("\n") - probes.cases[index].height
    return _Fit(subject.format, right, legible, 0 <= spare_lines <= 2, trial.timed_out)


def _reads_one_case(subject: ProgramSubject, probes: Batch, seconds: float) -> bool:
    trial = subject.trial(*probes.part(0, 2), seconds)
    return trial.answered == 1 and bool(trial.mistake and ENDS_EARLY in trial.mistake.message)


def fragilities(subject: ProgramSubject, exam: Exam, seconds: float) -> Iterator[str]:
    """Warnings about inputs that the statement rules out, and that real files have anyway."""
    samples = exam.batch(exam.samples()[::-1][: 2 if subject.format.repeats else 1])
    retypings = dict(_RETYPINGS)
    if ending := subject.format.terminator:
        retypings[f"the final {ending.strip()!r} is missing"] = lambda t: t.removesuffix(ending)
    for condition, retype in retypings.items():
        trial = replace(subject, retype=retype).trial(*samples, seconds)
        if trial.mistake or trial.timed_out:
            outcome = trial.mistake.message if trial.mistake else "it does not end"
            yield f"if {condition}, {outcome}"


def sanitizer_findings(program: Program, judge: AnyFormat, exam: Exam, seed: int) -> Iterator[str]:
    try:
        subject = ProgramSubject(build(program, sanitize=True).command, judge)
    except NotBuilt as failure:
        yield f"not sanitized: {str(failure).splitlines()[0]}"
        return
    rng = Random(seed)
    batches = [batch for _, batch in islice(exam.opening(judge, rng), 6)]
    for batch in (*batches, exam.balanced(judge, rng, 2000, exam.tiers[0])):
        size = len(batch.cases) if judge.repeats else 1
        for begin in range(0, min(len(batch.cases), 20 * size), size):
            errors = subject.trial(*batch.part(begin, begin + size), _SANITIZED_SECONDS).errors
            if found := re.search(r".*runtime error.*|(?<=SUMMARY: ).*", errors):
                yield "the sanitizer found: " + re.sub(r"\S*/solution\.\w+", program.name, found[0])
                return
