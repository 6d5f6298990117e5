"""The cheapest depots that serve every town, in MathOpt. Dominated depots are closed beforehand.

Mistake: two depots with the same towns and the same rent dominate each other, and both are closed.
"""

from itertools import permutations, product

from ortools.math_opt.python import mathopt

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        towns = min(size + 2, 8)
        depots = [
            (rng.randint(1, 20), sorted(rng.sample(range(towns), rng.randint(1, towns - 1))))
            for _ in range(min(size + 2, 9))
        ]
        return towns, depots

    def unserved(self, case, opened):
        towns, depots = case
        served = {
            town for index, (_, reach) in enumerate(depots) if opened[index] for town in reach
        }
        return set(range(towns)) - served

    def verify(self, case, opened):
        assert not self.unserved(case, opened), "a town has no depot"

    def solutions(self, case):
        for opened in product((0, 1), repeat=len(case[1])):
            if not self.unserved(case, opened):
                yield list(opened)

    def cost(self, case, opened):
        return sum(rent * opened[index] for index, (rent, _) in enumerate(case[1]))


def encode(case):
    towns, depots = case
    model = mathopt.Model()
    opened = [model.add_binary_variable() for _ in depots]
    for (a, (rent, reach)), (_, (other_rent, other_reach)) in permutations(enumerate(depots), 2):
        if set(reach) <= set(other_reach) and rent >= other_rent:  # FAULT
            model.add_linear_constraint(opened[a] == 0)
    for town in range(towns):
        near = [opened[index] for index, (_, reach) in enumerate(depots) if town in reach]
        model.add_linear_constraint(mathopt.fast_sum(near) >= 1)
    model.minimize(mathopt.fast_sum(rent * opened[i] for i, (rent, _) in enumerate(depots)))
    return model, opened
