"""A model that lacks one constraint, and the smallest maze that exposes it. Run this file."""

from ortools.sat.python.cp_model import CpModel

import tempter
from tempter.models import Encoding, Move, path_from_moves


def encode(maze):
    """Every cell is left as often as it is entered. Nothing forbids a loop beside the path."""
    model = CpModel()
    taken = {Move(a, b): model.new_bool_var("") for a in maze.cells() for b in maze.neighbours(a)}
    for cell in maze.cells():
        entering = sum(taken[near, cell] for near in maze.neighbours(cell)) + (cell == maze.start)
        leaving = sum(taken[cell, near] for near in maze.neighbours(cell)) + (cell == maze.door)
        model.add(entering == leaving)
        model.add(entering <= 1)
    model.add(sum(taken.values()) == maze.steps)
    return Encoding(model, taken, path_from_moves)


if __name__ == "__main__":
    print(tempter.crosscheck("maze", [encode, "backtrack"], random=50))
