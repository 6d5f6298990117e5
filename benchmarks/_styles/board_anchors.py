"""A Boolean for each shape and each corner at which its box may lie, with linear constraints."""

from ortools.sat.python.cp_model import CpModel

from tempter.models import Encoding


def cells_of(board, anchor):
    number, top, left = anchor
    return [(top + row, left + col) for row, col in board.tiles.shapes[number]]


def tiles(board, anchors):
    return [cells_of(board, anchor) for anchor in anchors]


def encode(board):
    model, laid = CpModel(), {}
    over = {cell: [] for cell in board.cells()}
    for number, shape in enumerate(board.tiles.shapes):
        tall, wide = (max(cell[axis] for cell in shape) for axis in (0, 1))
        for top in range(board.height - tall):
            for left in range(board.width - wide):
                cells = cells_of(board, (number, top, left))
                if any(cell not in over for cell in cells):
                    continue
                laid[number, top, left] = model.new_bool_var("")
                for cell in cells:
                    over[cell].append(laid[number, top, left])
    for variables in over.values():
        model.add(sum(variables) >= 1)
        model.add(sum(variables) <= 1)
    return Encoding(model, laid, tiles)
