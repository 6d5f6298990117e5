"""All that checking knows about one puzzle, as one record. Shared code only asks this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from tempter.checking.assignments import AnyTranslator
from tempter.checking.breeding import AnyBreeder
from tempter.puzzles.grid import AnyPuzzle, Rows, symmetries
from tempter.solvers import registry, run
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided
from tempter.solvers.lineage import Lineages

P = TypeVar("P", bound=AnyPuzzle)

Family = Callable[[int, Random], Sequence[P]]
"""Cases that grow: given a side, it makes a few of that size."""
Record = dict[str, Any]
"""An object of JSON."""
Size = tuple[int | Rows | tuple[tuple[int, int], ...], ...]


class GridProblem(ABC, Generic[P]):
    """How to make, list, shrink, store and answer the puzzles of one kind."""

    name: ClassVar[str]
    default_side: ClassVar[int]
    """The largest side of a random case, unless the user says otherwise."""
    witnesses: ClassVar[Mapping[str, float]]
    """Solvers to ask for a second opinion, in order, each with the seconds that it gets."""
    partners: ClassVar[Sequence[str]]
    """Solvers that can list, for a lone one to meet: the reference first."""
    referees: ClassVar[Sequence[str]]
    """Solvers of different lineages that are quick on small cases, the quickest first."""
    search_side: ClassVar[int]
    """The largest side in a guided search, unless the user says otherwise."""

    @abstractmethod
    def samples(self) -> list[P]:
        """The cases in the exercise's statement."""

    @abstractmethod
    def random(self, rng: Random, max_side: int) -> Iterator[P]:
        """An endless stream: about half YES, and mostly near the boundary with NO."""

    @abstractmethod
    def families(self) -> Mapping[str, Family[P]]:
        """The families, by name."""

    @abstractmethod
    def size(self, puzzle: P) -> Size:
        """The one order in which a case is smaller than another."""

    @abstractmethod
    def smaller(self, puzzle: P) -> Iterator[P]:
        """Legal cases near this one, for a shrinker to try. They need not all be smaller."""

    @abstractmethod
    def count_layouts(self, height: int, width: int) -> int:
        """How many grids have this shape."""

    @abstractmethod
    def layout(self, height: int, width: int, index: int) -> Rows:
        """Each grid of this shape, for each index below `count_layouts`."""

    @abstractmethod
    def cases_on(self, layout: Rows) -> Sequence[P]:
        """Every case with this grid. Grids of one shape have equally many."""

    @abstractmethod
    def to_record(self, puzzle: P) -> Record:
        """A case as a journal stores it."""

    @abstractmethod
    def from_record(self, record: Record) -> P:
        """The case that `to_record` stored, in this or any earlier release."""

    @abstractmethod
    def solvable(self, puzzles: Sequence[P]) -> list[bool]:
        """The oracle: whether each of these has a solution."""

    @abstractmethod
    def oracle_lineage(self, puzzle: P) -> Lineages:
        """The code on which the oracle's answer to this puzzle rests."""

    @abstractmethod
    def breeder(self, results: Callable[[P], Sequence[AnyResult]] | None = None) -> AnyBreeder:
        """Makes a guided search's cases. With the solvers' `results` it may vary the rules too."""

    @abstractmethod
    def translator(self) -> AnyTranslator:
        """Reads the facts of a model of this puzzle."""

    def tiles_name(self, puzzle: P) -> str | None:
        """What the case's tiles are called, if it has any. No format holds them."""
        return None

    def like(self, puzzle: P) -> "GridProblem[P]":
        """The record whose cases have this one's rules, such as its tiles."""
        return self

    def solved(self, puzzle: P) -> AnyResult:
        """An answer with its solution. Raises Undecided rather than give UNKNOWN."""
        result = run.solve(registry.find(self.name, registry.AUTO), puzzle, Limits())
        if result.answer == "UNKNOWN":
            raise Undecided(result.reason, result.status)
        return result

    def second_opinion(self, puzzle: P) -> AnyResult:
        """From the first witness to answer, of those that share no code with the oracle."""
        taken = self.oracle_lineage(puzzle)
        result: AnyResult = Result(puzzle, Status.UNKNOWN, reason="all share code with the oracle")
        for name, seconds in self.witnesses.items():
            witness = registry.find(self.name, name)
            if witness.lineage.isdisjoint(taken):
                result = run.solve(witness, puzzle, Limits(seconds))
            if result.answer != "UNKNOWN":
                break
        return result

    def check_side(self, side: int) -> None:
        """Raise InputError if random cases cannot be this large."""
        return

    def equivalents(self, layout: Rows) -> Iterator[Rows]:
        """The grids that must have the same answers."""
        return symmetries(layout)

    def every_case(self, height: int, width: int) -> list[P]:
        """All the cases of this shape, smallest first."""
        indices = range(self.count_layouts(height, width))
        layouts = (self.layout(height, width, index) for index in indices)
        return sorted((case for rows in layouts for case in self.cases_on(rows)), key=self.size)


AnyGridProblem = GridProblem[Any]
