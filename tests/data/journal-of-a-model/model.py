"""A time-indexed model, which takes its moves from a neighbouring module."""

from moves import successors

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
            cnf.implies(at[cell, t], (at[near, t + 1] for near in successors(maze, cell)))
    return Encoding(cnf, at, path_from_positions)


def never_up(maze):
    encoding = encode(maze)
    for (cell, t), here in encoding.meanings.items():
        if above := encoding.meanings.get(((cell[0] - 1, cell[1]), t + 1)):
            encoding.problem.add([-here, -above])
    return encoding
