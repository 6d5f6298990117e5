"""The board in CP-SAT: each grid position chooses the shape whose bounding box starts there.

Mistake: two tiles that interlock can have the same top left corner of their boxes.
"""

from collections import defaultdict

from ortools.sat.python.cp_model import CpModel

from tempter.models import Encoding, Place, tiling_from_places


def encode(board):
    model, meanings, over, rules = CpModel(), {}, defaultdict(list), board.tiles
    for top in range(board.height):
        for left in range(board.width):
            choices = [model.new_bool_var("nothing")]
            for shape, piece in rules.piece_by_shape().items():
                tile = tuple((top + r, left + c) for r, c in shape)
                if all(map(board.is_open, tile)):
                    meanings[Place(tile)] = laid = model.new_bool_var("")
                    choices.append(laid)
                    for item in (*tile, piece):
                        over[item].append(laid)
            model.add_exactly_one(choices)  # FAULT
    for cell in board.cells():
        if rules.gaps:
            model.add_at_most_one(over[cell])
        else:
            model.add_exactly_one(over[cell])
    for piece in rules.pieces:
        if piece.copies is not None:
            least = piece.copies if rules.use_all else 0
            model.add_linear_constraint(sum(over[piece]), least, piece.copies)
    return Encoding(model, meanings, tiling_from_places)
