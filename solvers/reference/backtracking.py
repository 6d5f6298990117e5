"""Backtracking, as the exercise does it.

In a maze, try each neighbour in turn, and never enter a cell twice. On a board, the first bare cell
must be the first cell of some tile, unless it may stay bare.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import gcd, inf
from typing import Annotated

from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.grid import Cell, around
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.interface import Deadline, Limits, Result


@dataclass(frozen=True, kw_only=True)
class MazeBacktrack(BaseSolver[Maze, Path]):
    """The reference for the maze."""

    name = "backtrack"
    abilities = Ability.LIST | Ability.POLL_DEADLINE
    dependencies = frozenset({Dependency.BACKTRACKING})
    reach: Annotated[bool, "Turn back unless the door and enough cells are within reach"] = True

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        return Result.of(puzzle, next(self.solutions(puzzle, limits), None))

    def solutions(self, puzzle: Maze, limits: Limits) -> Iterator[Path]:
        deadline = limits.start()
        path, door = [puzzle.start], puzzle.door
        if not in_time(puzzle.start, door, puzzle.steps):
            return
        free = set(puzzle.cells()) - {puzzle.start}

        def steps() -> Iterator[Cell]:
            here, left = path[-1], puzzle.steps - (len(path) - 1)
            if here == door or (self.reach and not has_room(here, door, free, left)):
                return
            for cell in around(here):
                if cell in free and in_time(cell, door, left - 1):
                    free.remove(cell)
                    path.append(cell)
                    yield cell
                    free.add(path.pop())

        def arrived() -> bool:
            return path[-1] == door and len(path) - 1 == puzzle.steps

        for _ in depth_first(steps, arrived, deadline):
            yield tuple(path)


def in_time(cell: Cell, door: Cell, steps: int) -> bool:
    """Say whether the door can be reached in just so many steps. A detour takes an even number."""
    spare = steps - abs(cell[0] - door[0]) - abs(cell[1] - door[1])
    return spare >= 0 and spare % 2 == 0


def has_room(here: Cell, door: Cell, free: set[Cell], steps: int) -> bool:
    """Say whether the door and a cell for each step can be reached, not through the door."""
    reached, edge = set[Cell](), [here]
    for cell in edge:
        for near in around(cell):
            if near in free and near not in reached:
                reached.add(near)
                if near != door:
                    edge.append(near)
        if door in reached and len(reached) >= steps:
            return True
    return False


class BoardBacktrack(BaseSolver[Board, Tiling]):
    """The reference for any board and any tiles."""

    name = "backtrack"
    abilities = Ability.LIST | Ability.POLL_DEADLINE | Ability.LIMIT_COPIES
    dependencies = frozenset({Dependency.BACKTRACKING})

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


def depth_first(
    choices: Callable[[], Iterator[object]], complete: Callable[[], bool], deadline: Deadline
) -> Iterator[None]:
    """Search depth first, with no recursion limit, and pause at each complete state.

    `choices()` is a generator that makes a choice, yields, and takes the choice back.
    """
    levels: list[Iterator[object]] = [iter([None])]
    while levels:
        deadline.check()
        for _ in levels[-1]:
            if complete():
                yield
            else:
                levels.append(choices())
            break
        else:
            levels.pop()
