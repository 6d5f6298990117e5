"""`blocks`: for large boards, tries quick ways to a tiling, and gives up if none works.

1. It looks for an obstacle that shows at a glance (`obstacles.py`).
2. With few holes, it tiles block by block, since most blocks are alike (`BlockTiler`).
3. Otherwise it moves tiles about by local search until the gaps close (`breakout.py`).
4. Where a gap will not close, it tries to prove that the cells around cannot be covered.
5. Last, it goes block by block after all, which suits tiles that fit together in few ways.

It says NO only for an obstacle, or for cells that not even tiles that stick out can cover.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from math import gcd
from typing import Annotated

from pysat.solvers import Solver

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import FLOOR
from tempter.puzzles.tiles import TileSet
from tempter.solvers import resources
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct.layout import Cells, FlatBoard
from tempter.solvers.direct.obstacles import Obstacles
from tempter.solvers.interface import Limits, Result, Undecided

_SIDE = 12
_MOST_CONFLICTS = 10_000
_MOST_REMEMBERED = 20_000
_FEW_OUTLINES = 32
_NARROW_MARGINS = (2, 4)
_MARGINS = (2, 4, 8, 16, 32)
_MARGINS_OF_A_GAP = (4, 8, 16)


class Blocks(BaseSolver[Board, Tiling]):
    """A heuristic for large boards."""

    name = "blocks"
    abilities = Ability.GIVE_UP | Ability.LIMIT_COPIES
    dependencies = frozenset({Dependency.BLOCKS})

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
        return Result.of(puzzle, _tiling(FlatBoard(puzzle)))


def _without_scarce_pieces(board: Board) -> Tiling:
    """Tile with the pieces that cannot run out, since no count of copies is kept."""
    scarce = board.limits()
    if plentiful := [piece for piece in board.tiles.pieces if piece not in scarce]:
        simpler = Board(board.rows, TileSet.of_pieces(plentiful))
        tiling = None if Obstacles(simpler).exist() else _tiling(FlatBoard(simpler))
        if tiling is not None:
            return tiling
    raise Undecided("it only lays pieces that cannot run out, and those do not tile the board")


def _tiling(layout: FlatBoard) -> Tiling | None:
    tiler = BlockTiler(layout)
    if tiler.has_outlines(at_most=_FEW_OUTLINES):
        with suppress(Undecided):
            return tiler.tiling(_NARROW_MARGINS)

    with resources.clock_stopped():
        from tempter.solvers.direct.breakout import BreakoutSearch
    search = BreakoutSearch(layout)
    gap = search.run()
    if gap is None:
        return layout.tiling(search.tiles())
    if any(cannot_be_covered(layout, layout.near([gap], margin)) for margin in _MARGINS_OF_A_GAP):
        return None
    return tiler.tiling(_MARGINS)


class BlockTiler:
    """Tiles a board block by block, each with a SAT solver, and remembers each outline's tiling.

    A *part* is a block of about 12 by 12, with a few cells of the next so that its area divides.
    A part that has no tiling is tried again with the tiles around it lifted, in ever wider margins.
    The invariant is that each cell lies under one tile, or in one part that is still to be tiled.
    """

    def __init__(self, layout: FlatBoard) -> None:
        self._layout = layout
        self._known: dict[Cells, list[Cells] | None] = {}
        # For each cell, the tile on it, or the whole of its part if that has no tiling yet.
        self._patch_at: list[Cells] = []
        self._untiled: dict[Cells, None] = {}

    def has_outlines(self, at_most: int) -> bool:
        """Say whether the parts come in no more than so many outlines."""
        outlines = set()
        for part in self._parts():
            outlines.add(_outline(part))
            if len(outlines) > at_most:
                return False
        return True

    def tiling(self, margins: Sequence[int]) -> Tiling | None:
        """Find a tiling, or None if there is none. Raises Undecided if no margin suffices."""
        self._patch_at, self._untiled = [()] * len(self._layout.text), {}
        for part in self._parts():
            if not self._tile(part):
                if cannot_be_covered(self._layout, part):
                    return None
                self._untiled[part] = None
                self._lay(part)
        while self._untiled:
            if not self._repair(next(iter(self._untiled)), margins):
                return None
        patches = enumerate(self._patch_at)
        return self._layout.tiling(tile for cell, tile in patches if tile and tile[0] == cell)

    def _parts(self) -> Iterator[Cells]:
        """Yield each block, with as many cells of the next as make its area divide."""
        unit, part = gcd(*map(len, self._layout.shapes)), list[int]()
        for block in self._blocks():
            borrowed = -len(part) % unit
            if part and borrowed <= len(block):
                yield tuple(sorted(part + block[:borrowed]))
                part, block = [], block[borrowed:]
            part += block
        if part:
            yield tuple(sorted(part))

    def _blocks(self) -> Iterator[list[int]]:
        """Yield the open cells of each block along a snake, those next to the last first."""
        layout = self._layout
        for band, rows in enumerate(_spans(layout.board.height)):
            direction = -1 if band % 2 else 1
            starts = [layout.number((row, 0)) for row in rows]
            for place, span in enumerate(_spans(layout.board.width)[::direction]):
                cols = span[::direction]
                if place:
                    cells = [start + col for col in cols for start in starts]
                else:
                    cells = [start + col for start in starts for col in cols]
                yield [cell for cell in cells if layout.text[cell] == FLOOR]

    def _tile(self, part: Cells) -> bool:
        """Lay tiles on the part, if a tiling is found. Most parts repeat an earlier outline."""
        outline = _outline(part)
        if outline not in self._known:
            if len(self._known) == _MOST_REMEMBERED:
                self._known.clear()
            self._known[outline] = self._cover_or_none(outline)
        tiles = self._known[outline]
        for tile in tiles or ():
            self._lay(tuple([part[0] + cell for cell in tile]))
        return tiles is not None

    def _repair(self, part: Cells, margins: Sequence[int]) -> bool:
        """Tile the part together with more and more of its surroundings. False proves a NO."""
        for margin in margins:
            patches = {self._patch_at[cell] for cell in self._layout.near(part, margin)}
            region = tuple(sorted(cell for patch in patches for cell in patch))
            if self._tile(region):
                for patch in patches:
                    self._untiled.pop(patch, None)
                return True
            if cannot_be_covered(self._layout, region):
                return False
        first = self._layout.cell(part[0])
        raise Undecided(f"it found no way to tile the part that begins at {first}")

    def _lay(self, patch: Cells) -> None:
        for cell in patch:
            self._patch_at[cell] = patch

    def _cover_or_none(self, part: Cells) -> list[Cells] | None:
        try:
            return _cover(part, _placements(self._layout, part))
        except Undecided:
            return None


def cannot_be_covered(layout: FlatBoard, cells: Cells) -> bool:
    """Say whether it is proved that no tiling of the whole board can cover these cells."""
    nearby = layout.near(cells, margin=max(map(len, layout.shapes)))
    try:
        return _cover(cells, _placements(layout, nearby)) is None
    except Undecided:
        return False


def _outline(cells: Cells) -> Cells:
    return tuple([cell - cells[0] for cell in cells])


def _placements(layout: FlatBoard, region: Cells) -> list[Cells]:
    shapes = list(map(_outline, layout.shapes))
    anywhere = (tuple([first + cell for cell in shape]) for first in region for shape in shapes)
    return list(filter(set(region).issuperset, anywhere))


def _spans(length: int) -> list[range]:
    """Cut a side into blocks. The last takes the remainder, since a thin strip is hard to tile."""
    starts = range(0, max(length - _SIDE // 2, 0) + 1, _SIDE)
    return [range(start, length if start == starts[-1] else start + _SIDE) for start in starts]


def _cover(required: Collection[int], placements: list[Cells]) -> list[Cells] | None:
    """Choose disjoint placements that cover these cells. Raises Undecided if it is too hard."""
    over: defaultdict[int, list[int]] = defaultdict(list)
    for variable, tile in enumerate(placements, 1):
        for cell in tile:
            over[cell].append(variable)
    if not all(cell in over for cell in required):
        return None
    # Minicard has at-most-one built in. As clauses, those cost far more than the search.
    with Solver(name="minicard", bootstrap_with=[over[cell] for cell in required]) as solver:
        for variables in over.values():
            solver.add_atmost(variables, 1)
        solver.conf_budget(_MOST_CONFLICTS)
        satisfiable = solver.solve_limited()
        if satisfiable is None:
            raise Undecided("a part was too hard")
        return [placements[v - 1] for v in solver.get_model() if v > 0] if satisfiable else None
