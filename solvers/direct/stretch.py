"""`stretch`: for large mazes, lengthens a shortest path until it has T steps.

It says NO only where a bound proves it. When it gets stuck, the answer is unknown.
"""

from collections.abc import Iterator
from random import Random

from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.direct.passages import Passages
from tempter.solvers.direct.rewiring import rewired
from tempter.solvers.interface import Deadline, Limits, Result, Undecided
from tempter.solvers.lineage import Lineage

_IDLE_ROUNDS = 12
"""After so many rounds with no gain, it gives up."""


class Stretch(BaseSolver[Maze, Path]):
    """A heuristic for large mazes."""

    name = "stretch"
    abilities = Ability.GIVE_UP | Ability.POLL_DEADLINE
    lineage = frozenset({Lineage.STRETCHING, Lineage.PASSAGES})

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        deadline = limits.start()
        passages = Passages(puzzle)
        if passages.rules_out(puzzle.steps):
            return Result.of(puzzle, None)
        path = _Stretcher(passages, puzzle.steps + 1, deadline).path()
        return Result.of(puzzle, passages.cells(path))


class _Stretcher:
    """Every method returns a path between the same ends, with no more than `size` cells."""

    def __init__(self, passages: Passages, size: int, deadline: Deadline) -> None:
        self._passages = passages
        self._size = size
        self._deadline = deadline
        self._random = Random(0)

    def path(self) -> list[int]:
        path = self._pushed(self._passages.shortest)
        longest = idle = 0
        while len(path) < self._size:
            longest, idle = max(longest, len(path)), 0 if len(path) > longest else idle + 1
            if idle == _IDLE_ROUNDS:
                raise Undecided(f"the longest path that it could build has {longest - 1} steps")
            path = self._improved(path)
        return path if path[0] == self._passages.shortest[0] else path[::-1]

    def _improved(self, path: list[int]) -> list[int]:
        # Turning the path round each time lets detours set out from either end.
        path = self._pushed(self._detoured(path[::-1]))
        other = rewired(self._passages, path, self._size, self._random, self._deadline)
        return max(self._pushed(other), path, key=len)

    def _free_of(self, path: list[int]) -> bytearray:
        self._deadline.check()
        free = self._passages.usable.copy()
        for cell in path:
            free[cell] = False
        return free

    def _pushed(self, path: list[int]) -> list[int]:
        """Push steps sideways onto pairs of free cells, each of which adds two steps."""
        free, stride = self._free_of(path), self._passages.stride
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

    def _detoured(self, path: list[int]) -> list[int]:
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
        for cell, walked in self._wander(origin, free, came_from):
            for side in self._passages.sides:
                missed = step_at.get(cell + side, 0) - following
                if missed >= 0 and gain <= walked - missed <= spare:
                    gain, last, rejoins = walked - missed, cell, following + missed
        detour = []
        while last != origin:
            detour.append(last)
            last = came_from[last]
        return detour[::-1], rejoins

    def _wander(
        self, origin: int, free: bytearray, came_from: dict[int, int]
    ) -> Iterator[tuple[int, int]]:
        """Use up free cells in a random depth-first walk, and yield each with its depth."""
        # A walk from the first cell to touch a free area would always shut out the later ones.
        trail = [origin] if self._random.random() < 0.5 else []
        while trail:
            here = trail[-1]
            if onward := [here + side for side in self._passages.sides if free[here + side]]:
                cell = self._random.choice(onward)
                free[cell], came_from[cell] = False, here
                yield cell, len(trail)
                trail.append(cell)
            else:
                trail.pop()
