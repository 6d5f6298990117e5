"""Weighted set cover by branch and bound: hire the cheapest crew that has every skill.

Mistake: two candidates with the same skills and the same wage dominate each other, and both go.
"""

from itertools import product

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        skills = rng.randint(2, min(size + 2, 8))
        people = [
            (sorted(rng.sample(range(skills), rng.randint(1, skills - 1))), rng.randint(10, 40))
            for _ in range(min(size + 2, 10))
        ]
        return skills, people

    def verify(self, case, hired):
        skills, people = case
        assert len({skill for i in hired for skill in people[i][0]}) == skills, "a skill is missing"

    def solutions(self, case):
        skills, people = case
        for picks in product((0, 1), repeat=len(people)):
            hired = [i for i, pick in enumerate(picks) if pick]
            if len({skill for i in hired for skill in people[i][0]}) == skills:
                yield hired

    def cost(self, case, hired):
        return sum(case[1][i][1] for i in hired)


def encode(case):
    skills, people = case
    has, wage = [set(person[0]) for person in people], [person[1] for person in people]

    def dominates(one, other):
        return one != other and has[one] >= has[other] and wage[one] <= wage[other]  # FAULT

    everyone = range(len(people))
    kept = [i for i in everyone if not any(dominates(j, i) for j in everyone)]
    best, least, stack = None, sum(wage) + 1, [([], set(range(skills)), 0)]
    while stack:
        hired, missing, paid = stack.pop()
        if paid >= least:
            continue
        if not missing:
            best, least = sorted(hired), paid
            continue
        for i in kept:
            if min(missing) in has[i]:
                stack.append(([*hired, i], missing - has[i], paid + wage[i]))
    return best
