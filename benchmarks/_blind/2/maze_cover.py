"""The maze as an exact cover. This model is right.

Each step is a primary item. A position claims, for the next step, every cell that it does not
touch, so only a neighbour is left for that step to take.
"""

from tempter.models import At, Encoding, ExactCover, path_from_positions


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def encode(maze):
    cells, last = list(maze.cells()), maze.steps
    if last >= len(cells):
        return Encoding(ExactCover(["too long"], []), {}, path_from_positions)
    layers = [
        [c for c in cells if distance(maze.start, c) <= t and distance(c, maze.door) <= last - t]
        for t in range(last + 1)
    ]
    layers.append([])
    options, meanings = [], {}
    for step, layer in enumerate(layers):
        for cell in layer:
            barred = [("slot", step + 1, c) for c in layers[step + 1] if distance(cell, c) != 1]
            meanings[At(cell, step)] = len(options)
            options.append([("step", step), ("cell", cell), ("slot", step, cell), *barred])
    primary = [("step", step) for step in range(last + 1)]
    secondary = [("cell", cell) for cell in cells]
    secondary += [("slot", step, cell) for step, layer in enumerate(layers) for cell in layer]
    return Encoding(ExactCover(primary, options, secondary), meanings, path_from_positions)
