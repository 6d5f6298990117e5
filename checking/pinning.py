"""Pinning a solution into a model: fixing the model's variables to it, and solving what is left.

That is far cheaper than listing the model's solutions, and shows a difference between two models
almost as surely. Which facts of an `Encoding` stand for a solution is a guess, which its decoder
has to confirm. A guess only guides a search or a blame, and never accuses anybody by itself.
"""

import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from tempter.models.encoding import AnyEncoding, Facts, Pins
from tempter.models.variables import (
    Bound,
    ShapeMismatch,
    VariableEncoding,
    align,
    as_nest,
    freeze,
    leaves,
)
from tempter.solvers.engines import AnyEngine, Optimum, Part, Statistics
from tempter.solvers.interface import Deadline, Declined, Undecided

_MICROSECONDS = {"variables": 4, "constraints": 4, "conflicts": 100, "nodes": 20}
"""Roughly what one of each costs. Counting them shares out effort alike on every machine."""
_MOST_EFFORT_TO_VARY = 600_000


class Translation(NamedTuple):
    """A solution in the terms of one model."""

    pins: Pins
    missing: Set[Hashable] = frozenset()
    """The parts of the solution for which the model has no variable."""

    @classmethod
    def of(cls, parts: Mapping[Hashable, Hashable], wanted: Set[Hashable]) -> "Translation":
        """Make one from the part that each fact stands for. The model may choose among twins."""
        copies = Counter(parts.values())
        pins = {
            fact: part in wanted
            for fact, part in parts.items()
            if part not in wanted or copies[part] == 1
        }
        return cls(pins, wanted - copies.keys())


def translate(case: object, solution: Any, model: AnyEncoding) -> Translation | None:
    """Return the pins for a solution of any problem, or None if they are not clear."""
    if isinstance(model, VariableEncoding):
        return _translate_values(solution, model)
    wanted = _parts(solution)

    def is_a_part(fact: Hashable) -> bool:
        return fact in wanted

    def decodes_to_parts(fact: Hashable) -> bool:
        parts = _parts(try_decoding(case, [fact], model))
        return bool(parts) and parts - {(0, part) for part in parts} <= wanted

    for guess in is_a_part, decodes_to_parts:
        facts = tuple(filter(guess, model.meanings))
        if is_same(try_decoding(case, facts, model), solution):
            return Translation(model.pins_for(facts))
    return None


def _translate_values(solution: Any, model: VariableEncoding[Any]) -> Translation | None:
    try:
        values = list(align(model.nest, as_nest(solution)))
    except ShapeMismatch:
        return None
    own = enumerate(leaves(model.nest))
    wrong = {
        f"the value {values[i]!r}"
        for i, leaf in own
        if i not in model.meanings and leaf != values[i]
    }
    return Translation({place: values[place] for place in model.meanings}, wrong)


def _parts(solution: Any) -> set[Hashable]:
    """Return what a fact may stand for: a member, or a member with its index or key."""
    if isinstance(solution, dict):
        return set(freeze(list(solution.items())))
    members = freeze(list(solution)) if isinstance(solution, list | tuple | Set) else ()
    return {*members, *enumerate(members)}


def is_same(one: Any, other: Any) -> bool:
    """Return whether two solutions are equal, but for the order of members that are no numbers."""
    one, other = freeze(one), freeze(other)
    are_lists = isinstance(one, tuple) and isinstance(other, tuple)
    if are_lists and not any(isinstance(each, Real) for each in one):
        return Counter(one) == Counter(other)
    return bool(one == other)


def try_decoding(case: object, facts: Facts, model: AnyEncoding) -> Any:
    """Return what the decoder makes of facts that it may never have been meant to see, or None."""
    with suppress(Exception):
        return as_nest(model.decode(case, facts))
    return None


def count_effort(statistics: Mapping[str, int]) -> int:
    """Return about how many microseconds a solve with these statistics takes."""
    return sum(_MICROSECONDS.get(name, 0) * count for name, count in statistics.items())


@dataclass
class PinnableModel:
    """One model of one case, to be solved with many sets of pins."""

    encoding: AnyEncoding
    engine: AnyEngine
    translate: Callable[[Any], Translation | None]
    effort: int = 0

    @property
    def has_objective(self) -> bool:
        """Whether only its best solutions are its answers."""
        return self.engine.has_objective(self.encoding.problem)

    def solve(
        self,
        deadline: Deadline,
        pins: Pins | None = None,
        dropped: Set[Part] = frozenset(),
        stats: Statistics | None = None,
    ) -> Optimum | None:
        """Return its best solution with these pins and without these parts."""
        encoding, stats = self.encoding, {} if stats is None else stats
        if pins is not None:
            try:
                encoding = self.engine.pinned(encoding, pins, dropped)
            except Exception as error:  # The pins are our own idea, so the model is not at fault.
                raise Declined(f"it cannot be pinned: {error}") from None
        try:
            return self.engine.best(encoding, deadline, stats)
        finally:
            self.effort += self.engine.overhead + count_effort(stats) + 4 * len(encoding.meanings)

    def complete(self, solution: Any, deadline: Deadline) -> Optimum | None:
        """Return this solution as the model has it, or None if it is refused. Raises Undecided."""
        if (translation := self.translate(solution)) is None:
            raise Declined("it is not clear which of its facts stand for a solution")
        return None if translation.missing else self.solve(deadline, translation.pins)

    def vary(self, rng: Random, facts: Facts, tries: int, deadline: Deadline) -> Iterator[Optimum]:
        """Yield other solutions, by a random walk from this one.

        Each step forces a change, and keeps some or all of the rest. One that keeps all of it asks
        for a near miss, which a right model refuses.
        """
        seen, tries = {facts}, min(tries, _MOST_EFFORT_TO_VARY // self.engine.overhead)
        for _ in range(tries if self.encoding.meanings else 0):
            pins = self.encoding.pins_for(facts)
            share = rng.choice((0, 0.5, 0.9, 1))
            is_facts = not isinstance(self.encoding, VariableEncoding)
            kept = {k: v for k, v in pins.items() if (v or not is_facts) and rng.random() < share}
            with suppress(Undecided):
                if found := self.solve(deadline, kept | _change(rng, pins)):
                    facts = found.facts
                    if facts not in seen:
                        seen.add(facts)
                        yield found


def _change(rng: Random, pins: Pins) -> dict[Hashable, Any]:
    """Return other values for one or two of the pins."""
    first, second = rng.choices(list(pins), k=2)
    value, other = pins[first], pins[second]
    if all(each in (0, 1) for each in pins.values()):
        true = [key for key in pins if pins[key]]
        dropped = {rng.choice(true): False} if true and rng.random() < 0.5 else {}
        return dropped | {first: not value} | ({second: not other} if rng.random() < 0.3 else {})
    changes: list[dict[Hashable, Any]] = [{first: other}, {first: other, second: value}]
    if isinstance(value, Real):
        step = 1 << rng.choice((0, 0, 1, 2, 3, 5))
        bounds = Bound(operator.le, value + -step), Bound(operator.ge, value + step)
        changes += ({first: each} for each in (value + -1, value + 1, *bounds))
    return rng.choice(changes)
