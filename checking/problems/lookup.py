"""Finding the record of a puzzle by its name."""

from collections.abc import Callable

from tempter.checking.problems.board import Boards
from tempter.checking.problems.grid import AnyGridProblem
from tempter.checking.problems.maze import Mazes
from tempter.puzzles.formats import find_format
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import L_TROMINO, TileSet

_KINDS: dict[str, Callable[[TileSet], AnyGridProblem]] = {
    "maze": lambda _: Mazes(),
    "board": Boards,
}


def find_problem(name: str, tiles: TileSet | None = None) -> AnyGridProblem:
    """Raises InputError for an unknown puzzle, or for tiles where the puzzle has none."""
    find_format(name, None, tiles)
    return _KINDS[name](tiles or L_TROMINO)


def problem_of(puzzle: AnyPuzzle) -> AnyGridProblem:
    """The record whose cases are like this one: a board's have its tiles."""
    return find_problem(puzzle.kind).like(puzzle)
