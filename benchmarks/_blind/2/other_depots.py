"""Capacitated facility location in MathOpt: one depot serves each shop, at the least cost.

Mistake: the big M on a depot's number of shops divides its capacity by the mean demand, where
only the least demand gives a bound.
"""

from itertools import product
from math import ceil

from ortools.math_opt.python import mathopt

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        demands = [rng.randint(1, 9) for _ in range(min(size + 1, 7))]
        depots = [
            (rng.randint(5, 25), rng.randint(0, 20), [rng.randint(1, 9) for _ in demands])
            for _ in range(rng.randint(1, 3))
        ]  # Each has a capacity, a rent, and the cost of serving each shop.
        return demands, depots

    def verify(self, case, served):
        demands, depots = case
        assert all(sum(row) == 1 for row in served), "a shop needs exactly one depot"
        for d, (capacity, _, _) in enumerate(depots):
            load = sum(demand * served[s][d] for s, demand in enumerate(demands))
            assert load <= capacity, "a depot is overloaded"

    def solutions(self, case):
        demands, depots = case
        for choice in product(range(len(depots)), repeat=len(demands)):
            loads = [0] * len(depots)
            for d, demand in zip(choice, demands, strict=True):
                loads[d] += demand
            if all(loads[d] <= depot[0] for d, depot in enumerate(depots)):
                yield [[int(d == chosen) for d in range(len(depots))] for chosen in choice]

    def cost(self, case, served):
        total = 0
        for d, (_, rent, fares) in enumerate(case[1]):
            shops = [s for s, row in enumerate(served) if row[d]]
            total += rent * bool(shops) + sum(fares[s] for s in shops)
        return total


def encode(case):
    demands, depots = case
    model, shops, total = mathopt.Model(), range(len(demands)), 0
    served = [[model.add_binary_variable() for _ in depots] for _ in shops]
    for row in served:
        model.add_linear_constraint(sum(row) == 1)
    for d, (capacity, rent, fares) in enumerate(depots):
        is_open = model.add_binary_variable()
        most = ceil(capacity * len(demands) / sum(demands))  # FAULT
        model.add_linear_constraint(sum(served[s][d] for s in shops) <= most * is_open)
        model.add_linear_constraint(sum(demands[s] * served[s][d] for s in shops) <= capacity)
        total += rent * is_open + sum(fares[s] * served[s][d] for s in shops)
    model.minimize(total)
    return model, served
