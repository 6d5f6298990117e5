"""Network design in Z3: lease the cheapest two-way links that join each of some pairs of sites.

Mistake: the objective charges a link once for each direction in which it is used.
"""

from itertools import combinations, product

import z3

import tempter


def joins(case, leased):
    sites, links, pairs = case
    part = list(range(sites))
    for (a, b, _), taken in zip(links, leased, strict=True):
        if taken:
            part = [part[a] if label == part[b] else label for label in part]
    return all(part[a] == part[b] for a, b in pairs)


class Spec(tempter.Problem):
    def generate(self, rng, size):
        sites = min(size + 2, 6)
        possible = list(combinations(range(sites), 2))
        chosen = rng.sample(possible, rng.randint(sites - 1, min(len(possible), 9)))
        pairs = [tuple(rng.sample(range(sites), 2)) for _ in range(rng.randint(1, 3))]
        return sites, [(a, b, rng.randint(1, 9)) for a, b in chosen], pairs

    def verify(self, case, leased):
        assert joins(case, leased), "a pair is not joined"

    def solutions(self, case):
        for leased in product((False, True), repeat=len(case[1])):
            if joins(case, leased):
                yield list(leased)

    def cost(self, case, leased):
        return sum(link[2] for link, taken in zip(case[1], leased, strict=True) if taken)


def encode(case):
    sites, links, pairs = case
    model = z3.Optimize()
    price = {arc: rent for a, b, rent in links for arc in ((a, b), (b, a))}
    lit = {arc: z3.Bool(f"lit{arc}") for arc in price}
    for number, (source, sink) in enumerate(pairs):
        route = {arc: z3.Bool(f"route{number}{arc}") for arc in price}
        for arc, used in route.items():
            model.add(z3.Implies(used, lit[arc]))
        for site in range(sites):
            net = [z3.If(used, (a == site) - (b == site), 0) for (a, b), used in route.items()]
            model.add(z3.Sum(net) == (site == source) - (site == sink))
    leased = [z3.Bool(f"leased{a, b}") for a, b, _ in links]
    for (a, b, _), taken in zip(links, leased, strict=True):
        model.add(taken == z3.Or(lit[a, b], lit[b, a]))
    model.minimize(z3.Sum([z3.If(lit[arc], rent, 0) for arc, rent in price.items()]))  # FAULT
    return model, leased
