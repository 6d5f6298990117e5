"""What a guided search needs to know about a puzzle: how to make a case, and how to vary one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, Self, TypeVar

from tempter.puzzles.grid import AnyPuzzle, Cell
from tempter.puzzles.symmetry import Symmetry, own_symmetries

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class Candidate(Generic[P, S]):
    """A case, with the solution that it was built around, if it was."""

    puzzle: P
    solution: S | None = None


AnyCandidate = Candidate[Any, Any]


class Breeder(ABC, Generic[P, S]):
    """Makes the cases of a guided search, with the corners that uniform cases never reach."""

    @abstractmethod
    def fresh(self, rng: Random, side: int) -> Candidate[P, S]:
        """A new case whose longer side is this one."""

    @abstractmethod
    def mutated(self, rng: Random, puzzle: P) -> Candidate[P, S]:
        """A case that differs a little from this one."""

    @abstractmethod
    def narrowed(self, candidate: Candidate[P, S]) -> Iterator[Candidate[P, S]]:
        """Cases like this solvable one, in which a solution has fewer rivals. Boldest first."""

    def excerpts(self, candidate: Candidate[P, S]) -> Iterator[Candidate[P, S]]:
        """Smaller cases, each built around a part of this one's solution."""
        return self.narrowed(candidate)

    def remarks(self, failing: P | None) -> list[str]:
        """What a report should say about these cases, or about the one that failed."""
        return []


AnyBreeder = Breeder[Any, Any]


@dataclass(frozen=True)
class Walls:
    """The blocked cells of a rectangle, which are a maze's walls or a board's holes."""

    height: int
    width: int
    cells: frozenset[Cell] = frozenset()

    @classmethod
    def random(cls, rng: Random, side: int) -> Self:
        """None, or scattered ones, or blocks, or the bars that make corridors."""
        other = side if rng.random() < 0.4 else rng.randint(2, side)
        height, width = rng.sample((side, other), 2)
        bare = cls(height, width)
        area = side * other
        bar = rng.randint(2, max(side - 1, 2))
        pieces, shapes = rng.choice(
            [
                (rng.choice((0, 0, 1, 2)), [(1, 1)]),
                (rng.randint(1, area // 8 + 1), [(1, 1)]),
                (rng.randint(1, area // 3), [(1, 1)]),
                (rng.randint(1, area // 20 + 1), [(2, 2), (2, 2), (2, 3), (3, 2), (1, 1)]),
                (rng.randint(1, side // 2 + 1), [(1, bar), (bar, 1)]),
            ]
        )
        margin = rng.randint(0, 1)  # Walls that touch no edge are enclosed by floor.
        blocks = [bare._block(rng, *rng.choice(shapes), margin) for _ in range(pieces)]
        return bare.holding(frozenset[Cell]().union(*blocks))

    @classmethod
    def of(cls, puzzle: AnyPuzzle) -> Self:
        """The walls that this puzzle has."""
        bare = cls(puzzle.height, puzzle.width)
        return bare.holding(set(bare.everywhere) - set(puzzle.cells()))

    @property
    def everywhere(self) -> list[Cell]:
        """All the rectangle's cells, in reading order."""
        return [(row, col) for row in range(self.height) for col in range(self.width)]

    def holding(self, cells: Set[Cell]) -> Self:
        """The same rectangle with these walls."""
        return type(self)(self.height, self.width, frozenset(cells))

    def some_symmetry(self, rng: Random) -> Symmetry:
        """A turn or flip that takes the rectangle to itself, and moves something."""
        mirrors = [(True, False, False), (False, True, False)]
        diagonals = [(False, False, True), (False, False, True), (True, True, True)]
        square = [*diagonals, (True, False, True)] if self.height == self.width else []
        flips = rng.choice([*mirrors, *mirrors, (True, True, False), *square])
        return Symmetry(self.height, self.width, *flips)

    def made_symmetric(self, rng: Random, symmetry: Symmetry) -> Self:
        """Symmetric, or now and then one cell short of it."""
        cells = {image for cell in self.cells for image in orbit(cell, symmetry)}
        return self.holding(cells ^ {rng.choice(self.everywhere)} if rng.random() < 0.2 else cells)

    def as_symmetric_as(self, rng: Random, puzzle: AnyPuzzle) -> Self:
        """With a symmetry that the puzzle has, if it has one and this rectangle's shape."""
        symmetries = own_symmetries(puzzle)[1:]
        if symmetries and (self.height, self.width) == (puzzle.height, puzzle.width):
            return self.made_symmetric(rng, rng.choice(symmetries))
        return self

    def varied(self, rng: Random) -> Self:
        """With a cell changed, a wall moved, or a row or column more or less at the far end."""
        choice, cell = rng.random(), rng.choice(self.everywhere)
        if choice < 0.2:
            grown = rng.choice([(1, 0), (0, 1), (-1, 0), (0, -1)])
            resized = type(self)(max(self.height + grown[0], 2), max(self.width + grown[1], 2))
            return resized.holding(self.cells.intersection(resized.everywhere))
        opened = {rng.choice(sorted(self.cells))} if self.cells and choice < 0.7 else set()
        changed = {cell} if choice >= 0.45 else set()
        return self.holding((self.cells - opened) ^ changed)

    def _block(self, rng: Random, height: int, width: int, margin: int) -> set[Cell]:
        top = rng.randint(margin, max(self.height - height - margin, margin))
        left = rng.randint(margin, max(self.width - width - margin, margin))
        rows, cols = range(top, top + height), range(left, left + width)
        return {(row, col) for row, col in self.everywhere if row in rows and col in cols}


def orbit(cell: Cell, symmetry: Symmetry) -> list[Cell]:
    """The cell, and where the symmetry takes it when it is applied again and again."""
    cells = [cell]
    while symmetry.of_cell(cells[-1]) != cell:
        cells.append(symmetry.of_cell(cells[-1]))
    return cells


def portions(items: Sequence[T], partners: Callable[[T], Sequence[T]]) -> Iterator[Sequence[T]]:
    """Ways to take some of the items: all, a half, one with its partners, or one alone."""
    yield from (items, items[: len(items) // 2], items[len(items) // 2 :])
    for item in items:
        yield partners(item)
        yield [item]
