"""What can be said about a board that has no tiling."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from tempter.proofs.audit import reasons
from tempter.proofs.audit.geometry import placements_over, reachable
from tempter.proofs.audit.reasons import MARK, AnyReason
from tempter.proofs.cores import core, minimal_core
from tempter.proofs.explanation import PATIENCE_SECONDS, Explanation
from tempter.proofs.shared_limit import SharedLimit
from tempter.puzzles.board import Board
from tempter.puzzles.grid import FLOOR, Cell, Rows
from tempter.puzzles.picture import drawable, picture
from tempter.solvers.interface import Undecided

# Past these sizes the search would cost more time or memory than a reason is worth.
_MOST_CELLS_FOR_COLOURINGS = 256 * 256
_MOST_CELLS_FOR_CORES = 128 * 128
_LONGEST_PERIOD = 6


def candidates(board: Board) -> Iterator[AnyReason]:
    """Reasons that may hold, simplest first."""
    bare = (cell for cell in board.cells() if not any(placements_over(board, cell)))
    yield from map(reasons.Uncoverable, bare)
    yield from map(reasons.IndivisibleArea, _one_cell_of_each_part(board))
    if board.area <= _MOST_CELLS_FOR_COLOURINGS:
        largest = max(map(len, board.tiles.shapes))
        yield from map(reasons.Colouring, dict.fromkeys(_patterns(min(largest, _LONGEST_PERIOD))))


def _one_cell_of_each_part(board: Board) -> Iterator[Cell]:
    seen = [bytearray(board.width) for _ in board.rows]
    for row, col in board.cells():
        if not seen[row][col]:
            yield row, col
            for other_row, other_col in reachable((row, col), board.is_open):
                seen[other_row][other_col] = True


def _patterns(longest_period: int) -> Iterator[Rows]:
    """The classic colourings and their negatives."""
    for period in range(2, longest_period + 1):
        span = range(period)
        for motif, (ink, paper) in product(_motifs(period), [(MARK, FLOOR), (FLOOR, MARK)]):
            yield tuple("".join(ink if (r, c) in motif else paper for c in span) for r in span)


def _motifs(period: int) -> Iterator[set[Cell]]:
    """A diagonal, a row, a column or a dot, at every offset in a square of this side."""
    square = list(product(range(period), range(period)))
    for (down, across), offset in product([(1, 1), (1, -1), (1, 0), (0, 1)], range(period)):
        yield {(row, col) for row, col in square if (down * row + across * col) % period == offset}
    yield from ({cell} for cell in square)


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
