"""Tickets shared among qualified staff as evenly as possible, in CPMpy. It has no mistake.

The cost is the sum of the squared differences between loads. The model maximises the sum of the
products of two loads, which ranks the plans alike because the total load is fixed.
"""

from itertools import combinations, product

import cpmpy as cp

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        staff = rng.randint(2, 3)
        tickets = [
            (rng.randint(1, 9), sorted(rng.sample(range(staff), rng.randint(1, staff))))
            for _ in range(min(size + 1, 7))
        ]
        return staff, tickets

    def verify(self, case, owner):
        assert len(owner) == len(case[1]), "a ticket has no owner"
        for index, (_, able) in enumerate(case[1]):
            assert owner[index] in able, "an owner is not qualified"

    def solutions(self, case):
        return map(list, product(*(able for _, able in case[1])))

    def cost(self, case, owner):
        loads = [0] * case[0]
        for index, (hours, _) in enumerate(case[1]):
            loads[owner[index]] += hours
        return sum((one - other) ** 2 for one, other in combinations(loads, 2))


def encode(case):
    staff, tickets = case
    total = sum(hours for hours, _ in tickets)
    owner = [cp.intvar(0, staff - 1) for _ in tickets]
    loads = [cp.intvar(0, total) for _ in range(staff)]
    model = cp.Model(cp.sum(loads) >= total)
    for index, (_, able) in enumerate(tickets):
        model += [owner[index] != person for person in range(staff) if person not in able]
    for person, load in enumerate(loads):
        model += load <= cp.sum([h * (owner[i] == person) for i, (h, _) in enumerate(tickets)])
    model.maximize(cp.sum([one * other for one, other in combinations(loads, 2)]))
    return model, owner
