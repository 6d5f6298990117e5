"""The part of a maze that a path can use, and what its shape says about the path's length.

Cells are numbered in reading order on a grid with a border of walls, so none needs a range check.

A *junction* is a cell where a path has a choice, or one of its two ends. A *corridor* is the run
of cells between two junctions. A path takes a whole corridor or none of it.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from tempter.puzzles.grid import WALL, Cell
from tempter.puzzles.maze import Maze
from tempter.solvers.base import NO_PATH, Bounds

WAY_IN, WAY_OUT = 0, 1
"""Two corridors without steps, which lead from outside to the start and to the door."""


class ReducedGrid:
    """The cells that a path can use: the biconnected blocks that the shortest path crosses."""

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.stride = stride = maze.width + 1
        self.sides = -stride, -1, 1, stride
        text = WALL * stride + WALL.join(maze.rows) + WALL * (stride + 1)
        is_open = bytearray([symbol != WALL for symbol in text])
        self.shortest = self._shortest(is_open, text.index("S"), text.index("D"))
        """The cells of a shortest path; none if the door is cut off."""
        self.usable = bytearray(len(text))
        self.most_steps = 0
        """No path is longer."""
        for entrance, exit_, block in self._chain(is_open) if self.shortest else ():
            self.most_steps += self._most_steps_across(entrance, exit_, block)
            for cell in block:
                self.usable[cell] = True

    def rules_out(self, steps: int) -> bool:
        """Whether the distance, the parity or the colours forbid a path of this length."""
        least = len(self.shortest) - 1
        return not self.shortest or steps not in range(least, self.most_steps + 1, 2)

    def bounds(self, path: Iterable[int]) -> Bounds:
        """A path, with the bound that the colours give."""
        return Bounds(self.cells(path), self.most_steps) if self.shortest else NO_PATH

    def cells(self, numbers: Iterable[int]) -> list[Cell]:
        """The row and the column of each."""
        return [divmod(number - self.stride, self.stride) for number in numbers]

    def numbers(self, cells: Iterable[Cell]) -> list[int]:
        """The inverse of `cells`."""
        return [(row + 1) * self.stride + col for row, col in cells]

    def usable_cells(self) -> list[Cell]:
        """The cells that some path visits, in reading order."""
        return self.cells(number for number, usable in enumerate(self.usable) if usable)

    @property
    def side_rooms(self) -> tuple[Cell, ...]:
        """The open cells that no path visits, in reading order."""
        return tuple(sorted(set(self.maze.cells()).difference(self.usable_cells())))

    def spreading(self, sources: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Each usable cell with its distance from the sources, the nearest first."""
        distances = dict.fromkeys(sources, 0)
        queue = deque(distances)
        while queue:
            cell = queue.popleft()
            yield cell, distances[cell]
            for side in self.sides:
                if self.usable[near := cell + side] and near not in distances:
                    distances[near] = distances[cell] + 1
                    queue.append(near)

    def shorten(self, path: list[int], steps: int) -> list[int]:
        """Take short cuts between cells that lie side by side, while `steps` or more are left."""
        step_at = {cell: step for step, cell in enumerate(path)}
        spare, step, kept = len(path) - 1 - steps, 0, []
        while step < len(path):
            kept.append(path[step])
            savings = (step_at.get(path[step] + side, 0) - step - 1 for side in self.sides)
            saved = max((saving for saving in savings if 0 <= saving <= spare), default=0)
            step, spare = step + 1 + saved, spare - saved
        return kept

    def colour(self, cell: int) -> int:
        """Return a cell's colour on a chessboard: 0 or 1."""
        return (cell // self.stride + cell % self.stride) % 2

    def _shortest(self, is_open: bytearray, start: int, door: int) -> list[int]:
        onward = [0] * len(is_open)
        onward[door] = door
        queue = deque([door])
        while queue and not onward[start]:
            cell = queue.popleft()
            for side in self.sides:
                if is_open[near := cell + side] and not onward[near]:
                    onward[near] = cell
                    queue.append(near)
        path = [start] if onward[start] else []
        while path and path[-1] != door:
            path.append(onward[path[-1]])
        return path

    def _chain(self, is_open: bytearray) -> list[tuple[int, int, list[int]]]:
        """The blocks on the way to the door: where each is entered, where left, and its cells."""
        step_at = {cell: step for step, cell in enumerate(self.shortest)}
        chain = []
        for block in self._blocks(is_open):
            crossing = [step_at[cell] for cell in block if cell in step_at]
            if len(crossing) > 1:
                chain.append((self.shortest[min(crossing)], self.shortest[max(crossing)], block))
        return chain

    def _blocks(self, is_open: bytearray) -> Iterable[list[int]]:
        """Yield the blocks by Hopcroft and Tarjan's search, with the recursion unrolled."""
        start = self.shortest[0]
        depth, lowest, tried = [0] * len(is_open), [0] * len(is_open), bytearray(len(is_open))
        depth[start] = lowest[start] = 1
        trail, pending = [start], []
        while True:
            cell = trail[-1]
            if tried[cell] < len(self.sides):
                near = cell + self.sides[tried[cell]]
                tried[cell] += 1
                if depth[near]:
                    lowest[cell] = min(lowest[cell], depth[near])
                elif is_open[near]:
                    trail.append(near)
                    pending.append(near)
                    depth[near] = lowest[near] = len(trail)
                continue
            if trail.pop() == start:
                return
            parent = trail[-1]
            lowest[parent] = min(lowest[parent], lowest[cell])
            if lowest[cell] >= depth[parent]:
                yield [parent, *_popped_down_to(cell, pending)]

    def _most_steps_across(self, entrance: int, exit_: int, block: list[int]) -> int:
        """Return the most steps across a block, as its scarcer colour limits them."""
        colour = self.colour(entrance)
        like = sum(self.colour(cell) == colour for cell in block)
        unlike = len(block) - like
        if self.colour(exit_) == colour:
            return 2 * min(like - 1, unlike)
        return 2 * min(like, unlike) - 1


def _popped_down_to(last: int, stack: list[int]) -> list[int]:
    popped = [stack.pop()]
    while popped[-1] != last:
        popped.append(stack.pop())
    return popped


class Network:
    """The junctions and numbered corridors of a maze in which only some steps are allowed."""

    def __init__(
        self, grid: ReducedGrid, area: Collection[int], routes: Iterable[list[int]] = ()
    ) -> None:
        """A path may take any step inside the area, and any step along one of the routes."""
        self._start, self._door = ends = grid.shortest[0], grid.shortest[-1]
        links = _links(grid, area, routes)
        self.corridors = [[self._start], [self._door]]
        """The cells of each, with the junctions at both its ends."""
        self.exits: dict[int, dict[int, int]] = {
            cell: {} for cell, near in links.items() if len(near) != 2 or cell in ends
        }
        """For each junction, its corridors and the steps that each costs it. A corridor's steps
        are all charged to one of its two ends."""
        self.exits[self._start][WAY_IN] = self.exits[self._door][WAY_OUT] = 0
        for junction in self.exits:
            for near in links[junction]:
                corridor = [junction, near]
                while corridor[-1] not in self.exits:
                    corridor.append(sum(links[corridor[-1]]) - corridor[-2])
                if junction < corridor[-1]:  # So each is added once, and a loop never.
                    self._add(corridor)

    def path(self, used: Iterable[int]) -> list[int]:
        """The cells from the start to the door, along corridors that make one path."""
        left = set(used) - {WAY_IN, WAY_OUT}
        path = [self._start]
        while path[-1] != self._door:
            (number,) = left.intersection(self.exits[path[-1]])
            left.remove(number)
            corridor = self.corridors[number]
            path += corridor[1:] if corridor[0] == path[-1] else corridor[-2::-1]
        return path

    def _add(self, corridor: list[int]) -> None:
        number = len(self.corridors)
        self.corridors.append(corridor)
        self.exits[corridor[0]][number] = len(corridor) - 1
        self.exits[corridor[-1]][number] = 0


def _links(
    grid: ReducedGrid, area: Collection[int], routes: Iterable[list[int]]
) -> dict[int, set[int]]:
    """The cells that can be reached from the start, each with those that it may step to."""
    allowed = {cell: {cell + side for side in grid.sides if cell + side in area} for cell in area}
    for route in routes:
        for a, b in pairwise(route):
            allowed.setdefault(a, set()).add(b)
            allowed.setdefault(b, set()).add(a)
    links, pending = {}, grid.shortest[:1]
    while pending:
        cell = pending.pop()
        if cell not in links:
            links[cell] = allowed[cell]
            pending += links[cell]
    return links
