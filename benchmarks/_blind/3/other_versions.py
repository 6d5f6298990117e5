"""A package resolver as PySAT CNF: one release of each package, each meeting the others' minimums.

Mistake: versions are compared as decimal numbers, so 1.10 counts as older than 1.9.
"""

from itertools import combinations, product

from pysat.formula import CNF, IDPool

import tempter


def parts(version):
    return tuple(map(int, version.split(".")))


class Spec(tempter.Problem):
    def generate(self, rng, size):
        def version():
            return f"{rng.randint(1, 2)}.{rng.randint(0, 3 * size)}"

        count = min(size + 1, 5)
        releases = [sorted({version() for _ in range(3)}, key=parts) for _ in range(count)]
        needs = []
        for _ in range(rng.randint(1, 2 * count)):
            user, library = rng.sample(range(count), 2)
            needs.append((user, rng.choice(releases[user]), library, version()))
        return releases, needs

    def is_met(self, case, chosen):
        return all(
            parts(other) >= parts(least)
            for user, release, library, least in case[1]
            for other, is_on in chosen[library].items()
            if is_on and chosen[user][release]
        )

    def verify(self, case, chosen):
        assert all(sum(package.values()) == 1 for package in chosen), "it is not one release each"
        assert self.is_met(case, chosen), "a library is too old"

    def solutions(self, case):
        for picks in product(*case[0]):
            chosen = [{v: v == pick for v in case[0][i]} for i, pick in enumerate(picks)]
            if self.is_met(case, chosen):
                yield chosen


def encode(case):
    releases, needs = case
    cnf, pool = CNF(), IDPool()
    chosen = [{v: pool.id((i, v)) for v in versions} for i, versions in enumerate(releases)]
    for package in chosen:
        cnf.append(list(package.values()))
        cnf.extend([-one, -other] for one, other in combinations(package.values(), 2))
    for user, release, library, least in needs:
        recent = [v for v in releases[library] if float(v) >= float(least)]  # FAULT
        cnf.append([-chosen[user][release], *(chosen[library][v] for v in recent)])
    return cnf, chosen
