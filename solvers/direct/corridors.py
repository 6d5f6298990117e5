"""A maze as a small graph: each run of cells with no choice in it becomes one weighted edge.

A *junction* is a cell where a path has a choice, or one of its two ends. A *corridor* is the run
of cells between two junctions. A path takes a whole corridor or none of it.
"""

from collections.abc import Collection, Iterable
from itertools import pairwise

from tempter.solvers.direct.passages import Passages

WAY_IN, WAY_OUT = 0, 1
"""Two corridors without steps, which lead from outside to the start and to the door."""


class Network:
    """The junctions and numbered corridors of a maze in which only some steps are allowed."""

    def __init__(
        self, passages: Passages, area: Collection[int], routes: Iterable[list[int]] = ()
    ) -> None:
        """A path may take any step inside the area, and any step along one of the routes."""
        self._start, self._door = ends = passages.shortest[0], passages.shortest[-1]
        links = _links(passages, area, routes)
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
    passages: Passages, area: Collection[int], routes: Iterable[list[int]]
) -> dict[int, set[int]]:
    """The cells that can be reached from the start, each with those that it may step to."""
    allowed = {
        cell: {cell + side for side in passages.sides if cell + side in area} for cell in area
    }
    for route in routes:
        for a, b in pairwise(route):
            allowed.setdefault(a, set()).add(b)
            allowed.setdefault(b, set()).add(a)
    links, pending = {}, passages.shortest[:1]
    while pending:
        cell = pending.pop()
        if cell not in links:
            links[cell] = allowed[cell]
            pending += links[cell]
    return links
