"""Naming the lines of a model that refuse a verified solution.

We pin the solution into the model, and drop constraints for as long as it is still refused:
whole lines at first, and then single constraints. What is left is a *core*, a set from which none
can be spared. A right model admits the solution, so every core holds the fault, among the innocent
constraints that tie it to the pinned variables. The likeliest line is one whose removal alone lets
the solution in, and which ordinary cases seldom run.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from tempter.checking.cases.tracing import Line, hooked
from tempter.checking.crosscheck.blame.provenance import Growth, Holdings, Site
from tempter.checking.crosscheck.findings import Blame, Cause
from tempter.models.cnf import Cnf
from tempter.models.encoding import AnyEncoding, Facts, Pins
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.engines import AnyEngine, Part, Role
from tempter.solvers.interface import Deadline, Status, Undecided
from tempter.solvers.model_solver import ModelSolver

T = TypeVar("T")

_MOST_CONSTRAINTS_TO_SIFT = 2000
_MOST_HOLDERS = 3
_SOLUTIONS_TO_DRAW_CUTS = 200


@dataclass(frozen=True)
class Group:
    """The constraints, or the domains, that were made at one site."""

    site: Site
    parts: Sequence[Part]

    @property
    def role(self) -> Role:
        """Whether these are constraints or domains."""
        return self.parts[0][0]


class WatchedModel:
    """A user's model of one puzzle, with the site at which each of its parts was made."""

    def __init__(self, solver: ModelSolver, puzzle: AnyPuzzle, deadline: Deadline) -> None:
        self._solver, self._puzzle, self._deadline = solver, puzzle, deadline
        self._growth = Growth(solver.home)
        with hooked(self._growth):
            self.encoding, self.engine = self._build()

    @cached_property
    def groups(self) -> list[Group]:
        """All the parts, in the order of their making, constraints first."""
        problem = self.encoding.problem
        parts: dict[tuple[Role, Site], list[Part]] = defaultdict(list)
        for role, size in self.engine.size(problem).items():
            for part in ((role, index) for index in range(size)):
                if role is Role.OBJECTIVE:
                    continue
                label = self.engine.label(problem, part)
                made = self._growth.site_of(problem, part, label.value)
                site = (Line(*label.origin),) if label.origin else made
                parts[role, site].append(part)
        return [Group(site, members) for (_, site), members in parts.items()]

    def without(self, dropped: Set[Part], pins: Pins) -> AnyEncoding:
        """The model less these parts, with these facts fixed."""
        return self.engine.pinned(self.encoding, pins, dropped)

    def refuses(self, pins: Pins, dropped: Set[Part] = frozenset()) -> bool:
        """Whether it surely has no solution. Once the time is up, nothing more is sure."""
        try:
            self._deadline.check()
            return self.engine.first(self.without(dropped, pins), self._deadline, {}) is None
        except Undecided as failure:
            if failure.status is Status.UNSUPPORTED:
                raise
            return False

    def holders(self, values: Sequence[object]) -> list[list[Site]]:
        """For each value, the sites at which the encoder puts it into a collection."""
        holdings = Holdings(self._solver.home, values)
        with hooked(holdings):
            self._build()
        return holdings.sites

    def _build(self) -> tuple[AnyEncoding, AnyEngine]:
        """A lazy formula is solved, and takes the cuts that this needs as clauses of its own."""
        encoding, engine = self._solver.build(self._puzzle)
        cnf, cuts = encoding.problem, encoding.cuts
        if not (cuts and isinstance(cnf, Cnf)):
            return encoding, engine

        def kept_cuts(facts: Facts) -> list[list[int]]:
            clauses = cuts(facts)
            cnf.clauses.extend(clauses or ())
            return clauses

        solutions = engine.every(replace(encoding, cuts=kept_cuts), self._deadline)
        list(islice(solutions, _SOLUTIONS_TO_DRAW_CUTS))
        return replace(encoding, cuts=None), engine


