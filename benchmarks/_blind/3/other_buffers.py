"""Aligned offsets for a compiler's buffers in Z3. Buffers that are live together must not overlap.

Mistake: the test for being live together assumes that the buffers are listed by their first use.
"""

from itertools import combinations, product

import z3

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        buffers = []
        for _ in range(min(size + 1, 4)):
            born = rng.randint(0, 2 * size)
            dies = born + rng.randint(1, size + 2)
            buffers.append((born, dies, rng.randint(1, 4), rng.choice((1, 2, 4))))
        return rng.randint(4, 10), buffers

    def clashes(self, buffers, offsets):
        held = [
            spot
            for index, (born, dies, size, _) in enumerate(buffers)
            for spot in product(range(born, dies), range(offsets[index], offsets[index] + size))
        ]
        return len(held) != len(set(held))

    def verify(self, case, offsets):
        memory, buffers = case
        for index, (_, _, size, align) in enumerate(buffers):
            assert offsets[index] in range(0, memory - size + 1, align), "an offset is not allowed"
        assert not self.clashes(buffers, offsets), "two live buffers overlap"

    def solutions(self, case):
        memory, buffers = case
        for offsets in product(*(range(0, memory - size + 1, step) for *_, size, step in buffers)):
            if not self.clashes(buffers, offsets):
                yield list(offsets)


def encode(case):
    memory, buffers = case
    solver, offsets = z3.Solver(), [z3.Int(f"offset{i}") for i in range(len(buffers))]
    for index, (_, _, size, align) in enumerate(buffers):
        solver.add(offsets[index] >= 0, offsets[index] + size <= memory)
        solver.add(offsets[index] % align == 0)
    for (i, one), (j, other) in combinations(enumerate(buffers), 2):
        if one[0] <= other[0] < one[1]:  # FAULT
            solver.add(
                z3.Or(offsets[i] + one[2] <= offsets[j], offsets[j] + other[2] <= offsets[i])
            )
    return solver, offsets
