"""The small description of a puzzle through which all checking works."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, Generic, TypeVar

from tempter.puzzles.grid import AnyPuzzle, Rows, symmetries

P = TypeVar("P", bound=AnyPuzzle)

Series = Callable[[int, Random], list[Any]]
"""The cases of one size in a series that grows."""


class Family(ABC, Generic[P]):
    """How to make, list and shrink the puzzles of one kind."""

    kind: str
    default_side: int
    """The largest side of a random case, unless the user says otherwise."""

    @abstractmethod
    def samples(self) -> list[P]:
        """The cases in the exercise's statement."""

    @abstractmethod
    def random(self, rng: Random, max_side: int) -> Iterator[P]:
        """An endless stream: about half YES, and mostly near the boundary with NO."""

    @abstractmethod
    def series(self) -> Mapping[str, Series]: ...

    @abstractmethod
    def size(self, puzzle: P) -> tuple[Any, ...]:
        """The one order in which a case is smaller than another."""

    @abstractmethod
    def smaller(self, puzzle: P) -> Iterator[P]:
        """Legal cases near this one, for a shrinker to try. They need not all be smaller."""

    @abstractmethod
    def count_layouts(self, height: int, width: int) -> int: ...

    @abstractmethod
    def layout(self, height: int, width: int, index: int) -> Rows:
        """Each grid of this shape, for each index below `count_layouts`."""

    @abstractmethod
    def cases_on(self, layout: Rows) -> Sequence[P]:
        """Every case with this grid. Grids of one shape have equally many."""

    def check_side(self, side: int) -> None:
        """Raise InputError if random cases cannot be this large."""
        return

    def equivalents(self, layout: Rows) -> Iterator[Rows]:
        """The grids that must have the same answers."""
        return symmetries(layout)

    def every_case(self, height: int, width: int) -> list[P]:
        indices = range(self.count_layouts(height, width))
        layouts = (self.layout(height, width, index) for index in indices)
        return sorted((case for rows in layouts for case in self.cases_on(rows)), key=self.size)


AnyFamily = Family[Any]
