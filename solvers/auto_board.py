"""The order in which `auto` tries solvers on a board."""

from collections.abc import Iterator

from tempter.puzzles.board import Board, Tiling
from tempter.solvers.auto import (
    BRIEFLY,
    TO_THE_END,
    TURNS,
    WIDEST_FOR_SWEEP,
    Attempt,
    Auto,
    exact,
    is_small,
)
from tempter.solvers.direct.obstacles import Obstacles

# Up to these sizes the answer comes in a moment, so it is not worth looking for an obstacle first.
_MOST_CELLS_FOR_A_BLIND_SEARCH = 24
_MOST_CELLS_FOR_A_BLIND_MATCHING = 128 * 128


class AutoBoard(Auto[Board, Tiling]):
    """The recursion, search or a heuristic first, and then the exact solvers.

    `blocks` begins by looking for the cheap reasons for NO, so no long search comes before it.
    """

    def plan(self, puzzle: Board) -> Iterator[Attempt]:
        yield "recursive", TO_THE_END
        if _suits_backtracking(puzzle):
            yield "backtrack", BRIEFLY
        if puzzle.tiles.are_dominoes:
            if puzzle.area > _MOST_CELLS_FOR_A_BLIND_MATCHING:
                yield "blocks:search=false", TO_THE_END
            yield "matching", TO_THE_END
        yield "blocks", TO_THE_END
        if puzzle.rules:
            yield "dlx", TURNS[0]
        if min(puzzle.height, puzzle.width) > WIDEST_FOR_SWEEP:
            yield "cpsat:lp=2", TURNS[0]  # A relaxation sees what no simple colouring shows.
        yield from exact(puzzle, model="cpsat")
        yield "backtrack", TO_THE_END


def _suits_backtracking(board: Board) -> bool:
    if board.area <= _MOST_CELLS_FOR_A_BLIND_SEARCH:
        return is_small(board)
    return is_small(board) and not Obstacles(board).exist()
