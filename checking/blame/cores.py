"""Naming the lines of a model that refuse a solution.

We pin the solution into the model, and drop constraints for as long as it is still refused:
whole lines at first, and then single constraints. What is left is a *core*, a set from which none
can be spared. A right model admits the solution, so every core holds the fault, among the innocent
constraints that tie it to the pinned variables. The likeliest line is one whose removal alone lets
the solution in, and which ordinary cases seldom run.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from tempter.checking.blame.provenance import PartTracker, Site, ValueTracker
from tempter.checking.search.conditions import Location
from tempter.checking.search.counterexample import Blame, Cause
from tempter.checking.search.tracing import hooked
from tempter.models.encoding import AnyEncoding, Facts, Pins
from tempter.solvers.engines import OBJECTIVE, AnyEngine, IncrementalEngine, Part, Role
from tempter.solvers.interface import Deadline, Undecided
from tempter.solvers.model_solver import ModelSolver

T = TypeVar("T")

_MOST_CONSTRAINTS_TO_SIFT = 2000
_MOST_CONSTRAINTS_TO_TRACK = 200
_MOST_HOLDERS = 3
_SOLUTIONS_TO_DRAW_CUTS = 200
_CAUSES = {Role.CONSTRAINT: Cause.CONSTRAINT, Role.DOMAIN: Cause.DOMAIN}


@dataclass(frozen=True)
class Group:
    """The constraints, or the domains, that were made at one site."""

    site: Site
    parts: Sequence[Part]

    @property
    def role(self) -> Role:
        """Whether these are constraints or domains."""
        return self.parts[0][0]


class Core(NamedTuple):
    """The lines that together refuse a solution, the likeliest first."""

    lines: Sequence[Blame] = ()
    has_culprit: bool = False
    """Whether to drop one of them alone lets the solution in."""
    constants: Sequence[Location] = ()
    """In a model that is text, the definitions of the constants that they use."""


class WatchedModel:
    """A user's model of one case, with the site at which each of its parts was made."""

    def __init__(self, solver: ModelSolver, case: Any, deadline: Deadline) -> None:
        self._solver, self._case, self._deadline = solver, case, deadline
        self._tracker = PartTracker(solver.home)
        with hooked(self._tracker):
            self.encoding, self.engine = self._build(self._tracker)

    @cached_property
    def groups(self) -> list[Group]:
        """All the constraints and then the domains, in the order of their making."""
        parts: dict[tuple[Role, Site], list[Part]] = defaultdict(list)
        for role, size in self.engine.size(self.encoding.problem).items():
            for part in ((role, index) for index in range(size if role in _CAUSES else 0)):
                parts[role, self.site_of(part)].append(part)
        return [Group(site, members) for (_, site), members in parts.items()]

    @cached_property
    def by_line(self) -> dict[Location, set[Part]]:
        """The constraints, by the line at which each was first written down."""
        lines: dict[Location, set[Part]] = defaultdict(set)
        for group in (each for each in self.groups if each.role is Role.CONSTRAINT):
            few = set(group.parts[:_MOST_CONSTRAINTS_TO_TRACK])
            first = dict(reversed(list(_sites(self, group, few))))
            for part in group.parts:
                if site := first.get(part, group.site):
                    lines[_telling_lines(site, self.groups)[-1]].add(part)
        return lines

    def site_of(self, part: Part) -> Site:
        """Return where a part was made."""
        label = self.engine.label(self.encoding.problem, part)
        if label.origin:
            return (Location(*label.origin),)
        return self._tracker.site_of(self.encoding.problem, part, label.value)

    def admits(
        self, pins: Pins, dropped: Set[Part] = frozenset(), below: float = math.inf
    ) -> bool | None:
        """Return whether it has a solution that costs less than `below`, or None if that is unsure.

        An engine's error is neither: a widened divisor, say, may be zero.
        """
        dropped = dropped | {OBJECTIVE} if math.isinf(below) else dropped
        try:
            self._deadline.check()
            found = self.engine.best(
                self.engine.pinned(self.encoding, pins, dropped), self._deadline, {}
            )
        except Exception:
            return None
        return found is not None and found.cost < below

    def track(self, values: Sequence[object]) -> ValueTracker:
        """Build the model again, and see where these values are held and returned."""
        tracker = ValueTracker(self._solver.home, values, type(self.encoding.problem))
        with hooked(tracker):
            self._build(PartTracker(""))
        return tracker

    def _build(self, tracker: PartTracker) -> tuple[AnyEncoding, AnyEngine]:
        """Build the model. A lazy one is solved, and takes the cuts that this needs as its own."""
        encoding, engine = self._solver.build(deepcopy(self._case))
        if not (encoding.cuts and isinstance(engine, IncrementalEngine)):
            return encoding, engine
        cuts, made = encoding.cuts, list[tuple[Site, list[Any]]]()

        def noted_cuts(facts: Facts) -> list[Any]:
            found = list(cuts(facts) or ())
            made.append((tracker.returned_from, found))
            return found

        with suppress(Undecided):
            lazy = replace(encoding, cuts=noted_cuts)
            list(islice(engine.every(lazy, self._deadline), _SOLUTIONS_TO_DRAW_CUTS))
        for tracker.site, found in made:
            engine.add_cuts(encoding.problem, found)
            tracker.look()
        return replace(encoding, cuts=None), engine


