"""The board in Z3, with no constraint against overlap. This model is right.

Each cell is covered an odd number of times, and the tiles' area is at most the board's. So each
cell is covered exactly once.
"""

from collections import defaultdict
from functools import reduce

import z3

import tempter
from tempter.models import Encoding, Place, tiling_from_places


def encode(board):
    rules = board.tiles
    if rules.gaps:
        raise tempter.Declined("the argument from the area needs every cell covered")
    solver, meanings, over, areas = z3.Solver(), {}, defaultdict(list), []
    for shape, piece in rules.piece_by_shape().items():
        for row, col in board.cells():
            tile = tuple((row + r, col + c - shape[0][1]) for r, c in shape)
            if all(map(board.is_open, tile)):
                meanings[Place(tile)] = laid = z3.Bool(f"laid{len(meanings)}")
                areas.append((laid, piece.size))
                for item in (*tile, piece):
                    over[item].append(laid)
    cells = list(board.cells())
    for cell in cells:
        solver.add(reduce(z3.Xor, over[cell], z3.BoolVal(False)))
    if areas:
        solver.add(z3.PbLe(areas, len(cells)))
    for piece in rules.pieces:
        if piece.copies is not None:
            used = z3.Sum([z3.IntVal(0), *(z3.If(laid, 1, 0) for laid in over[piece])])
            solver.add(used == piece.copies if rules.use_all else used <= piece.copies)
    return Encoding(solver, meanings, tiling_from_places)
