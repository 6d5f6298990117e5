"""L-trominoes as a plain function: fill full strips with 2 x 3 blocks, and search the rest.

Mistake: two full rows at the top can be tiled by themselves, but the rest of the board may need
tiles that reach into them. The strip is never given back.
"""

import tempter


def search(bare, shapes, failed):
    if not bare:
        return []
    if bare not in failed:
        row, col = min(bare)
        for shape in shapes:
            tile = [(row + r - shape[0][0], col + c - shape[0][1]) for r, c in shape]
            if bare.issuperset(tile):
                rest = search(bare.difference(tile), shapes, failed)
                if rest is not None:
                    return [tile, *rest]
        failed.add(bare)
    return None


def encode(board):
    if board.tiles != tempter.TileSet.named("l-tromino"):
        raise tempter.Declined("only L-trominoes, with no limit")
    bare, tiles, top = frozenset(board.cells()), [], 0
    if len(bare) % 3:
        return None
    while board.width % 3 == 0 and board.height - top >= 6:
        strip = {(row, col) for row in (top, top + 1) for col in range(board.width)}
        if not strip <= bare:
            break
        for left in range(0, board.width, 3):
            tiles.append([(top, left), (top, left + 1), (top + 1, left)])
            tiles.append([(top, left + 2), (top + 1, left + 1), (top + 1, left + 2)])
        bare, top = bare - strip, top + 2
    rest = search(bare, board.tiles.shapes, set())
    return None if rest is None else tiles + rest  # FAULT
