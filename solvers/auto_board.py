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


class AutoBoard(Auto[Board, Tiling]):
    """The recursion, search or a heuristic first, and then the exact solvers."""

    def plan(self, puzzle: Board) -> Iterator[Attempt]:
        yield "recursive", TO_THE_END
        yield ("backtrack", BRIEFLY) if is_small(puzzle) else ("blocks", TO_THE_END)
        if puzzle.has_limits:
            yield "dlx", TURNS[0]
        if min(puzzle.height, puzzle.width) > WIDEST_FOR_SWEEP:
            yield "cpsat:lp=2", TURNS[0]  # A relaxation sees at once that the colours do not fit.
        yield from exact(puzzle, model="cpsat")
        yield "backtrack", TO_THE_END
