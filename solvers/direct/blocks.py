"""`blocks`: for large boards, cuts the region into small parts and tiles each by itself.

A part that has no tiling is tried again with the tiles around it lifted. It says NO only if the
area does not divide, or if some part cannot be covered even by tiles that stick out of it.

Cells are numbered in reading order, with room between the rows so that no tile wraps round.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from math import gcd

from pysat.solvers import Solver

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import FLOOR, WALL
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import Limits, Result, Undecided
from tempter.solvers.lineage import Lineage

Cells = tuple[int, ...]

_SIDE = 12
_MARGINS = (2, 4, 8, 16, 32)
_MOST_CONFLICTS = 10_000
_MOST_REMEMBERED = 20_000


class Blocks(BaseSolver[Board, Tiling]):
    """A heuristic for large boards."""

    name = "blocks"
    abilities = Ability.GIVE_UP
    lineage = frozenset({Lineage.BLOCKS})

    def solve(self, puzzle: Board, limits: Limits) -> Result[Tiling]:
        return Result.of(puzzle, _Tiler(puzzle).tiling())


class _Tiler:
    def __init__(self, board: Board) -> None:
        shapes = board.tiles.shapes
        gap = max(col for shape in shapes for _, col in shape) + 1
        self._height, self._width, self._stride = board.height, board.width, board.width + gap
        self._text = (WALL * gap).join(board.rows)
        self._area, self._unit = board.area, gcd(*map(len, shapes))
        self._shapes = [[row * self._stride + col for row, col in shape] for shape in shapes]
        self._known: dict[Cells, list[Cells] | None] = {}
        # For each cell, the tile on it, or the whole of its part if that has no tiling yet.
        self._piece_at: list[Cells] = [()] * len(self._text)
        self._untiled: dict[Cells, None] = {}

    def tiling(self) -> Tiling | None:
        if self._area % self._unit:
            return None
        for part in self._parts():
            if not self._tile(part):
                if self._is_hopeless(part):
                    return None
                self._untiled[part] = None
                self._lay(part)
        while self._untiled:
            if not self._repair(next(iter(self._untiled))):
                return None
        tiles = (tile for cell, tile in enumerate(self._piece_at) if tile and tile[0] == cell)
        return Tiling([divmod(cell, self._stride) for cell in tile] for tile in tiles)

    def _parts(self) -> Iterator[Cells]:
        """Each block borrows the first few cells of the next, so that its area divides."""
        part: list[int] = []
        for block in self._blocks():
            borrowed = -len(part) % self._unit
            if part and borrowed <= len(block):
                yield tuple(sorted(part + block[:borrowed]))
                part, block = [], block[borrowed:]
            part += block
        if part:
            yield tuple(sorted(part))

    def _blocks(self) -> Iterator[list[int]]:
        """The open cells of each block, along a snake, and those next to the last block first."""
        for band, rows in enumerate(_spans(self._height)):
            direction = -1 if band % 2 else 1
            for place, span in enumerate(_spans(self._width)[::direction]):
                cols = span[::direction]
                if place:
                    cells = [row * self._stride + col for col in cols for row in rows]
                else:
                    cells = [row * self._stride + col for row in rows for col in cols]
                yield [cell for cell in cells if self._text[cell] == FLOOR]

    def _tile(self, part: Cells) -> bool:
        """Lay tiles on the part, if a tiling is found. Most parts repeat an earlier outline."""
        outline = tuple([cell - part[0] for cell in part])
        if outline not in self._known:
            if len(self._known) == _MOST_REMEMBERED:
                self._known.clear()
            self._known[outline] = self._cover_or_none(outline)
        for tile in (tiles := self._known[outline]) or ():
            self._lay(tuple([part[0] + cell for cell in tile]))
        return tiles is not None

    def _repair(self, part: Cells) -> bool:
        """Tile the part together with more and more of its surroundings. False proves a NO."""
        for margin in _MARGINS:
            pieces = {self._piece_at[cell] for cell in self._around(part, margin)}
            region = tuple(sorted(cell for piece in pieces for cell in piece))
            if self._tile(region):
                for piece in pieces:
                    self._untiled.pop(piece, None)
                return True
            if self._is_hopeless(region):
                return False
        row, col = divmod(part[0], self._stride)
        raise Undecided(f"it found no way to tile the part that begins at {(row, col)}")

    def _lay(self, piece: Cells) -> None:
        for cell in piece:
            self._piece_at[cell] = piece

    def _around(self, part: Cells, margin: int) -> Iterator[int]:
        rows, cols = zip(*(divmod(cell, self._stride) for cell in part), strict=True)
        for row in range(max(min(rows) - margin, 0), min(max(rows) + margin + 1, self._height)):
            for col in range(max(min(cols) - margin, 0), min(max(cols) + margin + 1, self._width)):
                yield row * self._stride + col

    def _cover_or_none(self, part: Cells) -> list[Cells] | None:
        try:
            return _cover(part, self._placements(set(part)))
        except Undecided:
            return None

    def _is_hopeless(self, part: Cells) -> bool:
        """Whether it is proved that no tiling of the whole board can cover these cells."""
        nearby = self._around(part, margin=max(map(len, self._shapes)))
        placements = self._placements({cell for cell in nearby if self._text[cell] == FLOOR})
        try:
            return _cover(part, placements) is None
        except Undecided:
            return False

    def _placements(self, region: set[int]) -> list[Cells]:
        anywhere = (
            tuple([first + cell - shape[0] for cell in shape])
            for first in sorted(region)
            for shape in self._shapes
        )
        return list(filter(region.issuperset, anywhere))


def _spans(length: int) -> list[range]:
    """The last one takes the remainder too, since a thin strip is hard to tile."""
    starts = range(0, max(length - _SIDE // 2, 0) + 1, _SIDE)
    return [range(start, length if start == starts[-1] else start + _SIDE) for start in starts]


def _cover(required: Collection[int], placements: list[Cells]) -> list[Cells] | None:
    """Placements that cover these cells and do not overlap. Undecided if that is too hard."""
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
