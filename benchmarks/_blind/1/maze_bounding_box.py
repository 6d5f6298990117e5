"""The maze in CPMpy: a row and a column for each step, kept to a box round the two ends.

Mistake: the box's margin is half of the steps that are spare over the shortest path. It should
be half of those over the Manhattan distance, since walls can push even a shortest path outside.
"""

import cpmpy as cp

from tempter.models import At, Encoding, path_from_positions


def distances(maze):
    found, queue = {maze.start: 0}, [maze.start]
    for cell in queue:
        for near in maze.neighbours(cell):
            if near not in found:
                found[near] = found[cell] + 1
                queue.append(near)
    return found


def encode(maze):
    model, distance, times = cp.Model(), distances(maze), range(maze.steps + 1)
    rows = [cp.intvar(0, maze.height - 1) for _ in times]
    cols = [cp.intvar(0, maze.width - 1) for _ in times]
    spot = [cp.intvar(0, maze.height * maze.width - 1) for _ in times]
    table = [[r, c, r * maze.width + c] for r, c in distance]
    for t in times:
        model += cp.Table([rows[t], cols[t], spot[t]], table)
    for t in times[1:]:
        model += abs(rows[t] - rows[t - 1]) + abs(cols[t] - cols[t - 1]) == 1
    model += cp.AllDifferent(spot)
    margin = (maze.steps - distance.get(maze.door, 0)) // 2  # FAULT
    for line, first, last in zip((rows, cols), maze.start, maze.door, strict=True):
        model += [line[0] == first, line[-1] == last]
        model += [value >= min(first, last) - margin for value in line]
        model += [value <= max(first, last) + margin for value in line]
    meanings = {At((r, c), t): (spot[t], number) for r, c, number in table for t in times}
    return Encoding(model, meanings, path_from_positions)
