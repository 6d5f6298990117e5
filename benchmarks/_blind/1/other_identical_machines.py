"""Jobs on identical machines in CP-SAT, for the earliest finish. There is no mistake.

The machines are sorted by falling load, so the first one's load is the finish. The objective is
to maximise the work on all the others.
"""

from itertools import pairwise, permutations, product

from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        jobs = [rng.randint(1, 5 + 3 * size) for _ in range(min(size + 1, 7))]
        return jobs, rng.randint(2, 4)

    def verify(self, case, where):
        jobs, machines = case
        assert len(where) == len(jobs), "every job needs a machine"
        assert all(0 <= machine < machines for machine in where), "there is no such machine"

    def solutions(self, case):
        jobs, machines = case
        return map(list, product(range(machines), repeat=len(jobs)))

    def cost(self, case, where):
        loads = [0] * case[1]
        for length, machine in zip(case[0], where, strict=True):
            loads[machine] += length
        return max(loads)

    def symmetries(self, case, where):
        for renamed in permutations(range(case[1])):
            yield [renamed[machine] for machine in where]


def encode(case):
    jobs, machines = case
    model = CpModel()
    on = [[model.new_bool_var("") for _ in range(machines)] for _ in jobs]
    for row in on:
        model.add_exactly_one(row)
    loads = [sum(length * on[j][m] for j, length in enumerate(jobs)) for m in range(machines)]
    for heavier, lighter in pairwise(loads):
        model.add(heavier >= lighter)
    model.maximize(sum(loads[1:]))
    return model, [sum(m * literal for m, literal in enumerate(row)) for row in on]
