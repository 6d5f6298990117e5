"""Any pieces in MathOpt, as a set cover with a budget of area. There is no mistake.

No constraint forbids an overlap. The covered cells take up all the area that is laid, so none
can be covered twice.
"""

from collections import defaultdict
from itertools import product

from ortools.math_opt.python import mathopt

from tempter.models import Encoding, Place, tiling_from_places


def encode(board):
    model, meanings, over, area = mathopt.Model(), {}, defaultdict(list), []
    for shape, piece in board.tiles.piece_by_shape().items():
        for top, left in product(range(board.height), range(board.width)):
            tile = tuple((top + row, left + col) for row, col in shape)
            if all(map(board.is_open, tile)):
                meanings[Place(tile)] = laid = model.add_binary_variable()
                area.append(piece.size * laid)
                for item in (*tile, piece):
                    over[item].append(laid)
    for cell in board.cells():
        covered = model.add_variable(lb=0 if board.tiles.gaps else 1, ub=1)
        model.add_linear_constraint(covered <= mathopt.fast_sum(over[cell]))
        area.append(-covered)
    model.add_linear_constraint(expr=mathopt.fast_sum(area), ub=0)
    for piece in board.tiles.pieces:
        if piece.copies is not None:
            spare = model.add_variable(lb=0, ub=0 if board.tiles.use_all else piece.copies)
            model.add_linear_constraint(mathopt.fast_sum(over[piece]) + spare == piece.copies)
    return Encoding(model, meanings, tiling_from_places)
