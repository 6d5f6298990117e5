"""A model of your own. Try: tempter crosscheck maze --random 200 --solver own_model.py:encode"""

from tempter.models import At, Cnf, Encoding, path_from_positions


def encode(maze):
    cnf = Cnf()
    cells, steps = list(maze.cells()), range(maze.steps + 1)
    at = {At(cell, step): cnf.new_variable() for cell in cells for step in steps}

    cnf.add([at[maze.start, 0]])
    cnf.add([at[maze.door, maze.steps]])
    for step in steps:
        cnf.exactly_one(at[cell, step] for cell in cells)
    for cell in cells:
        cnf.at_most_one(at[cell, step] for step in steps)
    for cell, step in at:
        if step < maze.steps:
            cnf.implies(at[cell, step], (at[near, step + 1] for near in maze.neighbours(cell)))

    # The formula, what its variables mean, and how the true ones make up a path.
    return Encoding(cnf, at, path_from_positions)
