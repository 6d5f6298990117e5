"""Dynamic programming along a decomposition: tables go up the tree, and one path comes down it.

Each junction has a table of the ways through it. Merging the tables of two parts gives that of
their union, and the last one holds the lengths of the whole network's paths. Then each join is
split again, from the last to the first, to find what every junction added to a chosen length.

KaLP finds longest paths in this way (Fieger, Balyo, Schulz and Schreiber, 2019).
"""

from enum import Enum, auto

from tempter.solvers import memory
from tempter.solvers.direct import pairings
from tempter.solvers.direct.crossings import RelaxedJoin, RelaxedTable
from tempter.solvers.direct.decomposition import Decomposition, TooWide
from tempter.solvers.direct.pairings import Join, PairingTable
from tempter.solvers.direct.reduction import Network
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
        key = (
            whole.rows[0, pairings.PAIRING]
            if isinstance(whole, PairingTable)
            else whole.most.argmax()
        )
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
        if shortage := memory.shortage("its tables", self._bytes + needed):
            raise Undecided(shortage)
