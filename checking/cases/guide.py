"""Choosing the next case of a guided search from what the earlier ones reached.

Half of the time goes to fresh cases, shared out among the sides so that slow, large cases cannot
starve quick, small ones. The other half goes to mutants of the cases that reached something rare
(as in FairFuzz: Lemieux and Sen, 2018). Rare means rare among the cases with a solution, since only
there can a wrong rule be seen to lose one.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Generic, TypeVar

from tempter.checking.breeding import Breeder, Candidate
from tempter.puzzles.grid import AnyPuzzle

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

_MUTANTS = 0
"""Stands in the schedule beside the sides."""
_HEAD_START = 0.1
"""Seconds. Each side waits longer than the one below it, so that blunt faults show small."""
_CASES_KEPT = 24
_BEST_AREA = 14


@dataclass
class _Reach(Generic[P]):
    """How often a feature was reached, and the last cases to reach it."""

    cases: deque[P] = field(default_factory=lambda: deque(maxlen=_CASES_KEPT))
    frequency: float = 0.0


class Guide(Generic[P, S]):
    """Gives out a case with `next`, and is told by `learn` and `charge` how that went."""

    def __init__(self, breeder: Breeder[P, S], rng: Random, max_side: int) -> None:
        self._breeder, self._rng, self._max_side = breeder, rng, max_side
        large = {round(max_side * share) for share in (0.5, 0.75, 1)}
        sides = sorted({*range(2, min(max_side, 8) + 1), *(side for side in large if side > 8)})
        weights = {side: min(side - 1.5, 4) if side <= 6 else 1.5 for side in sides}
        self._shares = {side: 0.5 * weights[side] / sum(weights.values()) for side in sides}
        self._shares[_MUTANTS] = 0.5
        # Each sort's clock runs faster the smaller its share is, and the earliest goes next.
        self._clocks = {side: _HEAD_START * place**1.5 for place, side in enumerate(sides)}
        self._clocks[_MUTANTS] = 2 * _HEAD_START
        self._turn = sides[0]
        self._reached: dict[Hashable, _Reach[P]] = defaultdict(_Reach)

    def next(self) -> Candidate[P, S]:
        """A case to try. It may be one that was given before."""
        self._turn = min(self._clocks, key=self._clocks.__getitem__)
        if self._turn != _MUTANTS or not self._reached:
            return self._breeder.fresh(self._rng, self._turn or 2)
        while True:
            mutant = self._breeder.mutated(self._rng, self._rare_case())
            if max(mutant.puzzle.height, mutant.puzzle.width) <= self._max_side:
                return mutant

    def learn(self, puzzle: P, features: Iterable[Hashable], solvable: bool) -> None:
        """This case reached these features, which are mostly blocks of the user's code."""
        for feature in features:
            reach = self._reached[feature]
            reach.cases.append(puzzle)
            reach.frequency += 1 if solvable else 0.1

    def pursue(self, puzzle: P) -> None:
        """This case came close to showing a fault, so its like stay the rarest of all."""
        self._reached[self].cases.append(puzzle)

    def charge(self, seconds: float) -> None:
        """The last case that was given out took this long."""
        self._clocks[self._turn] += seconds / self._shares[self._turn]

    def _rare_case(self) -> P:
        # Features that always come together have one frequency, and count as one.
        by_frequency = {reach.frequency: reach for reach in self._reached.values()}
        rank = int(self._rng.expovariate(0.5)) % len(by_frequency)
        cases = by_frequency[sorted(by_frequency)[rank]].cases
        # A tiny case leaves a fault little room, and a large one is slow.
        return min(self._rng.choices(cases, k=3), key=lambda case: abs(case.area - _BEST_AREA))
