"""`stretch`: for large mazes, lengthens a shortest path until it has T steps.

It says NO only where a bound proves it. When it gets stuck, the answer is unknown.
"""

from collections.abc import Iterator
from random import Random

from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import Ability, BaseSolver, Bounds
from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.direct.rewiring import rewire
from tempter.solvers.interface import Deadline, Limits, Result, Undecided

_IDLE_ROUNDS = 12
"""After so many rounds with no gain, it gives up."""


class Stretch(BaseSolver[Maze, Path]):
    """A heuristic for large mazes."""

    name = "stretch"
    abilities = Ability.GIVE_UP | Ability.POLL_DEADLINE | Ability.LONGEST
    dependencies = frozenset({Dependency.STRETCHING, Dependency.REDUCTION})

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        """A path of T steps, unless it gets stuck on another length."""
        deadline = limits.start()
        grid = ReducedGrid(puzzle)
        if grid.rules_out(puzzle.steps):
            return Result.of(puzzle, None)
        for path in self.paths(grid, puzzle.steps, deadline, []):
            if len(path) == puzzle.steps + 1:
                return Result.of(puzzle, grid.cells(path))
        raise _stuck_at(path)

    def longest(self, maze: Maze, limits: Limits, known: Bounds) -> Iterator[Bounds]:
        """Yield longer and longer paths. One that meets the colours' bound settles the maze."""
        deadline = limits.start()
        grid = ReducedGrid(maze)
        yield grid.bounds(grid.shortest)
        for path in self.paths(grid, None, deadline, grid.numbers(known.path)):
            yield grid.bounds(path)
        raise _stuck_at(path)

    def paths(
        self, grid: ReducedGrid, goal: int | None, deadline: Deadline, known: list[int]
    ) -> Iterator[list[int]]:
        """Yield paths ever nearer to `goal` steps, or without a goal ever longer ones."""
        return stretch(grid, goal or grid.most_steps, deadline)


def stretch(
    grid: ReducedGrid, steps: int, deadline: Deadline, idle_rounds: int = _IDLE_ROUNDS
) -> Iterator[list[int]]:
    """Yield longer and longer paths of at most `steps` steps, while they are easy to find."""
    stretcher = _Stretcher(grid, steps + 1, deadline)
    path = stretcher.push(grid.shortest)
    longest = idle = 0
    while idle < idle_rounds and longest <= steps:
        if len(path) > longest:
            longest, idle = len(path), 0
            yield path if path[0] == grid.shortest[0] else path[::-1]
        else:
            idle += 1
        path = stretcher.improve(path)


def _stuck_at(path: list[int]) -> Undecided:
    return Undecided(f"the longest path that it could build has {len(path) - 1} steps")


class _Stretcher:
    """Lengthens paths. Each keeps its ends, and gets no more than `size` cells."""

    def __init__(self, grid: ReducedGrid, size: int, deadline: Deadline) -> None:
        self._grid = grid
        self._size = size
        self._deadline = deadline
        self._random = Random(0)

    def improve(self, path: list[int]) -> list[int]:
        # Turning the path round each time lets detours set out from either end.
        path = self.push(self._take_detours(path[::-1]))
        other = rewire(self._grid, path, self._size, self._random, self._deadline)
        return max(self.push(other), path, key=len)

    def _free_of(self, path: list[int]) -> bytearray:
        self._deadline.check()
        free = self._grid.usable.copy()
        for cell in path:
            free[cell] = False
        return free

    def push(self, path: list[int]) -> list[int]:
        """Push steps sideways onto pairs of free cells, each of which adds two steps."""
        free, stride = self._free_of(path), self._grid.stride
        behind, ahead = path[:1], path[:0:-1]
        while ahead and len(behind) + len(ahead) < self._size:
            here, there = behind[-1], ahead[-1]
            across = stride if abs(there - here) == 1 else 1
            for side in across, -across:
                if free[here + side] and free[there + side]:
                    free[here + side] = free[there + side] = False
                    ahead += there + side, here + side
                    break
            else:
                behind.append(ahead.pop())
        return behind + ahead[::-1]

    def _take_detours(self, path: list[int]) -> list[int]:
        """Swap stretches of the path for ways round through free cells that are no shorter."""
        free, spare = self._free_of(path), self._size - len(path)
        step_at = {cell: step for step, cell in enumerate(path)}
        new: list[int] = []
        step = 0
        while step < len(path):
            new.append(path[step])
            detour, rejoins = self._best_detour(path[step], step_at, free, spare)
            new += detour
            spare -= len(detour) - (rejoins - step - 1)
            step = rejoins
        return new

    def _best_detour(
        self, origin: int, step_at: dict[int, int], free: bytearray, spare: int
    ) -> tuple[list[int], int]:
        """Free cells to walk from `origin`, and the step of the path at which they rejoin it."""
        following = step_at[origin] + 1
        came_from: dict[int, int] = {}
        gain, last, rejoins = 0, origin, following
        for cell, walked in self._walk_at_random(origin, free, came_from):
            for side in self._grid.sides:
                missed = step_at.get(cell + side, 0) - following
                if missed >= 0 and gain <= walked - missed <= spare:
                    gain, last, rejoins = walked - missed, cell, following + missed
        detour = []
        while last != origin:
            detour.append(last)
            last = came_from[last]
        return detour[::-1], rejoins

    def _walk_at_random(
        self, origin: int, free: bytearray, came_from: dict[int, int]
    ) -> Iterator[tuple[int, int]]:
        """Use up free cells in a random depth-first walk, and yield each with its depth."""
        # A walk from the first cell to touch a free area would always shut out the later ones.
        trail = [origin] if self._random.random() < 0.5 else []
        while trail:
            here = trail[-1]
            if onward := [here + side for side in self._grid.sides if free[here + side]]:
                cell = self._random.choice(onward)
                free[cell], came_from[cell] = False, here
                yield cell, len(trail)
                trail.append(cell)
            else:
                trail.pop()
