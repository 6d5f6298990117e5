"""What a user's function may return in answer to a puzzle, and when that answer counts."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from reprlib import repr as briefly
from types import FrameType
from typing import Any

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.formats.labels import Labels
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.interface import AnyResult, Declined, Result, Status, Undecided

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


@contextmanager
def requiring_rules_read(case: object) -> Iterator[None]:
    """Raise Declined if the code that runs inside never mentions a rule that binds on the case.

    Such code has answered another question, and no verifier could tell that from its NO.
    """
    wanted = _attributes_to_read(case) if isinstance(case, Board) else set()
    if not wanted:
        yield
        return
    read: set[str] = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        module = str(frame.f_globals.get("__name__"))
        if event == "call" and not module.startswith("tempter.puzzles"):
            # A solver of ours that it calls honours the rules, or declines in turn.
            read.update(wanted if module == "tempter.solvers.run" else frame.f_code.co_names)

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(earlier)
    if unread := wanted - read:
        raise Declined(f"it does not read the board's `{min(unread)}`, so it cannot honour that")


def _attributes_to_read(board: Board) -> set[str]:
    """Return what a solver must read. `use_all` adds nothing if the copies just fill the board."""
    tiles = board.tiles
    wanted = {"tiles"} if tiles.no_flips or tiles.no_turns else set()
    if tiles.use_all and board.area != tiles.most_area:
        wanted.add("gaps" if tiles.gaps else "use_all")
    return wanted


def _path(maze: Maze, cells: Iterable[Any]) -> Path | None:
    """Return the cells as a path. An empty list is NO, since every path has its start."""
    return maze.as_solution(cells) or None


def _tiling(board: Board, returned: Iterable[Any]) -> Tiling:
    """Read a list of tiles, or a grid in which the cells of a tile share a label."""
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
