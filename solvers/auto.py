"""`auto`: tries solvers in an order that suits the puzzle, and moves on when one stalls."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Generic, TypeVar

from tempter.puzzles.board import Board
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.solvers import registry, run
from tempter.solvers.interface import AnyResult, Limits, Result, Status, out_of_time

P = TypeVar("P", bound=AnyPuzzle)

Attempt = tuple[str, float]
"""A solver's name, and the seconds after which to move on."""

_TO_THE_END = math.inf
_BRIEFLY = 0.5
"""About what it costs to load a compiled solver, which plain search spares us."""
_TURNS = (5.0, 60.0, _TO_THE_END)
_MOST_CELLS_FOR_SEARCH = 49
_WIDEST_FOR_SWEEP = 30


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
        allowed = limits.seconds or math.inf
        spent, reasons = 0.0, {}
        for name, patience in self.plan(puzzle):
            left = allowed - spent
            seconds = min(left, patience)
            share = Limits(None if seconds == math.inf else seconds)
            result = run.unverified(registry.find(puzzle.kind, name), puzzle, share)
            if result.status in (Status.FEASIBLE, Status.INFEASIBLE, Status.ERROR):
                return _delayed(result, spent) if spent else result
            if result.status is Status.UNKNOWN:
                reasons[name] = result.reason
            spent += result.seconds
            if result.seconds >= left or spent >= allowed:
                reason = f"{out_of_time(allowed)}, after trying {', '.join(reasons)}"
                break
        else:
            reason = "; ".join(f"{name}: {why}" for name, why in reasons.items())
        return Result(puzzle, Status.UNKNOWN, None, self.name, reason, 0.0, spent)


class AutoMaze(Auto[Maze]):
    def plan(self, puzzle: Maze) -> Iterator[Attempt]:
        yield ("bitboard", _BRIEFLY) if _is_small(puzzle) else ("stretch", _TO_THE_END)
        yield from _exact(puzzle, model="cpsat-circuit")
        yield "bitboard", _TO_THE_END  # If the others lack memory: this needs next to none.


class AutoBoard(Auto[Board]):
    def plan(self, puzzle: Board) -> Iterator[Attempt]:
        yield "recursive", _TO_THE_END
        yield ("backtrack", _BRIEFLY) if _is_small(puzzle) else ("blocks", _TO_THE_END)
        if min(puzzle.height, puzzle.width) > _WIDEST_FOR_SWEEP:
            yield "cpsat:lp=2", _TURNS[0]  # A relaxation sees at once that the colours do not fit.
        yield from _exact(puzzle, model="cpsat")
        yield "backtrack", _TO_THE_END


def _delayed(result: AnyResult, seconds: float) -> AnyResult:
    return replace(result, solve_seconds=result.solve_seconds + seconds)


def _is_small(puzzle: AnyPuzzle) -> bool:
    return puzzle.height * puzzle.width <= _MOST_CELLS_FOR_SEARCH


def _exact(puzzle: AnyPuzzle, model: str) -> Iterator[Attempt]:
    """Either may be far the faster on a narrow grid, so there they take turns."""
    if min(puzzle.height, puzzle.width) <= _WIDEST_FOR_SWEEP:
        for patience in _TURNS:
            yield "frontier", patience
            yield model, patience
    else:
        yield model, _TO_THE_END
