"""`blocks`: for large boards, tries quick ways to a tiling, and gives up if none works.

1. It looks for an obstacle that shows at a glance (`obstacles.py`).
2. With few holes, it tiles block by block, since most blocks are alike (`patchwork.py`).
3. Otherwise it shoves tiles about until the gaps close (`shoving.py`).
4. Where a gap will not close, it tries to prove that the cells around cannot be covered.
5. Last, it goes block by block after all, which suits tiles that fit together in few ways.

It says NO only for an obstacle, or for cells that not even tiles that stick out can cover.
"""

from contextlib import suppress
from typing import Annotated

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.tiles import TileSet
from tempter.solvers import clock
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.direct.layout import Layout
from tempter.solvers.direct.obstacles import Obstacles
from tempter.solvers.direct.patchwork import Patchwork, is_hopeless
from tempter.solvers.interface import Limits, Result, Undecided
from tempter.solvers.lineage import Lineage

_FEW_OUTLINES = 32
_NARROW_MARGINS = (2, 4)
_MARGINS = (2, 4, 8, 16, 32)
_MARGINS_OF_A_GAP = (4, 8, 16)


class Blocks(BaseSolver[Board, Tiling]):
    """A heuristic for large boards."""

    name = "blocks"
    abilities = Ability.GIVE_UP | Ability.LIMIT_COPIES
    lineage = frozenset({Lineage.BLOCKS})

    def __init__(
        self, *, search: Annotated[bool, "Look for a tiling, and not only for obstacles"] = True
    ) -> None:
        self._search = search

    def solve(self, puzzle: Board, limits: Limits) -> Result[Tiling]:
        if Obstacles(puzzle).exist():
            return Result.of(puzzle, None)
        if not self._search:
            raise Undecided("no obstacle shows at a glance")
        if puzzle.tiles.use_all:
            raise Undecided("no obstacle shows, and it cannot lay every copy of a piece")
        if puzzle.rules:
            return Result.of(puzzle, _without_scarce_pieces(puzzle))
        return Result.of(puzzle, _tiling(Layout(puzzle)))


def _without_scarce_pieces(board: Board) -> Tiling:
    """It keeps no count of copies, so it lays only the pieces that cannot run out."""
    scarce = board.limits()
    if plentiful := [piece for piece in board.tiles.pieces if piece not in scarce]:
        simpler = Board(board.rows, TileSet.of_pieces(plentiful))
        tiling = None if Obstacles(simpler).exist() else _tiling(Layout(simpler))
        if tiling is not None:
            return tiling
    raise Undecided("it only lays pieces that cannot run out, and those do not tile the board")


def _tiling(layout: Layout) -> Tiling | None:
    patchwork = Patchwork(layout)
    if patchwork.has_outlines(at_most=_FEW_OUTLINES):
        with suppress(Undecided):
            return patchwork.tiling(_NARROW_MARGINS)

    with clock.stopped():
        from tempter.solvers.direct.shoving import Shover
    shover = Shover(layout)
    gap = shover.shove()
    if gap is None:
        return layout.tiling(shover.tiles())
    if any(is_hopeless(layout, layout.near([gap], margin)) for margin in _MARGINS_OF_A_GAP):
        return None
    return patchwork.tiling(_MARGINS)
