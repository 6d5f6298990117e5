"""Drums on the fewest lorries, in CPMpy. Some pairs of drums must not travel together.

Mistake: the fleet is cut to the bound of plain bin packing, where at most one lorry is half empty.
Drums that must be kept apart can need more.
"""

from itertools import combinations, product

import cpmpy as cp

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        limit = rng.randint(8, 15)
        weights = [rng.randint(1, 8) for _ in range(min(size + 1, 6))]
        apart = [pair for pair in combinations(range(len(weights)), 2) if rng.random() < 0.25]
        return limit, weights, apart

    def is_safe(self, case, lorry):
        limit, weights, apart = case
        loads = [sum(w for i, w in enumerate(weights) if lorry[i] == k) for k in set(lorry)]
        return max(loads) <= limit and all(lorry[a] != lorry[b] for a, b in apart)

    def verify(self, case, lorry):
        assert min(lorry) >= 0 and self.is_safe(case, lorry), "a load is unsafe"

    def reference(self, case):
        plans = product(*(range(drum + 1) for drum in range(len(case[1]))))
        return list(min((plan for plan in plans if self.is_safe(case, plan)), key=max))

    def cost(self, case, lorry):
        return max(lorry) + 1


def encode(case):
    limit, weights, apart = case
    fleet = min(len(weights), 2 * sum(weights) // limit + 1)  # FAULT
    lorry = [cp.intvar(0, fleet - 1) for _ in weights]
    model = cp.Model([lorry[a] != lorry[b] for a, b in apart])
    for k in range(fleet):
        model += cp.sum([weight * (lorry[i] == k) for i, weight in enumerate(weights)]) <= limit
    model.minimize(cp.max(lorry) + 1)
    return model, lorry