def find_core(
    model: WatchedModel, pins: Pins, commonness: Mapping[Location, int], below: float = math.inf
) -> Core:
    """Return the lines that keep the pinned solution out, or keep its cost from going `below`.

    `commonness` counts the ordinary cases that run a line.
    """
    problem, label = model.encoding.problem, model.engine.label
    every = {part for group in model.groups for part in group.parts}

    def still_refuses(kept: Sequence[Part]) -> bool:
        return model.admits(pins, every.difference(kept), below) is False

    def rarity(site: Site) -> int:
        return min((commonness.get(line, 0) for line in site), default=0)

    def rank(group: Group) -> tuple[object, ...]:
        is_plain = label(problem, group.parts[0]).is_plain
        is_constraint = group.role is Role.CONSTRAINT
        return (
            group not in culprits,
            is_plain,
            rarity(group.site),
            is_constraint,
            -group.parts[0][1],
        )

    groups = quickxplain(model.groups, lambda kept: still_refuses(_parts_of(kept)))
    parts: Sequence[Part] = _parts_of(groups)
    if len(parts) <= _MOST_CONSTRAINTS_TO_SIFT:
        parts = quickxplain(parts, still_refuses)
    culprits = [group for group in groups if model.admits(pins, set(group.parts), below)]
    # Every variable has a domain, so one is only worth naming if widening it would do, or if it
    # is all that the core has.
    named = [g for g in groups if g.role is Role.CONSTRAINT or g in culprits] or groups
    ranked, core = sorted(named, key=rank), set(parts)
    blame = [
        Blame(*line, cause, label(problem, part).name or None)
        for group in ranked
        for part, site in sorted(_sites(model, group, core), key=lambda each: rarity(each[1]))
        for line, cause in zip(
            _telling_lines(site, model.groups), (_CAUSES[part[0]], Cause.CALLER), strict=False
        )
    ]
    used = (label(problem, p).constants for g in ranked for p in g.parts if p in core)
    return Core(blame, bool(culprits), [Location(*line) for lines in used for line in lines])


def quickxplain(
    items: Sequence[T], suffices: Callable[[Sequence[T]], bool], beside: Sequence[T] = ()
) -> Sequence[T]:
    """Return items that suffice, `beside` those that are kept anyway, and none that can be spared.

    It finds k items among n in about 2k log(n/k) tests (Junker, 2004).

    >>> quickxplain(range(100), lambda kept: {3, 58} <= set(kept))
    [3, 58]
    """
    if not items or suffices(beside):
        return []
    if len(items) == 1:
        return items
    early, late = items[: len(items) // 2], items[len(items) // 2 :]
    needed_late = quickxplain(late, suffices, [*beside, *early])
    return [*quickxplain(early, suffices, [*beside, *needed_late]), *needed_late]


def _parts_of(groups: Sequence[Group]) -> list[Part]:
    return [part for group in groups for part in group.parts]


def _sites(model: WatchedModel, group: Group, core: Set[Part]) -> Iterator[tuple[Part, Site]]:
    """Yield where the parts were first written, which may be long before the model took them."""
    parts = [part for part in group.parts if part in core]
    values = [model.engine.label(model.encoding.problem, part).value for part in parts]
    found = model.track(values).sites if any(value is not None for value in values) else []
    for part, sites in zip(parts, found, strict=False):
        yield from ((part, site) for site in sites[:_MOST_HOLDERS])
    if not any(found):
        yield from ((part, group.site) for part in parts[:1])


def _telling_lines(site: Site, groups: Sequence[Group]) -> Site:
    """Return the line itself and, if it is in a helper with several callers, its caller."""
    callers = {group.site[1:2] for group in groups if group.site[:1] == site[:1]}
    return site[:2] if len(callers) > 1 else site[:1]
