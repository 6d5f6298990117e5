"""A plain function that sweeps the board, and visits each state once. This model is right.

A state is the cells that are taken, as bits, the copies that are left, and how many cells may
still stay bare.
"""

from collections import defaultdict


def encode(board):
    rules, cells = board.tiles, list(board.cells())
    bit = {cell: 1 << index for index, cell in enumerate(cells)}
    starting = defaultdict(list)
    for kind, piece in enumerate(rules.pieces):
        for shape in piece.shapes:
            for row, col in cells:
                tile = [(row + r, col + c - shape[0][1]) for r, c in shape]
                if all(cell in bit for cell in tile):
                    starting[bit[row, col]].append((sum(bit[cell] for cell in tile), kind, tile))
    spare = len(cells) - sum(p.size * p.copies for p in rules.pieces) if rules.gaps else 0
    first = 0, tuple(piece.copies for piece in rules.pieces), spare
    stack, seen = [(first, None)], {first}
    while stack:
        (taken, left, spare), trail = stack.pop()
        if taken == (1 << len(cells)) - 1:
            if rules.use_all and any(left):
                continue
            tiles = []
            while trail:
                tile, trail = trail
                tiles.append(tile)
            return tiles
        lowest = ~taken & (taken + 1)
        moves = [((taken | lowest, left, spare - 1), trail)] if spare > 0 else []
        for mask, kind, tile in starting[lowest]:
            if not mask & taken and left[kind] != 0:
                fewer = (*left[:kind], left[kind] and left[kind] - 1, *left[kind + 1 :])
                moves.append(((taken | mask, fewer, spare), (tile, trail)))
        for state, longer in moves:
            if state not in seen:
                seen.add(state)
                stack.append((state, longer))
    return None
