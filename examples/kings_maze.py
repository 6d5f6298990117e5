"""The maze with king's moves: a step may be diagonal too. A verifier and brute force judge it."""

from itertools import pairwise, product
from typing import NamedTuple

from pysat.card import CardEnc
from pysat.formula import CNF, IDPool

import tempter
from tempter.models import Encoding


class Case(NamedTuple):
    floor: list
    """Its first cell is the start, and its last the door."""
    steps: int


def touch(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1


class KingsMaze(tempter.Problem):
    def generate(self, rng, size):
        cells = list(product(range(size + 1), repeat=2))
        floor = rng.sample(cells, rng.randint(2, min(len(cells), 2 * size + 2)))
        return Case(floor, rng.randint(1, len(floor)))

    def verify(self, case, path):
        assert len(path) == len(set(path)) == case.steps + 1, "it has not so many different cells"
        assert (path[0], path[-1]) == (case.floor[0], case.floor[-1]), "it has other ends"
        assert set(path) <= set(case.floor), "it leaves the floor"
        assert all(touch(a, b) for a, b in pairwise(path)), "it jumps"

    def solutions(self, case, path=None):
        path = path or [case.floor[0]]
        if path[-1] == case.floor[-1] or len(path) > case.steps:
            if path[-1] == case.floor[-1] and len(path) == case.steps + 1:
                yield path
            return
        for cell in case.floor:
            if touch(path[-1], cell) and cell not in path:
                yield from self.solutions(case, [*path, cell])


def encode(case):
    """A variable for each step and cell, in PySAT's own CNF."""
    pool, cnf, steps = IDPool(), CNF(), range(case.steps + 1)
    at = {(step, cell): pool.id((step, cell)) for step in steps for cell in case.floor}
    cnf.extend([[at[0, case.floor[0]]], [at[case.steps, case.floor[-1]]]])
    for step in steps:
        cnf.extend(CardEnc.equals([at[step, cell] for cell in case.floor], 1, vpool=pool))
    for cell in case.floor:
        cnf.extend(CardEnc.atmost([at[step, cell] for step in steps], 1, vpool=pool))
        for step in steps[:-1]:
            onward = [at[step + 1, near] for near in case.floor if touch(cell, near)]
            cnf.append([-at[step, cell], *onward])
    return Encoding(cnf, at, lambda case, facts: [cell for _, cell in sorted(facts)])
