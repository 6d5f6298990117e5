"""Finding out which format a program follows."""

from collections.abc import Sequence
from typing import NamedTuple

from tempter.checking.execution.running import Command
from tempter.checking.kind import P
from tempter.checking.programs.exam import Exam
from tempter.checking.programs.subjects import Batch, ProgramSubject
from tempter.puzzles.errors import EndsEarly
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.judging import Verdict

_MOST_HANGS = 3


class Fit(NamedTuple):
    """The format that a program follows best, a remark on it, and whether nothing was right."""

    format: AnyFormat
    remark: str = ""
    guessed: bool = False


def find_convention(
    command: Command, exam: Exam[P], candidates: Sequence[AnyFormat], seconds: float
) -> Fit:
    """Try a few small cases in each candidate."""
    if len(candidates) == 1:
        return Fit(candidates[0])
    probes = exam.batch(exam.probes())
    scores: list[_Score] = []
    for candidate in candidates:
        scores.append(_score(ProgramSubject(command, candidate), probes, seconds))
        if (
            scores[-1].right == len(probes.cases)
            or sum(score.hung for score in scores) > _MOST_HANGS
        ):
            break
    winner = max(scores, key=lambda score: (2 * score.right + score.legible, score.shaped))
    best = winner.format
    if not winner.right:
        return Fit(best, f"{best.name} (a guess)", guessed=True)
    if best.repeats and _reads_one_case(ProgramSubject(command, best), probes, seconds):
        return Fit(best.one_case_a_run(), f"{best.name}, one case a run (detected)")
    return Fit(best, f"{best.name} (detected)")


class _Score(NamedTuple):
    format: AnyFormat
    right: int
    legible: int
    """How many answers were wrong, but of the right form."""
    shaped: bool
    """Whether, if nothing else, the output has about a line for each row."""
    hung: bool


def _score(subject: ProgramSubject[P], probes: Batch[P], seconds: float) -> _Score:
    right = legible = 0
    for index in range(len(probes.cases)):
        trial = subject.trial(probes[index : index + 1], seconds)
        right += trial.answered
        legible += bool(trial.mistake and trial.mistake.verdict is Verdict.WRONG_ANSWER)
        if not right + legible:
            break
    spare_lines = trial.output.count("\n") - probes.cases[index].height
    return _Score(subject.format, right, legible, 0 <= spare_lines <= 2, trial.timed_out)


def _reads_one_case(subject: ProgramSubject[P], probes: Batch[P], seconds: float) -> bool:
    trial = subject.trial(probes[:2], seconds)
    return trial.answered == 1 and bool(
        trial.mistake and isinstance(trial.mistake.error, EndsEarly)
    )
