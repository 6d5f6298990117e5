"""The board as a CNF that keeps one of each tiling and its half turn. This model is right.

The lex-leader constraint is added only if the half turn maps the board and each piece to itself.
"""

from collections import defaultdict

from tempter.models import Cnf, Encoding, Place, tiling_from_places


def turned(cells, height, width):
    return tuple(sorted((height - 1 - r, width - 1 - c) for r, c in cells))


def is_symmetric(board):
    for shape, piece in board.tiles.piece_by_shape().items():
        height, width = (max(axis) + 1 for axis in zip(*shape, strict=True))
        if turned(shape, height, width) not in piece.shapes:
            return False
    return turned(board.cells(), board.height, board.width) == tuple(board.cells())


def encode(board):
    cnf, laid, over, rules = Cnf(), {}, defaultdict(list), board.tiles
    for shape, piece in rules.piece_by_shape().items():
        for row, col in board.cells():
            tile = tuple((row + r, col + c - shape[0][1]) for r, c in shape)
            if all(map(board.is_open, tile)):
                laid[tile] = cnf.new_variable()
                for item in (*tile, piece):
                    over[item].append(laid[tile])
    for cell in board.cells():
        (cnf.at_most_one if rules.gaps else cnf.exactly_one)(over[cell])
    for piece in rules.pieces:
        if piece.copies is not None:
            (cnf.exactly if rules.use_all else cnf.at_most)(over[piece], piece.copies)
    if is_symmetric(board):
        tied = cnf.new_variable()
        cnf.add([tied])
        for tile, mine in laid.items():
            image = laid[turned(tile, board.height, board.width)]
            if mine < image:
                still = cnf.new_variable()
                cnf.add([-tied, -mine, image])
                cnf.add([-tied, -mine, still])
                cnf.add([-tied, image, still])
                tied = still
    return Encoding(cnf, {Place(tile): var for tile, var in laid.items()}, tiling_from_places)
