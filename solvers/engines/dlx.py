"""Exact cover by Knuth's Algorithm X: in plain Python at first, and compiled if that is slow.

Some option must cover each primary item. So take the item that has the fewest options left, and
try each of them in turn: choose it, hide every option that no longer fits, and solve the rest.
An option that has been tried stays hidden while the later ones are tried, so an item that needs
several options meets each set of them once. The invariant is that `live[item]` holds exactly the
item's options that fit beside those chosen, and have not been tried on the way here.

>>> from tempter.solvers.interface import Limits
>>> cover = ExactCover(primary="ABC", options=["AB", "BC", "C", "A"])
>>> list(AlgorithmX(cover).covers(Limits().start()))
[[0, 2], [3, 1]]

The source is Knuth, "Dancing Links" (2000). Sets stand in for the links, which Python would only
slow down. `compiled_x.py` is the same search, written for speed.
"""

import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from tempter.models.cover import ExactCover
from tempter.models.encoding import Encoding, Facts, Pins
from tempter.solvers import resources
from tempter.solvers.base import Ability
from tempter.solvers.engines import (
    OBJECTIVE,
    Engine,
    Label,
    Optimum,
    Part,
    Role,
    Statistics,
    distinct,
)
from tempter.solvers.interface import Deadline, Undecided

if TYPE_CHECKING:
    from tempter.solvers.engines.compiled_x import CompiledX

_SECONDS_IN_PYTHON = 0.2
"""A fraction of what loading the compiled search takes. Most covers need far less."""
_NODES_IN_A_CONFLICT = 5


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


class Dlx(Engine[ExactCover]):
    """Solves an `ExactCover`."""

    suffix = ".dlx"
    abilities = Ability.COUNT
    overhead = 100

    def best(
        self, encoding: Encoding[ExactCover], deadline: Deadline, stats: Statistics
    ) -> Optimum | None:
        cover = encoding.problem
        items = len(cover.primary) + len(cover.secondary)
        stats.update(variables=len(cover.options), constraints=items)
        search = CoverSearch(cover, deadline)
        try:
            return next(map(Optimum, _as_facts(encoding, search.covers())), None)
        finally:
            stats["nodes"] = search.nodes

    def every(self, encoding: Encoding[ExactCover], deadline: Deadline) -> Iterator[Facts]:
        found = _as_facts(encoding, CoverSearch(encoding.problem, deadline).covers())
        return distinct(found, frozenset) if _has_helpers(encoding) else found

    def count(self, encoding: Encoding[ExactCover], deadline: Deadline) -> int:
        if _has_helpers(encoding):
            return super().count(encoding, deadline)
        return CoverSearch(encoding.problem, deadline).count()

    def export(self, encoding: Encoding[ExactCover]) -> str:
        """Write Knuth's DLX text. Items are numbered, since a name has at most eight characters.

        An item with a capacity is written as his DLX3 takes it: as primary, with a range.
        """
        cover = _without_zero_capacities(encoding.problem)
        name = {item: f"i{index}" for index, item in enumerate(cover.holders())}
        lines = [f"| {name[item]} is {item}" for item in name]
        several = {item: f"{n}|{name[item]}" for item, n in cover.capacities.items() if n > 1}
        header = [several.get(item, name[item]) for item in cover.primary]
        header += [f"0:{several[item]}" for item in cover.secondary if item in several]
        if single := [name[item] for item in cover.secondary if cover.capacity(item) == 1]:
            header += ["|", *single]
        lines.append(" ".join(header))
        lines += (" ".join(name[item] for item in option) for option in cover.options if option)
        return "\n".join(lines) + "\n"

    def size(self, problem: ExactCover) -> Mapping[Role, int]:
        """Count the items, which are a cover's constraints."""
        return {Role.CONSTRAINT: len(problem.primary) + len(problem.secondary)}

    def label(self, problem: ExactCover, part: Part) -> Label:
        item = [*problem.primary, *problem.secondary][part[1]]
        return Label(f"the item {item!r}", value=item)

    def pinned(
        self, encoding: Encoding[ExactCover], pins: Pins, dropped: Set[Part]
    ) -> Encoding[ExactCover]:
        """Give each true fact's option a new item of its own, and take out the false ones."""
        cover = encoding.problem
        items = [*cover.primary, *cover.secondary]
        gone = {items[index] for _, index in dropped - {OBJECTIVE}}
        holds = {encoding.meanings[fact]: truth for fact, truth in pins.items()}
        demands = {index: (Role.DOMAIN, index) for index in holds if holds[index]}
        options: dict[int, list[Hashable]] = {}
        for index, option in enumerate(cover.options):
            kept = [item for item in option if item not in gone]
            if index in demands:
                options[index] = [*kept, demands[index]]
            elif kept and index not in holds:
                options[index] = kept
        place = {index: position for position, index in enumerate(options)}
        meanings = {fact: place[i] for fact, i in encoding.meanings.items() if i in place}
        demanding = replace(cover, primary=[*cover.primary, *demands.values()], options=())
        problem = _without_items(demanding, gone, list(options.values()))
        return replace(encoding, problem=problem, meanings=meanings)


