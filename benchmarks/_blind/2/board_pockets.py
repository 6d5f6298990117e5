"""A backtracking tiler that gives up when a pocket of bare cells has an impossible area.

Mistake: the area must divide by the smallest piece's size, where the sizes' gcd is meant.
"""

import tempter


def pockets(board, bare):
    bare = set(bare)
    while bare:
        stack, area = [bare.pop()], 0
        while stack:
            area += 1
            for near in board.neighbours(stack.pop()):
                if near in bare:
                    bare.remove(near)
                    stack.append(near)
        yield area


def encode(board):
    rules = board.tiles
    if rules.use_all or rules.gaps:
        raise tempter.Declined("copies are only an upper limit here")
    left = {piece: board.area if piece.copies is None else piece.copies for piece in rules.pieces}
    unit = min(piece.size for piece in rules.pieces)  # FAULT

    def fill(bare):
        if not bare:
            return []
        if any(area % unit for area in pockets(board, bare)):
            return None
        row, col = min(bare)
        for shape, piece in rules.piece_by_shape().items():
            tile = [(row + r, col + c - shape[0][1]) for r, c in shape]
            if left[piece] and bare.issuperset(tile):
                left[piece] -= 1
                rest = fill(bare.difference(tile))
                left[piece] += 1
                if rest is not None:
                    return [tile, *rest]
        return None

    return fill(frozenset(board.cells()))
