"""The maze as a CP-SAT circuit, which skips the mirror image where a diagonal is a symmetry.

Mistake: the test for that symmetry looks at the walls and the start, and forgets the door.
"""

from ortools.sat.python.cp_model import CpModel

from tempter.models import Encoding, Move, path_from_moves


def is_mirrored(maze):
    if not all(maze.is_open((col, row)) for row, col in maze.cells()):
        return False
    return maze.start[0] == maze.start[1]  # FAULT


def encode(maze):
    model = CpModel()
    node = {cell: index for index, cell in enumerate(maze.cells())}
    move = {Move(a, b): model.new_bool_var("") for a in node for b in maze.neighbours(a)}
    arcs = [(node[arc.source], node[arc.target], used) for arc, used in move.items()]
    arcs.append((node[maze.door], node[maze.start], model.new_constant(1)))
    for cell, index in node.items():
        if cell not in (maze.start, maze.door):
            arcs.append((index, index, model.new_bool_var("")))
    model.add_circuit(arcs)
    model.add(sum(move.values()) == maze.steps)
    if is_mirrored(maze):
        for near in maze.neighbours(maze.start):
            if near[1] == maze.start[1]:
                model.add(move[Move(maze.start, near)] == 0)
    return Encoding(model, move, path_from_moves)
