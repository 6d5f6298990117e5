"""Unlimited pieces as an exact cover, with the model's own code to turn and flip them.

Mistake: the flip negates both coordinates, which is a half turn. So a piece never appears as its
mirror image.
"""

from itertools import product

import tempter
from tempter.models import Encoding, ExactCover, Place, tiling_from_places


def normal(cells):
    top, left = min(row for row, _ in cells), min(col for _, col in cells)
    return tuple(sorted((row - top, col - left) for row, col in cells))


def orientations(cells):
    found = set()
    for _ in range(2):
        for _ in range(4):
            cells = [(col, -row) for row, col in cells]
            found.add(normal(cells))
        cells = [(-row, -col) for row, col in cells]  # FAULT
    return sorted(found)


def encode(board):
    pieces = board.tiles.pieces
    if board.tiles.no_flips or board.tiles.no_turns or any(p.copies is not None for p in pieces):
        raise tempter.Declined("only free pieces, with no limit")
    options = []
    for piece in pieces:
        for shape in orientations(min(piece.shapes)):
            for top, left in product(range(board.height), range(board.width)):
                tile = tuple((top + row, left + col) for row, col in shape)
                if all(map(board.is_open, tile)):
                    options.append(tile)
    meanings = {Place(tile): i for i, tile in enumerate(options)}
    return Encoding(ExactCover(list(board.cells()), options), meanings, tiling_from_places)
