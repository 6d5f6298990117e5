"""The order in which `auto` tries solvers on a maze."""

from collections.abc import Iterator

from tempter.puzzles.maze import Maze, Path
from tempter.solvers.auto import BRIEFLY, TO_THE_END, Attempt, Auto, exact, is_small


class AutoMaze(Auto[Maze, Path]):
    """Search or a heuristic first, and then the exact solvers."""

    def plan(self, puzzle: Maze) -> Iterator[Attempt]:
        yield ("bitboard", BRIEFLY) if is_small(puzzle) else ("stretch", TO_THE_END)
        yield from exact(puzzle, model="cpsat-circuit")
        yield "bitboard", TO_THE_END  # If the others lack memory: this needs next to none.
