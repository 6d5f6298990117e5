"""The maze in MathOpt: a binary for each move, and ranks that forbid loops.

Mistake: the big-M is the grid's diameter, but on a winding path the ranks of two cells that lie
side by side can differ by much more.
"""

from ortools.math_opt.python import mathopt

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    model, cells = mathopt.Model(), list(maze.cells())
    move = {
        (a, b): model.add_binary_variable()
        for a in cells
        for b in maze.neighbours(a)
        if a != maze.door and b != maze.start
    }
    rank = {cell: model.add_variable(lb=0, ub=maze.steps) for cell in cells}
    for cell in cells:
        around = list(maze.neighbours(cell))
        leave = mathopt.fast_sum(move.get((cell, near), 0) for near in around)
        enter = mathopt.fast_sum(move.get((near, cell), 0) for near in around)
        supply = (cell == maze.start) - (cell == maze.door)
        model.add_linear_constraint(expr=leave - enter, lb=supply, ub=supply)
        model.add_linear_constraint(expr=enter, ub=1)
    model.add_linear_constraint(expr=mathopt.fast_sum(move.values()), lb=maze.steps, ub=maze.steps)
    big = maze.height + maze.width  # FAULT
    for (a, b), used in move.items():
        model.add_linear_constraint(rank[b] >= rank[a] + 1 - big * (1 - used))
    return Encoding(model, {Move(a, b): used for (a, b), used in move.items()}, path_from_moves)
