"""`auto`: tries solvers in an order that suits the puzzle, and moves on when one stalls."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Generic, TypeVar

from tempter.puzzles.board import Board
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.solvers import registry, run
from tempter.solvers.interface import AnyResult, Limits, Status

P = TypeVar("P", bound=AnyPuzzle)

Attempt = tuple[str, float | None]
"""A solver's name, and the seconds after which to move on."""


class Auto(ABC, Generic[P]):
    name = registry.AUTO
    delegates = True
    """It runs other solvers through `run`, which enforces the limits."""

    @abstractmethod
    def plan(self, puzzle: P) -> Iterator[Attempt]: ...

    def declines(self, puzzle: P) -> str | None:
        return None

    def solve(self, puzzle: P, limits: Limits) -> AnyResult:
        """The first answer, under the name of the solver that found it."""
        spent, tried = 0.0, []
        for name, patience in self.plan(puzzle):
            left = None if limits.seconds is None else limits.seconds - spent
            if left is not None and left <= 0:
                break
            seconds = min(filter(None, (left, patience)), default=None)
            result = run.solve(registry.find(puzzle.kind, name), puzzle, Limits(seconds))
            tried.append(replace(result, solve_seconds=result.solve_seconds + spent))
            spent += result.seconds
            if result.status in (Status.FEASIBLE, Status.INFEASIBLE, Status.ERROR):
                return tried[-1]
        reasons = "; ".join(f"{result.solver}: {result.reason}" for result in tried)
        return replace(tried[-1], status=Status.UNKNOWN, solver=self.name, reason=reasons)


class AutoMaze(Auto[Maze]):
    def plan(self, puzzle: Maze) -> Iterator[Attempt]:
        yield "bitboard", 0.5
        yield "cpsat-circuit", None


class AutoBoard(Auto[Board]):
    def plan(self, puzzle: Board) -> Iterator[Attempt]:
        yield "recursive", None
        yield "cpsat", None
