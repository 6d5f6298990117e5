"""Both puzzles as integer programmes. Try: --solver examples/systems/with_mathopt.py:maze"""

from ortools.math_opt.python import mathopt
from ortools.math_opt.python.mathopt import fast_sum

from tempter.models import At, Encoding, Place, path_from_positions, tiling_from_places


def maze(maze):
    model = mathopt.Model()
    cells, steps = list(maze.cells()), range(maze.steps + 1)
    at = {At(cell, step): model.add_binary_variable() for cell in cells for step in steps}

    model.add_linear_constraint(at[maze.start, 0] == 1)
    model.add_linear_constraint(at[maze.door, maze.steps] == 1)
    for step in steps:
        model.add_linear_constraint(fast_sum(at[cell, step] for cell in cells) == 1)
    for cell in cells:
        model.add_linear_constraint(fast_sum(at[cell, step] for step in steps) <= 1)
    for cell, step in at:
        if step < maze.steps:
            onward = fast_sum(at[near, step + 1] for near in maze.neighbours(cell))
            model.add_linear_constraint(at[cell, step] <= onward)
    return Encoding(model, at, path_from_positions)


def board(board):
    model = mathopt.Model()
    tiles = [
        tuple((top + row, left + col) for row, col in shape)
        for shape in board.tiles.shapes
        for top in range(board.height)
        for left in range(board.width)
    ]
    fitting = [tile for tile in tiles if all(map(board.is_open, tile))]
    laid = {Place(tile): model.add_binary_variable() for tile in fitting}

    for cell in board.cells():
        covering = fast_sum(laid[place] for place in laid if cell in place.tile)
        model.add_linear_constraint(covering == 1)
    return Encoding(model, laid, tiling_from_places)
