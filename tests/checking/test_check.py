"""`tempter.check` on functions."""

import pytest

import tempter
from tempter import Maze
from tests.support import every_path

pytestmark = pytest.mark.slow


def test_a_function_fails_with_the_shrunk_case_drawn():
    def no_detours(maze):
        return bool(every_path(maze)) and not every_path(Maze(maze.rows, max(maze.steps - 2, 0)))

    with pytest.raises(AssertionError, match=r"(?s)no_detours: wrong-answer.*2 2 3.* S--1"):
        tempter.check("maze", no_detours, budget=30)


@pytest.mark.parametrize(
    ("kind", "function", "finding"),
    [
        ("maze", lambda maze: 1 / 0, "crash\nit raised ZeroDivisionError"),
        ("maze", lambda maze: "no", "bad-format"),
        ("maze", lambda maze: [maze.start, maze.door], "wrong-answer"),
        ("maze", lambda maze: iter([(9, 9)]), "does not begin at the start"),
        ("board", lambda board: None, "it says NO"),
        ("board", lambda board: [[1] * board.width] * board.height, "shows 1 instead of 0"),
    ],
)
def test_what_a_function_returns_is_judged(kind, function, finding):
    with pytest.raises(AssertionError, match=finding):
        tempter.check(kind, function)
