"""Guests at equal tables in CP-SAT, with some pairs together and some apart. It has no mistake.

Tables are opened in order, which keeps one plan of each class that `symmetries` declares.
Seats are counted by a cumulative constraint, with the table's number in place of time.
"""

from itertools import product

from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        guests = min(size + 1, 7)
        together = [rng.sample(range(guests), 2) for _ in range(rng.randint(0, guests // 3))]
        apart = [rng.sample(range(guests), 2) for _ in range(rng.randint(0, guests))]
        return guests, rng.randint(1, 3), rng.randint(2, 4), together, apart

    def is_good(self, case, plan):
        _, tables, seats, together, apart = case
        return (
            all(0 <= table < tables and plan.count(table) <= seats for table in plan)
            and all(plan[a] == plan[b] for a, b in together)
            and all(plan[a] != plan[b] for a, b in apart)
        )

    def verify(self, case, plan):
        assert len(plan) == case[0] and self.is_good(case, plan), "the plan breaks a rule"

    def solutions(self, case):
        for plan in product(range(case[1]), repeat=case[0]):
            if self.is_good(case, plan):
                yield list(plan)

    def symmetries(self, case, plan):
        for first in range(case[1] - 1):
            swap = {first: first + 1, first + 1: first}
            yield [swap.get(table, table) for table in plan]


def encode(case):
    guests, tables, seats, together, apart = case
    model = CpModel()
    plan = [model.new_int_var(0, min(guest, tables - 1), "") for guest in range(guests)]
    for guest in range(1, guests):
        highest = model.new_int_var(0, tables - 1, "")
        model.add_max_equality(highest, plan[:guest])
        model.add(plan[guest] <= highest + 1)
    sittings = [model.new_fixed_size_interval_var(table, 1, "") for table in plan]
    model.add_cumulative(sittings, [1] * guests, seats)
    for a, b in together:
        model.add(plan[a] == plan[b])
    for a, b in apart:
        model.add(plan[a] != plan[b])
    return model, plan
