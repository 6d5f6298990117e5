"""The maze as an integer programme, with Miller-Tucker-Zemlin ranks against loops.

Mistake: the big M is the grid's diameter, but the ranks of two neighbours can differ by nearly T.
"""

from ortools.math_opt.python import mathopt

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    model, cells = mathopt.Model(), list(maze.cells())
    move = {
        Move(cell, near): model.add_binary_variable()
        for cell in cells
        for near in maze.neighbours(cell)
        if cell != maze.door and near != maze.start
    }
    rank = {cell: model.add_variable(lb=0, ub=maze.steps) for cell in cells}
    for cell in cells:
        out = mathopt.fast_sum(move.get((cell, near), 0) for near in maze.neighbours(cell))
        into = mathopt.fast_sum(move.get((near, cell), 0) for near in maze.neighbours(cell))
        model.add_linear_constraint(out - into == (cell == maze.start) - (cell == maze.door))
        model.add_linear_constraint(into <= 1)
    model.add_linear_constraint(mathopt.fast_sum(move.values()) == maze.steps)
    big = maze.height + maze.width  # FAULT
    for (source, target), used in move.items():
        model.add_linear_constraint(rank[target] >= rank[source] + 1 - big * (1 - used))
    return Encoding(model, move, path_from_moves)
