"""A repeating rota as one Z3 bit vector, with a bit for each working day. It has no mistake.

It has so many shifts, no run of work that is too long, no lone day off, and some days kept free.
The shifts are counted by clearing the lowest bit again and again.
"""

from itertools import product

import z3

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        days = rng.randint(2, min(2 * size + 2, 11))
        free = sorted(rng.sample(range(days), rng.randint(0, days // 3)))
        return days, rng.randint(0, days), rng.randint(1, 5), free

    def is_good(self, case, works):
        days, shifts, longest, free = case
        if sum(works) != shifts or any(works[day] for day in free):
            return False
        for day in range(days):
            if all(works[(day + k) % days] for k in range(longest + 1)):
                return False
            if works[day - 1] and not works[day] and works[(day + 1) % days]:
                return False
        return True

    def verify(self, case, works):
        assert len(works) == case[0] and self.is_good(case, works), "the rota breaks a rule"

    def solutions(self, case):
        for works in product((False, True), repeat=case[0]):
            if self.is_good(case, works):
                yield list(works)


def encode(case):
    days, shifts, longest, free = case
    solver, rota = z3.Solver(), z3.BitVec("rota", days)
    rest = run = rota
    for _ in range(shifts):
        solver.add(rest != 0)
        rest &= rest - 1
    solver.add(rest == 0)
    for _ in range(longest):
        run &= z3.RotateLeft(run, 1)
    solver.add(run == 0)
    solver.add(z3.RotateLeft(rota, 1) & ~rota & z3.RotateRight(rota, 1) == 0)
    solver.add(rota & sum(1 << day for day in free) == 0)
    return solver, [z3.Extract(day, day, rota) == 1 for day in range(days)]
