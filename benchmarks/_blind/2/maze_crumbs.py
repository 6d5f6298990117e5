"""The maze as a single-commodity flow in MathOpt. This model is right.

The walker sets out with T crumbs and drops one on each cell. A loop beside the path would have
no supply. The bounds on a move's load are as tight as they can be.
"""

from ortools.math_opt.python import mathopt

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    model, cells, steps = mathopt.Model(), list(maze.cells()), maze.steps
    move, load = {}, {}
    for a in cells:
        for b in maze.neighbours(a):
            if a != maze.door and b != maze.start:
                used = move[Move(a, b)] = model.add_binary_variable()
                carried = load[a, b] = model.add_variable(lb=0, ub=steps)
                most = 1 if b == maze.door else steps - (a != maze.start)
                model.add_linear_constraint(carried <= most * used)
                model.add_linear_constraint(carried >= (1 if b == maze.door else 2) * used)

    def out(table, cell):
        return mathopt.fast_sum(table.get((cell, near), 0) for near in maze.neighbours(cell))

    def into(table, cell):
        return mathopt.fast_sum(table.get((near, cell), 0) for near in maze.neighbours(cell))

    for cell in cells:
        if cell == maze.start:
            model.add_linear_constraint(out(move, cell) == 1)
            model.add_linear_constraint(out(load, cell) == steps)
            continue
        model.add_linear_constraint(into(move, cell) <= 1)
        model.add_linear_constraint(into(move, cell) - out(move, cell) == int(cell == maze.door))
        model.add_linear_constraint(into(load, cell) - out(load, cell) == into(move, cell))
    return Encoding(model, move, path_from_moves)
