"""Knuth's Algorithm X, written to be read. `compiled_x.py` is the same search, written for speed.

Some option must cover each primary item. So take the item that has the fewest options left, and
try each of them in turn: choose it, hide every option that no longer fits, and solve the rest.
An option that has been tried stays hidden while its siblings are, so an item that needs several
options meets each set of them once. The invariant is that `live[item]` holds exactly the item's
options that fit beside those chosen, and have not been tried on the way here.

>>> from tempter.solvers.interface import Limits
>>> cover = ExactCover(primary="ABC", options=["AB", "BC", "C", "A"])
>>> list(AlgorithmX(cover).covers(Limits().start()))
[[0, 2], [3, 1]]

The source is Knuth, "Dancing Links" (2000). Sets stand in for the links, which Python would only
slow down.
"""

from collections.abc import Iterable, Iterator

from tempter.models.cover import ExactCover
from tempter.solvers.interface import Deadline


class AlgorithmX:
    """One search of one cover. `nodes` is the number of options that it has tried."""

    def __init__(self, cover: ExactCover) -> None:
        holders = cover.holders()
        number = {item: index for index, item in enumerate(holders)}
        self._items = [[number[item] for item in option] for option in cover.options]
        self._live = [set(options) for options in holders.values()]
        self._room = [cover.capacity(item) for item in holders]
        self._primary = set(range(len(cover.primary)))
        self._uncovered = self._primary.copy()
        self.nodes = 0

    def covers(self, deadline: Deadline) -> Iterator[list[int]]:
        """Yield each solution, as the indices of its options."""
        if not self._uncovered:
            yield []
            return
        # A stack of our own, since a large board needs more levels than Python's recursion has.
        chosen: list[int] = []
        levels = [self._branches(chosen)]
        while levels:
            deadline.check()
            if not next(levels[-1], False):
                levels.pop()
            elif self._uncovered:
                levels.append(self._branches(chosen))
            else:
                yield chosen.copy()

    def count(self, deadline: Deadline) -> int:
        """Count the solutions."""
        return sum(1 for _ in self.covers(deadline))

    def _branches(self, chosen: list[int]) -> Iterator[bool]:
        """Take each option for the item that has the fewest choices, pause, and put it back."""
        # One choice is as good as none, since neither makes the search branch.
        item = min(self._uncovered, key=lambda item: (max(self._choices(item), 1), item))
        options = sorted(self._live[item])[: max(self._choices(item), 0)]
        for option in options:
            self.nodes += 1
            self._hide([option])
            chosen.append(option)
            clashing = self._take(option)
            yield True
            self._put_back(chosen.pop(), clashing)
        self._unhide(options)

    def _choices(self, item: int) -> int:
        """Count the options that could be the first of those that the item still needs."""
        return len(self._live[item]) - self._room[item] + 1

    def _take(self, option: int) -> set[int]:
        clashing: set[int] = set()
        for item in self._items[option]:
            self._room[item] -= 1
            if self._room[item] == 0:
                clashing |= self._live[item]
                self._uncovered.discard(item)
        self._hide(clashing)
        return clashing

    def _put_back(self, option: int, clashing: set[int]) -> None:
        self._unhide(clashing)
        self._uncovered.update(self._primary.intersection(self._items[option]))
        for item in self._items[option]:
            self._room[item] += 1

    def _hide(self, options: Iterable[int]) -> None:
        for option in options:
            for item in self._items[option]:
                self._live[item].remove(option)

    def _unhide(self, options: Iterable[int]) -> None:
        for option in options:
            for item in self._items[option]:
                self._live[item].add(option)
