"""Finding the plan of tests for a puzzle."""

from collections.abc import Callable
from typing import Any

from tempter.checking.problems.grid import AnyGridProblem
from tempter.judge.board.exam import BoardExam
from tempter.judge.exam import Exam
from tempter.judge.maze.exam import MazeExam

_PLANS: dict[str, Callable[..., Exam[Any]]] = {"maze": MazeExam, "board": BoardExam}


def plan_for(kind: AnyGridProblem, max_side: int | None = None) -> Exam[Any]:
    """Return the plan for testing a program, with the judge's largest side or this one."""
    return _PLANS[kind.name](kind, max_side)
