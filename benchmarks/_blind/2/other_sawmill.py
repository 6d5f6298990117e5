"""Cutting stock in CPMpy: saw the ordered lengths from as few bars as possible.

Mistake: every piece is charged a saw cut, although none follows a piece that ends with its bar.
"""

import cpmpy as cp
from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        bar = rng.randint(20, 100)
        orders = [rng.randint(5, 3 * bar // 4) for _ in range(min(size + 1, 8))]
        return bar, rng.randint(0, 2), orders

    def reference(self, case):
        bar, kerf, orders = case
        model, bars = CpModel(), range(len(orders))
        cut = [[model.new_bool_var("") for _ in bars] for _ in orders]
        used = [model.new_bool_var("") for _ in bars]
        for row in cut:
            model.add_exactly_one(row)
        for b in bars:
            wood = sum(length * cut[i][b] for i, length in enumerate(orders))
            model.add(wood + kerf * (sum(row[b] for row in cut) - 1) <= bar)
            model.add_max_equality(used[b], [row[b] for row in cut])
        model.minimize(sum(used))
        return model, [sum(b * row[b] for b in bars) for row in cut]

    def cost(self, case, source):
        return len(set(source))


def encode(case):
    bar, kerf, orders = case
    model, bars = cp.Model(), range(len(orders))
    source = [cp.intvar(0, len(orders) - 1) for _ in orders]
    used = [cp.boolvar() for _ in bars]
    for b in bars:
        sawn = cp.sum([(length + kerf) * (source[i] == b) for i, length in enumerate(orders)])
        model += sawn <= bar * used[b]  # FAULT
    model.minimize(cp.sum(used))
    return model, source
