"""An order in which to merge the junctions of a network, two parts at a time, into one.

A part's *border* is the corridors that leave it. A merge takes time exponential in the borders
of its two parts, so a good order is one that keeps every border small: a carving decomposition.
A greedy order is improved by simulated annealing, whose one move rotates the tree of merges:

        (a + b) + c    becomes    (a + c) + b

Only the border of the inner part changes, so a move is judged at once. Tensor networks are
ordered for contraction in the same way. Any order gives the right answer; only the time differs.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempter.solvers.compiling import compiled, helper
from tempter.solvers.interface import Deadline, Undecided

Numbers = NDArray[np.int32]

_GROWTH = 2.3
"""About how many times dearer a merge is for each more corridor that it involves."""
_WIDEST = 47
_END = 2**31 - 1
"""Fills up a border, which is a sorted row of corridors."""
_PRIME = 2**31 - 1
_INVERSE_TEMPERATURES = 2.0, 12.0
"""In the first sweep, and in the last."""
_SWEEPS = 30, 150, 750, 3750
_PAIRS_PER_ROTATION = 10
"""A rotation is worth trying for each so many pairs of rows that the merges would try."""
_MOST_GAIN = 1000
"""Once an order has been annealed briefly, more of that does not divide its work by more."""


class TooWide(Undecided):
    """No order was found in which the borders stay small enough."""

    def __init__(self, reason: str = "it could not cut the maze into parts with few exits") -> None:
        super().__init__(reason)  # A parameter, since pickling passes it back in.


class Decomposition(NamedTuple):
    """A binary tree of parts, numbered with the junctions first and the whole network last."""

    halves: Numbers
    """For each part past the junctions, the two that it is merged from."""
    widths: Numbers
    """For each part, how many corridors are in its border."""

    @property
    def width(self) -> int:
        """The most corridors in any border."""
        return int(self.widths.max())

    def work(self) -> float:
        """The cost of all the merges, if each corridor that one involves multiplies its cost."""
        involved = (self.widths[self.halves].sum(axis=1) + self.widths[-len(self.halves) :]) / 2
        return float((_GROWTH**involved).sum())

    def merges(self) -> list[tuple[int, int, int]]:
        """Each merged part with its two halves, which come before it."""
        halves = self.halves.tolist()
        junctions = len(self.widths) - len(halves)
        merges, parts = [], [len(self.widths) - 1]
        while parts:
            part = parts.pop()
            if part >= junctions:
                one, other = halves[part - junctions]
                merges.append((part, one, other))
                parts += one, other
        return merges[::-1]


def decompose(
    junctions: Iterable[Iterable[int]], deadline: Deadline, affordable: float
) -> Decomposition:
    """An order for connected junctions, given by their corridors. Raises TooWide.

    It anneals for longer and longer, while that costs less than the merges that it may spare, and
    while the work may yet become `affordable`.
    """
    borders = [frozenset(corridors) for corridors in junctions]
    halves = np.array(_merge_greedily(borders), np.int32)
    widths = np.array([len(border) for border in borders], np.int32)
    rows = np.full((len(borders), _WIDEST + 1), _END, np.int32)
    for part, border in enumerate(borders):
        rows[part, : len(border)] = sorted(border)
    best = Decomposition(halves.copy(), widths.copy())
    for sweeps in _SWEEPS:
        if _PAIRS_PER_ROTATION * sweeps * len(halves) > best.work():
            break
        deadline.check()
        _anneal(halves, rows, widths, sweeps)
        best = min(best, Decomposition(halves.copy(), widths.copy()), key=Decomposition.work)
        if best.work() > _MOST_GAIN * affordable:
            break
    return best


def _merge_greedily(borders: list[frozenset[int]]) -> list[tuple[int, int]]:
    """Always merge the neighbours whose border shrinks most. Appends the borders that it makes."""
    parts_at: defaultdict[int, set[int]] = defaultdict(set)
    offers: list[tuple[int, int, int]] = []

    def add(part: int) -> None:
        border = borders[part]
        for near in {near for corridor in border for near in parts_at[corridor]}:
            growth = 2 * len(border ^ borders[near]) - len(border) - len(borders[near])
            heapq.heappush(offers, (growth, part, near))
        for corridor in border:
            parts_at[corridor].add(part)

    for junction in range(len(borders)):
        add(junction)
    halves, merged = [], set[int]()
    while offers:
        _, one, other = heapq.heappop(offers)
        if one in merged or other in merged:
            continue
        merged |= {one, other}
        halves.append((one, other))
        borders.append(borders[one] ^ borders[other])
        if len(borders[-1]) > _WIDEST:
            raise TooWide
        for corridor in borders[-1]:
            parts_at[corridor] -= {one, other}
        add(len(borders) - 1)
    return halves


@helper
def _merged_border(borders: Numbers, one: int, other: int, merged: Numbers) -> int:
    """Write out the corridors that are in just one of two borders, and say how many they are."""
    here = there = width = 0
    while True:
        a, b = borders[one, here], borders[other, there]
        merged[width] = min(a, b)
        if merged[width] == _END:
            return width
        here, there, width = here + (a <= b), there + (b <= a), width + (a != b)


@compiled("(i4[:, ::1], i4[:, ::1], i4[::1], i8)")
def _anneal(halves: Numbers, borders: Numbers, widths: Numbers, sweeps: int) -> None:
    """Try so many rotations at each merge, and take fewer bad ones as the sweeps go by."""
    junctions, random = len(widths) - len(halves), 1
    border = np.empty(2 * _WIDEST + 1, np.int32)
    cost = np.empty(3 * _WIDEST + 1)  # By the sum of the widths of two halves and their whole.
    for total in range(len(cost)):
        cost[total] = _GROWTH ** (total / 2)
    first, last = _INVERSE_TEMPERATURES
    for sweep in range(sweeps):
        inverse_temperature = first + (last - first) * sweep / sweeps
        for merge in range(len(halves)):
            random = random * 48271 % _PRIME  # Lehmer's generator.
            side, inner_side, draw = random & 1, random >> 1 & 1, random / _PRIME
            if halves[merge, side] < junctions:
                side = 1 - side
            inner, c = halves[merge, side], halves[merge, 1 - side]
            if inner < junctions:
                continue
            a, b = halves[inner - junctions, 1 - inner_side], halves[inner - junctions, inner_side]
            width = _merged_border(borders, a, c, border)
            if width > _WIDEST:
                continue
            was, whole = widths[inner], widths[junctions + merge]
            before = cost[widths[a] + widths[b] + was] + cost[was + widths[c] + whole]
            after = cost[widths[a] + widths[c] + width] + cost[width + widths[b] + whole]
            if after <= before or (before / after) ** inverse_temperature > draw:
                halves[inner - junctions, inner_side], halves[merge, 1 - side] = c, b
                widths[inner] = width
                for place in range(width + 1):
                    borders[inner, place] = border[place]
