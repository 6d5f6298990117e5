"""The maze in Z3, walked backwards from the door. It has no mistake.

An uninterpreted function gives each cell one time, so no cell comes twice. If a flip from left to
right leaves the maze as it is, the walk keeps just one of each pair of mirror images.
"""

import z3

from tempter.models import At, Encoding, path_from_positions


def encode(maze):
    solver, cells, last = z3.Solver(), list(maze.cells()), maze.steps
    stride = maze.width + 1  # The spare column keeps one row's end from touching the next row.
    code = {cell: cell[0] * stride + cell[1] for cell in cells}
    clock = z3.Function("clock", z3.IntSort(), z3.IntSort())
    back = [z3.Int(f"back{k}") for k in range(last + 1)]
    at = {At(cell, last - k): back[k] == code[cell] for cell in cells for k in range(last + 1)}
    solver.add(at[maze.door, last], at[maze.start, 0])
    if last >= len(cells) or (sum(maze.start) + sum(maze.door) + last) % 2:
        solver.add(False)
    for k in range(last + 1):
        solver.add(z3.Or([at[cell, last - k] for cell in cells]))
        solver.add(clock(back[k]) == k)
    jumps = [back[k + 1] - back[k] for k in range(last)]
    for jump in jumps:
        solver.add(z3.Or([jump == size for size in (1, -1, stride, -stride)]))
    if all(row == row[::-1] for row in maze.rows):
        straight = z3.BoolVal(True)
        for jump in jumps:
            solver.add(z3.Implies(straight, jump != -1))
            straight = z3.And(straight, jump != 1)
    return Encoding(solver, at, path_from_positions)
