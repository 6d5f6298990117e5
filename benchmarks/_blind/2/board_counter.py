"""The board as a CNF, with Sinz's sequential counter written out for the limited pieces.

Mistake: the counter's higher registers are not carried past a placement that is not used.
"""

from collections import defaultdict

import tempter
from tempter.models import Cnf, Encoding, Place, tiling_from_places


def at_most(cnf, literals, count):
    if count == 0:
        for literal in literals:
            cnf.add([-literal])
        return
    before = None  # before[j] says that more than j of the earlier literals are true.
    for literal in literals:
        now = [cnf.new_variable() for _ in range(count)]
        cnf.add([-literal, now[0]])
        if before:
            cnf.add([-before[0], now[0]])
            for j in range(1, count):
                cnf.add([-literal, -before[j - 1], now[j]])  # FAULT
            cnf.add([-literal, -before[-1]])
        before = now


def encode(board):
    if board.tiles.use_all or board.tiles.gaps:
        raise tempter.Declined("copies are only an upper limit here")
    cnf, meanings, over = Cnf(), {}, defaultdict(list)
    for shape, piece in board.tiles.piece_by_shape().items():
        for top in range(board.height):
            for left in range(board.width):
                tile = tuple((top + r, left + c) for r, c in shape)
                if all(map(board.is_open, tile)):
                    meanings[Place(tile)] = laid = cnf.new_variable()
                    for item in (*tile, piece):
                        over[item].append(laid)
    for cell in board.cells():
        cnf.exactly_one(over[cell])
    for piece in board.tiles.pieces:
        if piece.copies is not None:
            at_most(cnf, over[piece], piece.copies)
    return Encoding(cnf, meanings, tiling_from_places)
