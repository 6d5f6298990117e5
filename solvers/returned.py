"""What a plain function may return in answer to a puzzle, and what that means."""

from collections.abc import Callable, Iterable, Mapping, Sized
from reprlib import repr as briefly
from typing import Any

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.formats.labels import Labels
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.interface import AnyResult, Result, Status, Undecided

_WORDS = {"YES": True, "NO": False}


class NoAnswer(Undecided):
    """The value is none of those that answer a puzzle."""


def as_result(puzzle: AnyPuzzle, returned: object) -> AnyResult:
    """None and False are NO. True is a YES with nothing to verify. Raises NoAnswer.

    >>> as_result(Maze("SD", 1), [[0, 0], [0, 1]]).solution
    ((0, 0), (0, 1))
    """
    if isinstance(returned, Result):
        return returned
    if isinstance(returned, str):
        returned = _WORDS.get(returned, returned)
    try:
        if isinstance(returned, Iterable) and not isinstance(returned, str | Mapping):
            return Result.of(puzzle, _SOLUTIONS[puzzle.kind](puzzle, returned))
        if returned in (None, False, True):  # By equality, which takes in 0, 1 and NumPy's own.
            return Result(puzzle, Status.FEASIBLE if returned else Status.INFEASIBLE)
    except InvalidSolution:
        raise
    except (IndexError, OverflowError, TypeError, ValueError):
        pass
    raise NoAnswer(
        f"it returned {briefly(returned)}, and not an Encoding, True or False, a solution or None",
        Status.ERROR,
    )


def _path(maze: Maze, cells: Iterable[Any]) -> Path | None:
    """An empty list is NO, since every path has its start."""
    return maze.as_solution(cells) or None


def _tiling(board: Board, returned: Iterable[Any]) -> Tiling:
    """A list of tiles, or a grid in which the cells of a tile share a label."""
    parts = [list(part) for part in returned]
    if not parts or (isinstance(parts[0][0], Sized) and not isinstance(parts[0][0], str)):
        return Tiling(parts)
    if [len(row) for row in parts] != [board.width] * board.height:
        raise InvalidSolution(f"a grid of labels has {board.height} rows of {board.width}")
    return Labels(lenient=True).tiling(board, parts)


_SOLUTIONS: dict[str, Callable[[Any, Iterable[object]], Solution | None]] = {
    Maze.kind: _path,
    Board.kind: _tiling,
}
