"""Graph colouring as a PySAT CNF, with the colours' symmetry broken along the first edges.

Mistake: the vertices that get fixed colours should be a clique, but a new one is only checked
against the last that was taken, so they may be no more than a path.
"""

from itertools import combinations, permutations, product

from pysat.formula import CNF

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        vertices = min(size + 1, 8)
        edges = [pair for pair in combinations(range(vertices), 2) if rng.random() < 0.5]
        return vertices, edges, rng.randint(2, 4)

    def verify(self, case, has):
        assert all(sum(row) == 1 for row in has), "a vertex needs exactly one colour"
        for a, b in case[1]:
            assert has[a] != has[b], f"{a} and {b} share a colour"

    def solutions(self, case):
        vertices, edges, colours = case
        for colour in product(range(colours), repeat=vertices):
            if all(colour[a] != colour[b] for a, b in edges):
                yield [[mine == c for c in range(colours)] for mine in colour]

    def symmetries(self, case, has):
        for order in permutations(range(case[2])):
            yield [[row[c] for c in order] for row in has]


def encode(case):
    vertices, edges, colours = case
    cnf = CNF()
    has = [[v * colours + c + 1 for c in range(colours)] for v in range(vertices)]
    for row in has:
        cnf.append(row)
        cnf.extend([-one, -other] for one, other in combinations(row, 2))
    for a, b in edges:
        cnf.extend([-has[a][c], -has[b][c]] for c in range(colours))
    clique = [0]
    for vertex in range(1, vertices):
        if (clique[-1], vertex) in edges:  # FAULT
            clique.append(vertex)
    for colour, vertex in enumerate(clique[:colours]):
        cnf.append([has[vertex][colour]])
    return cnf, has
