"""The inner loops of a sweep. A long number is a row of words, the lowest first."""

import numpy as np
from numpy.typing import NDArray

from tempter.solvers.compiling import compiled, helper

Indices = NDArray[np.int32]
Words = NDArray[np.int64]

WORD_BITS = 62
_WORD_MASK = 2**WORD_BITS - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64  # Knuth's multiplier for hashing, as a signed word.


def joined(words: Words) -> int:
    """The number that these words make up."""
    return sum(word << WORD_BITS * place for place, word in enumerate(words.tolist()))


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
def merge(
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
def add_counts(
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
                carry >>= WORD_BITS
            if words < len(total):
                total[words] += carry
            else:
                overflow |= carry
    return not overflow


@compiled("(i8[:, ::1], i4[::1], i4[::1], i4[::1], i4[::1], i8[:, ::1])")
def add_costs(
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
            carry = shifted >> WORD_BITS
        if words < after.shape[1]:
            after[target, words] |= carry


@compiled("(i8[:, ::1], i4[::1], i4[::1], i4[::1], i4[::1], i8, i8)")
def way_in(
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
            word, bit = divmod(earlier, WORD_BITS)
            if 0 <= word < before.shape[1] and before[sources[move], word] >> bit & 1:
                return sources[move], choices[move], earlier
    raise AssertionError("a state was reached with no move into it")
