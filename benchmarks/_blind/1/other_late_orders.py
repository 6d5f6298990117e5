"""Orders on one machine in CPMpy, for the least weighted lateness. There is no mistake.

A solution is each order's place in the queue. There are no start times, lateness is only bounded
from below, and the objective is on another scale than the cost.
"""

from itertools import permutations

import cpmpy as cp

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        count = range(min(size + 1, 6))
        return [(rng.randint(1, 9), rng.randint(0, 5 * size), rng.randint(1, 5)) for _ in count]

    def verify(self, orders, place):
        assert sorted(place) == list(range(len(orders))), "the places are no permutation"

    def solutions(self, orders):
        return map(list, permutations(range(len(orders))))

    def cost(self, orders, place):
        now = total = 0
        for _, (length, due, weight) in sorted(zip(place, orders, strict=True)):
            now += length
            total += weight * max(0, now - due)
        return total


def encode(orders):
    count, horizon = len(orders), sum(length for length, _, _ in orders)
    place = [cp.intvar(0, count - 1) for _ in orders]
    model, penalties = cp.Model(cp.AllDifferent(place)), []
    for i, (_, due, weight) in enumerate(orders):
        behind = [orders[j][0] * (place[j] > place[i]) for j in range(count) if j != i]
        late = cp.intvar(0, horizon)
        model += late + cp.sum(behind) >= horizon - due
        penalties.append(weight * late)
    model.maximize(1000 - 3 * cp.sum(penalties))
    return model, place
