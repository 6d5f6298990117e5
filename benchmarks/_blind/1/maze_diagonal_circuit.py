"""The maze as a CP-SAT circuit, with the flip in the main diagonal broken as a symmetry.

Mistake: the test for that symmetry looks at the walls and the start, and forgets the door.
"""

from ortools.sat.python.cp_model import CpModel

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    model = CpModel()
    number = {cell: i for i, cell in enumerate(maze.cells())}
    move = {(a, b): model.new_bool_var("") for a in number for b in maze.neighbours(a)}
    arcs = [(number[a], number[b], used) for (a, b), used in move.items()]
    arcs.append((number[maze.door], number[maze.start], True))
    for cell, i in number.items():
        if cell not in (maze.start, maze.door):
            arcs.append((i, i, model.new_bool_var("")))
    model.add_circuit(arcs)
    model.add(sum(move.values()) == maze.steps)

    row, col = maze.start
    same_walls = maze.height == maze.width and all((c, r) in number for r, c in number)
    if same_walls and row == col:  # FAULT
        for near in maze.neighbours(maze.start):
            if near[1] == col:  # The flip turns a vertical first step into a horizontal one.
                model.add(move[maze.start, near] == 0)
    return Encoding(model, {Move(a, b): used for (a, b), used in move.items()}, path_from_moves)
