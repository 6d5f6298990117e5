"""The two facts about a grid that evidence rests on: what can be reached, and where tiles fit."""

from collections.abc import Callable, Iterator

from tempter.puzzles.board import Board, Tile
from tempter.puzzles.grid import Cell, around
from tempter.puzzles.tiles import Shape


def rings(source: Cell, allowed: Callable[[Cell], bool]) -> Iterator[set[Cell]]:
    """The cells that are 0, 1, 2, ... steps from `source`, walking only on allowed ones."""
    # Every step changes the chessboard colour, so it leads one ring out or one ring in.
    inner, ring = set[Cell](), {source}
    while ring:
        yield ring
        inner, ring = ring, set(filter(allowed, {n for cell in ring for n in around(cell)} - inner))


def reachable(source: Cell, allowed: Callable[[Cell], bool]) -> Iterator[Cell]:
    """The allowed cells that can be walked to from the source."""
    return (cell for ring in rings(source, allowed) for cell in ring)


def colour(cell: Cell) -> int:
    """Its colour on a chessboard: 0 or 1."""
    return sum(cell) % 2


def placements(board: Board) -> Iterator[Tile]:
    """Every way to lay one tile on the board."""
    laid = (_laid(shape, shape[0], cell) for cell in board.cells() for shape in board.tiles.shapes)
    return (tile for tile in laid if all(map(board.is_open, tile)))


def placements_over(board: Board, cell: Cell) -> Iterator[Tile]:
    """Every way to lay one tile so that it covers this cell."""
    laid = (_laid(shape, handle, cell) for shape in board.tiles.shapes for handle in shape)
    return (tile for tile in laid if all(map(board.is_open, tile)))


def _laid(shape: Shape, handle: Cell, target: Cell) -> Tile:
    down, across = target[0] - handle[0], target[1] - handle[1]
    return tuple([(row + down, col + across) for row, col in shape])
