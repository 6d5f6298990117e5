"""Covers and boards with known answers, for the tests and the benchmarks."""

from itertools import product
from random import Random

from tempter import Board
from tempter.models import ExactCover
from tempter.puzzles.tiles import named_tiles


def queens(side):
    """A queen on each row and column, and at most one on each diagonal."""
    lines = list(product("rc", range(side)))
    diagonals = list(product("ab", range(2 * side - 1)))
    squares = product(range(side), repeat=2)
    options = [[("r", r), ("c", c), ("a", r + c), ("b", r - c + side - 1)] for r, c in squares]
    return ExactCover(lines, options, diagonals)


def holed(tiles, side, share, seed):
    """A board that has a tiling, since it is made by laying random tiles in reading order.

    A cell becomes a hole if no tile fits there, and otherwise with the chance `share`.
    """
    random = Random(f"{tiles} {side} {share} {seed}")
    shapes = named_tiles(tiles).shapes
    shapes = sorted([(r, c - shape[0][1]) for r, c in shape] for shape in shapes)
    bare, holes = set(product(range(side), repeat=2)), []
    for row, col in sorted(bare):
        if (row, col) in bare:
            laid = ([(row + r, col + c) for r, c in shape] for shape in shapes)
            fitting = list(filter(bare.issuperset, laid))
            if fitting and random.random() >= share:
                bare.difference_update(random.choice(fitting))
            else:
                bare.remove((row, col))
                holes.append((row, col))
    return Board.rectangle(side, side, holes, tiles)
