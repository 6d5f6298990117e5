"""A tiling as an exact cover: an item for each open cell, an option for each placement."""

from collections.abc import Iterator

from tempter.models.cover import ExactCover
from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Place, tiling_from_places
from tempter.puzzles.board import Board, Tile


def count_placements(board: Board, **_: object) -> float:
    """At most how many there are, with a tile of more than three cells counting for more."""
    return board.area * sum(max(len(shape) / 3, 1) for shape in board.tiles.shapes)


@variables_at_most(count_placements)
def encode(board: Board) -> Encoding[ExactCover]:
    tiles = list(placements(board))
    meanings = {Place(tile): index for index, tile in enumerate(tiles)}
    return Encoding(ExactCover(list(board.cells()), tiles), meanings, tiling_from_places)


def placements(board: Board) -> Iterator[Tile]:
    floor = set(board.cells())
    for top in range(board.height):
        for left in range(board.width):
            for shape in board.tiles.shapes:
                tile = tuple([(top + row, left + col) for row, col in shape])
                if floor.issuperset(tile):
                    yield tile
