"""Loading a truck from limited stock, as a plain function: a knapsack over bundles of crates.

Mistake: each stock is split into bundles of 1, 2, 4 and so on, and the crates that are left over
after the last full bundle are dropped.
"""

from itertools import product

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        kinds = range(min(size, 5))
        goods = [(rng.randint(1, 9), rng.randint(1, 20), rng.randint(1, 5)) for _ in kinds]
        return goods, rng.randint(1, 10 * size)

    def weight(self, case, loaded):
        return sum(good[0] * count for good, count in zip(case[0], loaded, strict=True))

    def verify(self, case, loaded):
        for (_, _, stock), count in zip(case[0], loaded, strict=True):
            assert 0 <= count <= stock, "there are not so many crates"
        assert self.weight(case, loaded) <= case[1], "the truck is overloaded"

    def solutions(self, case):
        for loaded in product(*(range(stock + 1) for _, _, stock in case[0])):
            if self.weight(case, loaded) <= case[1]:
                yield list(loaded)

    def cost(self, case, loaded):
        return -sum(good[1] * count for good, count in zip(case[0], loaded, strict=True))


def bundles(stock):
    size = 1
    while size <= stock:  # FAULT
        yield min(size, stock)
        stock -= size
        size *= 2


def encode(case):
    goods, limit = case
    best = [(0, [0] * len(goods))] * (limit + 1)
    for kind, (weight, price, stock) in enumerate(goods):
        for count in bundles(stock):
            for room in range(limit, count * weight - 1, -1):
                value, loaded = best[room - count * weight]
                if value + count * price > best[room][0]:
                    loaded = list(loaded)
                    loaded[kind] += count
                    best[room] = (value + count * price, loaded)
    return best[limit][1]
