"""A broken-profile sweep, for any puzzle that is settled one cell at a time.

All that the settled cells mean to the others fits in one integer, a *key*. Partial solutions
with equal keys have the same futures, so they are merged, and only a summary of each group is
kept: how many there are (`count`), or just that there are some (`Search`), for each total *cost*.

The invariant: after k cells, the states are exactly the keys that some way of settling those cells
leads to, and each summary covers every such way. So the goal's summary at the end is the answer.

For dominoes on a board of two columns, the key says which of the next two cells are covered
already. The ways to tile the first n rows with nothing sticking out all have the key 0. They are
one state however many they are, and its count runs 1, 2, 3, 5, 8 as n grows.

This is the transfer-matrix method, or frontier-based search: see Knuth, The Art of Computer
Programming, section 7.1.4.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempter.solvers import memory
from tempter.solvers.direct import sweep_loops as loops
from tempter.solvers.direct.sweep_loops import Indices, Words
from tempter.solvers.interface import Deadline, Progress, Undecided

Keys = NDArray[Any]
"""Of int64, or of Python integers where 63 bits are too few."""

_MOST_MOVES = np.iinfo(np.int32).max
_BYTES_PER_MOVE = 56  # While it is merged: its own arrays, the hash table and the new states.
_BYTES_PER_ARC = 12  # Afterwards.
_SECONDS_BETWEEN_REPORTS = 0.2


class Moves(NamedTuple):
    """Ways to settle a cell: from the key at `sources[i]`, `choices[i]` gives `children[i]`."""

    sources: Indices
    choices: Indices
    children: Keys


@dataclass(frozen=True)
class Sweep:
    """A puzzle as the moves from key to key."""

    steps: Sequence[Callable[[Keys], Moves]]
    """For each cell in turn, the moves from these keys. The first key is 0."""
    goal: int
    """The key that every solution ends in."""
    costs: Indices
    """For each choice, 0 or 1."""
    budget: int = 0
    """Partial solutions that cost more than this are dropped."""
    branching: int = 2
    """The most moves that one key can have."""
    key_type: type = np.int64


class _Arcs(NamedTuple):
    """Moves whose children have been merged into numbered states."""

    sources: Indices
    choices: Indices
    targets: Indices


def count(sweep: Sweep, deadline: Deadline, progress: Progress) -> list[int]:
    """How many solutions there are of each cost, from 0 up. Zeros at the end may be left off."""
    front, reported = _Front(sweep, deadline), 0.0
    counts = np.ones((1, 1, 1), np.int64)  # By state, by cost, by word of the number.
    while front.can_advance():
        counts = _advance_counts(front, counts, sweep.costs)
        if deadline.elapsed > reported + _SECONDS_BETWEEN_REPORTS:
            reported = deadline.elapsed
            progress(front.settled / len(sweep.steps))
    return [loops.joined(number) for numbers in counts[front.goals()] for number in numbers]


class Search:
    """One sweep that remembers its moves, to trace back a solution of any cost within budget."""

    def __init__(self, sweep: Sweep, deadline: Deadline) -> None:
        self.states = 0
        self._sweep = sweep
        self._history: list[tuple[Words, _Arcs]] = []
        front, held = _Front(sweep, deadline), 0
        reached = np.ones((1, 1), np.int64)  # For each state, its costs as a set of bits.
        while front.can_advance():
            arcs = front.advance(held)
            self._history.append((reached, arcs))
            before, reached = reached, front.zeros(front.dearest // loops.WORD_BITS + 1, held=held)
            loops.add_costs(before, *arcs, sweep.costs, reached)
            self.states += len(reached)
            held += reached.nbytes + len(before) * sweep.branching * _BYTES_PER_ARC
        self._goals = front.goals()
        self._reached = sum(loops.joined(costs) for costs in reached[self._goals])

    def has(self, cost: int) -> bool:
        """Whether some solution has exactly this cost."""
        return 0 <= cost <= self._sweep.budget and bool(self._reached >> cost & 1)

    def choices(self, cost: int) -> list[int]:
        """The choice at each cell in a solution of this cost, which there must be."""
        state, made = self._goals[0], []
        for before, arcs in reversed(self._history):
            state, choice, cost = loops.way_in(before, *arcs, self._sweep.costs, state, cost)
            made.append(choice)
        return made[::-1]


class _Front:
    """The states after the cells settled so far. `held` is the memory that the caller uses."""

    def __init__(self, sweep: Sweep, deadline: Deadline) -> None:
        self.settled = 0
        self._sweep = sweep
        self._deadline = deadline
        self._keys: Keys = np.zeros(1, sweep.key_type)
        self._cheapest = np.zeros(1, np.int32)
        self._working_bytes = 0

    @property
    def dearest(self) -> int:
        """No partial solution that is kept costs more."""
        return min(self.settled, self._sweep.budget)

    def can_advance(self) -> bool:
        return self.settled < len(self._sweep.steps) and len(self._keys) > 0

    def advance(self, held: int) -> _Arcs:
        self._deadline.check()
        self._require_room_for_moves(held)
        moves = self._sweep.steps[self.settled](self._keys)
        self.settled += 1
        if self._sweep.key_type is not object:
            return self._merge(*moves)
        wide_keys, stand_ins = np.unique(moves.children, return_inverse=True)
        arcs = self._merge(moves.sources, moves.choices, stand_ins)
        self._keys = wide_keys[self._keys]
        return arcs

    def zeros(self, *shape: int, held: int) -> Words:
        """An array of this shape for each state, if there is room for it."""
        _require_memory(held + self._working_bytes + 8 * len(self._keys) * math.prod(shape))
        return np.zeros((len(self._keys), *shape), np.int64)

    def goals(self) -> NDArray[np.intp]:
        """The number of the goal's state, if it is among them."""
        return np.flatnonzero(self._keys == self._sweep.goal)

    def _merge(self, sources: Indices, choices: Indices, children: Words) -> _Arcs:
        self._keys, self._cheapest, targets = loops.merge(
            sources, choices, children, self._sweep.costs, self._cheapest, self._sweep.budget
        )
        return _Arcs(sources[: len(targets)], choices[: len(targets)], targets)

    def _require_room_for_moves(self, held: int) -> None:
        keys, moves = self._keys, len(self._keys) * self._sweep.branching
        boxed = 64 + keys.max().bit_length() // 4 if self._sweep.key_type is object else 0
        self._working_bytes = moves * (_BYTES_PER_MOVE + boxed)
        _require_memory(held + self._working_bytes)
        if moves > _MOST_MOVES:
            raise Undecided(f"the sweep has {len(keys):,} states, too many to number their moves")


def _advance_counts(front: _Front, before: Words, costs: Indices) -> Words:
    arcs, words = front.advance(held=before.nbytes), before.shape[2]
    after = front.zeros(front.dearest + 1, words, held=before.nbytes)
    if not loops.add_counts(before, *arcs, costs, after):
        del after  # It may be gigabytes.
        after = front.zeros(front.dearest + 1, words + 1, held=before.nbytes)
        loops.add_counts(before, *arcs, costs, after)
    return after


def _require_memory(needed: int) -> None:
    if reason := memory.shortage("the sweep's next step", needed):
        raise Undecided(reason)
