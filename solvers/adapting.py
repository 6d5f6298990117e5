"""The one place where a user's class, object or function becomes a solver.

What it can do is inferred from its methods, so this is the only place that looks for them.
"""

import reprlib
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from copy import copy
from functools import partial
from inspect import getmodule
from typing import Any

from tempter.puzzles.grid import AnyPuzzle, Puzzle, Solution
from tempter.solvers.base import Ability, AnySolver, BaseSolver
from tempter.solvers.interface import AnyResult, Limits, Progress, Result, Solver
from tempter.solvers.returned import requiring_rules_read

Maker = Callable[..., Any]
"""A solver's class, an engine's class or an encoder. Its keyword-only parameters are options."""
Theirs = Maker | Solver[Any, Any]
"""What a user may give as a solver, other than a name."""

_METHODS = {"solutions": Ability.LIST, "count": Ability.COUNT}

_INHERITED = Ability.LIST | Ability.COUNT | Ability.GIVE_UP | Ability.LIMIT_COPIES


def is_usable(theirs: object) -> bool:
    """Whether this is a solver, a solver's class or a function."""
    is_function = callable(theirs) and not isinstance(theirs, type)
    return is_function or (hasattr(theirs, "solve") and hasattr(theirs, "declines"))


def name_of(theirs: Theirs) -> str:
    """What tables call it, if the user gave it no other name."""
    own = getattr(theirs, "name", None) or getattr(theirs, "__name__", None)
    if own or not isinstance(theirs, partial):
        return str(own or type(theirs).__name__)
    arguments = [reprlib.repr(value) for value in theirs.args]
    arguments += [f"{name}={reprlib.repr(value)}" for name, value in theirs.keywords.items()]
    return f"{name_of(theirs.func)}({', '.join(arguments)})"


def adapted(name: str, theirs: Theirs, options: Mapping[str, object]) -> AnySolver:
    """A user's solver, encoder or plain function, with these options, behind our interface."""
    solver: AnySolver
    if isinstance(theirs, type):
        with redirect_stdout(sys.stderr):
            solver = UsersSolver(name, theirs(**options))
    elif callable(theirs) and not hasattr(theirs, "solve"):
        from tempter.solvers.model_solver import ModelSolver

        solver = ModelSolver(name, theirs, options)
        solver.abilities |= Ability.CLAIM
    else:
        solver = UsersSolver(name, copy(theirs))
    module = getmodule(theirs.func if isinstance(theirs, partial) else theirs)
    solver.home = module.__name__.partition(".")[0] if module else "__main__"
    return solver


class UsersSolver(BaseSolver[AnyPuzzle, Solution]):
    """Hands each call on. Where that happens in our own process, prints go to standard error."""

    def __init__(self, name: str, theirs: Any) -> None:
        self.name, self._theirs = name, theirs
        if isinstance(theirs, BaseSolver):
            self.abilities = theirs.abilities & _INHERITED
        for method, ability in _METHODS.items():
            if _defines(theirs, method):
                self.abilities |= ability
        # The verifier catches a solution that lays too many copies. Nothing would catch a count.
        if Ability.COUNT not in self.abilities or getattr(theirs, "limits_copies", False):
            self.abilities |= Ability.LIMIT_COPIES

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        with redirect_stdout(sys.stderr):
            reason: str | None = self._theirs.declines(puzzle)
        return reason or (super().declines(puzzle) if isinstance(puzzle, Puzzle) else None)

    def polls_deadline(self, puzzle: AnyPuzzle) -> bool:
        polls = getattr(self._theirs, "polls_deadline", False)  # A flag, or a test of the puzzle.
        with redirect_stdout(sys.stderr):
            return bool(polls(puzzle) if callable(polls) else polls)

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        with redirect_stdout(sys.stderr), requiring_rules_read(puzzle):
            result = self._theirs.solve(puzzle, limits)
        if not isinstance(result, Result):
            raise TypeError(f"solve() must return a Result, not {type(result).__name__}")
        return result

    def solutions(self, puzzle: AnyPuzzle, limits: Limits) -> Iterator[Solution]:
        with requiring_rules_read(puzzle):
            yield from self._theirs.solutions(puzzle, limits)

    def count(self, puzzle: AnyPuzzle, limits: Limits, progress: Progress) -> int:
        with requiring_rules_read(puzzle):
            return int(self._theirs.count(puzzle, limits, progress))


def _defines(theirs: object, method: str) -> bool:
    """Say whether it has this method, other than `BaseSolver`'s, which only declines."""
    found = getattr(theirs, method, None)
    return callable(found) and getattr(found, "__func__", None) is not vars(BaseSolver)[method]
