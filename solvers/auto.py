"""`auto`: tries solvers in an order that suits the puzzle, and moves on when one stalls."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import registry, run
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import AnyResult, Limits, Result, Status, out_of_time
from tempter.solvers.lineage import Lineage

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

Attempt = tuple[str, float]
"""A solver's name, and the seconds after which to move on."""

TO_THE_END = math.inf
BRIEFLY = 0.5
"""About what it costs to load a compiled solver, which plain search spares us."""
TURNS = (5.0, 60.0, TO_THE_END)
_MOST_CELLS_FOR_SEARCH = 49
WIDEST_FOR_SWEEP = 30


class Auto(BaseSolver[P, S]):
    """Follows a plan that each puzzle supplies."""

    name = registry.AUTO
    abilities = Ability.DELEGATE | Ability.LIMIT_COPIES
    lineage = frozenset(Lineage)
    """It may run any of the others. Its result names the one that answered."""

    @abstractmethod
    def plan(self, puzzle: P) -> Iterator[Attempt]:
        """The solvers to try, in order."""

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


def _delayed(result: AnyResult, seconds: float) -> AnyResult:
    return replace(result, solve_seconds=result.solve_seconds + seconds)


def is_small(puzzle: AnyPuzzle) -> bool:
    """Whether plain search is likely to answer before a compiled solver has loaded."""
    return puzzle.height * puzzle.width <= _MOST_CELLS_FOR_SEARCH


def exact(puzzle: AnyPuzzle, model: str) -> Iterator[Attempt]:
    """Either may be far the faster on a narrow grid, so there they take turns."""
    if min(puzzle.height, puzzle.width) <= WIDEST_FOR_SWEEP:
        for patience in TURNS:
            yield "frontier", patience
            yield model, patience
    else:
        yield model, TO_THE_END
