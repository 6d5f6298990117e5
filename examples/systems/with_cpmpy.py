"""Both puzzles in CPMpy. Try: --solver examples/systems/with_cpmpy.py:maze"""

import cpmpy as cp

from tempter.models import At, Encoding, Place, path_from_positions, tiling_from_places


def maze(maze):
    cells = list(maze.cells())
    number = {cell: index for index, cell in enumerate(cells)}
    moves = [[number[cell], number[near]] for cell in cells for near in maze.neighbours(cell)]
    path = [cp.intvar(0, len(cells) - 1) for _ in range(maze.steps + 1)]

    model = cp.Model()
    model += path[0] == number[maze.start]
    model += path[-1] == number[maze.door]
    model += cp.AllDifferent(path)
    for step in range(maze.steps):
        model += cp.Table(path[step : step + 2], moves) if moves else False

    at = {At(cell, step): (here, number[cell]) for step, here in enumerate(path) for cell in cells}
    return Encoding(model, at, path_from_positions)


def board(board):
    cells = list(board.cells())
    tiles = [
        tuple((top + row, left + col) for row, col in shape)
        for shape in board.tiles.shapes
        for top in range(board.height)
        for left in range(board.width)
    ]
    laid = {Place(tile): cp.boolvar() for tile in tiles if all(map(board.is_open, tile))}

    model = cp.Model()
    for cell in cells:
        model += cp.sum([laid[place] for place in laid if cell in place.tile]) == 1
    return Encoding(model, laid, tiling_from_places)
