"""Naming the lines that should have refused a non-solution.

A model that is too loose has no line that refuses anything wrongly. But it mostly has one that
enforces the broken rule in other places. We drop each line in turn, and look at what then gets in
near the non-solution. If that breaks the same rule, the line is the one that falls short.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

from tempter.checking.blame.cores import WatchedModel, find_core
from tempter.checking.pinning import PinnableModel
from tempter.checking.search.conditions import Location
from tempter.checking.search.counterexample import Assignment, Blame, Cause
from tempter.checking.search.verifier import Verifier
from tempter.models.encoding import Facts
from tempter.puzzles.errors import InvalidSolution
from tempter.solvers.engines import OBJECTIVE
from tempter.solvers.interface import Deadline, Undecided

_MOST_EFFORT = 2 * 10**6
_MOST_TRIES = 25


class BrokenRule:
    """The rule that a non-solution breaks: a message of the verifier, or lines of the reference."""

    def __init__(
        self, wrong: Assignment, verifier: Verifier, reference: WatchedModel | None
    ) -> None:
        self._wrong, self._verifier, self._reference = wrong, verifier, reference
        self.lines: list[Location] = []
        """The lines of the reference that refuse it."""
        if reference and (pins := self._pins(reference, wrong.offered)) is not None:
            core = find_core(reference, pins, {}) if reference.admits(pins) is False else None
            self.lines = list(dict.fromkeys(each.location for each in core.lines)) if core else []

    def is_broken_by(self, model: WatchedModel, facts: Facts) -> bool:
        """Return whether these facts of the model break this rule, and not some other."""
        offered = None
        try:
            offered = model.encoding.decode(deepcopy(self._verifier.case), facts)
            self._verifier.check(offered)
        except InvalidSolution as fault:
            if not (self._reference and self.lines):
                return _gist(str(fault)) == _gist(self._wrong.rule)
            pins = self._pins(self._reference, offered)
            dropped = self._reference.by_line.get(self.lines[0], set())
            return pins is not None and bool(self._reference.admits(pins, dropped))
        except Exception:  # The decoder was never meant to see these facts.
            pass
        return False

    def _pins(self, reference: WatchedModel, solution: Any) -> Any:
        problem, case = self._verifier.problem, self._verifier.case
        translation = problem.translate_solution(case, solution, reference.encoding)
        return translation and translation.pins


def find_weak_lines(
    model: WatchedModel,
    facts: Facts,
    breaks_rule: Callable[[WatchedModel, Facts], bool],
    deadline: Deadline,
) -> list[Blame]:
    """Return the lines that keep out breaches of the rule. Those that do only that come first."""
    lines = model.by_line
    tries = min(_MOST_EFFORT // (2 * model.engine.overhead * max(len(lines), 1)) + 2, _MOST_TRIES)

    def let_in(line: Location) -> Iterator[Facts]:
        with suppress(Undecided):
            relaxed = model.engine.pinned(model.encoding, {}, {*lines[line], OBJECTIVE})
            walk = PinnableModel(relaxed, model.engine, lambda _: None)
            for found in walk.vary(Random(0), facts, tries, deadline):
                if model.admits(model.encoding.pins_for(found.facts)) is False:
                    yield found.facts

    shares = {}
    for line in lines:
        if any(breaches := [breaks_rule(model, each) for each in let_in(line)]):
            shares[line] = sum(breaches) / (len(breaches) + 1)
    return [Blame(*line, Cause.WEAK) for line in sorted(shares, key=lambda line: -shares[line])]


def _gist(message: str) -> list[str]:
    """Return the line of `verify` that a message names, or else its words without its values."""
    return re.findall(r":\d+\)$", message) or re.findall(r"[a-z]{3,}", message)
