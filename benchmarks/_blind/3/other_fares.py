"""The cheapest trip from the first airport to the last within a limit on legs, by Bellman-Ford.

Mistake: a round reads the table that it is writing, so one round can add several legs.
"""

from itertools import pairwise, permutations

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        airports = min(size + 2, 7)
        pairs = [pair for pair in permutations(range(airports), 2) if rng.random() < 0.5]
        return airports, {pair: rng.randint(1, 30) for pair in pairs}, rng.randint(1, airports - 1)

    def verify(self, case, trip):
        airports, fares, legs = case
        assert (trip[0], trip[-1]) == (0, airports - 1), "the ends are wrong"
        assert all(leg in fares for leg in pairwise(trip)), "there is no such flight"
        assert len(set(trip)) == len(trip), "an airport comes twice"
        assert len(trip) - 1 <= legs, "there are too many legs"

    def solutions(self, case):
        airports, fares, legs = case
        for stops in range(legs):
            for via in permutations(range(1, airports - 1), stops):
                trip = [0, *via, airports - 1]
                if all(leg in fares for leg in pairwise(trip)):
                    yield trip

    def cost(self, case, trip):
        return sum(case[1][leg] for leg in pairwise(trip))


def encode(case):
    airports, fares, legs = case
    best = {0: (0, [0])}
    for _ in range(legs):
        before = best  # FAULT
        for (origin, target), fare in fares.items():
            if origin in before:
                paid, trip = before[origin]
                if target not in best or paid + fare < best[target][0]:
                    best[target] = (paid + fare, [*trip, target])
    return best[airports - 1][1] if airports - 1 in best else None
