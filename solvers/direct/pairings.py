"""Tables of the ways in which a path can cross a part of a maze, and how two tables merge.

Inside a part a path is some pieces, each between two corridors of the part's border. The rest
of the maze can only tell which corridors are paired. A *pairing* has four bits for each place
in the border: the place XOR its mate's, and so 0 where the path does not cross.

A row of a table is a pairing and a *run* of lengths: least, least + 2, ..., most. One pairing
always has lengths of one parity, and few gaps between them, so it needs few rows.

Two rows combine if they cross the corridors that their parts share alike, and close no loop:

    a-x, b-y    with    x-c, y-d    gives    a-c, b-d
    a-b, x-y    with    x-y         closes a loop
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempter.solvers.compiling import compiled, helper
from tempter.solvers.direct.reduction import WAY_IN, WAY_OUT

Words = NDArray[np.int64]
Share = tuple[int, int]
"""What one part adds to a path: its key in the part's table, and its steps."""

WIDEST = 16
PAIRING, LEAST, MOST = range(3)
_BYTES_PER_ROW = 72
"""While its table is being made: the row itself, and its share of the indexes."""
_LOOP = 1
"""This is no pairing: it mates place 0 with place 1, where the path does not cross."""
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64  # Knuth's multiplier for hashing, as a signed word.


class PairingTable(NamedTuple):
    """Every way in which a path can cross one part."""

    border: tuple[int, ...]
    rows: Words

    def crossed(self, pairing: int) -> list[int]:
        """The corridors of the border that a pairing uses."""
        return [corridor for place, corridor in enumerate(self.border) if pairing >> 4 * place & 15]


def of_junction(exits: Mapping[int, int], every_length: bool) -> PairingTable:
    """Make the table of a junction, which a path misses or crosses by two corridors.

    Without `every_length` each run begins at 0. Then all the runs of a pairing overlap, and
    become one row, of which only the most is a true length.
    """
    required = tuple([corridor in (WAY_IN, WAY_OUT) for corridor in exits])
    return PairingTable(tuple(exits), _junction_rows(tuple(exits.values()), required, every_length))


@lru_cache(maxsize=4096)
def _junction_rows(steps: tuple[int, ...], required: tuple[bool, ...], every_length: bool) -> Words:
    rows = [] if any(required) else [(0, 0, 0)]
    for a, b in combinations(range(len(steps)), 2):
        if required[a] + required[b] == sum(required):
            pairing, length = (a ^ b) << 4 * a | (a ^ b) << 4 * b, steps[a] + steps[b]
            rows.append((pairing, length if every_length else 0, length))
    return np.array(rows, np.int64).reshape(-1, 3)


class Join:
    """Where two parts meet. The places of the second are numbered on from `WIDEST`."""

    def __init__(self, one: PairingTable, other: PairingTable) -> None:
        self._one, self._other = one.rows, other.rows
        places = {corridor: place for place, corridor in enumerate(one.border)}
        here, there = [], []
        for place, corridor in enumerate(other.border, WIDEST):
            if corridor in places:
                here.append(places.pop(corridor))
                there.append(place)
            else:
                places[corridor] = place
        self._border = tuple(places)
        self._here, self._there = np.array(here, np.int64), np.array(there, np.int64)
        self._outer = np.array([*places.values()], np.int64)

    def merged(self, reserve: Callable[[int], None]) -> PairingTable:
        """The table of both parts together. `reserve` hears of bytes before they are taken."""
        one, other = self._one, self._other
        rows = np.empty((0, 3), np.int64)
        size = done = 0
        while done < len(one):
            room = 3 * (max(size, len(one)) + len(other))
            reserve(room * _BYTES_PER_ROW)
            rows, kept = np.empty((room, 3), np.int64), rows[:size]
            rows[:size] = kept
            size, more = _merge(one[done:], other, self._here, self._there, self._outer, rows, size)
            done += more
        return PairingTable(self._border, rows[:size].copy())

    def split(self, pairing: int, length: int) -> tuple[Share, Share]:
        """A pairing and a length for each part, that together make these."""
        one, share, other = _split(
            self._one, self._other, self._here, self._there, self._outer, pairing, length
        )
        return (one, share), (other, length - share)


@helper
def _crossings(pairing: int, places: Words) -> int:
    """A bit for each of these places: whether the path crosses there."""
    bits = 0
    for index in range(len(places)):
        bits |= (pairing >> 4 * (places[index] % WIDEST) & 15 != 0) << index
    return bits


