"""Any pieces as a CNF, with the half turn broken as a symmetry. There is no mistake.

If a half turn leaves the holes and every piece's placements as they are, a tiling is kept only
if it is lexicographically no greater than its image.
"""

from collections import defaultdict
from itertools import product

from tempter.models import Cnf, Encoding, Place, tiling_from_places


def encode(board):
    def turned(cells):
        return tuple(sorted((board.height - 1 - r, board.width - 1 - c) for r, c in cells))

    cnf, laid, over = Cnf(), {}, defaultdict(list)
    for shape, piece in board.tiles.piece_by_shape().items():
        for top, left in product(range(board.height), range(board.width)):
            tile = tuple((top + row, left + col) for row, col in shape)
            if all(map(board.is_open, tile)):
                laid[tile] = cnf.new_variable()
                for item in (*tile, piece):
                    over[item].append(laid[tile])
    for cell in board.cells():
        cnf.at_most_one(over[cell])
        if not board.tiles.gaps:
            cnf.add(over[cell])
    for piece in board.tiles.pieces:
        if piece.copies is not None:
            count = cnf.exactly if board.tiles.use_all else cnf.at_most
            count(over[piece], piece.copies)

    same_holes = all(map(board.is_open, turned(board.cells())))
    same_pieces = all(
        turned(shape) in {shifted(other, turned(shape)) for other in piece.shapes}
        for shape, piece in board.tiles.piece_by_shape().items()
    )
    if same_holes and same_pieces:
        equal = cnf.new_variable()
        cnf.add([equal])
        for tile, mine in laid.items():
            image, still = laid[turned(tile)], cnf.new_variable()
            if image != mine:
                cnf.add([-equal, -mine, image])
                cnf.add([-equal, -mine, still])
                cnf.add([-equal, image, still])
                equal = still
    return Encoding(cnf, {Place(tile): x for tile, x in laid.items()}, tiling_from_places)


def shifted(shape, onto):
    down, across = onto[0][0] - shape[0][0], onto[0][1] - shape[0][1]
    return tuple((row + down, col + across) for row, col in shape)
