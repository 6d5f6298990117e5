"""A tiling as an exact cover: an item for each open cell, an option for each placement.

A piece whose copies must be counted is an item too, which each of its placements holds. Its copies
are that item's capacity, and not items of their own, so exchanging two gives no new solution.
With `use_all` the piece is a primary item, and with `gaps` the cells are secondary ones.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from tempter.models.cover import ExactCover
from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Place, tiling_from_places
from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.symmetry import Symmetry
from tempter.puzzles.tiles import Piece

Orbit = tuple[Tile, ...]


def count_placements(board: Board, **_: object) -> float:
    """Bound the number of placements, with a tile of more than three cells counting for more."""
    return board.area * sum(max(len(shape) / 3, 1) for shape in board.tiles.shapes)


@variables_at_most(count_placements)
def encode(board: Board) -> Encoding[ExactCover]:
    """Build the cover, in which option n means the nth placement."""
    tiles, counted = board.tiles, board.counted_copies()
    laid = [(tile, piece) for tile, piece in _placed_pieces(board) if piece.copies != 0]
    options = [(*tile, piece) if piece in counted else tile for tile, piece in laid]
    meanings = {Place(tile): index for index, (tile, _) in enumerate(laid)}

    # More copies than cells can never be laid, and a solver's integers may not hold the number.
    copies = {piece: min(most, board.area + 1) for piece, most in counted.items() if most}
    # If every copy is needed, a piece that has one must be laid, and a search can branch on it.
    needs_all = tiles.most_area == board.area
    required = [piece for piece in copies if tiles.use_all or (needs_all and copies[piece] == 1)]
    optional = [piece for piece in copies if piece not in required]
    cells = list(board.cells())
    primary, secondary = ([], cells) if tiles.gaps else (cells, [])
    capacities: dict[Hashable, int] = {piece: most for piece, most in copies.items() if most > 1}
    cover = ExactCover([*primary, *required], options, [*secondary, *optional], capacities)
    return Encoding(cover, meanings, tiling_from_places)


def encode_symmetric(board: Board, symmetry: Symmetry) -> Encoding[ExactCover]:
    """Build a cover whose solutions include all the tilings that the symmetry leaves as they are.

    With a tile, such a tiling has the tile's image, that one's image, and so on: its *orbit*.
    So the options are whole orbits, less those whose tiles overlap. A bare cell is one more piece,
    called None. An orbit may take several copies, and those are only bounded: at most so many
    orbits take n or more. So on a board with `rules` the solutions are still to be verified.
    """
    piece_of: dict[Tile, Piece | None] = dict(_placed_pieces(board))
    copies: dict[Piece | None, int] = dict(board.limits().items())
    orbits = [(orbit, Counter(map(piece_of.get, orbit))) for orbit in _orbits(piece_of, symmetry)]
    if board.tiles.gaps:
        copies[None] = max(board.area - (board.tiles.most_area or 0), 0)
        singles = [(cell,) for cell in board.cells()]
        orbits += [(each, Counter({None: len(each)})) for each in _orbits(singles, symmetry)]
    options, meanings, capacities = list[list[Hashable]](), {}, dict[Hashable, int]()
    for orbit, taken in orbits:
        cells = list(chain.from_iterable(orbit))
        scarce = [piece for piece in taken if piece in copies]
        room = {(p, n): copies[p] // n for p in scarce for n in range(1, taken[p] + 1)}
        if len(set(cells)) == len(cells) and all(room.values()):
            is_laid = None not in taken
            meanings[orbit, is_laid] = len(options)
            options.append([*cells, *room])
            capacities.update(room.items())
    cover = ExactCover(list(board.cells()), options, list(capacities), capacities)
    return Encoding(cover, meanings, _tiling_from_orbits)


def _orbits(tiles: Iterable[Tile], symmetry: Symmetry) -> Iterator[Orbit]:
    for tile in tiles:
        orbit = [tile]
        while (image := tuple(sorted(map(symmetry.of_cell, orbit[-1])))) != tile:
            orbit.append(image)
        if tile == min(orbit):
            yield tuple(orbit)


def _tiling_from_orbits(_: Board, facts: Iterable[tuple[Orbit, bool]]) -> Tiling:
    return Tiling(tile for orbit, is_laid in facts if is_laid for tile in orbit)


def _placed_pieces(board: Board) -> Iterator[tuple[Tile, Piece]]:
    """Yield every way to lay one tile, with its piece, however many copies there are."""
    floor, shapes = set(board.cells()), sorted(board.tiles.piece_by_shape().items())
    for top in range(board.height):
        for left in range(board.width):
            for shape, piece in shapes:
                tile = tuple([(top + row, left + col) for row, col in shape])
                if floor.issuperset(tile):
                    yield tile, piece
