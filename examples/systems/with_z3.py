"""Both puzzles in Z3. Try: --solver examples/systems/with_z3.py:maze"""

import z3

from tempter.models import At, Encoding, Place, path_from_positions, tiling_from_places


def maze(maze):
    cells, steps = list(maze.cells()), range(maze.steps + 1)
    at = {At(cell, step): z3.Bool(f"at {cell} {step}") for cell in cells for step in steps}

    solver = z3.Solver()
    solver.add(at[maze.start, 0])
    solver.add(at[maze.door, maze.steps])
    for step in steps:
        solver.add(z3.AtMost(*(at[cell, step] for cell in cells), 1))
    for cell in cells:
        solver.add(z3.AtMost(*(at[cell, step] for step in steps), 1))
    for cell, step in at:
        if step < maze.steps:
            onward = [at[near, step + 1] for near in maze.neighbours(cell)]
            solver.add(z3.Implies(at[cell, step], z3.Or(onward)))
    return Encoding(solver, at, path_from_positions)


def board(board):
    tiles = [
        tuple((top + row, left + col) for row, col in shape)
        for shape in board.tiles.shapes
        for top in range(board.height)
        for left in range(board.width)
    ]
    laid = {Place(tile): z3.Bool(str(tile)) for tile in tiles if all(map(board.is_open, tile))}

    solver = z3.Solver()
    for cell in board.cells():
        covering = [(laid[place], 1) for place in laid if cell in place.tile]
        solver.add(z3.PbEq(covering, 1) if covering else False)
    return Encoding(solver, laid, tiling_from_places)
