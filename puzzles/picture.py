"""A puzzle with a path or a tiling laid over it, as a `Picture`."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.drawing import Picture
from tempter.puzzles.grid import AnyPuzzle, Cell, around
from tempter.puzzles.tiles import shape_of

_LONGEST_LABEL = 4


def picture(puzzle: AnyPuzzle, solution: Any = None, marked: Iterable[Cell] = ()) -> Picture:
    """Picture the puzzle, with a solution laid over it and some cells singled out."""
    bare = Picture(puzzle.rows, marked=frozenset(marked))
    if solution is None:
        return bare
    if isinstance(puzzle, Board):
        return _with_tiling(bare, puzzle, solution)
    path = tuple(solution)
    return replace(
        bare,
        labels={cell: str(step) for step, cell in enumerate(path[1:-1], 1)},
        colours=dict.fromkeys(path, 0),
        links={(min(move), max(move)) for move in pairwise(path)},
    )


def _with_tiling(bare: Picture, board: Board, tiling: Tiling) -> Picture:
    """Lay the tiles. Each shows its number, or the name of its piece if that is limited."""
    piece_of = board.tiles.piece_by_shape()
    colour_of = {piece: colour for colour, piece in enumerate(board.tiles.pieces)}
    labels: dict[Cell, str] = {}
    colours = {} if len(colour_of) > 1 else _unlike_neighbours(tiling)
    for number, tile in enumerate(tiling, 1):
        piece = piece_of.get(shape_of(tile)) if tile else None  # A wrong answer is drawn too.
        name = piece.name[:_LONGEST_LABEL] if piece and piece.copies is not None else ""
        labels.update(dict.fromkeys(tile, name or str(number)))
        if piece and len(colour_of) > 1:
            colours.update(dict.fromkeys(tile, colour_of[piece]))
    links = {(a, b) for tile in tiling for a in tile for b in around(a) if a < b and b in tile}
    return replace(bare, labels=labels, colours=colours, links=links)


def _unlike_neighbours(tiling: Tiling) -> dict[Cell, int]:
    """Colour neighbours differently, where colouring by piece would show nothing."""
    colours: dict[Cell, int] = {}
    for tile in sorted(tiling):
        taken = {colours.get(near) for cell in tile for near in around(cell)}
        colours.update(dict.fromkeys(tile, next(c for c in count() if c not in taken)))
    return colours
