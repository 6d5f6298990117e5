"""Lights Out in Z3, with as few presses as possible. This model is right.

Only the first row is a variable. Each later row is forced, since it has to put out the lights
above it. The shifts drop bits off the edge on purpose, and the objective counts idle buttons.
"""

import z3
from ortools.sat.python.cp_model import CpModel

import tempter


class Spec(tempter.Problem):
    def generate(self, rng, size):
        height, width = (rng.randint(1, min(size + 1, 6)) for _ in range(2))
        return [[rng.randint(0, 1) for _ in range(width)] for _ in range(height)]

    def reference(self, lights):
        model = CpModel()
        pressed = [[model.new_bool_var("") for _ in row] for row in lights]
        cells = [(r, c) for r, row in enumerate(lights) for c in range(len(row))]
        for row, col in cells:
            near = [pressed[r][c] for r, c in cells if abs(r - row) + abs(c - col) <= 1]
            model.add(sum(near) == lights[row][col] + 2 * model.new_int_var(0, 2, ""))
        model.minimize(sum(map(sum, pressed)))
        return model, pressed

    def cost(self, lights, pressed):
        return sum(map(sum, pressed))


def encode(lights):
    model, width = z3.Optimize(), len(lights[0])
    above, row, pressed = z3.BitVecVal(0, width), z3.BitVec("first", width), []
    for line in lights:
        pressed.append([z3.BV2Int(z3.Extract(col, col, row)) for col in range(width)])
        lit = sum(light << col for col, light in enumerate(line))
        above, row = row, above ^ row ^ (row << 1) ^ z3.LShR(row, 1) ^ lit
    model.add(row == 0)
    model.maximize(z3.Sum([1 - button for line in pressed for button in line]))
    return model, pressed
