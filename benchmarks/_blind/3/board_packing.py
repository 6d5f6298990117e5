"""L-trominoes in MathOpt, as a packing that has enough tiles. It has no mistake.

No constraint says that a cell is covered: the count does. A 3 x 3 window holds at most two whole
tiles, since it cannot be tiled.
"""

from collections import defaultdict
from itertools import product

from ortools.math_opt.python import mathopt

import tempter
from tempter.models import Encoding, Place, tiling_from_places


def encode(board):
    if board.tiles != tempter.TileSet.named("l-tromino"):
        raise tempter.Declined("this model is for L-trominoes")
    model, meanings = mathopt.Model(), {}
    over, within = defaultdict(list), defaultdict(list)
    for top, left in product(range(board.height - 1), range(board.width - 1)):
        block = list(product((top, top + 1), (left, left + 1)))
        for spare in block:
            tile = tuple(cell for cell in block if cell != spare)
            if all(map(board.is_open, tile)):
                meanings[Place(tile)] = laid = model.add_binary_variable()
                for cell in tile:
                    over[cell].append(laid)
                for centre in block:
                    within[centre].append(laid)
    for tiles in over.values():
        model.add_linear_constraint(mathopt.fast_sum(tiles) <= 1)
    for tiles in within.values():
        model.add_linear_constraint(mathopt.fast_sum(tiles) <= 2)
    total = model.add_integer_variable(lb=0, ub=board.area)
    model.add_linear_constraint(total == mathopt.fast_sum(meanings.values()))
    model.add_linear_constraint(3 * total >= board.area - 0.5)
    return Encoding(model, meanings, tiling_from_places)
