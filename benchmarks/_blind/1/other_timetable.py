"""A day's timetable as an exact cover. A solution is the period in which each lesson starts.

Mistake: a lesson books its class for all its periods, but its teacher only for the first and the
last, as if no lesson were longer than a double.
"""

from itertools import combinations, product

import tempter
from tempter.models import Encoding, ExactCover


class Spec(tempter.Problem):
    def generate(self, rng, size):
        count = range(min(size + 1, 6))
        lessons = [(rng.randrange(3), rng.randrange(3), rng.randint(1, 3)) for _ in count]
        return lessons, rng.randint(3, 7)

    def clashes(self, lessons, starts):
        for i, j in combinations(range(len(lessons)), 2):
            shared = lessons[i][0] == lessons[j][0] or lessons[i][1] == lessons[j][1]
            if shared and -lessons[i][2] < starts[i] - starts[j] < lessons[j][2]:
                return True
        return False

    def verify(self, case, starts):
        lessons, periods = case
        for (_, _, length), start in zip(lessons, starts, strict=True):
            assert 0 <= start <= periods - length, "a lesson is outside the day"
        assert not self.clashes(lessons, starts), "a teacher or a class is booked twice"

    def solutions(self, case):
        lessons, periods = case
        for starts in product(*(range(periods - length + 1) for _, _, length in lessons)):
            if not self.clashes(lessons, starts):
                yield list(starts)


def decode(case, facts):
    return [start for _, start in sorted(facts)]


def encode(case):
    lessons, periods = case
    options, meanings = [], {}
    for number, (teacher, group, length) in enumerate(lessons):
        for start in range(periods - length + 1):
            items = [("lesson", number)]
            items += [("class", group, period) for period in range(start, start + length)]
            items += [("teacher", teacher, p) for p in {start, start + length - 1}]  # FAULT
            meanings[number, start] = len(options)
            options.append(items)
    primary = [("lesson", number) for number in range(len(lessons))]
    secondary = sorted({item for option in options for item in option[1:]})
    return Encoding(ExactCover(primary, options, secondary), meanings, decode)
