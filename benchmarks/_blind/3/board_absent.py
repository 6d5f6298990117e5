"""The board as CNF, for any pieces and rules. It has no mistake.

A variable is true where a tile is absent, so each fact is a negative literal. The last copies are
forced by a limit on the absent tiles. Overlaps are forbidden lazily.
"""

from collections import defaultdict
from itertools import combinations, product

from tempter.models import Cnf, Encoding, Place, tiling_from_places


def encode(board):
    cnf, rules, absent, over = Cnf(), board.tiles, {}, defaultdict(list)
    for shape, piece in rules.piece_by_shape().items():
        for top, left in product(range(board.height), range(board.width)):
            tile = tuple((top + row, left + col) for row, col in shape)
            if all(map(board.is_open, tile)):
                absent[Place(tile)] = cnf.new_variable()
                for item in (*tile, piece):
                    over[item].append(Place(tile))
    if not rules.gaps:
        for cell in board.cells():
            cnf.add([-absent[place] for place in over[cell]])
    for piece in rules.pieces:
        if piece.copies is None:
            continue
        own = [absent[place] for place in over[piece]]
        cnf.at_most([-variable for variable in own], piece.copies)
        if rules.use_all and len(own) < piece.copies:
            cnf.add([])
        elif rules.use_all:
            cnf.at_most(own, len(own) - piece.copies)

    def cuts(facts):
        laid, clauses = set(facts), []
        for cell in board.cells():
            if sum(place in laid for place in over[cell]) > 1:
                clauses += [[absent[a], absent[b]] for a, b in combinations(over[cell], 2)]
        return clauses

    meanings = {place: -variable for place, variable in absent.items()}
    return Encoding(cnf, meanings, tiling_from_places, cuts)
