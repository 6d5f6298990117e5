import math
import subprocess
import sys
from dataclasses import dataclass

import pytest

from tempter.puzzles.board import Board
from tempter.puzzles.maze import Maze
from tempter.solvers import registry, run
from tempter.solvers.auto import Auto
from tempter.solvers.base import Ability
from tempter.solvers.interface import Limits, Result, Status
from tests.solvers.direct.brute import corner_to_corner, known_mazes

MAZE = Maze("SD", 2)


@dataclass
class Scripted:
    """Ends as it is told to. Unless it is given its seconds, it uses all that it is allowed."""

    name: str
    status: Status
    seconds: float | None = 0.1
    polls_deadline = True

    def declines(self, puzzle):
        return None

    def solve(self, puzzle, limits):
        seconds = self.seconds or limits.seconds
        return Result(puzzle, self.status, reason="stuck", solve_seconds=seconds)


@pytest.fixture
def follow(monkeypatch):
    def solve(*solvers, seconds=None):
        class Planned(Auto):
            def plan(self, puzzle):
                return ((solver.name, 2.0) for solver in solvers)

        by_name = {solver.name: registry.find("maze", solver) for solver in solvers}
        monkeypatch.setattr(registry, "find", lambda kind, name: by_name[name])
        return run.solve(Planned(), MAZE, Limits(seconds))

    return solve


def test_it_moves_on_and_adds_up_the_time(follow):
    result = follow(Scripted("a", Status.UNKNOWN, None), Scripted("b", Status.INFEASIBLE))
    assert (result.answer, result.solver, result.seconds) == ("NO", "b", 2.1)


def test_an_error_is_not_hidden(follow):
    assert follow(Scripted("a", Status.ERROR), Scripted("b", Status.INFEASIBLE)).status == "error"


def test_a_false_yes_is_caught_and_blamed_on_its_solver(follow):
    result = follow(Scripted("a", Status.FEASIBLE))
    assert (result.status, result.solver) == (Status.ERROR, "a")


def test_one_time_limit_covers_all_attempts(follow):
    stalling = [Scripted(name, Status.UNKNOWN, None) for name in "ab"]
    result = follow(*stalling, Scripted("c", Status.INFEASIBLE), seconds=3)
    assert result.status is Status.UNKNOWN
    assert result.reason == "the time limit of 3 s was reached, after trying a, b"


def test_it_says_why_each_gave_up(follow):
    result = follow(Scripted("a", Status.UNKNOWN), Scripted("b", Status.UNKNOWN))
    assert (result.status, result.reason) == (Status.UNKNOWN, "a: stuck; b: stuck")


@pytest.mark.parametrize(
    "puzzle",
    [corner_to_corner(side, side) for side in (2, 20, 200)]
    + [Board.rectangle(side, side) for side in (2, 20, 200)],
)
def test_every_plan_ends_with_a_complete_solver(puzzle):
    *_, (name, timeout) = registry.find(puzzle.kind, "auto").plan(puzzle)
    last = registry.find(puzzle.kind, name)
    assert timeout == math.inf
    assert Ability.GIVE_UP not in last.abilities
    assert last.declines(puzzle) is None


@pytest.mark.parametrize(
    ("puzzle", "answer", "solver"),
    [
        (corner_to_corner(3, 3, 8), "YES", "bitboard"),
        (corner_to_corner(60, 60, 3000), "YES", "stretch"),
        (Maze(["S.D" + "X" * 30, ".X." + "X" * 30, "..." + "X" * 30], 4), "NO", "separator"),
        (Board.rectangle(16, 16, [(3, 5)]), "YES", "recursive"),
        (Board.rectangle(3, 3), "NO", "backtrack"),
        (Board.rectangle(60, 61), "YES", "blocks"),
        (Board.rectangle(3, 201), "NO", "blocks"),
        (Board.rectangle(60, 61, tiles="domino"), "YES", "matching"),
    ],
)
def test_who_answers(puzzle, answer, solver):
    result = run.solve(registry.find(puzzle.kind, "auto"), puzzle, Limits())
    assert (result.answer, result.solver) == (answer, solver)


@pytest.mark.slow
def test_large_mazes():
    for maze, feasible in known_mazes("large")[::3]:
        result = run.solve(registry.find("maze", "auto"), maze, Limits())
        assert result.answer == ("YES" if feasible else "NO"), maze


def test_a_small_maze_loads_nothing_heavy():
    script = (
        "import sys; from tempter.puzzles.maze import Maze; "
        "from tempter.solvers import interface, registry; "
        "registry.find('maze', 'auto').solve(Maze('S./.D', 2), interface.Limits()); "
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
