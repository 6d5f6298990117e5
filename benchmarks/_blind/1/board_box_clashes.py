"""L-trominoes as a CNF: every cell is covered, and tiles in nearby 2 x 2 boxes must not overlap.

Mistake: each box is compared with the later boxes that it touches, but the one below and to the
left is forgotten.
"""

from itertools import product

import tempter
from tempter.models import Cnf, Encoding, Place, tiling_from_places

LATER = [(0, 0), (0, 1), (1, 0), (1, 1)]  # FAULT


def encode(board):
    if board.tiles != tempter.TileSet.named("l-tromino"):
        raise tempter.Declined("only L-trominoes, with no limit")
    cnf, boxes, laid = Cnf(), {}, {}
    for top, left in product(range(board.height - 1), range(board.width - 1)):
        square = list(product((top, top + 1), (left, left + 1)))
        tiles = [tuple(cell for cell in square if cell != spare) for spare in square]
        boxes[top, left] = [tile for tile in tiles if all(map(board.is_open, tile))]
        for tile in boxes[top, left]:
            laid[tile] = cnf.new_variable()
    for cell in board.cells():
        cnf.add([literal for tile, literal in laid.items() if cell in tile])
    for (top, left), tiles in boxes.items():
        for down, across in LATER:
            for one, other in product(tiles, boxes.get((top + down, left + across), [])):
                if one != other and set(one) & set(other):
                    cnf.add([-laid[one], -laid[other]])
    return Encoding(cnf, {Place(tile): x for tile, x in laid.items()}, tiling_from_places)
