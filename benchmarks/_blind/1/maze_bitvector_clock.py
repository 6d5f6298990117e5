"""The maze in Z3: a Boolean for each move, and a bit-vector clock that rises along the path.

Mistake: the clock is wide enough for T, but not for the longest walk. It can wrap round, so a path
that is too long by a power of two also reaches the door at time T.
"""

import z3

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    solver, cells = z3.Solver(), list(maze.cells())
    bits = max(1, maze.steps.bit_length())  # FAULT
    clock = {cell: z3.BitVec(f"clock{cell}", bits) for cell in cells}
    move = {(a, b): z3.Bool(f"move{a}{b}") for a in cells for b in maze.neighbours(a)}
    for cell in cells:
        leaving = [move[cell, near] for near in maze.neighbours(cell)]
        entering = [move[near, cell] for near in maze.neighbours(cell)]
        for group in leaving, entering:
            if group:
                solver.add(z3.AtMost(*group, 1))
        leaves, enters = z3.Or(leaving), z3.Or(entering)
        if cell == maze.start:
            solver.add(leaves, z3.Not(enters), clock[cell] == 0)
        elif cell == maze.door:
            solver.add(enters, z3.Not(leaves), clock[cell] == maze.steps)
        else:
            solver.add(leaves == enters)
    for (a, b), used in move.items():
        solver.add(z3.Implies(used, clock[b] == clock[a] + 1))
    return Encoding(solver, {Move(a, b): used for (a, b), used in move.items()}, path_from_moves)
