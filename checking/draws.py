"""A source of random numbers that records its draws, and ways to vary and to shrink them.

A generator that is given other draws makes another case, and every case that it makes is legal.
So a user writes no mutator and no shrinker. The idea is that of Hypothesis (MacIver and Donaldson,
2020) and of Zest (Padhye and others, 2019).

>>> rng = RecordingRandom(Random(0), replay=[Draw(1, 6, 4), Draw(1, 6, 9)])
>>> rng.randint(1, 6), rng.randint(0, 2), rng.draws[1]
(4, 2, Draw(low=0, high=2, value=2))
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from tempter.checking.search.shrink import drop_chunks

_FRACTIONS = 2**53
_MOST_BIASED_DRAWS = 1000
"""After these all draws are fair, since a generator may draw until two values differ."""
_LONGEST_ITEM = 6


class Draw(NamedTuple):
    """One whole number, and the range that it was drawn from."""

    low: int
    high: int
    value: int

    def near(self, value: int) -> "Draw":
        """Return the draw with the nearest value to this one that its range allows."""
        return self._replace(value=min(max(value, self.low), self.high))


Draws = Sequence[Draw]


class RecordingRandom(Random):
    """Replays some draws, and then makes new ones.

    A new draw is the least value with the chance `low`, the greatest with the chance `high`, and
    an earlier one with the chance `repeat`. Faults gather at extremes and at ties.
    """

    def __init__(
        self, source: Random, replay: Draws = (), low: float = 0, high: float = 0, repeat: float = 0
    ) -> None:
        super().__init__(0)
        self.draws: list[Draw] = []
        self._source, self._replay, self._chances = source, replay, (low, high, repeat)

    def random(self) -> float:
        return self._draw(0, _FRACTIONS - 1) / _FRACTIONS

    def getrandbits(self, k: int, /) -> int:
        return self._draw(0, (1 << k) - 1)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        values = range(start) if stop is None else range(start, stop, step)
        if not values:
            raise ValueError(f"cannot draw from the empty {values}")
        return self._draw(values[0], values[-1]) if step == 1 else self.choice(values)

    def _randbelow(self, n: int) -> int:
        """`choice`, `sample` and `shuffle` all draw through this."""
        return self._draw(0, n - 1)

    def _draw(self, low: int, high: int) -> int:
        draw = Draw(low, high, low).near(self._next_value(low, high))
        self.draws.append(draw)
        return draw.value

    def _next_value(self, low: int, high: int) -> int:
        place, source = len(self.draws), self._source
        if place < len(self._replay):
            return self._replay[place].value
        if place < len(self._replay) + _MOST_BIASED_DRAWS:
            earlier = source.choice(self.draws[-8:] or [Draw(1, 0, 0)])
            repeated = earlier.value if earlier[:2] == (low, high) else None
            for chance, value in zip(self._chances, (low, high, repeated), strict=True):
                if source.random() < chance and value is not None:
                    return value
        return source.randint(low, high)


def mutate_draws(rng: Random, draws: Draws, numbers: Sequence[int]) -> list[Draw]:
    """Return the draws with one small change. `numbers` are those in the user's source."""
    if not draws:
        return []
    place = rng.randrange(len(draws))
    draw, length = draws[place], rng.randint(1, _LONGEST_ITEM)
    if rng.random() < 0.15:  # An item of the case goes, or comes twice.
        item = draws[place : place + length]
        return [*draws[:place], *rng.choice(((), [*item, *item])), *draws[place + length :]]
    step = rng.choice((1, 1, 2, max((draw.high - draw.low) >> rng.randint(1, 8), 1)))
    alike = [each.value for each in draws if each[:2] == draw[:2]]
    values = [draw.value - step, draw.value + step, rng.randint(draw.low, draw.high)] * 2
    values += [draw.low, draw.high, rng.choice(alike)]
    values += [rng.choice(numbers) + rng.choice((-1, 0, 0, 1))] if numbers else []
    return [*draws[:place], draw.near(rng.choice(values)), *draws[place + 1 :]]


def shrink_draws(draws: Draws) -> Iterator[Draws]:
    """Yield fewer draws, and then lower ones."""
    yield from drop_chunks(draws)
    for place, draw in enumerate(draws):
        excess = draw.value - draw.low
        for step in sorted({excess, excess // 2, excess // 8, min(excess, 1)} - {0}, reverse=True):
            yield [*draws[:place], draw.near(draw.value - step), *draws[place + 1 :]]


def drop_items(draws: Draws) -> Iterator[Draws]:
    """Yield the draws less each short run, which may be those of one item of the case."""
    for length in range(1, _LONGEST_ITEM + 1):
        for place in range(len(draws) - length + 1):
            rest = [*draws[:place], *draws[place + length :]]
            yield rest
            if place and rest[0].value > rest[0].low:  # The first draw is often a count of items.
                yield [rest[0].near(rest[0].value - 1), *rest[1:]]
