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

from tempter.solvers import resources
from tempter.solvers.compiling import compiled, helper
from tempter.solvers.interface import Deadline, Progress, Undecided

Indices = NDArray[np.int32]
Words = NDArray[np.int64]
Keys = NDArray[Any]
"""Of int64, or of Python integers where 63 bits are too few."""

_WORD_BITS = 62
_WORD_MASK = 2**_WORD_BITS - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64  # Knuth's multiplier for hashing, as a signed word.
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
    return [_joined(number) for numbers in counts[front.goals()] for number in numbers]


class Search:
    """One sweep that remembers its moves, to trace back a solution."""

    def __init__(self, sweep: Sweep, deadline: Deadline) -> None:
        self.states = 0
        self._sweep = sweep
        self._history: list[tuple[Words, _Arcs]] = []
        front, held = _Front(sweep, deadline), 0
        reached = np.ones((1, 1), np.int64)  # For each state, its costs as a set of bits.
        while front.can_advance():
            arcs = front.advance(held)
            self._history.append((reached, arcs))
            before, reached = reached, front.zeros(front.dearest // _WORD_BITS + 1, held=held)
            _add_costs(before, *arcs, sweep.costs, reached)
            self.states += len(reached)
            held += reached.nbytes + len(before) * sweep.branching * _BYTES_PER_ARC
        self._goals = front.goals()
        self._reached = sum(_joined(costs) for costs in reached[self._goals])

    def choices(self) -> list[int] | None:
        """Return the choice at each cell in a solution that spends the whole budget, or None."""
        cost = self._sweep.budget
        if not self._reached >> cost & 1:
            return None
        state, made = self._goals[0], []
        for before, arcs in reversed(self._history):
            state, choice, cost = _way_in(before, *arcs, self._sweep.costs, state, cost)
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
        self._keys, self._cheapest, targets = _merge_equal(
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
    if not _add_counts(before, *arcs, costs, after):
        del after  # It may be gigabytes.
        after = front.zeros(front.dearest + 1, words + 1, held=before.nbytes)
        _add_counts(before, *arcs, costs, after)
    return after


def _require_memory(needed: int) -> None:
    if reason := resources.memory_shortage("the sweep's next step", needed):
        raise Undecided(reason)


def _joined(words: Words) -> int:
    """Return the number that a row of words makes up, the lowest first."""
    return sum(word << _WORD_BITS * place for place, word in enumerate(words.tolist()))


@helper
def _keep_affordable(
    sources: Indices, choices: Indices, children: Words, costs: Indices, paid: Indices, budget: int
) -> int:
    """Bring the moves within budget to the front, and say how many they are."""
    kept = 0
    for move in range(len(children)):
        source, choice = sources[move], choices[move]
        sources[kept], choices[kept], children[kept] = source, choice, children[move]
        kept += paid[source] + costs[choice] <= budget
    return kept


@helper
def _slot(key: int, bits: int) -> int:
    return key * _GOLDEN_RATIO >> 64 - bits & (1 << bits) - 1


@helper
def _first_equals(keys: Words) -> Indices:
    """For each key, the first place where it occurs.

    Two passes without branches settle most keys, and let the processor overlap its cache misses.
    Only a key that lost its slot of the hash table to another has to probe.
    """
    bits = 1
    while 1 << bits < 2 * len(keys):
        bits += 1
    table = np.full(1 << bits, -1, np.int32)
    for place in range(len(keys) - 1, -1, -1):
        table[_slot(keys[place], bits)] = place
    firsts, losers, lost = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32), 0
    for place, key in enumerate(keys):
        firsts[place], losers[lost] = table[_slot(key, bits)], place
        lost += keys[firsts[place]] != key
    for place in losers[:lost]:
        slot = _slot(keys[place], bits)
        while table[slot] >= 0 and keys[table[slot]] != keys[place]:
            slot = slot + 1 & len(table) - 1
        if table[slot] < 0:
            table[slot] = place
        firsts[place] = table[slot]
    return firsts


@compiled("(i4[::1], i4[::1], i8[::1], i4[::1], i4[::1], i8)")
def _merge_equal(
    sources: Indices, choices: Indices, children: Words, costs: Indices, paid: Indices, budget: int
) -> tuple[Words, Indices, Indices]:
    """The distinct children, the least cost of each, and which of them each move leads to.

    Moves over budget are dropped in place: those that are left come first in the arrays.
    """
    kept = _keep_affordable(sources, choices, children, costs, paid, budget)
    keys, cheapest = np.empty(kept, np.int64), np.full(kept, budget, np.int32)
    targets, size = np.empty(kept, np.int32), 0
    for move, first in enumerate(_first_equals(children[:kept])):
        targets[move], keys[size] = size, children[move]  # As if it were new, to save a branch.
        size += first == move
        target = targets[move] = targets[first]
        cheapest[target] = min(cheapest[target], paid[sources[move]] + costs[choices[move]])
    return keys[:size], cheapest[:size], targets


@compiled("(i8[:, :, ::1], i4[::1], i4[::1], i4[::1], i4[::1], i8[:, :, ::1])")
def _add_counts(
    before: Words,
    sources: Indices,
    choices: Indices,
    targets: Indices,
    costs: Indices,
    after: Words,
) -> bool:
    """Carry the counts along the moves. False if a sum needs more words than `after` has."""
    words, overflow = before.shape[2], 0
    for move, target in enumerate(targets):
        source, extra = sources[move], costs[choices[move]]
        for cost in range(min(before.shape[1], after.shape[1] - extra)):
            # Unsigned indices spare numba its test for negative ones.
            term = before[np.uint32(source), np.uint32(cost)]
            total = after[np.uint32(target), np.uint32(cost + extra)]
            carry = 0
            for word in range(words):
                carry += total[word] + term[word]
                total[word] = carry & _WORD_MASK
                carry >>= _WORD_BITS
            if words < len(total):
                total[words] += carry
            else:
                overflow |= carry
    return not overflow


@compiled("(i8[:, ::1], i4[::1], i4[::1], i4[::1], i4[::1], i8[:, ::1])")
def _add_costs(
    before: Words,
    sources: Indices,
    choices: Indices,
    targets: Indices,
    costs: Indices,
    after: Words,
) -> None:
    """Carry the sets of costs along the moves."""
    words = before.shape[1]
    for move, target in enumerate(targets):
        source, extra, carry = sources[move], costs[choices[move]], 0
        for word in range(words):
            shifted = before[source, word] << extra | carry
            after[target, word] |= shifted & _WORD_MASK
            carry = shifted >> _WORD_BITS
        if words < after.shape[1]:
            after[target, words] |= carry


@compiled("(i8[:, ::1], i4[::1], i4[::1], i4[::1], i4[::1], i8, i8)")
def _way_in(
    before: Words,
    sources: Indices,
    choices: Indices,
    targets: Indices,
    costs: Indices,
    state: int,
    cost: int,
) -> tuple[int, int, int]:
    """A move that reaches the state at this cost: its source, its choice, and the cost before."""
    for move, target in enumerate(targets):
        if target == state:
            earlier = cost - costs[choices[move]]
            word, bit = divmod(earlier, _WORD_BITS)
            if 0 <= word < before.shape[1] and before[sources[move], word] >> bit & 1:
                return sources[move], choices[move], earlier
    raise AssertionError("a state was reached with no move into it")
