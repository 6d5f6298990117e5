"""The maze as an exact cover, with an option for each cell and step. It has no mistake.

An option takes its own seat at its step, and all the seats of the next step that it cannot reach.
"""

from tempter.models import At, Encoding, ExactCover, path_from_positions


def encode(maze):
    cells, steps = list(maze.cells()), range(maze.steps + 1)
    options, meanings = [], {}
    for t in steps:
        for cell in cells:
            if (cell == maze.start) != (t == 0) or (cell == maze.door) != (t == maze.steps):
                continue
            option = [("step", t), ("cell", cell), ("seat", cell, t)]
            if t < maze.steps:
                near = set(maze.neighbours(cell))
                option += [("seat", far, t + 1) for far in cells if far not in near]
            meanings[At(cell, t)] = len(options)
            options.append(option)
    primary = [("step", t) for t in steps]
    secondary = [("cell", cell) for cell in cells]
    secondary += [("seat", cell, t) for cell in cells for t in steps]
    return Encoding(ExactCover(primary, options, secondary), meanings, path_from_positions)
