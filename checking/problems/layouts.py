"""Making and cutting grids, for both puzzles."""

from collections.abc import Iterator
from random import Random

from tempter.puzzles.grid import FLOOR, WALL, Cell, Rows, transposed

_BITS = str.maketrans("01", FLOOR + WALL)


def distance(a: Cell, b: Cell) -> int:
    """The steps between two cells if no wall is in the way."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def folded(text: str, width: int) -> Rows:
    """Cells in reading order, cut into rows."""
    return tuple([text[at : at + width] for at in range(0, len(text), width)])


def walls_from_bits(bits: int, cells: int) -> str:
    """Cells in reading order, with a wall for each bit that is set."""
    return f"{bits:0{cells}b}".translate(_BITS)


def random_shape(rng: Random, max_side: int, min_side: int = 2) -> tuple[int, int]:
    """Every shape occurs, and large ones more often, since they hold more different cases."""
    sides = range(min_side, max_side + 1)
    height, width = rng.choices(sides, weights=sides, k=2)
    return height, width


def crops(rows: Rows, min_side: int) -> Iterator[Rows]:
    """The grid less a band of rows or of columns, wide bands first."""
    yield from _without_rows(rows, min_side)
    yield from map(transposed, _without_rows(transposed(rows), min_side))


def _without_rows(rows: Rows, min_side: int) -> Iterator[Rows]:
    spare = len(rows) - min_side
    for band in sorted({spare // 2, spare // 4, 3, 2, 1}, reverse=True):
        if 1 <= band <= spare:
            for top in range(0, len(rows) - band + 1, max(band // 2, 1)):
                yield rows[:top] + rows[top + band :]
