"""What an encoder returns. An encoder is a pure function from a puzzle to an Encoding."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tempter.puzzles.grid import AnyPuzzle

Problem = TypeVar("Problem")
Encoder = TypeVar("Encoder", bound=Callable[..., "AnyEncoding"])

Facts = Sequence[Hashable]
"""The meanings of the decision variables that are true in one solution."""


@dataclass(frozen=True)
class Encoding(Generic[Problem]):
    """A problem for an engine, and how to read the engine's answer."""

    problem: Problem
    """A `Cnf`, an `ExactCover`, or a model of CP-SAT, MathOpt, CPMpy or Z3."""
    meanings: Mapping[Any, Any]
    """For each fact, what makes it true: a literal, `(integer variable, value)`, or an option's
    index. Variables left out are helpers: solutions that differ only in them count as one."""
    decode: Callable[[Any, Any], Any]
    """Turns the puzzle and the true facts into a solution."""
    cuts: Callable[[Any], list[Any]] | None = None
    """For a CNF or a MathOpt model that is only a relaxation: the clauses, or the inequalities,
    that the true facts violate, if any."""


AnyEncoding = Encoding[Any]


def variables_at_most(estimate: Callable[..., float]) -> Callable[[Encoder], Encoder]:
    """Let a solver decline a puzzle that is too large, before the encoder takes any memory.

    `estimate` is given the puzzle and the encoder's options.
    """

    def attach(encoder: Encoder) -> Encoder:
        vars(encoder)["estimate_variables"] = estimate
        return encoder

    return attach


def estimated_variables(
    encoder: Callable[..., object], puzzle: AnyPuzzle, options: Mapping[str, object]
) -> float:
    """The estimate that `variables_at_most` attached, or 0 for an encoder without one."""
    estimate = getattr(encoder, "estimate_variables", None)
    return estimate(puzzle, **options) if estimate else 0
