"""A repeating duty roster in CPMpy: one nurse a day, and nobody on duty for too long a run.

Mistake: the roster repeats, but the limit on runs is not applied across its end.
"""

from itertools import product

import cpmpy as cp

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        days, nurses = min(size + 3, 9), rng.randint(2, 3)
        wishes = [[rng.randint(0, 5) for _ in range(days)] for _ in range(nurses)]
        return wishes, rng.randint(1, 3), rng.randint(0, days // nurses)

    def is_fair(self, case, duty):
        wishes, longest, least = case
        twice = list(duty) * 2
        runs = [twice[day : day + longest + 1] for day in range(len(duty))]
        enough = all(list(duty).count(nurse) >= least for nurse in range(len(wishes)))
        return enough and all(len(set(run)) > 1 for run in runs)

    def verify(self, case, duty):
        assert all(0 <= nurse < len(case[0]) for nurse in duty), "there is no such nurse"
        assert self.is_fair(case, duty), "a run is too long, or a nurse has too few days"

    def solutions(self, case):
        for duty in product(range(len(case[0])), repeat=len(case[0][0])):
            if self.is_fair(case, duty):
                yield list(duty)

    def cost(self, case, duty):
        return -sum(case[0][nurse][day] for day, nurse in enumerate(duty))


def encode(case):
    wishes, longest, least = case
    nurses, days = len(wishes), len(wishes[0])
    model, duty = cp.Model(), [cp.intvar(0, nurses - 1) for _ in range(days)]
    for nurse in range(nurses):
        model += cp.Count(duty, nurse) >= least
        for first in range(days - longest):  # FAULT
            model += cp.any([duty[(first + k) % days] != nurse for k in range(longest + 1)])
    pairs = product(range(nurses), range(days))
    model.maximize(cp.sum([wishes[nurse][day] * (duty[day] == nurse) for nurse, day in pairs]))
    return model, duty
