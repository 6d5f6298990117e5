"""What can be said about a board that has no tiling."""

from collections.abc import Iterator
from functools import partial

from tempter.proofs.audit import reasons
from tempter.proofs.audit.reasons import AnyReason
from tempter.proofs.cores import core, minimal_core
from tempter.proofs.explanation import PATIENCE_SECONDS, Explanation
from tempter.proofs.shared_limit import SharedLimit
from tempter.puzzles.board import Board
from tempter.puzzles.drawing import drawable
from tempter.puzzles.picture import picture
from tempter.solvers.direct.obstacles import Obstacles
from tempter.solvers.interface import Undecided

_MOST_CELLS_FOR_CORES = 128 * 128
"""Past this size the search would cost more time or memory than it is worth."""


def candidates(board: Board) -> Iterator[AnyReason]:
    """Reasons that may hold, simplest first. `auto` looks for the same ones."""
    obstacles = Obstacles(board)
    if obstacles.missing_area():
        yield reasons.TooFewCopies()
    if cell := obstacles.uncoverable_cell():
        yield reasons.Uncoverable(cell)
    if cell := obstacles.indivisible_part():
        yield reasons.IndivisibleArea(cell)
    if pattern := obstacles.colouring():
        yield reasons.Colouring(pattern)


def with_core(board: Board, told: Explanation, limit: SharedLimit) -> Explanation:
    """Where no reason was found, add a few cells that cannot all be covered."""
    if told.confirmed or board.area > _MOST_CELLS_FOR_CORES or not drawable(board):
        return told
    try:
        cells = limit.call(partial(core, board), PATIENCE_SECONDS)
    except Undecided as failure:
        return told.followed_by(f"The search for cells at fault was cut short: {failure}.")
    if cells is None:
        return told.followed_by("A SAT solver finds a tiling, so the NO is in doubt.")
    try:
        cells = limit.call(partial(minimal_core, board, cells), PATIENCE_SECONDS)
        size = "though with any one left out the rest can"
    except Undecided:
        size = "though fewer may be at fault"
    finding = f"A SAT solver finds that the {len(cells)} cells in brackets cannot all be covered"
    drawing = picture(board, marked=cells)
    return Explanation(f"{told.text} {finding}, {size}.", drawing, confirmed=True)
