"""The maze in CP-SAT, walked backwards from the door. There is no mistake.

If a flip from left to right leaves the walls and both ends in place, only the paths whose first
step off the middle column goes to the left are kept.
"""

from ortools.sat.python.cp_model import CpModel

from tempter.models import At, Encoding, path_from_positions


def encode(maze):
    model, cells, last = CpModel(), list(maze.cells()), maze.steps
    due = {(cell, left): model.new_bool_var("") for cell in cells for left in range(last + 1)}
    model.add_bool_and([due[maze.door, 0], due[maze.start, last]])
    for left in range(last + 1):
        model.add_at_most_one(due[cell, left] for cell in cells)
    for cell in cells:
        model.add_at_most_one(due[cell, left] for left in range(last + 1))
        for left in range(last):
            before = [due[near, left + 1] for near in maze.neighbours(cell)]
            model.add_bool_or([~due[cell, left], *before])

    edge = maze.width - 1
    same_walls = all(maze.is_open((row, edge - col)) for row, col in cells)
    if same_walls and 2 * maze.start[1] == 2 * maze.door[1] == edge:
        west = [cell for cell in cells if 2 * cell[1] < edge]
        east = [cell for cell in cells if 2 * cell[1] > edge]
        for left in range(last + 1):
            earlier = [due[cell, more] for cell in west for more in range(left + 1, last + 1)]
            for cell in east:
                model.add_bool_or([~due[cell, left], *earlier])
    meanings = {At(cell, last - left): literal for (cell, left), literal in due.items()}
    return Encoding(model, meanings, path_from_positions)
