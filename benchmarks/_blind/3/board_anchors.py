"""The board in CPMpy: each grid square names the shape that is anchored there, or 0 for none.

Mistake: the anchor is the corner of the shape's bounding box, which the shape need not cover.
Two tiles can share that corner, and the model has room for only one.
"""

from collections import defaultdict

import cpmpy as cp

from tempter.models import Encoding, Place, tiling_from_places


def encode(board):
    rules, model = board.tiles, cp.Model()
    squares = [(row, col) for row in range(board.height) for col in range(board.width)]
    choice = {square: cp.intvar(0, len(rules.shapes)) for square in squares}
    meanings, over = {}, defaultdict(list)
    for number, (shape, piece) in enumerate(rules.piece_by_shape().items(), 1):
        anchor = (0, 0)  # FAULT
        for top, left in squares:
            tile = tuple((top + row - anchor[0], left + col - anchor[1]) for row, col in shape)
            if all(map(board.is_open, tile)):
                meanings[Place(tile)] = (choice[top, left], number)
                for item in (*tile, piece):
                    over[item].append(choice[top, left] == number)
            else:
                model += choice[top, left] != number
    for cell in board.cells():
        layers = cp.sum(over[cell])
        model += layers <= 1 if rules.gaps else layers == 1
    for piece in rules.pieces:
        if piece.copies is not None:
            laid = cp.sum(over[piece])
            model += laid == piece.copies if rules.use_all else laid <= piece.copies
    return Encoding(model, meanings, tiling_from_places)
