"""Stable assignment of interns to teams, one to each, in CPMpy. This model is right.

It has no variable for who goes where. Each side has only the rank of its partner, and stability
is one implication for each pair.
"""

from itertools import permutations, product

import cpmpy as cp

import tempter


def is_stable(case, team_of):
    wishes, picks = case
    for intern, team in product(range(len(wishes)), repeat=2):
        keener = wishes[intern].index(team) < wishes[intern].index(team_of[intern])
        if keener and picks[team].index(intern) < picks[team].index(list(team_of).index(team)):
            return False
    return True


class Spec(tempter.Problem):
    def generate(self, rng, size):
        count = min(size + 1, 6)
        return tuple([rng.sample(range(count), count) for _ in range(count)] for _ in range(2))

    def verify(self, case, team_of):
        assert sorted(team_of) == list(range(len(case[0]))), "a team has no intern"
        assert is_stable(case, team_of), "an intern and a team would rather have each other"

    def solutions(self, case):
        for team_of in permutations(range(len(case[0]))):
            if is_stable(case, team_of):
                yield list(team_of)


def encode(case):
    wishes, picks = case
    model, count = cp.Model(), len(wishes)
    got = [cp.intvar(0, count - 1) for _ in wishes]
    took = [cp.intvar(0, count - 1) for _ in picks]
    for intern, team in product(range(count), repeat=2):
        wish, pick = wishes[intern].index(team), picks[team].index(intern)
        model += (got[intern] > wish).implies(took[team] < pick)
        model += (took[team] == pick) == (got[intern] == wish)
    return model, [
        cp.sum([team * (got[intern] == wish) for wish, team in enumerate(wishes[intern])])
        for intern in range(count)
    ]
