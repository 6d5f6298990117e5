"""Knuth's Algorithm X. Sets stand in for the dancing links, which Python would only slow down."""

from collections.abc import Hashable, Iterator, Mapping, Set
from dataclasses import replace

from tempter.models.cover import ExactCover
from tempter.models.encoding import Encoding, Facts
from tempter.solvers.engines import Engine, Label, Part, Pins, Role, Statistics
from tempter.solvers.interface import Deadline


class AlgorithmX:
    """Items and options in, lists of options' indices out. Effort is counted in `nodes`."""

    def __init__(self, cover: ExactCover) -> None:
        holders = cover.holders()
        number: dict[Hashable, int] = {item: index for index, item in enumerate(holders)}
        self._items = [[number[item] for item in option] for option in cover.options]
        self._live = [set(options) for options in holders.values()]
        self._primary = len(cover.primary)
        self._uncovered = set(range(self._primary))
        self.nodes = 0

    def covers(self, deadline: Deadline) -> Iterator[list[int]]:
        """Depth first, on a stack of its own, since a large board needs thousands of levels."""
        if not self._uncovered:
            yield []
            return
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

    def _branches(self, chosen: list[int]) -> Iterator[bool]:
        """Take each option for the item that has fewest, pause, and put it back."""
        item = min(self._uncovered, key=lambda item: (len(self._live[item]), item))
        for option in sorted(self._live[item]):
            self.nodes += 1
            chosen.append(option)
            hidden = self._take(option)
            yield True
            self._put_back(chosen.pop(), hidden)

    def _take(self, option: int) -> set[int]:
        clashing = set[int]().union(*(self._live[item] for item in self._items[option]))
        for other in clashing:
            for item in self._items[other]:
                self._live[item].remove(other)
        self._uncovered.difference_update(self._items[option])
        return clashing

    def _put_back(self, option: int, hidden: set[int]) -> None:
        self._uncovered.update(item for item in self._items[option] if item < self._primary)
        for other in hidden:
            for item in self._items[other]:
                self._live[item].add(other)


class Dlx(Engine[ExactCover]):
    """Solves an `ExactCover`."""

    def first(
        self, encoding: Encoding[ExactCover], deadline: Deadline, stats: Statistics
    ) -> Facts | None:
        cover = encoding.problem
        items = len(cover.primary) + len(cover.secondary)
        stats.update(variables=len(cover.options), constraints=items)
        search = AlgorithmX(cover)
        try:
            return next(_as_facts(encoding, search.covers(deadline)), None)
        finally:
            stats["nodes"] = search.nodes

    def every(self, encoding: Encoding[ExactCover], deadline: Deadline) -> Iterator[Facts]:
        return _as_facts(encoding, AlgorithmX(encoding.problem).covers(deadline))

    def export(self, encoding: Encoding[ExactCover]) -> str:
        """Knuth's DLX text. Items are numbered, since a name has at most eight characters."""
        cover = encoding.problem
        name = {item: f"i{index}" for index, item in enumerate(cover.holders())}
        lines = [f"| {name[item]} is {item}" for item in name]
        header = [name[item] for item in cover.primary]
        if cover.secondary:
            header += ["|", *(name[item] for item in cover.secondary)]
        lines.append(" ".join(header))
        lines += (" ".join(name[item] for item in option) for option in cover.options)
        return "\n".join(lines) + "\n"

    def size(self, problem: ExactCover) -> Mapping[Role, int]:
        """The items are a cover's constraints."""
        return {Role.CONSTRAINT: len(problem.primary) + len(problem.secondary)}

    def label(self, problem: ExactCover, part: Part) -> Label:
        item = [*problem.primary, *problem.secondary][part[1]]
        return Label(f"the item {item!r}", value=item)

    def pinned(
        self, encoding: Encoding[ExactCover], pins: Pins, dropped: Set[Part]
    ) -> Encoding[ExactCover]:
        """A true fact's option alone holds a new item. A false fact's option is taken out."""
        cover = encoding.problem
        items = [*cover.primary, *cover.secondary]
        gone = {items[index] for _, index in dropped}
        holds = {encoding.meanings[fact]: truth for fact, truth in pins.items()}
        demands = {index: (Role.DOMAIN, index) for index in holds if holds[index]}
        options: dict[int, list[Hashable]] = {}
        for index, option in enumerate(cover.options):
            kept = [item for item in option if item not in gone]
            if index in demands:
                options[index] = [*kept, demands[index]]
            elif kept and index not in holds:
                options[index] = kept
        primary = [item for item in (*cover.primary, *demands.values()) if item not in gone]
        secondary = [item for item in cover.secondary if item not in gone]
        place = {index: position for position, index in enumerate(options)}
        meanings = {fact: place[i] for fact, i in encoding.meanings.items() if i in place}
        problem = ExactCover(primary, list(options.values()), secondary)
        return replace(encoding, problem=problem, meanings=meanings)


def _as_facts(encoding: Encoding[ExactCover], covers: Iterator[list[int]]) -> Iterator[Facts]:
    meaning = {index: fact for fact, index in encoding.meanings.items()}
    for cover in covers:
        yield tuple(meaning[index] for index in cover if index in meaning)
