"""A van's shortest round trip with time windows, in CP-SAT. A solution is each stop's successor.

Mistake: no stop may be served before the direct drive from the depot would reach it. The travel
times are no metric, so a detour through another stop can be quicker.
"""

from itertools import pairwise, permutations

from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        stops = range(min(size, 6) + 1)
        travel = [[0 if i == j else rng.randint(1, 12) for j in stops] for i in stops]
        opens = [rng.randint(0, 5 * len(stops)) for _ in stops[1:]]
        return travel, [(first, first + rng.randint(0, 25)) for first in opens]

    def on_time(self, case, tour):
        travel, windows = case
        now = 0
        for a, b in pairwise(tour):
            first, last = windows[b - 1]
            now = max(now + travel[a][b], first)
            if now > last:
                return False
        return True

    def verify(self, case, after):
        tour = [0]
        for _ in case[1]:
            tour.append(after[tour[-1]])
        assert sorted(tour) == list(range(len(case[0]))), "a stop is missed"
        assert after[tour[-1]] == 0, "the van does not return"
        assert self.on_time(case, tour), "the van is late"

    def solutions(self, case):
        for order in permutations(range(1, len(case[0]))):
            if self.on_time(case, (0, *order)):
                yield [b for _, b in sorted(pairwise((0, *order, 0)))]

    def cost(self, case, after):
        return sum(case[0][a][b] for a, b in enumerate(after))


def encode(case):
    travel, windows = case
    model, stops = CpModel(), range(len(travel))
    served = [0] + [model.new_int_var(first, last, "") for first, last in windows]
    drive = {arc: model.new_bool_var("") for arc in permutations(stops, 2)}
    model.add_circuit([(a, b, used) for (a, b), used in drive.items()])
    for stop in stops[1:]:
        model.add(served[stop] >= travel[0][stop])  # FAULT
    for (a, b), used in drive.items():
        if b != 0:
            model.add(served[b] >= served[a] + travel[a][b]).only_enforce_if(used)
    after = [model.new_int_var(0, len(stops) - 1, "") for _ in stops]
    for (a, b), used in drive.items():
        model.add(after[a] == b).only_enforce_if(used)
    model.minimize(sum(travel[a][b] * used for (a, b), used in drive.items()))
    return model, after
