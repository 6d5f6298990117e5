"""Choosing the hosts of a league's fixed fixtures, as a PySAT CNF.

Some grounds are closed in some rounds, and no team plays three games running at home or away.
Mistake: the windows of three games stop one short of the season's end.
"""

from itertools import product

from pysat.formula import CNF

import tempter


def is_fair(case, first_hosts):
    teams, games, closed = case
    at_home = [[] for _ in range(teams)]
    for (day, one, other), first in zip(games, first_hosts, strict=True):
        if (day, one if first else other) in closed:
            return False
        at_home[one].append("H" if first else "A")
        at_home[other].append("A" if first else "H")
    return not any(run in "".join(season) for season in at_home for run in ("HHH", "AAA"))


class Spec(tempter.Problem):
    def generate(self, rng, size):
        teams = 4 if size < 3 else 6
        ring, games = list(range(teams)), []
        rng.shuffle(ring)
        days = rng.randint(2, 6 if teams == 4 else 4)
        for day in range(days):
            games += [(day, ring[i], ring[-1 - i]) for i in range(teams // 2)]
            ring = [ring[0], ring[-1], *ring[1:-1]]
        closed = {(rng.randrange(days), rng.randrange(teams)) for _ in range(min(size, 8))}
        return teams, games, sorted(closed)

    def verify(self, case, first_hosts):
        assert is_fair(case, first_hosts), "a ground is closed, or a team has a run of three"

    def solutions(self, case):
        for first_hosts in product((False, True), repeat=len(case[1])):
            if is_fair(case, first_hosts):
                yield list(first_hosts)


def encode(case):
    teams, games, closed = case
    cnf, seasons = CNF(), [[] for _ in range(teams)]
    cnf.nv = len(games)
    for number, (day, one, other) in enumerate(games, 1):
        for team, hosts in (one, number), (other, -number):
            seasons[team].append(hosts)
            if (day, team) in closed:
                cnf.append([-hosts])
    for season in seasons:
        for first in range(len(season) - 3):  # FAULT
            cnf.append(season[first : first + 3])
            cnf.append([-hosts for hosts in season[first : first + 3]])
    return cnf, list(range(1, len(games) + 1))
