"""The board in CPMpy: each copy of a piece chooses a placement, or 0 to stay in the box.

Mistake: equal copies are put in strict order, so at most one of them can stay in the box.
"""

from collections import defaultdict
from itertools import pairwise

import cpmpy as cp

import tempter
from tempter.models import Encoding, Place, tiling_from_places


def placements(board, piece):
    for shape in piece.shapes:
        for row, col in board.cells():
            tile = tuple((row + r, col + c - shape[0][1]) for r, c in shape)
            if all(map(board.is_open, tile)):
                yield tile


def encode(board):
    if board.tiles.gaps:
        raise tempter.Declined("every cell is covered here")
    model, meanings, over = cp.Model(), {}, defaultdict(list)
    for piece in board.tiles.pieces:
        tiles, room = list(placements(board, piece)), board.area // piece.size
        count = room if piece.copies is None else piece.copies
        copies = [cp.intvar(0, len(tiles)) for _ in range(count)]
        for one, other in pairwise(copies):
            model += one < other  # FAULT
        if board.tiles.use_all and piece.copies is not None:
            model += [copy > 0 for copy in copies]
        for number, tile in enumerate(tiles, 1):
            meanings[Place(tile)] = laid = cp.boolvar()
            model += laid == cp.sum([copy == number for copy in copies])
            for cell in tile:
                over[cell].append(laid)
    for cell in board.cells():
        model += cp.sum(over[cell]) == 1 if over[cell] else cp.BoolVal(False)
    return Encoding(model, meanings, tiling_from_places)
