"""Takes unvisited cells into a nearly full path, however far apart they are.

Forget for a moment that the path is in one piece, and ask only that each cell keeps its number
of links. Then, as in bipartite matching, flipping the links along an alternating route gives one
more link to each of its two ends, and to no other cell. Two such routes take in two cells.
The path may shed loops on the way. Afterwards they are spliced back in, or lost.

The invariant: between operations the start and the door have one link each, and every other cell
has two or none. So the links always make one path from start to door, and some loops.

    S - a - D        S - a   D        The route x, a, D, y runs by a gap, a link and a gap.
                         |   |        Flipping it gives x and y a link each. The second route is
        x   y            x - y        the gap from x to y alone.

Alternating routes are those of Berge's theorem on matchings (1957).
"""

from collections import deque
from collections.abc import Iterable
from itertools import pairwise
from random import Random

from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.interface import Deadline

_NEARBY = 400
"""The cells that a search may always look at. With few cells unvisited, each may look further."""


def rewire(
    grid: ReducedGrid, path: list[int], size: int, random: Random, deadline: Deadline
) -> list[int]:
    """Another path between the same ends, of at most `size` cells. It is usually longer."""
    if len(path) == size:
        return path
    cover = PathCover(grid, [path], random)
    unvisited = cover.unvisited()
    random.shuffle(unvisited)
    reach, missing = _NEARBY + 4 * len(cover.links) // len(unvisited), size - len(path)
    for cell in unvisited:
        deadline.check()
        if missing and not cover.links[cell] and cover.take_in(cell, reach):
            missing -= 2
    cover.splice_loops()
    return cover.walk(path[0])


class PathCover:
    """One path, and any number of loops."""

    def __init__(self, grid: ReducedGrid, routes: Iterable[list[int]], random: Random) -> None:
        self.links: dict[int, list[int]] = {
            cell: [] for cell, usable in enumerate(grid.usable) if usable
        }
        self._stride = grid.stride
        self._sides = random.sample(grid.sides, len(grid.sides))
        self._start = grid.shortest[0]
        for route in routes:
            self._flip(route)

    def unvisited(self) -> list[int]:
        """The usable cells that have no link."""
        return [cell for cell, links in self.links.items() if not links]

    def path(self) -> list[int]:
        """The cells from the start to the door."""
        return self.walk(self._start)

    def loops(self) -> list[list[int]]:
        """The cells round each loop, with the first again at the end."""
        firsts = set(self._pieces().values()) - {self._start}
        return [[*self.walk(first), first] for first in sorted(firsts)]

    def take_in(self, cell: int, reach: int, partner: int | None = None) -> bool:
        """Give two links to an unvisited cell and to its partner, or any other, if that can be."""
        first = self._route(cell, partner, reach)
        self._flip(first)
        second = first and self._route(cell, first[0], reach)
        self._flip(second or first)
        return bool(second)

    def splice_loops(self) -> None:
        """Join the pieces that run side by side, by turning the two links across."""
        piece_of = self._pieces()
        joined = {piece: {piece} for piece in piece_of.values()}
        for corner in piece_of:
            for along, across in (1, self._stride), (self._stride, 1):
                a, b, c, d = corner, corner + along, corner + along + across, corner + across
                if b in self.links[a] and c in self.links.get(d, ()):
                    smaller, larger = sorted([joined[piece_of[a]], joined[piece_of[d]]], key=len)
                    if smaller is not larger:
                        larger |= smaller
                        joined |= dict.fromkeys(smaller, larger)
                        self._flip([a, b, c, d, a])

    def walk(self, first: int) -> list[int]:
        """The cells of the path from one of its ends, or those of a loop."""
        cells = [first, self.links[first][0]]
        while len(links := self.links[cells[-1]]) == 2:
            onward = sum(links) - cells[-2]
            if onward == first:
                break
            cells.append(onward)
        return cells

    def _pieces(self) -> dict[int, int]:
        piece_of = dict.fromkeys(self.walk(self._start), self._start)
        for cell, links in self.links.items():
            if links and cell not in piece_of:
                piece_of |= dict.fromkeys(self.walk(cell), cell)
        return piece_of

    def _route(self, origin: int, goal: int | None, reach: int) -> list[int]:
        """A shortest route back from the goal, or an unvisited cell, by gaps and links in turn."""
        came_from, queue = {origin: origin}, deque([origin])
        while queue and len(came_from) < reach:
            cell = queue.popleft()
            for side in self._sides:
                near = cell + side
                if near in came_from or near not in self.links or near in self.links[cell]:
                    continue
                came_from[near] = cell
                if near == goal or (goal is None and not self.links[near]):
                    return _traced(near, came_from)
                for linked in self.links[near]:
                    if linked not in came_from:
                        came_from[linked] = near
                        queue.append(linked)
        return []

    def _flip(self, route: list[int]) -> None:
        for a, b in pairwise(route):
            change = list.remove if b in self.links[a] else list.append
            change(self.links[a], b)
            change(self.links[b], a)


def _traced(last: int, came_from: dict[int, int]) -> list[int]:
    route = [last]
    while came_from[route[-1]] != route[-1]:
        route.append(came_from[route[-1]])
    return route
