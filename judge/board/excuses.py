"""Failures that show only that a board is beyond what a program prints, or what we can read."""

import re

from tempter.judge.exam import Failure, Sitting
from tempter.judge.subjects import ProgramSubject
from tempter.puzzles.board import Board
from tempter.puzzles.errors import BadFormat, Unclear, WrongHole, excerpt
from tempter.puzzles.formats.boards import Square
from tempter.puzzles.formats.freehand import Freehand
from tempter.puzzles.formats.patches import Label
from tempter.puzzles.judging import Verdict, judge_output

_WORD = re.compile(r"[^\W\d_]+|\.\.\.")


def excuse(sitting: Sitting[Board], failure: Failure[Board]) -> str | None:
    """There is none for a function, or where the user named a judge's format."""
    subject, trial = sitting.subject, failure.trial
    format, board = subject.format, failure.batch.cases[-1]
    if isinstance(subject, ProgramSubject) and isinstance(failure.mistake.error, Unclear):
        return f"{failure.mistake.message}, so its output does not show the tiling"
    is_free = isinstance(format, Square) and isinstance(format.labels, Freehand)
    if not (is_free and isinstance(subject, ProgramSubject) and len(failure.batch) == 1):
        return None
    if isinstance(failure.mistake.error, WrongHole):
        return _shared_mark(sitting, board, trial.output)
    if failure.mistake.verdict not in (Verdict.BAD_FORMAT, Verdict.CRASH):
        return None
    # What it prints for a board that it gets right tells a refusal from its usual prompts.
    others = (each for each in sitting.exam.probes(format) if each.height != board.height)
    usual = next((done for each in others if not (done := sitting.trial([each])).mistake), None)
    if usual is None:
        return None
    known = set(_WORD.findall(usual.output))
    news = [line for line in trial.output.splitlines() if not known.issuperset(_WORD.findall(line))]
    _, mistake = judge_output(format.one_case_a_run(), [board], [True], trial.output)
    if (
        news
        and mistake
        and isinstance(mistake.error, BadFormat)
        and "Exception" not in trial.output
    ):
        return f"it prints {excerpt(news[0].strip(), 80)}, and no whole grid"
    if trial.flooded and _shows_its_work(usual.output):
        return "it prints its steps, and they are more than we read"
    return None


def _shared_mark(sitting: Sitting[Board], board: Board, output: str) -> str | None:
    """A program that marks every hole with 99 has not covered it when tile 99 lies beside it."""
    marks, others = {_mark(board, output)}, 0
    for probe in sitting.exam.probes(sitting.subject.format):
        trial = sitting.trial([probe])
        marks.add(_mark(probe, trial.output))
        others += trial.mistake is None
    if others and len(marks) == 1:
        return f"it marks the hole with {marks.pop()}, which is also the label of a tile beside it"
    return None


def _mark(board: Board, output: str) -> Label | None:
    grid, [(row, col)] = Freehand().grid(board, output), board.holes
    return grid[row][col] if grid else None


def _shows_its_work(output: str) -> bool:
    """Whether the output for a small board has more lines than a grid and its prompts need."""
    return output.count("\n") > 12
