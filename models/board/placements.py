"""A tiling as an exact cover: an item for each open cell, an option for each placement.

A piece that could run out is an item too, which each of its placements holds. Its copies are that
item's capacity, and not items of their own, so exchanging two copies gives no new solution.
"""

from collections.abc import Hashable, Iterator

from tempter.models.cover import ExactCover
from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Place, tiling_from_places
from tempter.puzzles.board import Board, Tile
from tempter.puzzles.tiles import Piece


def count_placements(board: Board, **_: object) -> float:
    """At most how many there are, with a tile of more than three cells counting for more."""
    return board.area * sum(max(len(shape) / 3, 1) for shape in board.tiles.shapes)


@variables_at_most(count_placements)
def encode(board: Board) -> Encoding[ExactCover]:
    """The cover, in which option n means the nth placement."""
    limits = board.limits()
    laid = [(tile, piece) for tile, piece in _placed_pieces(board) if piece.copies != 0]
    options = [(*tile, piece) if piece in limits else tile for tile, piece in laid]
    meanings = {Place(tile): index for index, (tile, _) in enumerate(laid)}

    # If every copy is needed, a piece that has one must be laid, and a search can branch on it.
    needs_all = board.tiles.most_area == board.area
    required = [piece for piece, copies in limits.items() if copies == 1 and needs_all]
    capacities: dict[Hashable, int] = {
        piece: copies for piece, copies in limits.items() if copies and piece not in required
    }
    cover = ExactCover([*board.cells(), *required], options, list(capacities), capacities)
    return Encoding(cover, meanings, tiling_from_places)


def placements(board: Board) -> Iterator[Tile]:
    """Every way to lay one tile on the board, however many copies there are."""
    return (tile for tile, _ in _placed_pieces(board))


def _placed_pieces(board: Board) -> Iterator[tuple[Tile, Piece]]:
    floor, shapes = set(board.cells()), sorted(board.tiles.piece_by_shape().items())
    for top in range(board.height):
        for left in range(board.width):
            for shape, piece in shapes:
                tile = tuple([(top + row, left + col) for row, col in shape])
                if floor.issuperset(tile):
                    yield tile, piece