def refusing_lines(model: WatchedModel, pins: Pins, commonness: Mapping[Line, int]) -> list[Blame]:
    """The lines of a core, the likeliest first. `commonness` counts the cases that run a line."""
    problem, label = model.encoding.problem, model.engine.label

    def rarity(site: Site) -> int:
        return min((commonness.get(line, 0) for line in site), default=0)

    def is_enough(group: Group) -> bool:
        return not model.refuses(pins, set(group.parts))

    def rank(group: Group) -> tuple[object, ...]:
        is_plain = label(problem, group.parts[0]).is_plain
        is_constraint = group.role is Role.CONSTRAINT
        return group not in enough, is_plain, rarity(group.site), is_constraint, -group.parts[0][1]

    groups, parts = _core(model, pins)
    enough = [group for group in groups if is_enough(group)]
    # Every variable has a domain, so one is only worth naming if widening it would do.
    named = sorted((g for g in groups if g.role is Role.CONSTRAINT or g in enough), key=rank)
    members = [[part for part in group.parts if part in parts] for group in named]
    blame = [
        Blame(*line, cause, label(problem, part).name or None)
        for group, own in zip(named, members, strict=True)
        for part, site in sorted(_sites(model, group, own), key=lambda each: rarity(each[1]))
        for line, cause in zip(_telling_lines(site, model.groups), _CAUSES[part[0]], strict=False)
    ]
    first = {(each.file, each.line): each for each in reversed(blame)}
    return [each for each in blame if first[each.file, each.line] is each]


_CAUSES = {
    Role.CONSTRAINT: (Cause.CONSTRAINT, Cause.CALLER),
    Role.DOMAIN: (Cause.DOMAIN, Cause.CALLER),
}


def _core(model: WatchedModel, pins: Pins) -> tuple[Sequence[Group], set[Part]]:
    every = {part for group in model.groups for part in group.parts}

    def parts_of(groups: Sequence[Group]) -> list[Part]:
        return [part for group in groups for part in group.parts]

    def still_refuses(kept: Sequence[Part]) -> bool:
        return model.refuses(pins, every.difference(kept))

    groups = minimal(model.groups, lambda kept: still_refuses(parts_of(kept)))
    parts: Sequence[Part] = parts_of(groups)
    if len(parts) <= _MOST_CONSTRAINTS_TO_SIFT:
        parts = minimal(parts, still_refuses)
    return groups, set(parts)


def minimal(
    items: Sequence[T], suffices: Callable[[Sequence[T]], bool], beside: Sequence[T] = ()
) -> Sequence[T]:
    """Items that suffice, `beside` those that are kept anyway, and of which none can be spared.

    This is QuickXplain (Junker, 2004): it finds k items among n in about 2k log(n/k) tests.

    >>> minimal(range(100), lambda kept: {3, 58} <= set(kept))
    [3, 58]
    """
    if not items or suffices(beside):
        return []
    if len(items) == 1:
        return items
    early, late = items[: len(items) // 2], items[len(items) // 2 :]
    needed_late = minimal(late, suffices, [*beside, *early])
    return [*minimal(early, suffices, [*beside, *needed_late]), *needed_late]


def _sites(model: WatchedModel, group: Group, parts: Sequence[Part]) -> Iterator[tuple[Part, Site]]:
    """Where the parts were first written down, which may be long before the problem took them."""
    values = [model.engine.label(model.encoding.problem, part).value for part in parts]
    found = model.holders(values) if any(value is not None for value in values) else []
    for part, sites in zip(parts, found, strict=False):
        yield from ((part, site) for site in sites[:_MOST_HOLDERS])
    if not any(found):
        yield from ((part, group.site) for part in parts[:1])


def _telling_lines(site: Site, groups: Sequence[Group]) -> Site:
    """The line itself and, if it is a helper's that is used from several places, its caller."""
    callers = {group.site[1:2] for group in groups if group.site[:1] == site[:1]}
    return site[:2] if len(callers) > 1 else site[:1]
