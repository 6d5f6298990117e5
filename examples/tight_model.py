"""One rule is wrong. Try: tempter crosscheck maze --budget 10 --solver tight_model.py:encode"""

from tempter.models import At, Cnf, Encoding, path_from_positions


def encode(maze):
    cnf, cells, steps = Cnf(), list(maze.cells()), range(maze.steps + 1)
    at = {At(cell, t): cnf.new_variable() for cell in cells for t in steps}
    cnf.add([at[maze.start, 0]])
    cnf.add([at[maze.door, maze.steps]])
    for t in steps:
        cnf.exactly_one(at[cell, t] for cell in cells)
    for cell in cells:
        cnf.at_most_one(at[cell, t] for t in steps)
        for t in steps[:-1]:
            cnf.implies(at[cell, t], (at[near, t + 1] for near in maze.neighbours(cell)))
            if maze.door in maze.neighbours(cell) and 0 < t < maze.steps - 1:
                cnf.add([-at[cell, t]])  # "Whoever is beside the door may as well go in."
    return Encoding(cnf, at, path_from_positions)
