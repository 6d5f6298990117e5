"""The maze in Z3, with the row and column of each step as small bit vectors.

Mistake: the vectors have no spare bit. If the longer side is a power of two, adding one to the
last row or column gives the first.
"""

import z3

from tempter.models import At, Encoding, path_from_positions


def encode(maze):
    bits = (max(maze.height, maze.width) - 1).bit_length()  # FAULT
    steps = range(maze.steps + 1)
    row = [z3.BitVec(f"row{t}", bits) for t in steps]
    col = [z3.BitVec(f"col{t}", bits) for t in steps]
    at = {
        At(cell, t): z3.And(row[t] == cell[0], col[t] == cell[1])
        for cell in maze.cells()
        for t in steps
    }
    solver = z3.Solver()
    solver.add(at[maze.start, 0], at[maze.door, maze.steps])
    solver.add(z3.Distinct([z3.Concat(row[t], col[t]) for t in steps]))
    for t in steps:
        solver.add(z3.Or([at[cell, t] for cell in maze.cells()]))
    for t in steps[1:]:
        down, across = row[t] - row[t - 1], col[t] - col[t - 1]
        vertical = z3.And(across == 0, z3.Or(down == 1, down == -1))
        horizontal = z3.And(down == 0, z3.Or(across == 1, across == -1))
        solver.add(z3.Or(vertical, horizontal))
    return Encoding(solver, at, path_from_positions)
