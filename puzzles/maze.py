"""The maze: is there a simple path of exactly T steps from the start to the door?"""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Self

from tempter.puzzles.drawing import notebook_svg
from tempter.puzzles.errors import InputError, InvalidSolution
from tempter.puzzles.grid import FLOOR, WALL, Cell, Puzzle, Rows, around, as_rows, check_grid

Path = Sequence[Cell]
"""The cells walked, from the start to the door: one more than the steps."""

START = "S"
DOOR = "D"
SYMBOLS = START + DOOR + WALL + FLOOR
MAX_STEPS = 10**18
_SWAP_ENDS = str.maketrans(START + DOOR, DOOR + START)


@dataclass(frozen=True, init=False, repr=False)
class Maze(Puzzle[Path]):
    """Rows of `S` (start), `D` (door), `X` (wall) and `.`, and the number of steps to take.

    >>> maze = Maze(["S.X.", "..X.", "...D"], steps=5)
    >>> maze.start, maze.door
    ((0, 0), (2, 3))
    """

    kind: ClassVar[str] = "maze"
    solution_name: ClassVar[str] = "path"
    rows: Rows
    steps: int

    def __init__(self, rows: str | Iterable[str], steps: int) -> None:
        vars(self).update(rows=_checked_layout(as_rows(rows)), steps=_checked_steps(steps))

    @property
    def start(self) -> Cell:
        """The cell marked S."""
        return next(self.find(START))

    @property
    def door(self) -> Cell:
        """The cell marked D."""
        return next(self.find(DOOR))

    def with_rows(self, rows: Iterable[str]) -> Self:
        return type(self)(rows, self.steps)

    def as_solution(self, parts: Iterable[Cell]) -> Path:
        return tuple([(operator.index(row), operator.index(col)) for row, col in parts])

    def reversed(self) -> Self:
        """Return the maze with its start and door swapped."""
        return self.with_rows(ends_swapped(self.rows))

    def verify(self, solution: Path) -> None:
        """Raise InvalidSolution, naming the step at fault, unless this is a path asked for."""
        path = [(row, col) for row, col in solution]
        if not path or path[0] != self.start:
            raise InvalidSolution(f"the path does not begin at the start {self.start}", path[:1])
        step_at = {path[0]: 0}
        for step, cell in enumerate(path[1:], 1):
            if not self.is_open(cell):
                raise InvalidSolution(f"step {step} is to {cell}, a wall or off the maze", [cell])
            if cell not in around(before := path[step - 1]):
                raise InvalidSolution(f"step {step} jumps from {before} to {cell}", [before, cell])
            if step_at.setdefault(cell, step) != step:
                earlier = step_at[cell]
                raise InvalidSolution(f"step {step} returns to {cell} of step {earlier}", [cell])
        if path[-1] != self.door:
            raise InvalidSolution(f"the path ends at {path[-1]}, not at the door", path[-1:])
        if len(path) - 1 != self.steps:
            raise InvalidSolution(f"the path has {len(path) - 1} steps instead of {self.steps}")

    def __repr__(self) -> str:
        return self._shown(f", steps={self.steps}")

    def _repr_svg_(self) -> str | None:
        return notebook_svg(self.rows, f"T = {self.steps}")


def ends_swapped(rows: Rows) -> Rows:
    """Return the grid with S and D in each other's place."""
    return tuple([row.translate(_SWAP_ENDS) for row in rows])


@lru_cache(maxsize=1)  # Bulk work asks about one layout for every T in turn.
def _checked_layout(rows: Rows) -> Rows:
    check_grid(rows, SYMBOLS)
    text = "".join(rows)
    for symbol, name in (START, "start"), (DOOR, "door"):
        if (count := text.count(symbol)) != 1:
            found = f"{count} {name}s" if count else f"no {name}"
            raise InputError(f"the maze has {found}: it needs exactly one {symbol}")
    return rows


def _checked_steps(steps: int) -> int:
    try:
        whole = operator.index(steps)
    except TypeError:
        raise InputError(f"T must be a whole number, not {steps!r}") from None
    if not 0 <= whole <= MAX_STEPS:
        raise InputError(f"T is {whole}, but it runs from 0 to 10^18")
    return whole
