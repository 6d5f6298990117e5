"""Shikaku as an exact cover: cut a grid into boxes, each round one clue that gives its area.

Mistake: a cell's item is its row and column with nothing between, so (1, 10) is also (11, 0).
"""

from itertools import product

from ortools.sat.python.cp_model import CpModel

import tempter
from tempter.models import Encoding, ExactCover


def split(rng, top, left, tall, wide):
    if tall * wide <= rng.randint(2, 12):
        return [(top + rng.randrange(tall), left + rng.randrange(wide), tall * wide)]
    if tall >= wide:
        cut = rng.randint(1, tall - 1)
        return split(rng, top, left, cut, wide) + split(rng, top + cut, left, tall - cut, wide)
    cut = rng.randint(1, wide - 1)
    return split(rng, top, left, tall, cut) + split(rng, top, left + cut, tall, wide - cut)


class Spec(tempter.Problem):
    def generate(self, rng, size):
        height, width = (rng.randint(2, min(size + 2, 15)) for _ in range(2))
        clues = split(rng, 0, 0, height, width)
        if rng.random() < 0.3:  # A misprint exchanges two numbers.
            one, other = clues[0], clues[-1]
            clues[0], clues[-1] = (*one[:2], other[2]), (*other[:2], one[2])
        return height, width, clues

    def reference(self, case):
        height, width, clues = case
        model, boxes, spans = CpModel(), [], ([], [])
        for row, col, area in clues:
            box = []
            for axis, (at, side) in enumerate([(row, height), (col, width)]):
                low, high = model.new_int_var(0, at, ""), model.new_int_var(at + 1, side, "")
                box += [low, model.new_int_var(1, side, "")]
                spans[axis].append(model.new_interval_var(low, box[-1], high, ""))
            model.add_multiplication_equality(area, [box[1], box[3]])
            boxes.append(tuple(box))
        model.add_no_overlap_2d(*spans)  # The areas add up to the grid's.
        return model, boxes


def item(row, col):
    return f"cell{row}{col}"  # FAULT


def encode(case):
    height, width, clues = case
    options, meanings = [], {}
    for index, (row, col, area) in enumerate(clues):
        for tall, wide in ((n, area // n) for n in range(1, area + 1) if area % n == 0):
            tops = range(max(row - tall + 1, 0), min(row, height - tall) + 1)
            lefts = range(max(col - wide + 1, 0), min(col, width - wide) + 1)
            for top, left in product(tops, lefts):
                meanings[index, (top, tall, left, wide)] = len(options)
                cells = product(range(top, top + tall), range(left, left + wide))
                options.append([f"clue{index}", *(item(*cell) for cell in cells)])
    items = sorted({item(row, col) for row in range(height) for col in range(width)})
    cover = ExactCover([*items, *(f"clue{index}" for index in range(len(clues)))], options)
    return Encoding(cover, meanings, lambda _, facts: [box for _, box in sorted(facts)])
