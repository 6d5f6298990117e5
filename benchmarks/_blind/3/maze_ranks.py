"""The maze in MathOpt: a binary for each move, and big-M ranks that forbid loops.

Mistake: M is the grid's diameter, but two adjacent cells can lie much further apart on the path.
"""

from ortools.math_opt.python import mathopt

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    model, cells = mathopt.Model(), list(maze.cells())
    big = maze.height + maze.width  # FAULT
    move = {
        Move(a, b): model.add_binary_variable()
        for a in cells
        for b in maze.neighbours(a)
        if a != maze.door and b != maze.start
    }
    rank = {cell: model.add_variable(lb=0, ub=maze.steps) for cell in cells}
    for cell in cells:
        near = list(maze.neighbours(cell))
        leaving = mathopt.fast_sum(move.get(Move(cell, other), 0) for other in near)
        entering = mathopt.fast_sum(move.get(Move(other, cell), 0) for other in near)
        supply = (cell == maze.start) - (cell == maze.door)
        model.add_linear_constraint(leaving - entering == supply)
        model.add_linear_constraint(entering <= 1)
    for arc, used in move.items():
        model.add_linear_constraint(rank[arc.target] >= rank[arc.source] + 1 - big * (1 - used))
    model.add_linear_constraint(mathopt.fast_sum(move.values()) == maze.steps)
    return Encoding(model, move, path_from_moves)
