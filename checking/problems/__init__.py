"""The maze, the board and CNF formulas, each as a Problem, and how a problem is found by name."""

from tempter.checking.problem import Problem
from tempter.checking.problems.board import Boards
from tempter.checking.problems.grid import AnyGridProblem
from tempter.checking.problems.maze import Mazes
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import L_TROMINO, TileSet
from tempter.solvers import plugins


def find_problem(name: str, tiles: TileSet | None = None) -> AnyGridProblem:
    """Return a puzzle's problem. Raises InputError for an unknown one, or for a maze with tiles."""
    find_format(name, None, tiles)
    return Mazes() if name == Mazes.name else Boards(tiles or L_TROMINO)


def problem_of(puzzle: AnyPuzzle) -> AnyGridProblem:
    """Return the problem whose cases are like this one: a board's have its tiles."""
    return find_problem(puzzle.kind).like(puzzle)


def load_problem(given: object) -> Problem:
    """Return a user's problem, from itself, from its class, or from `file.py:Name`."""
    found = plugins.find_in_file(*given.rsplit(":", 1)) if isinstance(given, str) else given
    if isinstance(found, type) and issubclass(found, Problem):
        found = Problem().call_trusted(found.__name__, found)
    if not isinstance(found, Problem):
        raise InputError(f"{given} is no problem: make it a subclass of tempter.Problem")
    return found
