"""What an encoder returns. An encoder is a pure function from a puzzle to an Encoding."""

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

M = TypeVar("M")
Encoder = TypeVar("Encoder", bound=Callable[..., "AnyEncoding"])

Facts = Sequence[Hashable]
"""The meanings of the decision variables that are true in one solution."""
Pins = Mapping[Hashable, Any]
"""Some of an encoding's meanings, each with the value that it is to have."""


class Requirement(NamedTuple):
    """What a pin asks of a model: that `relation(term, value)` holds."""

    term: Any
    relation: Callable[[Any, Any], Any]
    value: Any

    def negated(self) -> "Requirement":
        """Return the opposite of an equation, or of a disequation."""
        return self._replace(relation=operator.ne if self.relation is operator.eq else operator.eq)


@dataclass(frozen=True)
class Encoding(Generic[M]):
    """A problem for an engine, and how to read the engine's answer."""

    problem: M
    """A `Cnf`, PySAT's `CNF`, an `ExactCover`, or a model of CP-SAT, MathOpt, CPMpy or Z3."""
    meanings: Mapping[Any, Any]
    """For each fact, what makes it true: a literal, `(integer variable, value)`, or an option's
    index. Variables left out are helpers: solutions that differ only in them count as one."""
    decode: Callable[[Any, Any], Any]
    """Turns the puzzle and the true facts into a solution."""
    cuts: Callable[[Any], list[Any]] | None = None
    """For a model that is only a relaxation: the constraints that the true facts violate."""

    def read(self, value: Callable[[Any], Any]) -> Facts:
        """Return the true facts of a solution, given the value of each term in it."""
        return tuple(
            fact
            for fact, term in self.meanings.items()
            if (value(term[0]) == term[1] if isinstance(term, tuple) else value(term))
        )

    def pins_for(self, facts: Facts) -> Pins:
        """Return the pins that allow only the solution with these facts."""
        return dict.fromkeys(self.meanings, False) | dict.fromkeys(facts, True)

    def requirements(self, pins: Pins) -> Iterator[Requirement]:
        """Yield what each pin asks of the problem's own terms."""
        for fact, holds in pins.items():
            term = self.meanings[fact]
            if isinstance(term, tuple):
                yield Requirement(term[0], operator.eq if holds else operator.ne, term[1])
            else:
                yield Requirement(term, operator.ne if holds else operator.eq, 0)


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
    encoder: Callable[..., object], case: object, options: Mapping[str, object]
) -> float:
    """The estimate that `variables_at_most` attached, or 0 for an encoder without one."""
    estimate = getattr(encoder, "estimate_variables", None)
    return estimate(case, **options) if estimate else 0
