"""Making and cutting grids, for both puzzles."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Self

from tempter.puzzles.grid import FLOOR, WALL, AnyPuzzle, Cell, Rows, transposed
from tempter.puzzles.symmetry import Symmetry, own_symmetries

_BITS = str.maketrans("01", FLOOR + WALL)


def distance(a: Cell, b: Cell) -> int:
    """Return the steps between two cells if no wall is in the way."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def folded(text: str, width: int) -> Rows:
    """Cut cells in reading order into rows."""
    return tuple([text[at : at + width] for at in range(0, len(text), width)])


def walls_from_bits(bits: int, cells: int) -> str:
    """Return cells in reading order, with a wall for each bit that is set."""
    return f"{bits:0{cells}b}".translate(_BITS)


def random_shape(rng: Random, max_side: int, min_side: int = 2) -> tuple[int, int]:
    """Return a height and a width. Large ones come more often, since they hold more cases."""
    sides = range(min_side, max_side + 1)
    height, width = rng.choices(sides, weights=sides, k=2)
    return height, width


def crops(rows: Rows, min_side: int) -> Iterator[Rows]:
    """Yield the grid less a band of rows or of columns, wide bands first."""
    yield from _without_rows(rows, min_side)
    yield from map(transposed, _without_rows(transposed(rows), min_side))


def _without_rows(rows: Rows, min_side: int) -> Iterator[Rows]:
    spare = len(rows) - min_side
    for band in sorted({spare // 2, spare // 4, 3, 2, 1}, reverse=True):
        if 1 <= band <= spare:
            for top in range(0, len(rows) - band + 1, max(band // 2, 1)):
                yield rows[:top] + rows[top + band :]


@dataclass(frozen=True)
class Walls:
    """The blocked cells of a rectangle, which are a maze's walls or a board's holes."""

    height: int
    width: int
    cells: frozenset[Cell] = frozenset()

    @classmethod
    def random(cls, rng: Random, side: int) -> Self:
        """Return none, or scattered ones, or blocks, or the bars that make corridors."""
        # A long, thin rectangle is large in its numbers, and still cheap.
        other = rng.choice(
            (side, side, *(rng.randint(2, most) for most in (side, side, min(side, 8))))
        )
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
        blocks = [bare._block(rng, *rng.choice(shapes)) for _ in range(pieces)]
        return bare.holding(frozenset[Cell]().union(*blocks))

    @classmethod
    def of(cls, puzzle: AnyPuzzle) -> Self:
        """Return the walls that this puzzle has."""
        bare = cls(puzzle.height, puzzle.width)
        return bare.holding(set(bare.everywhere) - set(puzzle.cells()))

    @property
    def everywhere(self) -> list[Cell]:
        """All the rectangle's cells, in reading order."""
        return [(row, col) for row in range(self.height) for col in range(self.width)]

    def holding(self, cells: Set[Cell]) -> Self:
        """Return the same rectangle with these walls."""
        return type(self)(self.height, self.width, frozenset(cells))

    def some_symmetry(self, rng: Random) -> Symmetry:
        """Return a turn or flip that takes the rectangle to itself, and moves something."""
        transposing = (False, True) if self.height == self.width else (False,)
        every = product((False, True), (False, True), transposing)
        return Symmetry(self.height, self.width, *rng.choice(list(filter(any, every))))

    def symmetrise(self, symmetry: Symmetry) -> Self:
        """Return these walls with all their images."""
        return self.holding({image for cell in self.cells for image in orbit(cell, symmetry)})

    def keep_a_symmetry(self, rng: Random, puzzle: AnyPuzzle) -> Self:
        """Return them with a symmetry that the puzzle has, if it has one and this shape."""
        symmetries = own_symmetries(puzzle)[1:]
        if symmetries and (self.height, self.width) == (puzzle.height, puzzle.width):
            return self.symmetrise(rng.choice(symmetries))
        return self

    def resize(self, rng: Random, numbers: Sequence[int], most: int) -> Self:
        """Return them with one side longer or shorter by one, or as long as one of the numbers."""
        sides, axis = [self.height, self.width], rng.randrange(2)
        choices = [sides[axis] - 1, sides[axis] + 1, *rng.sample(numbers, min(len(numbers), 1))]
        sides[axis] = rng.choice([each for each in choices if 2 <= each <= most] or [sides[axis]])
        resized = type(self)(sides[0], sides[1])
        return resized.holding(self.cells.intersection(resized.everywhere))

    def vary(self, rng: Random) -> Self:
        """Return them with a wall added, taken away or moved."""
        some = {rng.choice(sorted(self.cells))} if self.cells else set()
        other = {rng.choice(self.everywhere)}
        return self.holding(self.cells ^ rng.choice((some, other, some ^ other)))

    def _block(self, rng: Random, height: int, width: int) -> set[Cell]:
        top = rng.randint(0, max(self.height - height, 0))
        left = rng.randint(0, max(self.width - width, 0))
        bottom, right = min(top + height, self.height), min(left + width, self.width)
        return set(product(range(top, bottom), range(left, right)))


def orbit(cell: Cell, symmetry: Symmetry) -> list[Cell]:
    """Return the cell, and where the symmetry takes it when it is applied again and again."""
    cells = [cell]
    while symmetry.of_cell(cells[-1]) != cell:
        cells.append(symmetry.of_cell(cells[-1]))
    return cells
