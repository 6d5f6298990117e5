"""The inner loops of a sweep. A long number is a row of words, the lowest first."""

import numpy as np
from numpy.typing import NDArray

from tempter.solvers.direct.compiling import compiled

Indices = NDArray[np.int32]
Words = NDArray[np.int64]

WORD_BITS = 62
_WORD_MASK = 2**WORD_BITS - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64  # Knuth's multiplier for hashing, as a signed word.


def joined(words: Words) -> int:
    return sum(word << WORD_BITS * place for place, word in enumerate(words.tolist()))


@compiled("(i4[::1], i4[::1], i8[::1], i4[::1], i4[::1], i8)")
def merge(
    sources: Indices, choices: Indices, children: Words, costs: Indices, paid: Indices, budget: int
) -> tuple[Words, Indices, Indices]:
    """The distinct children within budget, the least cost of each, and where each move leads."""
    bits = 1
    while 1 << bits < 2 * len(children):
        bits += 1
    mask = (1 << bits) - 1
    table = np.full(1 << bits, -1, np.int32)
    keys = np.empty(len(children), np.int64)
    cheapest = np.empty(len(children), np.int32)
    targets = np.full(len(children), -1, np.int32)
    size = 0
    for move, key in enumerate(children):
        cost = paid[sources[move]] + costs[choices[move]]
        if cost > budget:
            continue
        slot = key * _GOLDEN_RATIO >> 64 - bits & mask
        while table[slot] >= 0 and keys[table[slot]] != key:
            slot = slot + 1 & mask
        if table[slot] < 0:
            table[slot], keys[size], cheapest[size] = size, key, cost
            size += 1
        target = targets[move] = table[slot]
        cheapest[target] = min(cheapest[target], cost)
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
    overflow = 0
    for move, target in enumerate(targets):
        if target < 0:
            continue
        terms, sums = before[sources[move]], after[target, costs[choices[move]] :]
        for word in range(terms.shape[1]):
            is_top = word + 1 == sums.shape[1]
            for cost in range(min(len(terms), len(sums))):  # Innermost, so that it is vectorised.
                total = sums[cost, word] + terms[cost, word]
                sums[cost, word] = total & _WORD_MASK
                if is_top:
                    overflow |= total >> WORD_BITS
                else:
                    sums[cost, word + 1] += total >> WORD_BITS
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
        if target < 0:
            continue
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
