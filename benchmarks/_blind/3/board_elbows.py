"""L-trominoes in CP-SAT: each cell is an elbow with two arms, or is the arm of one elbow.

Mistake: two arms in a row are forbidden, but two in a column are not.
"""

from ortools.sat.python.cp_model import CpModel

import tempter
from tempter.models import Encoding


def decode(board, arms):
    tiles = {}
    for elbow, tip in arms:
        tiles.setdefault(elbow, [elbow]).append(tip)
    return tempter.Tiling(tiles.values())


def encode(board):
    if board.tiles != tempter.TileSet.named("l-tromino"):
        raise tempter.Declined("this model is for L-trominoes")
    model, cells = CpModel(), list(board.cells())
    arm = {(a, b): model.new_bool_var("") for a in cells for b in board.neighbours(a)}
    for cell in cells:
        row, col = cell
        is_elbow, near = model.new_bool_var(""), list(board.neighbours(cell))
        model.add(sum(arm[cell, tip] for tip in near) == 2 * is_elbow)
        model.add_exactly_one([is_elbow, *(arm[elbow, cell] for elbow in near)])
        for down, across in [(0, 1)]:  # FAULT
            ends = (row - down, col - across), (row + down, col + across)
            model.add_at_most_one(arm[cell, tip] for tip in ends if tip in near)
    return Encoding(model, arm, decode)
