"""L-trominoes in CPMpy: a slot for each tile, with the slots in the order of their 2 x 2 boxes.

Mistake: a box is numbered top * height + left. On a wide board two boxes share a number, and the
strict order then forbids using both.
"""

from itertools import pairwise, product

import cpmpy as cp

import tempter
from tempter.models import Encoding, Place, tiling_from_places


def encode(board):
    if board.tiles != tempter.TileSet.named("l-tromino"):
        raise tempter.Declined("only L-trominoes, with no limit")
    number = {cell: i for i, cell in enumerate(board.cells())}
    tiles, table = [], []
    for top, left, shape in product(range(board.height), range(board.width), board.tiles.shapes):
        tile = tuple((top + row, left + col) for row, col in shape)
        if all(map(board.is_open, tile)):
            box = top * board.height + left  # FAULT
            table.append([len(tiles), box, *(number[cell] for cell in tile)])
            tiles.append(tile)
    if len(number) % 3 or not tiles:
        return Encoding(cp.Model(cp.BoolVal(not number)), {}, tiling_from_places)
    highest = [max(column) for column in zip(*table, strict=True)]
    slots = [[cp.intvar(0, high) for high in highest] for _ in range(len(number) // 3)]
    model = cp.Model([cp.Table(slot, table) for slot in slots])
    model += cp.AllDifferent([cell for slot in slots for cell in slot[2:]])
    for one, other in pairwise(slots):
        model += one[1] < other[1]
    meanings = {Place(t): cp.any([slot[0] == i for slot in slots]) for i, t in enumerate(tiles)}
    return Encoding(model, meanings, tiling_from_places)
