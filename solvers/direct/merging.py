"""Dynamic programming along a decomposition: tables go up the tree, and one path comes down it.

Each junction has a table of the ways through it. Merging the tables of two parts gives that of
their union, and the last one holds the lengths of the whole network's paths. Then each join is
split again, from the last to the first, to find what every junction added to a chosen length.

A *relaxed* table says where a path crosses a border, and forgets how its pieces pair up.
Such a table cannot see that a merge closes a loop. So it counts the steps of a path *and some
loops*, which bounds the longest path from above. In return it is a plain array, with an axis of
length 2 for each corridor, and a merge is a product of matrices with max for sum and + for times:

    both[i, j] = max over k of one[i, k] + other[k, j]

Here k says which of the shared corridors are crossed, and i and j say it for the others. Only the
few widest parts get relaxed tables. A loop that they let through is then nearly always a long one,
which runs beside the path somewhere and can be spliced into it, so the bound is nearly always met.

KaLP finds longest paths in this way (Fieger, Balyo, Schulz and Schreiber, 2019).
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempter.solvers import resources
from tempter.solvers.compiling import compiled
from tempter.solvers.direct import pairings
from tempter.solvers.direct.decomposition import Decomposition, TooWide
from tempter.solvers.direct.pairings import MOST, PAIRING, Join, PairingTable, Share, Words
from tempter.solvers.direct.reduction import Network
from tempter.solvers.interface import Deadline, Undecided

Steps = NDArray[np.int32]

_NEVER = -(10**9)
"""Far enough below 0 that no path's steps lift it there, and two of it fit in 32 bits."""
_MOST_INVOLVED = 16
_WIDEST_KEPT_EXACT = 12
"""On the way to a bound, a merge is exact if it involves, and leaves, no more corridors."""


class Aim(Enum):
    """What the tables are to tell."""

    EVERY_LENGTH = auto()
    LONGEST = auto()
    BOUND = auto()
    """The most steps of a path together with loops, though with no loop inside a narrow part."""


class RelaxedTable(NamedTuple):
    """For each set of crossed corridors, the most steps inside; negative if there is no way.

    A set is an index with a bit for each corridor. The first of the border has the highest.
    """

    border: tuple[int, ...]
    most: Steps


class RelaxedJoin:
    """Where two parts meet, if loops that lie in both are to be overlooked."""

    def __init__(
        self, one: PairingTable | RelaxedTable, other: PairingTable | RelaxedTable
    ) -> None:
        self._tables = one, other
        self._shared = tuple([c for c in one.border if c in other.border])
        self._rows = tuple([c for c in one.border if c not in other.border])
        self._columns = tuple([c for c in other.border if c not in one.border])

    def merged(self, reserve: Callable[[int], None]) -> RelaxedTable:
        """Return the table of both parts. `reserve` hears of bytes before they are taken."""
        one, other = self._tables
        border = self._rows + self._columns
        reserve(4 * (2 ** len(border) + 2 * 2 ** len(one.border) + 2 * 2 ** len(other.border)))
        both = np.full((2 ** len(self._rows), 2 ** len(self._columns)), _NEVER, np.int32)
        left = _arranged(one, self._rows + self._shared).reshape(len(both), -1)
        right = _arranged(other, self._shared + self._columns).reshape(left.shape[1], -1)
        _multiply(np.ascontiguousarray(left), np.ascontiguousarray(right), both)
        return RelaxedTable(border, both.ravel())

    def split(self, crossings: int, length: int) -> tuple[Share, Share]:
        """The best share of each part, where the two together cross their border in this way."""
        one, other = self._tables
        bits = _bits(crossings, self._rows + self._columns)
        left = _arranged(one, self._rows + self._shared)[*(bits[c] for c in self._rows)]
        right = _arranged(other, self._columns + self._shared)[*(bits[c] for c in self._columns)]
        bits |= _bits(int(np.argmax(left + right)), self._shared)
        return _best_share(one, bits), _best_share(other, bits)


