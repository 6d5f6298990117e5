"""The maze as an exact cover, with an option for each cell and step. There is no mistake.

Neighbours are never mentioned. Secondary items make an option clash with those of the step before
that are over one row or one column away, and the change of colour leaves only the four moves.
"""

from tempter.models import At, Encoding, ExactCover, path_from_positions


def apart(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def encode(maze):
    options, meanings = [], {}
    steps = [("step", t) for t in range(maze.steps + 1)]
    for t in range(maze.steps + 1):
        for cell in maze.cells():
            gone, ahead = apart(maze.start, cell), apart(cell, maze.door)
            if gone > t or ahead > maze.steps - t or (t - gone) % 2:
                continue
            items = [("step", t), ("cell", cell)]
            for axis, side in enumerate((maze.height, maze.width)):
                items.append(("line", t, axis, cell[axis]))
                far = [line for line in range(side) if abs(line - cell[axis]) > 1]
                items += [("line", t - 1, axis, line) for line in far]
            meanings[At(cell, t)] = len(options)
            options.append(items)
    secondary = dict.fromkeys(item for option in options for item in option[1:])
    return Encoding(ExactCover(steps, options, list(secondary)), meanings, path_from_positions)
