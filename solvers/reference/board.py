"""Backtracking for any board: the first bare cell must be some tile's first cell."""

from collections.abc import Iterable, Iterator, Sequence
from math import gcd, inf

from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.grid import Cell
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
        deadline, rules = limits.start(), puzzle.tiles
        if not rules.gaps and puzzle.area % gcd(*map(len, rules.shapes)):
            return

        def turn(cells: Iterable[Cell]) -> list[Cell]:
            """Transpose a wide board and its shapes: short rows show a wrong tile sooner."""
            return sorted((c, r) if puzzle.width > puzzle.height else (r, c) for r, c in cells)

        cells = turn(puzzle.cells())
        bare, tiles = set(cells), list[Tile]()
        shapes = sorted((turn(shape), piece) for shape, piece in rules.piece_by_shape().items())
        left = {piece: inf if piece.copies is None else piece.copies for piece in rules.pieces}
        required = [piece for piece in left if rules.use_all and piece.copies]

        def area_to_lay() -> float:
            return sum(left[piece] * piece.size for piece in required)

        def ways_to_settle_first_bare_cell() -> Iterator[object]:
            if area_to_lay() > len(bare):
                return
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
            if rules.gaps:
                bare.remove(first)
                yield first
                bare.add(first)

        def is_complete() -> bool:
            return (rules.gaps or not bare) and area_to_lay() == 0

        for _ in depth_first(ways_to_settle_first_bare_cell, is_complete, deadline):
            yield Tiling(map(turn, tiles))


def laid_from(first: Cell, shape: Sequence[Cell]) -> Tile:
    """Return the tile of this shape whose first cell, in reading order, is the given one."""
    down, across = first[0] - shape[0][0], first[1] - shape[0][1]
    return tuple([(row + down, col + across) for row, col in shape])
