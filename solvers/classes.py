"""Solutions up to symmetry: those that a symmetry of the puzzle exchanges are one *class*.

Dividing the count by the number of symmetries would be wrong, since a solution may be its own
image. By Burnside's lemma, the number of classes is the average, over the symmetries, of the
solutions that each leaves as they are. A 4 by 4 board has 36 tilings by dominoes, and its eight
symmetries leave 36, 2, 8, 2, 12, 12, 0 and 0 of them alone: 72 / 8 = 9 classes.

Only the first term is large, and the solver counts that without listing.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from tempter.models.board.placements import encode_symmetric
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import WALL, AnyPuzzle, painted
from tempter.puzzles.symmetry import Symmetry, own_symmetries
from tempter.solvers.base import ALL, Counts
from tempter.solvers.engines.dlx import Dlx
from tempter.solvers.interface import Limits, Status, Undecided

Count = Callable[[AnyPuzzle], Counts]


def count_classes(puzzle: AnyPuzzle, count: Count, limits: Limits) -> Counts:
    """Count the classes of the solutions that `count` counts."""
    every, symmetries, fixed = count(puzzle), own_symmetries(puzzle), Counter[int]()
    for symmetry in symmetries:
        moves_a_cell = any(symmetry.of_cell(cell) != cell for cell in puzzle.cells())
        needs_search = moves_a_cell and any(every.values())
        fixed.update(_unmoved(puzzle, symmetry, count, limits) if needs_search else every)
    if any(total % len(symmetries) for total in fixed.values()):
        raise Undecided("its count is wrong: it does not divide into classes", Status.ERROR)
    return {length: total // len(symmetries) for length, total in fixed.items()}


def _unmoved(puzzle: AnyPuzzle, symmetry: Symmetry, count: Count, limits: Limits) -> Counts:
    """Count the solutions that are their own image: for a path, none of its cells may move."""
    if not isinstance(puzzle, Board):
        moved = (cell for cell in puzzle.cells() if symmetry.of_cell(cell) != cell)
        return count(puzzle.with_rows(painted(puzzle.rows, moved, WALL)))
    encoding, deadline = encode_symmetric(puzzle, symmetry), limits.start()
    if not puzzle.rules:
        return {ALL: Dlx().count(encoding, deadline)}
    valid = 0
    for orbits in Dlx().every(encoding, deadline):
        with suppress(InvalidSolution):
            puzzle.verify(encoding.decode(puzzle, orbits))
            valid += 1
    return {ALL: valid}
