"""The board as CNF, for unlimited pieces, with Chen's product encoding of a long "at most one".

Mistake: the side of the product's grid is rounded down. The last literals then share their row and
column with the first ones, and two such tiles may overlap.
"""

from collections import defaultdict
from itertools import combinations, cycle, product
from math import isqrt

import tempter
from tempter.models import Cnf, Encoding, Place, tiling_from_places


def at_most_one(cnf, literals):
    if len(literals) <= 12:
        for one, other in combinations(literals, 2):
            cnf.add([-one, -other])
        return
    side = isqrt(len(literals))  # FAULT
    rows = [cnf.new_variable() for _ in range(side)]
    cols = [cnf.new_variable() for _ in range(side)]
    for literal, (row, col) in zip(literals, cycle(product(rows, cols))):
        cnf.add([-literal, row])
        cnf.add([-literal, col])
    at_most_one(cnf, rows)
    at_most_one(cnf, cols)


def encode(board):
    if any(piece.copies is not None for piece in board.tiles.pieces):
        raise tempter.Declined("the pieces must be unlimited")
    cnf, meanings, over = Cnf(), {}, defaultdict(list)
    for shape in board.tiles.shapes:
        for top, left in product(range(board.height), range(board.width)):
            tile = tuple((top + row, left + col) for row, col in shape)
            if all(map(board.is_open, tile)):
                meanings[Place(tile)] = laid = cnf.new_variable()
                for cell in tile:
                    over[cell].append(laid)
    for cell in board.cells():
        cnf.add(over[cell])
        at_most_one(cnf, over[cell])
    return Encoding(cnf, meanings, tiling_from_places)
