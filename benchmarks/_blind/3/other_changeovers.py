"""Batches on one paint line in CP-SAT, with cleaning between them, to finish as early as possible.

Mistake: cleaning time is demanded between any two batches, and not only between successive ones.
That is too much where a batch in between makes the change quicker.
"""

from itertools import combinations, pairwise, permutations

from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        count = min(size + 1, 6)
        length = [rng.randint(2, 8) for _ in range(count)]
        clean = [[0 if a == b else rng.randint(0, 9) for b in range(count)] for a in range(count)]
        return length, clean

    def verify(self, case, start):
        length, clean = case
        assert min(start) >= 0, "a batch starts too early"
        for a, b in pairwise(sorted(range(len(length)), key=start.__getitem__)):
            assert start[a] + length[a] + clean[a][b] <= start[b], "the line is not ready"

    def reference(self, case):
        length, clean = case
        plans = []
        for order in permutations(range(len(length))):
            start = [0] * len(length)
            for a, b in pairwise(order):
                start[b] = start[a] + length[a] + clean[a][b]
            plans.append(start)
        return min(plans, key=lambda start: self.cost(case, start))

    def cost(self, case, start):
        return max(start[job] + length for job, length in enumerate(case[0]))


def encode(case):
    length, clean = case
    model, horizon = CpModel(), sum(length) + sum(map(max, clean))
    start = [model.new_int_var(0, horizon, "") for _ in length]
    end = [start[job] + length[job] for job in range(len(length))]
    for a, b in combinations(range(len(length)), 2):
        first = model.new_bool_var("")
        model.add(end[a] + clean[a][b] <= start[b]).only_enforce_if(first)  # FAULT
        model.add(end[b] + clean[b][a] <= start[a]).only_enforce_if(~first)  # FAULT
    finish = model.new_int_var(0, horizon, "")
    model.add_max_equality(finish, end)
    model.minimize(finish)
    return model, start
