"""Clauses that cover each cell, and that keep each pair of overlapping tiles apart."""

from itertools import combinations

from tempter.models import Cnf, Encoding, Place, tiling_from_places


def encode(board):
    cnf, placed = Cnf(), {}
    for row, col in board.cells():
        for shape in board.tiles.shapes:
            tile = tuple((row + down, col + across - shape[0][1]) for down, across in shape)
            if all(board.is_open(cell) for cell in tile):
                placed[Place(tile)] = cnf.new_variable()
    for cell in board.cells():
        rivals = [variable for (tile,), variable in placed.items() if cell in tile]
        cnf.add(rivals)
        for one, other in combinations(rivals, 2):
            cnf.add([-one, -other])
    return Encoding(cnf, placed, tiling_from_places)
