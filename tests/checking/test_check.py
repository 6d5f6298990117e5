"""`tempter.check` on functions."""

import time
from functools import partial

import pytest
from pysat.examples.genhard import PHP
from pysat.solvers import Solver

import tempter
from tempter import Maze
from tests.checking import specimens
from tests.support import every_path


@pytest.mark.usefixtures("no_blame")
def test_a_function_fails_with_the_shrunk_case_drawn():
    def no_detours(maze):
        return bool(every_path(maze)) and not every_path(Maze(maze.rows, max(maze.steps - 2, 0)))

    with pytest.raises(AssertionError, match=r"(?s)NO from no_detours.*2 2 3.* S"):
        tempter.check("maze", no_detours)


@pytest.mark.parametrize(
    ("kind", "function", "finding"),
    [
        ("maze", lambda maze: 1 / 0, "ZeroDivisionError"),
        ("maze", lambda maze: "no", "it returned 'no', and not"),
        ("maze", lambda maze: -1, "it returned -1, and not"),
        ("maze", lambda maze: iter([(9, 9)]), "does not begin at the start"),
        ("board", lambda board: None, "NO from"),
        ("board", lambda board: [[1] * board.width] * board.height, "shows 1 instead of 0"),
    ],
)
@pytest.mark.usefixtures("no_blame")
def test_what_a_function_returns_is_judged(kind, function, finding):
    with pytest.raises(AssertionError, match=finding):
        tempter.check(kind, function)


def test_a_function_gets_only_the_boards_of_the_exercise():
    boards = []

    def golomb(board):
        boards.append(board)
        return tempter.solve(board, "recursive").solution

    tempter.check("board", golomb, max_cases=40, max_side=8)
    assert {(b.height, b.width, len(b.holes)) for b in boards} == {(2, 2, 1), (4, 4, 1), (8, 8, 1)}


def in_a_native_solver(maze):
    return Solver(bootstrap_with=PHP(30)).solve()


@pytest.mark.slow
@pytest.mark.parametrize("function", [lambda maze: time.sleep(3600), in_a_native_solver])
def test_a_function_that_never_returns_is_stopped_and_does_not_pass(function):
    with pytest.raises(AssertionError, match="gave no answer on a tiny case"):
        tempter.check("maze", function, time_limit=0.2, jobs=1)


@pytest.mark.slow
@pytest.mark.usefixtures("no_altered_copies")
def test_it_takes_an_encoder():
    tempter.check("board", specimens.cover, max_cases=50)
    with pytest.raises(AssertionError, match=f"specimens.py:{specimens.line_of('item')}"):
        tempter.check("board", partial(specimens.cover, fault="item"))


@pytest.mark.slow
@pytest.mark.usefixtures("no_blame")
def test_a_loss_fails_unless_it_is_allowed():
    options = {"max_cases": 40, "max_side": 3}
    with pytest.raises(AssertionError, match="refuses a verified solution"):
        tempter.check("maze", specimens.keeps_one_path, **options)
    tempter.check("maze", specimens.keeps_one_path, allow_loss=True, **options)
