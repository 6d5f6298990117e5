"""L-trominoes in Z3, with no variable for a tile. There is no mistake.

A cell is an elbow, or points at a neighbour that is one. An elbow is pointed at from exactly one
side in its row, and from exactly one in its column.
"""

import z3

import tempter
from tempter.models import Encoding, Place, tiling_from_places

SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
ELBOW = 4


def encode(board):
    if board.tiles != tempter.TileSet.named("l-tromino"):
        raise tempter.Declined("only L-trominoes, with no limit")
    solver, meanings = z3.Solver(), {}
    role = {cell: z3.BitVec(f"role{cell}", 3) for cell in board.cells()}

    def has(cell, value):
        return role[cell] == value if cell in role else z3.BoolVal(False)

    for cell in role:
        around = [(cell[0] + down, cell[1] + across) for down, across in SIDES]
        arms = [has(near, side ^ 1) for side, near in enumerate(around)]
        solver.add(z3.ULE(role[cell], ELBOW))
        for side, near in enumerate(around):
            solver.add(z3.Implies(has(cell, side), has(near, ELBOW)))
        solver.add(z3.Implies(has(cell, ELBOW), z3.Xor(arms[0], arms[1])))
        solver.add(z3.Implies(has(cell, ELBOW), z3.Xor(arms[2], arms[3])))
        for one, other in (0, 2), (0, 3), (1, 2), (1, 3):
            tile = tuple(sorted([cell, around[one], around[other]]))
            if all(map(board.is_open, tile)):
                meanings[Place(tile)] = z3.And(arms[one], arms[other])
    return Encoding(solver, meanings, tiling_from_places)
