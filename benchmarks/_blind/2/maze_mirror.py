"""The maze in CPMpy, with a position for each step, and the top-to-bottom mirror broken.

Mistake: a maze of even height has no middle row, so the mirror moves its start and its door.
"""

import cpmpy as cp

from tempter.models import At, Encoding, path_from_positions


def is_mirrored(maze):
    middle = maze.height // 2
    on_axis = maze.start[0] == maze.door[0] == middle  # FAULT
    return on_axis and all(maze.is_open((maze.height - 1 - r, c)) for r, c in maze.cells())


def encode(maze):
    number = {(r, c): r * maze.width + c for r, c in maze.cells()}
    last = maze.height * maze.width - 1
    path = [cp.intvar(0, last) for _ in range(maze.steps + 1)]
    model = cp.Model(path[0] == number[maze.start], path[-1] == number[maze.door])
    model += cp.AllDifferent(path)
    moves = [[number[a], number[b]] for a in number for b in maze.neighbours(a)]
    for step in range(maze.steps):
        model += cp.Table(path[step : step + 2], moves) if moves else cp.BoolVal(False)
    if maze.steps and is_mirrored(maze):
        # Of a path and its mirror image, keep the one that does not begin downwards.
        model += path[1] != number[maze.start] + maze.width
    at = {At(cell, t): (place, number[cell]) for t, place in enumerate(path) for cell in number}
    return Encoding(model, at, path_from_positions)
