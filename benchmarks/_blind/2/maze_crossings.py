"""The maze as a CP-SAT circuit, with redundant counts of the moves between each two rows.

Mistake: the bound on such a count comes from the height, where the width limits it.
"""

from ortools.sat.python.cp_model import CpModel

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    model = CpModel()
    node = {cell: index for index, cell in enumerate(maze.cells())}
    move = {
        Move(a, b): model.new_bool_var("")
        for a in node
        for b in maze.neighbours(a)
        if a != maze.door and b != maze.start
    }
    arcs = [(node[a], node[b], used) for (a, b), used in move.items()]
    arcs.append((node[maze.door], node[maze.start], True))
    for cell, index in node.items():
        arcs.append((index, index, cell not in (maze.start, maze.door) and model.new_bool_var("")))
    model.add_circuit(arcs)
    model.add(sum(move.values()) == maze.steps)
    for row in range(maze.height - 1):
        down = sum(used for (a, b), used in move.items() if (a[0], b[0]) == (row, row + 1))
        up = sum(used for (a, b), used in move.items() if (a[0], b[0]) == (row + 1, row))
        crossings = model.new_int_var(0, maze.height + 1, "")  # FAULT
        model.add(crossings == down + up)
        model.add(down - up == (maze.start[0] <= row) - (maze.door[0] <= row))
    return Encoding(model, move, path_from_moves)
