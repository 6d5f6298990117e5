"""Sequencing batches on one line with changeover times, in CP-SAT, to finish soonest.

Mistake: a changeover is imposed between every two batches, and not only between neighbours. That
is too much where going by way of a third batch is quicker than the direct changeover.
"""

from itertools import combinations, pairwise, permutations

from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        jobs = range(min(size + 1, 6))
        lengths = [rng.randint(2, 9) for _ in jobs]
        return lengths, [[rng.randint(1, 9) if a != b else 0 for b in jobs] for a in jobs]

    def verify(self, case, ranks):
        assert sorted(ranks) == list(range(len(case[0]))), "it is not an order"

    def solutions(self, case):
        return map(list, permutations(range(len(case[0]))))

    def cost(self, case, ranks):
        lengths, change = case
        order = sorted(range(len(lengths)), key=ranks.__getitem__)
        return sum(lengths) + sum(change[a][b] for a, b in pairwise(order))


def encode(case):
    lengths, change = case
    model, jobs = CpModel(), range(len(lengths))
    horizon = sum(lengths) + sum(map(max, change))
    starts = [model.new_int_var(0, horizon, "") for _ in jobs]
    ranks = [model.new_int_var(0, len(jobs) - 1, "") for _ in jobs]
    for one, other in combinations(jobs, 2):
        first = model.new_bool_var("")
        for a, b, before in (one, other, first), (other, one, ~first):
            model.add(ranks[a] < ranks[b]).only_enforce_if(before)
            ready = starts[a] + lengths[a] + change[a][b]
            model.add(starts[b] >= ready).only_enforce_if(before)  # FAULT
    finish = model.new_int_var(0, horizon, "")
    for job in jobs:
        model.add(finish >= starts[job] + lengths[job])
    model.minimize(finish)
    return model, ranks
