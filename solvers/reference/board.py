"""Backtracking for any board: the first bare cell must be some tile's first cell."""

from collections.abc import Iterator
from math import gcd, inf

from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.grid import Cell, transposed
from tempter.puzzles.tiles import Shape
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import Limits, Result
from tempter.solvers.lineage import Lineage
from tempter.solvers.reference.search import depth_first


class Backtrack(BaseSolver[Board, Tiling]):
    """The reference for any board and any tiles."""

    name = "backtrack"
    abilities = Ability.LIST | Ability.POLL_DEADLINE | Ability.LIMIT_COPIES
    lineage = frozenset({Lineage.BACKTRACKING})

    def solve(self, puzzle: Board, limits: Limits) -> Result[Tiling]:
        return Result.of(puzzle, next(self.solutions(puzzle, limits), None))

    def solutions(self, puzzle: Board, limits: Limits) -> Iterator[Tiling]:
        if puzzle.width > puzzle.height:  # With short rows, a wrong tile is found out sooner.
            for turned in self.solutions(puzzle.with_rows(transposed(puzzle.rows)), limits):
                yield Tiling([(col, row) for row, col in tile] for tile in turned)
            return
        deadline = limits.start()
        if puzzle.area % gcd(*map(len, puzzle.tiles.shapes)):
            return
        cells = list(puzzle.cells())
        bare, tiles = set(cells), list[Tile]()
        shapes = sorted(puzzle.tiles.piece_by_shape().items())
        left = {piece: inf if piece.copies is None else piece.copies for _, piece in shapes}

        def tiles_on_first_bare_cell() -> Iterator[Tile]:
            first = next(cell for cell in cells if cell in bare)
            for shape, piece in shapes:
                tile = laid_from(first, shape)
                if bare.issuperset(tile) and left[piece] > 0:
                    bare.difference_update(tile)
                    tiles.append(tile)
                    left[piece] -= 1
                    yield tile
                    left[piece] += 1
                    bare.update(tiles.pop())

        for _ in depth_first(tiles_on_first_bare_cell, lambda: not bare, deadline):
            yield Tiling(tiles)


def laid_from(first: Cell, shape: Shape) -> Tile:
    """The tile of this shape whose first cell, in reading order, is the given one."""
    down, across = first[0] - shape[0][0], first[1] - shape[0][1]
    return tuple([(row + down, col + across) for row, col in shape])
