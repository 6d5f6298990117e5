"""The exercise's backtracking: try each neighbour in turn, and never enter a cell twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from tempter.puzzles.grid import Cell, around
from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import Limits, Result
from tempter.solvers.lineage import Lineage
from tempter.solvers.reference.search import depth_first


@dataclass(frozen=True, kw_only=True)
class Backtrack(BaseSolver[Maze, Path]):
    """The reference for the maze."""

    name = "backtrack"
    abilities = Ability.LIST | Ability.POLL_DEADLINE
    lineage = frozenset({Lineage.BACKTRACKING})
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
    """The door is near enough, and every detour takes an even number of steps."""
    spare = steps - abs(cell[0] - door[0]) - abs(cell[1] - door[1])
    return spare >= 0 and spare % 2 == 0


def has_room(here: Cell, door: Cell, free: set[Cell], steps: int) -> bool:
    """The door, and a cell for each step, can be reached without passing through the door."""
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
