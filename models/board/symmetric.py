"""The tilings that a symmetry leaves as they are, as an exact cover.

With a tile, such a tiling has the tile's image, that one's image, and so on: the tile's *orbit*.
So the options are whole orbits, less those whose tiles overlap.
"""

from collections.abc import Hashable, Iterator
from itertools import chain

from tempter.models.board.placements import placements
from tempter.models.cover import ExactCover
from tempter.models.encoding import Encoding
from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.symmetry import Symmetry
from tempter.puzzles.tiles import shape_of

Orbit = tuple[Tile, ...]


def encode(board: Board, symmetry: Symmetry) -> Encoding[ExactCover]:
    """Limits are only relaxed: an orbit counts as one copy, though it may take two or four."""
    limits, piece_of = board.limits(), board.tiles.piece_by_shape()
    options, meanings = list[list[Hashable]](), {}
    for orbit in _orbits(board, symmetry):
        cells, piece = list(chain.from_iterable(orbit)), piece_of[shape_of(orbit[0])]
        if len(set(cells)) == len(cells) and len(orbit) <= limits.get(piece, len(orbit)):
            meanings[orbit] = len(options)
            options.append([*cells, piece] if piece in limits else [*cells])
    capacities: dict[Hashable, int] = {piece: most for piece, most in limits.items() if most}
    cover = ExactCover(list(board.cells()), options, list(capacities), capacities)
    return Encoding(cover, meanings, lambda _, orbits: Tiling(chain.from_iterable(orbits)))


def _orbits(board: Board, symmetry: Symmetry) -> Iterator[Orbit]:
    for tile in placements(board):
        orbit = [tile]
        while (image := tuple(sorted(map(symmetry.of_cell, orbit[-1])))) != tile:
            orbit.append(image)
        if tile == min(orbit):
            yield tuple(orbit)
