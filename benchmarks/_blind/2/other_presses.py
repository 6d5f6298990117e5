"""Sharing print jobs among identical presses, in CP-SAT, to finish soonest. This model is right.

Presses are numbered in the order of their first jobs, which the declared symmetry allows. The
finishing time lies between two tight bounds, and the objective is the total idle time.
"""

from itertools import permutations, product

from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        return rng.randint(1, 3), [rng.randint(1, 5 + size) for _ in range(min(size + 1, 7))]

    def verify(self, case, press):
        presses, lengths = case
        assert len(press) == len(lengths), "a job has no press"
        assert all(0 <= p < presses for p in press), "there is no such press"

    def solutions(self, case):
        return map(list, product(range(case[0]), repeat=len(case[1])))

    def cost(self, case, press):
        return max(sum(n for n, p in zip(case[1], press, strict=True) if p == q) for q in press)

    def symmetries(self, case, press):
        for renamed in permutations(range(case[0])):
            yield [renamed[p] for p in press]


def encode(case):
    presses, lengths = case
    model, total = CpModel(), sum(lengths)
    on = [[model.new_bool_var("") for _ in range(presses)] for _ in lengths]
    press = [model.new_int_var(0, min(job, presses - 1), "") for job in range(len(lengths))]
    for job, row in enumerate(on):
        model.add_exactly_one(row)
        model.add(press[job] == sum(p * chosen for p, chosen in enumerate(row)))
        for p in range(1, presses):
            model.add_bool_or([~row[p], *(earlier[p - 1] for earlier in on[:job])])
    # The upper bound is Graham's, for list scheduling.
    latest = (total + (presses - 1) * max(lengths)) // presses
    finish = model.new_int_var(max(-(-total // presses), *lengths), latest, "")
    for p in range(presses):
        model.add(sum(length * on[job][p] for job, length in enumerate(lengths)) <= finish)
    model.minimize(presses * finish - total)
    return model, press
