"""The board as a plain sweep that answers only True or False. It has no mistake.

The bare cells are the bits of an integer, and the sweep starts from the last cell. Under `gaps`,
the cells that stay bare are laid as one more piece, of a single square.
"""


def encode(board):
    rules = board.tiles
    bit = {cell: 1 << index for index, cell in enumerate(board.cells())}
    kinds = [piece.shapes for piece in rules.pieces]
    stock = [piece.copies for piece in rules.pieces]
    if rules.gaps:
        spare = board.area - sum(piece.size * piece.copies for piece in rules.pieces)
        if spare < 0:
            return False
        kinds.append([((0, 0),)])
        stock.append(spare)
    states = {(sum(bit.values()), tuple(stock))}
    for (bottom, right), here in reversed(bit.items()):
        fits = []
        for kind, shapes in enumerate(kinds):
            for shape in shapes:
                down, across = bottom - shape[-1][0], right - shape[-1][1]
                tile = [(row + down, col + across) for row, col in shape]
                if all(cell in bit for cell in tile):
                    fits.append((kind, sum(bit[cell] for cell in tile)))
        following = set()
        for bare, left in states:
            if not bare & here:
                following.add((bare, left))
                continue
            for kind, mask in fits:
                if bare & mask == mask and left[kind] != 0:
                    fewer = left[kind] and left[kind] - 1
                    following.add((bare ^ mask, (*left[:kind], fewer, *left[kind + 1 :])))
        states = following
    return any(not (rules.use_all and any(left)) for _, left in states)