@helper
def _hashed(pairing: int, bits: int) -> int:
    return (pairing * _GOLDEN_RATIO) >> (64 - bits) & ((1 << bits) - 1)


@helper
def _unset(size: int) -> Words:
    array = np.empty(size, np.int64)
    for index in range(size):  # `np.full` takes far longer to compile.
        array[index] = -1
    return array


@helper
def _grouped(rows: Words, places: Words) -> tuple[Words, Words]:
    """Linked lists of the rows that cross alike: the first of each list, and each row's next."""
    first, following = _unset(1 << len(places)), _unset(len(rows))
    for row in range(len(rows)):
        crossings = _crossings(rows[row, PAIRING], places)
        first[crossings], following[row] = row, first[crossings]
    return first, following


@helper
def _joined(one: int, other: int, here: Words, there: Words, outer: Words, mates: Words) -> int:
    """The pairing of the outer places, once two that cross the join alike are joined along it."""
    for place in range(WIDEST):
        mates[place] = place ^ one >> 4 * place & 15
        mates[WIDEST + place] = WIDEST + place ^ other >> 4 * place & 15
    for index in range(len(here)):
        a, b = mates[here[index]], mates[there[index]]
        if a == there[index]:
            return _LOOP
        mates[a], mates[b] = b, a
    pairing = 0
    for index in range(len(outer)):
        mates[2 * WIDEST + outer[index]] = index
    for index in range(len(outer)):
        pairing |= (index ^ mates[2 * WIDEST + mates[outer[index]]]) << 4 * index
    return pairing


@compiled("(i8[:, ::1], i8[:, ::1], i8[::1], i8[::1], i8[::1], i8[:, ::1], i8)")
def _merge(
    one: Words, other: Words, here: Words, there: Words, outer: Words, rows: Words, size: int
) -> tuple[int, int]:
    """Add to the first `size` rows while there is room: the new size, and rows of `one` done."""
    first, following = _grouped(other, there)
    mates, bits = _unset(4 * WIDEST), 1
    while 1 << bits < 2 * len(rows):
        bits += 1
    slots = _unset(1 << bits)
    for row in range(size):
        slot = _hashed(rows[row, PAIRING], bits)
        while slots[slot] >= 0:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = row
    for a in range(len(one)):
        if size + len(other) > len(rows):
            return size, a
        b = first[_crossings(one[a, PAIRING], here)]
        while b >= 0:
            pairing = _joined(one[a, PAIRING], other[b, PAIRING], here, there, outer, mates)
            least, most = one[a, LEAST] + other[b, LEAST], one[a, MOST] + other[b, MOST]
            b = following[b]
            if pairing == _LOOP:
                continue
            slot = _hashed(pairing, bits)
            row = slots[slot]
            while row >= 0 and not (
                rows[row, PAIRING] == pairing
                and least <= rows[row, MOST] + 2
                and rows[row, LEAST] <= most + 2
            ):
                slot = (slot + 1) & (len(slots) - 1)
                row = slots[slot]
            if row >= 0:
                least, most = min(least, rows[row, LEAST]), max(most, rows[row, MOST])
            else:
                row = slots[slot] = size
                size += 1
            rows[row, PAIRING], rows[row, LEAST], rows[row, MOST] = pairing, least, most
    return size, len(one)


@compiled("(i8[:, ::1], i8[:, ::1], i8[::1], i8[::1], i8[::1], i8, i8)")
def _split(
    one: Words, other: Words, here: Words, there: Words, outer: Words, pairing: int, length: int
) -> tuple[int, int, int]:
    """The first part's pairing, its share of the length, and the second part's pairing."""
    first, following = _grouped(other, there)
    mates = _unset(4 * WIDEST)
    for a in range(len(one)):
        b = first[_crossings(one[a, PAIRING], here)]
        for index in range(len(outer)):  # Most rows are seen at once to cross in the wrong places.
            crosses = one[a, PAIRING] >> 4 * (outer[index] % WIDEST) & 15 != 0
            if outer[index] < WIDEST and crosses != (pairing >> 4 * index & 15 != 0):
                b = -1
        while b >= 0:
            ours, theirs = one[a, PAIRING], other[b, PAIRING]
            fits = one[a, LEAST] + other[b, LEAST] <= length <= one[a, MOST] + other[b, MOST]
            if fits and _joined(ours, theirs, here, there, outer, mates) == pairing:
                return ours, min(one[a, MOST], length - other[b, LEAST]), theirs
            b = following[b]
    return _LOOP, 0, _LOOP
