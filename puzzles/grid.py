"""What both puzzles are made of: a rectangle of cells, some of them blocked."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Generic, Self, TypeVar

from tempter.puzzles.errors import InputError, each_of

Cell = tuple[int, int]
"""(row, column), from 0 at the top left."""
Rows = tuple[str, ...]
Solution = Iterable[Cell] | Iterable[Iterable[Cell]]
"""A path or a tiling, where shared code need not know which."""

FLOOR = "."
WALL = "X"
MAX_SIDE = 2048
_LONGEST_REPR = 8 * 9

S = TypeVar("S")


class Puzzle(ABC, Generic[S]):
    """A grid with rules. `S` is the type of its solutions."""

    kind: ClassVar[str]
    solution_name: ClassVar[str]
    rows: Rows

    @abstractmethod
    def verify(self, solution: S) -> None:
        """Raise InvalidSolution, naming the fault, unless this solves the puzzle."""

    @abstractmethod
    def as_solution(self, parts: Iterable[Any]) -> S:
        """Turn lists of cells, from JSON or somebody's solver, into the type of a solution."""

    @abstractmethod
    def with_rows(self, rows: Iterable[str]) -> Self:
        """Return the same question about another grid."""

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.rows)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.rows[0])

    @property
    def area(self) -> int:
        """How many cells are open."""
        return self.height * self.width - "".join(self.rows).count(WALL)

    @property
    def rules(self) -> tuple[Any, ...]:
        """The demands, beyond its grid and its shapes, that a solver must honour or decline."""
        return ()

    def cells(self) -> Iterator[Cell]:
        """Yield the open cells, in reading order."""
        for row, text in enumerate(self.rows):
            yield from ((row, col) for col, symbol in enumerate(text) if symbol != WALL)

    def is_open(self, cell: Cell) -> bool:
        """Say whether the cell is on the grid, and not blocked."""
        row, col = cell
        rows = self.rows
        return 0 <= row < len(rows) and 0 <= col < len(rows[0]) and rows[row][col] != WALL

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Return the open cells that share a side with this one."""
        return [near for near in around(cell) if self.is_open(near)]

    def find(self, symbol: str) -> Iterator[Cell]:
        """Yield the cells that hold this symbol, in reading order."""
        for row, text in enumerate(self.rows):
            col = text.find(symbol)
            while col >= 0:
                yield row, col
                col = text.find(symbol, col + 1)

    def _shown(self, others: str) -> str:
        """Return a `repr` with these other arguments: code that makes it again, if short."""
        if self.height * (self.width + 1) > _LONGEST_REPR:
            return f"<{type(self).__name__} {self.height}x{self.width}{others}>"
        return f"{type(self).__name__}({'/'.join(self.rows)!r}{others})"


AnyPuzzle = Puzzle[Any]


def around(cell: Cell) -> tuple[Cell, Cell, Cell, Cell]:
    """Return the four cells that share a side with this one, in reading order."""
    row, col = cell
    return (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)


def transposed(rows: Rows) -> Rows:
    """Return the grid with its rows as columns."""
    return tuple(map("".join, zip(*rows, strict=True)))


def symmetries(rows: Rows) -> Iterator[Rows]:
    """Yield the eight rotations and reflections, the grid itself first."""
    for turned in rows, transposed(rows):
        for mirrored in turned, tuple([row[::-1] for row in turned]):
            yield mirrored
            yield mirrored[::-1]


def painted(rows: Rows, cells: Iterable[Cell], symbol: str) -> Rows:
    """Return the grid with `symbol` written on `cells`."""
    changed = list(rows)
    for row, col in cells:
        changed[row] = changed[row][:col] + symbol + changed[row][col + 1 :]
    return tuple(changed)


def as_rows(rows: str | Iterable[str]) -> Rows:
    """Take rows from a list, or from one string that parts them with white space or `/`."""
    if isinstance(rows, str):
        return tuple(rows.replace("/", " ").split())
    grid = rows if isinstance(rows, tuple) else tuple(each_of("rows", "a list of strings", rows))
    for row in grid:
        if not isinstance(row, str):
            raise InputError(f"a row is a string such as '..X.', not {type(row).__name__}")
    return grid


def check_size(height: int, width: int) -> None:
    """Raise InputError unless a grid can have this size."""
    if not (1 <= height <= MAX_SIDE and 1 <= width <= MAX_SIDE):
        raise InputError(f"the size is {height} x {width}, but sides run from 1 to {MAX_SIDE}")


def check_row(text: str, width: int, symbols: str) -> None:
    """Raise InputError unless the row is so many of these symbols."""
    if stray := text.strip(symbols):
        raise InputError(f"{stray[0]!r} is not a cell: use {' '.join(symbols)}")
    if len(text) != width:
        raise InputError(f"the row has {len(text)} cell{'s' * (len(text) != 1)} instead of {width}")


def check_grid(rows: Rows, symbols: str) -> None:
    """Raise InputError, naming the row at fault, unless this is a rectangle of these symbols."""
    width = len(rows[0]) if rows else 0
    check_size(len(rows), width)
    for number, text in enumerate(rows):
        try:
            check_row(text, width, symbols)
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
