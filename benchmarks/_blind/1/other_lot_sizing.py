"""Lot sizing in MathOpt: meet each week's demand at the least cost of set-ups and storage.

Mistake: the big-M caps a batch at the larger of the store's room and that week's demand. A batch
can be their sum, since the week's own demand never enters the store.
"""

from ortools.math_opt.python import mathopt
from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        demand = [rng.randint(0, 9) for _ in range(size)]
        return demand, rng.randint(0, 20), rng.randint(1, 30), rng.randint(1, 4)

    def reference(self, case):
        demand, room, setup, holding = case
        model, costs = CpModel(), []
        made = [model.new_int_var(0, sum(demand), "") for _ in demand]
        for week, batch in enumerate(made):
            runs, stock = model.new_bool_var(""), model.new_int_var(0, room, "")
            model.add(batch == 0).only_enforce_if(~runs)
            model.add(stock == sum(made[: week + 1]) - sum(demand[: week + 1]))
            costs.append(setup * runs + holding * stock)
        model.minimize(sum(costs))
        return model, made


def encode(case):
    demand, room, setup, holding = case
    model, made, costs, carried = mathopt.Model(), [], [], 0
    for week, wanted in enumerate(demand):
        batch = model.add_integer_variable(lb=0, ub=sum(demand[week:]))
        runs, stock = model.add_binary_variable(), model.add_integer_variable(lb=0, ub=room)
        model.add_linear_constraint(carried + batch - stock == wanted)
        model.add_linear_constraint(batch <= max(room, wanted) * runs)  # FAULT
        made.append(batch)
        costs.append(setup * runs + holding * stock)
        carried = stock
    model.minimize(mathopt.fast_sum(costs))
    return model, made
