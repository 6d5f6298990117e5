"""The board as an exact cover, with an item for each cell and for each limited piece.

Mistake: the limited pieces are collected from the placements, so under use_all a piece that fits
nowhere is not asked for.
"""

from tempter.models import Encoding, ExactCover, Place, tiling_from_places


def placements(board):
    for shape, piece in board.tiles.piece_by_shape().items():
        for row, col in board.cells():
            tile = tuple((row + r, col + c - shape[0][1]) for r, c in shape)
            if piece.copies != 0 and all(map(board.is_open, tile)):
                yield piece, tile


def encode(board):
    rules, laid = board.tiles, list(placements(board))
    limited = {piece: piece.copies for piece, _ in laid if piece.copies}  # FAULT
    options, meanings = [], {}
    for piece, tile in laid:
        meanings[Place(tile)] = len(options)
        options.append([*tile, piece] if piece in limited else list(tile))
    primary, secondary = [], []
    (secondary if rules.gaps else primary).extend(board.cells())
    (primary if rules.use_all else secondary).extend(limited)
    return Encoding(ExactCover(primary, options, secondary, limited), meanings, tiling_from_places)
