"""Dynamic programming along a decomposition: tables go up the tree, and one path comes down it.

Each junction has a table of the ways through it. Merging the tables of two parts gives that of
their union, and the last one holds the lengths of the whole network's paths. Then each seam is
split again, from the last to the first, to find what every junction added to a chosen length.

KaLP finds longest paths in this way (Fieger, Balyo, Schulz and Schreiber, 2019).
"""

from enum import Enum, auto

from tempter.solvers import memory
from tempter.solvers.direct import pairings
from tempter.solvers.direct.crossings import LooseSeam, LooseTable
from tempter.solvers.direct.decomposition import Decomposition, TooWide
from tempter.solvers.direct.pairings import Seam, Table
from tempter.solvers.direct.passages import Network
from tempter.solvers.interface import Deadline, Undecided

_MOST_INVOLVED = 16
_WIDEST_KEPT_EXACT = 12
"""On the way to a bound, a merge is exact if it involves, and leaves, no more corridors."""


class Aim(Enum):
    """What the tables are to tell."""

    EVERY_LENGTH = auto()
    LONGEST = auto()
    BOUND = auto()
    """The most steps of a path together with loops, though with no loop inside a narrow part."""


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
        self._seams: list[tuple[int, int, int, Seam | LooseSeam]] = []
        tables: dict[int, Table | LooseTable] = dict(enumerate(self._junctions))
        for part, *halves in order.merges():
            # The inner loops run over the second table, and are quickest when they are long.
            one, other = sorted(halves, key=lambda half: len(tables[half].border))
            seam = self._seam(tables.pop(one), tables.pop(other))
            tables[part] = table = seam.merged(self._reserve)
            self._bytes += (table.rows if isinstance(table, Table) else table.most).nbytes
            self._seams.append((part, one, other, seam))
        (self._whole,) = tables.values()

    def lengths(self) -> list[int]:
        """Every length that has a path, rising; or only the greatest, if that is the aim."""
        if isinstance(self._whole, LooseTable):
            return [int(self._whole.most.max())]
        runs = self._whole.rows[:, pairings.LEAST :].tolist()
        if self._aim is not Aim.EVERY_LENGTH:
            return [most for _, most in runs]
        return sorted({length for least, most in runs for length in range(least, most + 1, 2)})

    def corridors(self, length: int) -> set[int]:
        """The corridors that are used to make one of the `lengths`."""
        whole = self._whole  # Its border is the way in and the way out, which every path crosses.
        key = whole.rows[0, pairings.PAIRING] if isinstance(whole, Table) else whole.most.argmax()
        shares = {self._seams[-1][0]: (int(key), length)}
        for part, one, other, seam in reversed(self._seams):
            shares[one], shares[other] = seam.split(*shares.pop(part))
        return {c for part, (key, _) in shares.items() for c in self._junctions[part].crossed(key)}

    def _seam(self, one: Table | LooseTable, other: Table | LooseTable) -> Seam | LooseSeam:
        if isinstance(one, LooseTable) or isinstance(other, LooseTable):
            return LooseSeam(one, other)
        if self._aim is Aim.BOUND:
            a, b = set(one.border), set(other.border)
            if len(a | b) > _MOST_INVOLVED or len(a ^ b) > _WIDEST_KEPT_EXACT:
                return LooseSeam(one, other)
        return Seam(one, other)

    def _reserve(self, needed: int) -> None:
        self._deadline.check()
        if shortage := memory.shortage("its tables", self._bytes + needed):
            raise Undecided(shortage)
