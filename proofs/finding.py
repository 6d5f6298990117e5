"""Finding a reason for a NO: propose candidates, simplest first, until one passes its check."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tempter.proofs import board, maze
from tempter.proofs.audit.reasons import AnyReason
from tempter.proofs.audit.refusal import Refused
from tempter.proofs.explanation import Explanation
from tempter.proofs.shared_limit import SharedLimit
from tempter.proofs.weights import weightings
from tempter.puzzles.grid import AnyPuzzle

P = TypeVar("P", bound=AnyPuzzle)


@dataclass(frozen=True)
class Leads(Generic[P]):
    """Where to look for the reason why one kind of puzzle has no solution."""

    quick: Callable[[P], Iterable[AnyReason]]
    slow: Callable[[P], Iterable[AnyReason]]
    elaborate: Callable[[P, Explanation, SharedLimit], Explanation]
    """Adds what a search can tell a reader, though no audit could check it."""


LEADS: dict[str, Leads[Any]] = {
    "maze": Leads(maze.candidates, lambda _: (), maze.with_lengths),
    "board": Leads(board.candidates, weightings, board.with_core),
}


def quick_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """A reason that takes a few passes over the grid to find."""
    return _first_true(LEADS[puzzle.kind].quick(puzzle), puzzle)


def slow_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """A reason that takes a linear program to find."""
    return _first_true(LEADS[puzzle.kind].slow(puzzle), puzzle)


def any_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """The simplest reason that can be found."""
    return quick_reason(puzzle) or slow_reason(puzzle)


def _first_true(candidates: Iterable[AnyReason], puzzle: AnyPuzzle) -> AnyReason | None:
    for reason in candidates:
        with suppress(Refused):
            reason.check(puzzle)
            return reason
    return None
