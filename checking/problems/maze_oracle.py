"""The fast solver that supplies expected answers for mazes. It is loaded when first used."""

from collections.abc import Sequence

from tempter.puzzles.maze import Maze
from tempter.solvers.lineage import Lineage

Lengths = tuple[int, ...]
"""Every T that has a path, in rising order."""

LINEAGE = frozenset(
    {Lineage.BITBOARD, Lineage.SWEEP, Lineage.REDUCTION, Lineage.SEPARATORS, Lineage.STRETCHING}
)
_MOST_CELLS = 49


def is_quick(maze: Maze) -> bool:
    """Whether the maze is small enough for the oracle to answer at once."""
    return len(maze.rows) * len(maze.rows[0]) <= _MOST_CELLS


def feasible_lengths(mazes: Sequence[Maze]) -> list[Lengths]:
    """The lengths of each maze, whatever its own T."""
    from tempter.solvers.direct import batch

    return batch.feasible_lengths(mazes)


def decide(mazes: Sequence[Maze]) -> list[bool]:
    """Whether each maze has a path of its T steps."""
    from tempter.solvers.direct import batch

    return batch.decide(mazes)