class _TooSlow(Exception):
    """The search in Python has had its time."""


class CoverSearch(Deadline):
    """One search of one cover, which changes to compiled code if it lasts, and its limits.

    Both searches visit the same nodes in the same order, and the effort is counted in nodes. So
    the change shows only in the speed.
    """

    def __init__(self, cover: ExactCover, deadline: Deadline) -> None:
        super().__init__(_SECONDS_IN_PYTHON, deadline.effort * _NODES_IN_A_CONFLICT)
        cover = _without_zero_capacities(cover)
        self._cover, self._deadline = cover, deadline
        self._search = _compiled(cover) if _is_compiled_code_loaded() else AlgorithmX(cover)

    @property
    def nodes(self) -> int:
        """How many options it has tried. The compiled search may overshoot its limit."""
        return int(min(self._search.nodes, self.effort))

    def check(self) -> None:
        self._check_effort()
        if self._deadline.remaining < 0:
            raise self._deadline.expiry()
        if isinstance(self._search, AlgorithmX) and self.remaining < 0:
            raise _TooSlow

    def covers(self) -> Iterator[list[int]]:
        """Yield each solution, as the indices of its options."""
        given = 0
        while True:
            with suppress(_TooSlow):
                for options in islice(self._search.covers(self), given, None):
                    self._check_effort()
                    yield options
                    given += 1
                return self._check_effort()
            self._search = _compiled(self._cover)

    def count(self) -> int:
        """Count the solutions."""
        while True:
            with suppress(_TooSlow):
                total = self._search.count(self)
                self._check_effort()
                return total
            self._search = _compiled(self._cover)

    def _check_effort(self) -> None:
        if self._search.nodes > self.effort:
            raise Undecided("the limit on its effort was reached")


def _without_zero_capacities(cover: ExactCover) -> ExactCover:
    """Drop the items that nothing may hold. Their options are emptied, and so never chosen."""
    gone = {item for item, capacity in cover.capacities.items() if capacity == 0}
    if not gone:
        return cover
    options = [option if gone.isdisjoint(option) else () for option in cover.options]
    return _without_items(cover, gone, options)


def _without_items(
    cover: ExactCover, gone: Set[Hashable], options: Sequence[Sequence[Hashable]]
) -> ExactCover:
    """Return the cover less some items, with new options that hold none of those."""
    primary = [item for item in cover.primary if item not in gone]
    secondary = [item for item in cover.secondary if item not in gone]
    capacities = {item: most for item, most in cover.capacities.items() if item not in gone}
    return ExactCover(primary, options, secondary, capacities)


def _is_compiled_code_loaded() -> bool:
    return f"{__package__}.compiled_x" in sys.modules


def _compiled(cover: ExactCover) -> "CompiledX":
    with resources.clock_stopped():
        from tempter.solvers.engines.compiled_x import CompiledX
    return CompiledX(cover)


def _has_helpers(encoding: Encoding[ExactCover]) -> bool:
    """Say whether some option means nothing, so that two covers may be one solution."""
    return not set(encoding.meanings.values()).issuperset(range(len(encoding.problem.options)))


def _as_facts(encoding: Encoding[ExactCover], covers: Iterator[list[int]]) -> Iterator[Facts]:
    meant: defaultdict[int, list[Hashable]] = defaultdict(list)
    for fact, index in encoding.meanings.items():
        meant[index].append(fact)
    for cover in covers:
        yield tuple([fact for index in cover for fact in meant[index]])
