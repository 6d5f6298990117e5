"""Aircraft stands for a timetable that repeats daily, as an exact cover.

Mistake: hours after midnight are not folded back, so a night stop never meets a morning flight.
"""

from itertools import combinations, product

import tempter
from tempter.models import Encoding, ExactCover


class Spec(tempter.Problem):
    def generate(self, rng, size):
        stands = range(rng.randint(1, min(size + 1, 3)))
        flights = []
        for _ in range(min(size + 1, 7)):
            allowed = sorted(rng.sample(stands, rng.randint(1, len(stands))))
            flights.append((rng.randrange(24), rng.randint(1, 5), allowed))
        return flights

    def clashes(self, flights, plan):
        return any(
            plan[i] == plan[j] and ((b[0] - a[0]) % 24 < a[1] or (a[0] - b[0]) % 24 < b[1])
            for (i, a), (j, b) in combinations(enumerate(flights), 2)
        )

    def verify(self, flights, plan):
        assert len(plan) == len(flights), "a flight has no stand"
        assert all(plan[i] in flight[2] for i, flight in enumerate(flights)), "a stand is unfit"
        assert not self.clashes(flights, plan), "two aircraft share a stand"

    def solutions(self, flights):
        for plan in product(*(allowed for _, _, allowed in flights)):
            if not self.clashes(flights, plan):
                yield list(plan)


def decode(flights, facts):
    return [stand for _, stand in sorted(facts)]


def encode(flights):
    options, meanings, slots = [], {}, set()
    for flight, (arrival, stay, allowed) in enumerate(flights):
        for stand in allowed:
            held = [(stand, arrival + hour) for hour in range(stay)]  # FAULT
            slots.update(held)
            meanings[flight, stand] = len(options)
            options.append([flight, *held])
    cover = ExactCover(list(range(len(flights))), options, sorted(slots))
    return Encoding(cover, meanings, decode)
