"""The board as an exact cover, for any pieces and rules.

Mistake: limited pieces are gathered from the placements. So a piece that fits nowhere gets no item,
although `use_all` demands that it be laid.
"""

from tempter.models import Encoding, ExactCover, Place, tiling_from_places


def encode(board):
    rules, options, meanings = board.tiles, [], {}
    for shape, piece in rules.piece_by_shape().items():
        for top in range(board.height):
            for left in range(board.width):
                tile = tuple((top + row, left + col) for row, col in shape)
                if piece.copies != 0 and all(map(board.is_open, tile)):
                    meanings[Place(tile)] = len(options)
                    options.append(list(tile) if piece.copies is None else [*tile, piece])
    limited = [piece for piece in rules.pieces if piece.copies]
    stock = {p: p.copies for p in limited if any(p in option for option in options)}  # FAULT
    primary, secondary = [], []
    (secondary if rules.gaps else primary).extend(board.cells())
    (primary if rules.use_all else secondary).extend(stock)
    cover = ExactCover(primary, options, secondary, stock)
    return Encoding(cover, meanings, tiling_from_places)
