"""Any pieces in CP-SAT, with a redundant count of the chessboard's colours.

Mistake: a piece of even size is taken to cover as many black cells as white, as a domino does.
The T-tetromino covers three of one colour.
"""

from collections import defaultdict
from itertools import product

from ortools.sat.python.cp_model import CpModel

from tempter.models import Encoding, Place, tiling_from_places


def surplus(cells):
    return sum(1 if (row + col) % 2 else -1 for row, col in cells)


def encode(board):
    model, meanings, over, uneven = CpModel(), {}, defaultdict(list), []
    for shape, piece in board.tiles.piece_by_shape().items():
        for top, left in product(range(board.height), range(board.width)):
            tile = tuple((top + row, left + col) for row, col in shape)
            if all(map(board.is_open, tile)):
                meanings[Place(tile)] = laid = model.new_bool_var("")
                for item in (*tile, piece):
                    over[item].append(laid)
                if piece.size % 2:  # FAULT
                    uneven.append(surplus(tile) * laid)
    for cell in board.cells():
        model.add_linear_constraint(sum(over[cell]), 0 if board.tiles.gaps else 1, 1)
    for piece in board.tiles.pieces:
        if piece.copies is not None:
            least = piece.copies if board.tiles.use_all else 0
            model.add_linear_constraint(sum(over[piece]), least, piece.copies)
    if not board.tiles.gaps:
        model.add(sum(uneven) == surplus(board.cells()))
    return Encoding(model, meanings, tiling_from_places)
