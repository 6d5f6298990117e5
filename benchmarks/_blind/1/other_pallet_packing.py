"""Boxes on a pallet in Z3: place rectangles, unturned, with no overlap.

Mistake: the packing's mirror images are broken by keeping the largest box in the lower left
quarter, but the bound applies to the box's far edge where it should apply to its centre.
"""

from itertools import combinations

import z3
from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        pallet = [rng.randint(4, 6 + size) for _ in range(2)]
        return pallet, [[rng.randint(1, 4) for _ in range(2)] for _ in range(size)]

    def reference(self, case):
        pallet, boxes = case
        model = CpModel()
        corners = [[model.new_int_var(0, pallet[k] - box[k], "") for k in (0, 1)] for box in boxes]
        placed = list(zip(corners, boxes, strict=True))
        spans = [
            [model.new_fixed_size_interval_var(c[k], b[k], "") for c, b in placed] for k in (0, 1)
        ]
        model.add_no_overlap_2d(*spans)
        return model, corners

    def symmetries(self, case, corners):
        (wide, deep), boxes = case
        pairs = list(zip(corners, boxes, strict=True))
        yield [[wide - x - w, y] for (x, y), (w, _) in pairs]
        yield [[x, deep - y - d] for (x, y), (_, d) in pairs]
        yield [[wide - x - w, deep - y - d] for (x, y), (w, d) in pairs]


def encode(case):
    pallet, boxes = case
    solver = z3.Solver()
    corners = [z3.Ints(f"x{i} y{i}") for i in range(len(boxes))]
    for corner, box in zip(corners, boxes, strict=True):
        for k in 0, 1:
            solver.add(corner[k] >= 0, corner[k] + box[k] <= pallet[k])
    for i, j in combinations(range(len(boxes)), 2):
        ways = [(a, b, k) for a, b in ((i, j), (j, i)) for k in (0, 1)]
        solver.add(z3.Or([corners[a][k] + boxes[a][k] <= corners[b][k] for a, b, k in ways]))
    largest = max(range(len(boxes)), key=lambda i: boxes[i][0] * boxes[i][1])
    for k in 0, 1:
        solver.add(2 * (corners[largest][k] + boxes[largest][k]) <= pallet[k])  # FAULT
    return solver, corners
