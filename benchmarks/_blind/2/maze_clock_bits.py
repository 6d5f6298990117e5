"""The maze in Z3: each cell has a bit-vector clock, which goes up by one along each move.

Mistake: the clock has only one bit more than T needs, and wraps round on a longer path or a loop.
"""

import z3

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    solver, cells = z3.Solver(), list(maze.cells())
    bits = maze.steps.bit_length() + 1  # FAULT
    clock = {cell: z3.BitVec(f"clock{cell}", bits) for cell in cells}
    move = {Move(a, b): z3.Bool(f"move{a}{b}") for a in cells for b in maze.neighbours(a)}
    solver.add(clock[maze.start] == 0, clock[maze.door] == maze.steps)
    for cell in cells:
        out = [move[cell, near] for near in maze.neighbours(cell)]
        into = [move[near, cell] for near in maze.neighbours(cell)]
        if out:
            solver.add(z3.AtMost(*out, 1), z3.AtMost(*into, 1))
        leaves, enters = z3.Or(out), z3.Or(into)
        if cell == maze.start:
            solver.add(leaves, z3.Not(enters))
        elif cell == maze.door:
            solver.add(enters, z3.Not(leaves))
        else:
            solver.add(enters == leaves)
    for (source, target), used in move.items():
        solver.add(z3.Implies(used, clock[target] == clock[source] + 1))
    return Encoding(solver, move, path_from_moves)
