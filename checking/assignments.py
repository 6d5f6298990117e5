"""Between a solution and a model's own variables, in both directions.

A model may call its facts anything, so what they stand for is a guess, which the model's decoder
then has to confirm. A guess only guides a search or a blame. It never accuses anybody.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Mapping, Set
from typing import Any, Generic, NamedTuple, TypeVar

from tempter.models.encoding import AnyEncoding, Facts, Pins
from tempter.puzzles.drawing import Picture
from tempter.puzzles.grid import AnyPuzzle, Puzzle

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

Pieces = Mapping[Hashable, Hashable]
"""For some of a model's facts, the `At`, `Move` or `Place` that each stands for."""


class Translation(NamedTuple):
    """A solution in the terms of one model."""

    pins: Pins
    missing: Set[Hashable]
    """The pieces of the solution for which the model has no variable."""
    known: Set[Hashable]
    """All the pieces for which it has one."""

    @classmethod
    def of(cls, pieces: Pieces, wanted: Set[Hashable]) -> "Translation":
        """Where several facts stand for one wanted piece, the model may choose among them."""
        copies = Counter(pieces.values())
        pins = {
            fact: piece in wanted
            for fact, piece in pieces.items()
            if piece not in wanted or copies[piece] == 1
        }
        return cls(pins, wanted - copies.keys(), set(copies))


class Translator(ABC, Generic[P, S]):
    """Knows the usual ways in which models of one puzzle name their variables."""

    @abstractmethod
    def translate(self, puzzle: P, solution: S, model: AnyEncoding) -> Translation | None:
        """The facts that this solution makes true and false, or None if that is not clear."""

    @abstractmethod
    def draw(self, puzzle: P, facts: Facts, model: AnyEncoding) -> Picture | None:
        """These facts on the grid, whether or not they make a solution. None if it is not clear."""

    @abstractmethod
    def draw_solution(self, puzzle: P, solution: S) -> Picture:
        """A solution that may break any rule, drawn so that the breach shows."""


AnyTranslator = Translator[Any, Any]


def decoded(puzzle: Puzzle[S], facts: Facts, model: AnyEncoding) -> S | None:
    """What the model's decoder makes of facts that it may never have been meant to see."""
    try:
        return puzzle.as_solution(model.decode(puzzle, facts))
    except Exception:
        return None
