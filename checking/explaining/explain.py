"""Why the answer is NO, in a few sentences and a drawing."""

from dataclasses import dataclass, replace
from functools import partial

from tempter.checking.cases.mazes import LengthOracle
from tempter.checking.certificates.reasons import AnyReason
from tempter.checking.explaining.allowance import Allowance
from tempter.checking.explaining.pictures import illustrate
from tempter.puzzles.board import Board
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.puzzles.picture import Picture, drawable, picture
from tempter.solvers.interface import Limits, Undecided

_PATIENCE_SECONDS = 10.0
"""For each part that an explanation can do without."""
_MOST_CELLS_FOR_LENGTHS = 49
_MOST_CELLS_FOR_CORES = 128 * 128
_NO_REASON = "No simple reason was found."


@dataclass(frozen=True)
class Explanation:
    text: str
    picture: Picture | None = None


def explain(puzzle: AnyPuzzle, limits: Limits, lengths: LengthOracle) -> Explanation:
    """What can be found within the limit about a puzzle that is believed to have no solution."""
    from tempter.checking.explaining.finding import any_reason  # Loads networkx and OR-Tools.

    allowance = Allowance(limits)
    try:
        reason = allowance.call(partial(any_reason, puzzle))
        told = allowance.call(partial(_told, puzzle, reason)) if reason else Explanation(_NO_REASON)
    except Undecided as failure:
        return Explanation(f"The search for a reason was cut short: {failure}.")
    if isinstance(puzzle, Board) and reason is None:
        return _by_core(puzzle, allowance)
    if isinstance(puzzle, Maze) and puzzle.area <= _MOST_CELLS_FOR_LENGTHS:
        return replace(told, text=f"{told.text} {_about_lengths(puzzle, lengths, allowance)}")
    return told


def _told(puzzle: AnyPuzzle, reason: AnyReason) -> Explanation:
    drawing, key = illustrate(puzzle, reason) if drawable(puzzle) else (None, "")
    return Explanation(f"{reason.check(puzzle)} {key}".rstrip(), drawing)


def _about_lengths(maze: Maze, lengths: LengthOracle, allowance: Allowance) -> str:
    try:
        [feasible] = allowance.call(partial(lengths, [maze]), _PATIENCE_SECONDS)
    except Undecided as failure:
        return f"Other lengths were not tried to the end: {failure}."
    if maze.steps in feasible:
        return f"A second search finds a path for T = {maze.steps}, so the NO is in doubt."
    if not feasible:
        return "No T has a path."
    return f"Paths exist for T = {', '.join(map(str, feasible))}."


def _by_core(board: Board, allowance: Allowance) -> Explanation:
    from tempter.checking.explaining.cores import core, minimal_core  # Loads python-sat.

    if board.area > _MOST_CELLS_FOR_CORES or not drawable(board):
        return Explanation(_NO_REASON)
    try:
        cells = allowance.call(partial(core, board), _PATIENCE_SECONDS)
    except Undecided as failure:
        return Explanation(f"{_NO_REASON} The search for cells at fault was cut short: {failure}.")
    if cells is None:
        return Explanation(f"{_NO_REASON} A SAT solver finds a tiling, so the NO is in doubt.")
    try:
        cells = allowance.call(partial(minimal_core, board, cells), _PATIENCE_SECONDS)
        size = "though with any one left out the rest can"
    except Undecided:
        size = "though fewer may be at fault"
    finding = f"A SAT solver finds that the {len(cells)} cells in brackets cannot all be covered"
    return Explanation(f"{_NO_REASON} {finding}, {size}.", picture(board, marked=cells))
