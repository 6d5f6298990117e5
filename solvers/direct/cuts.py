"""Finds the inequalities, or *cuts*, that every path obeys and a fractional solution breaks.

There is a variable x for each corridor and y for each junction. The *border* of a set S of
junctions is the corridors that leave it. Each set gives cuts of two kinds:

    loop      x(border) >= 2 y[v]                if v is in S, and neither end is
    parity    x(border - F) - x(F) >= 1 - |F|    if F has the wrong parity to be the crossings

A loop cut can only be broken where the x on the border add up to less than 2, and a parity cut
where their distances from whole numbers add up to less than 1. The sets to try are grown along
the heaviest corridors, or come from a pool of all the sets that have few exits.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

import numpy as np
from networkx.utils import UnionFind
from numpy.typing import NDArray

from tempter.solvers.direct.reduction import Network, ReducedGrid

Faces = dict[int, list[tuple[int, int]]]
Values = Sequence[float]
Region = tuple[Collection[int], Collection[int]]
"""A set of junctions, and its border."""

TOLERANCE = 1e-6
_CLEARLY = 0.025
_ENDS = {0, 1}
_MOST_EXITS = 8
_POOL_PER_JUNCTION = 20
_LOOP_TERMS = 600
"""A set gets a loop cut for this many junctions, divided by the square of its exits."""


@dataclass(frozen=True, eq=False)
class Inequality:
    """`terms · z >= least`. A cut also has the set that it comes from, and its v or its F."""

    terms: dict[int, int]
    least: int
    inside: Collection[int] = ()
    visited: int | None = None
    some: tuple[int, ...] | None = None


class CutFinder:
    """Junctions, corridors and variables have the numbers that a certificate gives them."""

    def __init__(self, grid: ReducedGrid) -> None:
        self._grid, self._random = grid, Random(0)
        network = Network(grid, {cell for cell, _ in grid.spreading(grid.shortest)})
        ends = [grid.shortest[0], grid.shortest[-1]]
        number = {cell: n for n, cell in enumerate(ends + sorted(network.exits.keys() - ends))}
        corridors = sorted(
            (sorted([number[cells[0]], number[cells[-1]]]), len(cells), cells)
            for cells in network.corridors
            if len(cells) > 1
        )
        self.corridors = [cells for _, _, cells in corridors]
        self.exits: list[dict[int, int]] = [{} for _ in number]
        """For each junction, its corridors and where each leads."""
        self._pairs = [pair for pair, _, _ in corridors]
        for corridor, (one, other) in enumerate(self._pairs):
            self.exits[one][corridor], self.exits[other][corridor] = other, one

    def degrees(self) -> Iterator[Inequality]:
        """Yield, as equations, that an end has one corridor and a visited junction has two."""
        for junction, exits in enumerate(self.exits):
            visit = {} if junction in _ENDS else {len(self.corridors) + junction: -2}
            yield Inequality(dict.fromkeys(exits, 1) | visit, int(junction in _ENDS))

    def find(self, z: Values) -> list[Inequality]:
        """Return cuts that this solution breaks. If it is whole and has a loop, there is one."""
        x, y = z[: len(self.corridors)], z[len(self.corridors) :]
        cuts = list(self._from_pool(x, y))
        for region in self._grown(x, 2):
            cuts += self._loop_cuts(region, x, y)
        for region in self._grown([min(share, 1 - share) for share in x], 1):
            cuts += _parity_cuts(region, x)
        return list({frozenset(cut.terms.items()): cut for cut in cuts}.values())

    def _loop_cuts(self, region: Region, x: Values, y: Values) -> Iterator[Inequality]:
        inside, border = region
        if 0 in inside or 1 in inside:
            return
        crossing = sum(x[corridor] for corridor in border)
        visited = [junction for junction in inside if crossing < 2 * y[junction] - _CLEARLY]
        visited.sort(key=lambda junction: self._random.random() / 1000 - y[junction])
        for junction in visited[: max(_LOOP_TERMS // len(border) ** 2, 1)]:
            terms = dict.fromkeys(border, 1) | {len(x) + junction: -2}
            yield Inequality(terms, 0, inside, junction)

    def _grown(self, weights: Values, limit: float) -> Iterator[Region]:
        """Join junctions along the heaviest corridors first. Yield each set with a light border."""
        owner = list(range(len(self.exits)))
        members, borders = [[junction] for junction in owner], list(map(set, self.exits))
        totals = [sum(weights[corridor] for corridor in border) for border in borders]
        for junction, total in enumerate(totals):
            if TOLERANCE < total < limit - _CLEARLY:
                yield [junction], self.exits[junction]
        heavy = [corridor for corridor, weight in enumerate(weights) if weight > TOLERANCE]
        for corridor in sorted(heavy, key=lambda corridor: -round(weights[corridor], 5)):
            a, b = (owner[junction] for junction in self._pairs[corridor])
            if len(members[a]) < len(members[b]):
                a, b = b, a
            if a != b:
                totals[a] += totals[b] - 2 * sum(weights[c] for c in borders[a] & borders[b])
                borders[a] ^= borders[b]
                members[a] += members[b]
                for junction in members[b]:
                    owner[junction] = a
                if borders[a] and totals[a] < limit - _CLEARLY:
                    yield members[a].copy(), borders[a].copy()

    def _from_pool(self, x: Values, y: Values) -> Iterator[Inequality]:
        """Yield cuts from the pool's sets, but from no two whose borders meet."""
        shares = np.array([*x, 0.0])[self._pool]
        distances = np.minimum(shares, 1 - shares)
        parts_the_ends = np.array([beyond >> 1 & 1 for beyond in self._beyond])[self._pool]
        is_right = ((shares > 0.5) + parts_the_ends).sum(axis=1) % 2 == 0
        parity = distances.sum(axis=1) + is_right * (1 - 2 * distances.max(axis=1))
        taken: set[int] = set()
        for region in self._regions(parity < 1 - _CLEARLY, taken):
            taken.update(region[1])
            yield from _parity_cuts(region, x)
        taken.clear()
        for region in self._regions(shares.sum(axis=1) < 2 - _CLEARLY, taken):
            for cut in self._loop_cuts(region, x, y):
                taken.update(region[1])
                yield cut

    def _regions(self, wanted: NDArray[np.bool_], taken: set[int]) -> Iterator[Region]:
        for border in self._pool[wanted].tolist():
            if taken.isdisjoint(border):
                bits = 0
                for corridor in border:
                    bits ^= self._beyond[corridor]
                packed = np.frombuffer(bits.to_bytes(len(self.exits) // 8 + 1, "little"), np.uint8)
                inside = np.unpackbits(packed, bitorder="little").nonzero()[0].tolist()
                yield inside, [corridor for corridor in border if corridor >= 0]

    @cached_property
    def _beyond(self) -> list[int]:
        """For each corridor of a spanning tree, a bit for each junction that it leads on to.

        A junction is beyond a border just if it is beyond an odd number of its corridors.
        """
        order, entrances = [0], {0: (-1, 0)}
        for junction in order:
            for corridor, near in self.exits[junction].items():
                if near not in entrances:
                    entrances[near] = corridor, junction
                    order.append(near)
        beyond, below = [0] * (len(self.corridors) + 1), [1 << j for j in range(len(order))]
        for junction in order[:0:-1]:
            corridor, parent = entrances[junction]
            beyond[corridor] = below[junction]
            below[parent] |= below[junction]
        return beyond

    @cached_property
    def _pool(self) -> NDArray[np.int32]:
        """The borders with the fewest corridors, each filled up with -1.

        The corridors divide the plane into *faces*, and a border is a round trip through faces.
        """
        faces, pool = _faces(self._grid, self.corridors), list[list[int]]()
        for size in range(2, _MOST_EXITS + 1):
            room = _POOL_PER_JUNCTION * len(self.exits) - len(pool)
            if len(borders := list(islice(_cycles(faces, size), room + 1))) > room:
                break
            pool += (border + [-1] * (_MOST_EXITS - size) for border in borders)
        return np.array(pool, np.int32).reshape(-1, _MOST_EXITS)


def _faces(grid: ReducedGrid, corridors: list[list[int]]) -> Faces:
    """For each face, its corridors and the face across each."""
    usable, stride, faces = grid.usable, grid.stride, UnionFind()
    # A cell's number also stands for its top left corner. No step passes between corners of a face.
    for cell in range(stride, len(usable) - stride):
        for behind, along in (stride, 1), (1, stride):
            if not (usable[cell] and usable[cell - behind]):
                faces.union(cell, cell + along)
    across: Faces = defaultdict(list)
    for corridor, (a, b, *_) in enumerate(corridors):
        one, other = faces[max(a, b)], faces[max(a, b) + stride + 1 - abs(a - b)]
        across[one].append((corridor, other))
        across[other].append((corridor, one))
    return across


def _cycles(faces: Faces, size: int) -> Iterator[list[int]]:
    """Yield once each round trip that crosses so many corridors."""
    done: set[int] = set()
    for home in sorted(faces, key=lambda face: -len(faces[face])):
        distance, ring = {home: 0}, {home}
        for steps in range(1, size // 2 + 1):
            ring = {near for face in ring for _, near in faces[face]} - done - distance.keys()
            distance |= dict.fromkeys(ring, steps)
        trips = [([home], list[int]())]
        while trips:
            visited, crossed = trips.pop()
            left = size - len(crossed)
            for corridor, near in faces[visited[-1]]:
                if left == 1:
                    if near == home and crossed[0] < corridor:
                        yield [*crossed, corridor]
                elif distance.get(near, size) < left and near not in visited:
                    trips.append(([*visited, near], [*crossed, corridor]))
        done.add(home)


def _parity_cuts(region: Region, x: Values) -> Iterator[Inequality]:
    """Yield the parity cut of a set that is nearest to being broken, if it is broken."""
    inside, border = region
    some = {corridor for corridor in border if x[corridor] > 0.5}
    if (len(some) + (0 in inside) + (1 in inside)) % 2 == 0:
        some ^= {min(border, key=lambda corridor: abs(x[corridor] - 0.5))}
    if sum(1 - x[c] if c in some else x[c] for c in border) < 1 - _CLEARLY:
        terms = {corridor: -1 if corridor in some else 1 for corridor in border}
        yield Inequality(terms, 1 - len(some), inside, some=tuple(sorted(some)))
