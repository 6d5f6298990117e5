"""Limits, verification, options and plug-ins."""

import json
import os
import time
from importlib import metadata
from typing import Literal

import pytest

import tempter
from tempter import Board, InputError, Maze, Result, Status, Undecided
from tempter.solvers import registry, resources
from tempter.solvers.options import share_out
from tests.support import EXAMPLES

MAZE = Maze("S./.D", 2)


class Scripted:
    name = "scripted"

    def __init__(self, action):
        self.action = action

    def declines(self, puzzle):
        return None

    def solve(self, puzzle, limits):
        return self.action(puzzle)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "status", "reason"),
    [
        (lambda maze: Result.of(maze, [(0, 0), (1, 1)]), Status.ERROR, "step 1 jumps"),
        (lambda maze: Result.of(maze, [1, 2, 3]), Status.ERROR, "invalid solution"),
        (lambda maze: Result(maze, Status.FEASIBLE), Status.ERROR, "gave none"),
        (lambda maze: False, Status.ERROR, "must return a Result"),
        (lambda maze: json.loads(""), Status.ERROR, f"(char 0) (at {__file__}:"),
        (lambda maze: 1 / 0, Status.ERROR, f"ZeroDivisionError: division by zero (at {__file__}:"),
        (lambda maze: os.abort(), Status.ERROR, "signal 6"),
        (lambda maze: exit(7), Status.ERROR, "7"),
        (lambda maze: time.sleep(1000), Status.UNKNOWN, "time limit of 0.3 s"),
        (lambda maze: time.sleep(0.35) or Result.of(maze, None), Status.UNKNOWN, "time limit"),
    ],
)
def test_a_solver_that_misbehaves_costs_one_case(action, status, reason):
    limit = 0.3 if status is Status.UNKNOWN else None
    result = tempter.solve(MAZE, Scripted(action), time_limit=limit)
    assert (result.status, result.solution, result.answer) == (status, None, "UNKNOWN")
    assert reason in result.reason
    assert tempter.solve(MAZE, Scripted(lambda maze: Result.of(maze, None))).answer == "NO"


def test_a_solution_has_one_type_whatever_the_solver_gave():
    path = Scripted(lambda maze: Result.of(maze, [[0, 0], [0, 1], [1, 1]]))
    tiles = Scripted(lambda board: Result.of(board, [list(board.cells())]))
    assert tempter.solve(MAZE, path).solution == ((0, 0), (0, 1), (1, 1))
    assert tempter.solve(Board("X./.."), tiles).solution == tempter.Tiling(
        [[(0, 1), (1, 0), (1, 1)]]
    )


def test_a_result_has_no_truth_value_and_draws_itself():
    result = tempter.solve(MAZE)
    with pytest.raises(TypeError, match="not true or false"):
        bool(result)
    assert result._repr_svg_().startswith("<svg")
    assert str(result).startswith("YES (bitboard)\n S")


@pytest.mark.parametrize("seconds", [0, -1, float("nan")])
def test_a_time_limit_is_above_zero(seconds):
    with pytest.raises(InputError, match="above 0"):
        tempter.solve(MAZE, time_limit=seconds)


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["cpsat", "sat", "dlx", "backtrack"])
def test_a_list_that_is_cut_short_raises(solver):
    with pytest.raises(Undecided):
        list(tempter.solutions(Board.rectangle(12, 12), solver, time_limit=0.05))


def test_a_list_that_ends_at_its_deadline_is_not_taken_for_whole():
    quitter = Scripted(None)
    quitter.solutions = lambda maze, limits: time.sleep(limits.seconds + 0.01) or ()
    with pytest.raises(Undecided, match="time limit"):
        tempter.count(MAZE, quitter, time_limit=0.1)


@pytest.mark.slow
def test_solving_while_a_list_is_open():
    paths = tempter.solutions(MAZE, "sat")
    first = next(paths)
    assert tempter.solve(MAZE, "sat").answer == "YES"
    assert len({first, *paths}) == 2


def test_a_model_that_would_not_fit_is_declined(monkeypatch):
    monkeypatch.setattr(resources, "memory_budget", lambda: 2**30)
    result = tempter.solve(Board.rectangle(2048, 2048, [(0, 0)]), "cpsat")
    assert result.status is Status.UNSUPPORTED
    assert "1.0 GB may be used" in result.reason


@pytest.mark.parametrize(
    ("spec", "hint"),
    [
        ("cpsta", "Did you mean 'cpsat'"),
        ("sat:engin=glucose4", "Did you mean 'engine'"),
        ("sat:engine=glucos4", "Did you mean 'glucose4'"),
        ("sat:amo=pairwize", "Did you mean 'pairwise'"),
        ("cpsat:windows", "needs a value"),
        ("cpsat:seed=1,seed=2", "given twice"),
        ("cpsat:windows=of", "Did you mean 'off'"),
        ("cpsat:seed=x", "takes a number"),
        ("cpsat:workers=0", "workers runs from 1"),
        ("missing.py:encode", "cannot read missing.py"),
        (f"{EXAMPLES}/own_model.py:encod", "Did you mean 'encode'"),
    ],
)
def test_a_mistyped_solver_gets_the_nearest_match(spec, hint):
    with pytest.raises(InputError, match=hint):
        registry.find("maze", spec)


def test_a_files_encoder_takes_options(file):
    source = (EXAMPLES / "own_model.py").read_text().replace("(maze):", "(maze, *, ban=False):")
    model = file(source.replace("    # The formula", "    if ban: cnf.add([])\n    #"), "mine.py")
    assert tempter.solve(MAZE, f"{model}:encode").answer == "YES"
    assert tempter.solve(MAZE, f"{model}:encode:ban=on").answer == "NO"


def test_a_package_adds_a_solver_by_an_entry_point(monkeypatch):
    point = metadata.EntryPoint(
        "maze.theirs", "tempter.solvers.reference.backtracking:MazeBacktrack", ""
    )
    monkeypatch.setattr(metadata, "entry_points", lambda group: [point])
    assert tempter.solve(MAZE, "theirs:reach=off").solver == "theirs:reach=off"
    assert "theirs" in registry.names("maze")
    assert "theirs" not in registry.names("board")


def test_an_option_may_choose_among_numbers():
    def encode(maze, *, depth: Literal[1, 2] = 1): ...

    assert share_out("depth=2", [encode]) == [{"depth": 2}]
    with pytest.raises(InputError, match="value for depth"):
        share_out("depth=3", [encode])


def test_mip_lists_nothing_if_its_engine_is_not_trusted():
    with pytest.raises(Undecided, match="cannot list"):
        list(tempter.solutions(Maze("S./.D", 4), "mip:trust=false"))
