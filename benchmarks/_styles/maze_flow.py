"""One commodity: the start sends a unit to each other cell of the path, along the path's moves."""

from ortools.sat.python.cp_model import CpModel

from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    model, cells = CpModel(), list(maze.cells())
    taken = {Move(a, b): model.new_bool_var("") for a in cells for b in maze.neighbours(a)}
    flow = {move: model.new_int_var(0, maze.steps, "") for move in taken}
    for cell in cells:
        entering = [Move(near, cell) for near in maze.neighbours(cell)]
        leaving = [Move(cell, near) for near in maze.neighbours(cell)]
        visited = model.new_bool_var("")
        model.add(sum(taken[move] for move in entering) + (cell == maze.start) == visited)
        model.add(sum(taken[move] for move in leaving) + (cell == maze.door) == visited)
        if cell != maze.start:
            model.add(sum(flow[m] for m in entering) - sum(flow[m] for m in leaving) == visited)
    for move in taken:
        model.add(flow[move] <= maze.steps * taken[move])
    model.add(sum(taken.values()) == maze.steps)
    return Encoding(model, taken, path_from_moves)