class Merger:
    """The tables of all the parts of a network. Raises Undecided if time or memory runs short."""

    def __init__(
        self, network: Network, order: Decomposition, aim: Aim, deadline: Deadline
    ) -> None:
        if aim is not Aim.BOUND and order.width > pairings.WIDEST:
            raise TooWide
        self._aim, self._deadline = aim, deadline
        self._bytes = 0
        self._junctions = [
            pairings.of_junction(exits, aim is Aim.EVERY_LENGTH) for exits in network.exits.values()
        ]
        self._joins: list[tuple[int, int, int, Join | RelaxedJoin]] = []
        tables: dict[int, PairingTable | RelaxedTable] = dict(enumerate(self._junctions))
        for part, *halves in order.merges():
            # The inner loops run over the second table, and are quickest when they are long.
            one, other = sorted(halves, key=lambda half: len(tables[half].border))
            join = self._join(tables.pop(one), tables.pop(other))
            tables[part] = table = join.merged(self._reserve)
            self._bytes += (table.rows if isinstance(table, PairingTable) else table.most).nbytes
            self._joins.append((part, one, other, join))
        (self._whole,) = tables.values()

    def lengths(self) -> list[int]:
        """Every length that has a path, rising; or only the greatest, if that is the aim."""
        if isinstance(self._whole, RelaxedTable):
            return [int(self._whole.most.max())]
        runs = self._whole.rows[:, pairings.LEAST :].tolist()
        if self._aim is not Aim.EVERY_LENGTH:
            return [most for _, most in runs]
        return sorted({length for least, most in runs for length in range(least, most + 1, 2)})

    def corridors(self, length: int) -> set[int]:
        """The corridors that are used to make one of the `lengths`."""
        whole = self._whole  # Its border is the way in and the way out, which every path crosses.
        key = whole.rows[0, PAIRING] if isinstance(whole, PairingTable) else whole.most.argmax()
        shares = {self._joins[-1][0]: (int(key), length)}
        for part, one, other, join in reversed(self._joins):
            shares[one], shares[other] = join.split(*shares.pop(part))
        return {c for part, (key, _) in shares.items() for c in self._junctions[part].crossed(key)}

    def _join(
        self, one: PairingTable | RelaxedTable, other: PairingTable | RelaxedTable
    ) -> Join | RelaxedJoin:
        if isinstance(one, RelaxedTable) or isinstance(other, RelaxedTable):
            return RelaxedJoin(one, other)
        if self._aim is Aim.BOUND:
            a, b = set(one.border), set(other.border)
            if len(a | b) > _MOST_INVOLVED or len(a ^ b) > _WIDEST_KEPT_EXACT:
                return RelaxedJoin(one, other)
        return Join(one, other)

    def _reserve(self, needed: int) -> None:
        self._deadline.check()
        if shortage := resources.memory_shortage("its tables", self._bytes + needed):
            raise Undecided(shortage)


def _bits(crossings: int, border: Sequence[int]) -> dict[int, int]:
    return {corridor: crossings >> place & 1 for place, corridor in enumerate(reversed(border))}


def _crossings_by_row(table: PairingTable) -> Words:
    crossings = np.zeros(len(table.rows), np.int64)
    for place in range(len(table.border)):
        crossings = 2 * crossings + (table.rows[:, PAIRING] >> 4 * place & 15 != 0)
    return crossings


def _arranged(table: PairingTable | RelaxedTable, order: Sequence[int]) -> Steps:
    """The most steps, with an axis for each corridor in this order."""
    if isinstance(table, PairingTable):
        most = np.full(2 ** len(order), _NEVER, np.int32)
        np.maximum.at(most, _crossings_by_row(table), table.rows[:, MOST].astype(np.int32))
    else:
        most = table.most
    return most.reshape([2] * len(order)).transpose([table.border.index(c) for c in order])


def _best_share(table: PairingTable | RelaxedTable, bits: dict[int, int]) -> Share:
    crossings = sum(bits[corridor] << place for place, corridor in enumerate(table.border[::-1]))
    if isinstance(table, RelaxedTable):
        return crossings, int(table.most[crossings])
    rows = table.rows[_crossings_by_row(table) == crossings]
    best = rows[rows[:, MOST].argmax()]
    return int(best[PAIRING]), int(best[MOST])


@compiled("(i4[:, ::1], i4[:, ::1], i4[:, ::1])")
def _multiply(left: Steps, right: Steps, both: Steps) -> None:
    for i in range(len(left)):
        for k in range(len(right)):
            steps, row, sums = left[i, k], right[k], both[i]
            if steps >= 0:
                for j in range(len(row)):
                    sums[j] = max(sums[j], np.int32(steps + row[j]))
