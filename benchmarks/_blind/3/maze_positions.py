"""The maze in CPMpy: a cell number for each step, kept apart only where a return is possible.

Mistake: it takes a loop's length to be a multiple of four, but any even length will do.
"""

import cpmpy as cp

from tempter.models import At, Encoding, path_from_positions


def encode(maze):
    number = {cell: index for index, cell in enumerate(maze.cells())}
    steps = range(maze.steps + 1)
    place = [cp.intvar(0, len(number) - 1) for _ in steps]
    moves = [[number[a], number[b]] for a in number for b in maze.neighbours(a)]
    model = cp.Model(place[0] == number[maze.start], place[-1] == number[maze.door])
    for t in steps[1:]:
        model += cp.Table([place[t - 1], place[t]], moves) if moves else cp.BoolVal(False)
    for t in steps[2:]:
        model += place[t] != place[t - 2]  # No turning back.
    for t in steps:
        for later in steps[t + 4 :: 4]:  # FAULT
            model += place[t] != place[later]
    meanings = {At(cell, t): (place[t], index) for cell, index in number.items() for t in steps}
    return Encoding(model, meanings, path_from_positions)
