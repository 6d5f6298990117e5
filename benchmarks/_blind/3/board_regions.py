"""The board as plain backtracking, which gives up when it cuts off a region of a hopeless size.

Mistake: a region's area must be a multiple of the smallest piece's, where the greatest common
divisor of the sizes is meant.
"""

import tempter


def regions(board, bare):
    unseen = set(bare)
    while unseen:
        region = [unseen.pop()]
        for cell in region:
            fresh = unseen.intersection(board.neighbours(cell))
            unseen -= fresh
            region.extend(fresh)
        yield region


def encode(board):
    if any(piece.copies is not None for piece in board.tiles.pieces):
        raise tempter.Declined("the pieces must be unlimited")
    unit = min(piece.size for piece in board.tiles.pieces)  # FAULT
    failed = set()

    def fill(bare):
        if not bare:
            return []
        if bare in failed or any(len(region) % unit for region in regions(board, bare)):
            return None
        top, left = min(bare)
        for shape in board.tiles.shapes:
            tile = [(top + row, left + col - shape[0][1]) for row, col in shape]
            if bare.issuperset(tile) and (rest := fill(bare.difference(tile))) is not None:
                return [tile, *rest]
        failed.add(bare)
        return None

    return fill(frozenset(board.cells()))
