"""The order in which `auto` tries solvers on a maze.

Two kinds of maze are hard near their longest length. One that a few cuts take apart falls to
`separator`, which soon sees if a maze is not of its kind. On an open floor `polish` is good at
paths and `mip` at bounds, so they run side by side.
"""

from collections.abc import Iterator

from tempter.puzzles.maze import Maze, Path
from tempter.solvers.auto import BRIEFLY, TO_THE_END, TURNS, Attempt, Auto, exact, is_small
from tempter.solvers.base import Ability

_OPEN_SHARE = 0.95
_MANY_CELLS = 20_000


class AutoMaze(Auto[Maze, Path]):
    """Search or a heuristic first, and then the exact solvers."""

    abilities = Auto.abilities | Ability.LONGEST

    def plan(self, puzzle: Maze) -> Iterator[Attempt]:
        """Yield the attempts at a path of T steps."""
        yield ("bitboard", BRIEFLY) if is_small(puzzle) else ("stretch", TO_THE_END)
        yield "separator", TURNS[0]
        yield ("polish", "mip:trust=false"), 3 * TURNS[0]
        yield "separator", TURNS[1]
        yield from exact(puzzle, model="cpsat-circuit")
        yield "bitboard", TO_THE_END  # If the others lack memory: this needs next to none.

    def plan_for_longest(self, maze: Maze) -> Iterator[Attempt]:
        """Yield attempts that each start from the best path and the best bound so far."""
        if maze.area > min(_OPEN_SHARE * maze.height * maze.width, _MANY_CELLS):
            yield "stretch", TO_THE_END  # It may well meet the bound, with no search.
        for patience in TURNS:
            yield "separator", patience
            yield "stretch", TO_THE_END  # A long path in hand spares `mip` the shorter ones.
            yield ("polish", "mip"), 3 * patience
