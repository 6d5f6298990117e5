"""Boards for a guided search. Most are built from tiles, and the sparse ones have few tilings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from tempter.checking.breeding import Breeder, Candidate, Walls, portions
from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.grid import WALL, painted, symmetries
from tempter.puzzles.symmetry import own_symmetries
from tempter.puzzles.tiles import (
    L_TROMINO,
    TILE_NAMES,
    Piece,
    TileSet,
    laid_from,
    named_tiles,
    shape_of,
)
from tempter.solvers.interface import AnyResult

_MOST_CELLS_OF_ANY_AREA = 25
"""A SAT solver cannot count, so it would stall on a larger board whose area does not divide."""


@dataclass(frozen=True)
class BoardBreeder(Breeder[Board, Tiling]):
    """Each method is described in `Breeder`. A new board takes any one of the `tile_sets`."""

    tile_sets: tuple[TileSet, ...]

    @classmethod
    def heeding(cls, results: Callable[[Board], Sequence[AnyResult]]) -> Self:
        """With every named tile set, unless the solvers are written for L-trominoes alone.

        Such a solver tiles three cells in an L whatever the tiles, or it balks at dominoes.
        """
        bent, straight = (results(Board(rows, "domino")) for rows in ("../.X", "../XX"))
        heeds = all(each.answer == "NO" for each in bent) and all(
            each.answer != "UNKNOWN" for each in straight
        )
        return cls(tuple(map(named_tiles, TILE_NAMES)) if heeds else (L_TROMINO,))

    def remarks(self, failing: Board | None) -> list[str]:
        own = self.tile_sets[0]
        if failing is None:
            return [f"The tiles were: {', '.join(each.name for each in self.tile_sets)}."]
        advice = f"For a solver that is meant for {own.name} alone, name those tiles."
        return [] if failing.tiles == own else [f"The tiles are: {failing.tiles.name}. {advice}"]

    def fresh(self, rng: Random, side: int) -> Candidate[Board, Tiling]:
        tiles = self.tile_sets[0] if rng.random() < 0.6 else rng.choice(self.tile_sets)
        walls = Walls.random(rng, side)
        if rng.random() < 0.3:
            walls = walls.made_symmetric(rng, walls.some_symmetry(rng))
            return _as_it_is(rng, _board(walls, tiles))
        return rng.choice((_filled, _filled, _as_it_is))(rng, _board(walls, tiles))

    def mutated(self, rng: Random, puzzle: Board) -> Candidate[Board, Tiling]:
        walls = Walls.of(puzzle)
        for _ in range(rng.choice((0, 1, 1, 2, 3))):
            walls = walls.varied(rng)
        board = _board(walls.as_symmetric_as(rng, puzzle), puzzle.tiles)
        if rng.random() < 0.2:
            board = board.with_rows(rng.choice(list(symmetries(board.rows))))
        return rng.choice((_filled, _as_it_is, _as_it_is))(rng, board)

    def narrowed(self, candidate: Candidate[Board, Tiling]) -> Iterator[Candidate[Board, Tiling]]:
        board = candidate.puzzle
        tiles = list(candidate.solution or ())

        def mirrors(tile: Tile) -> list[Tile]:
            images = {frozenset(map(each.of_cell, tile)) for each in own_symmetries(board)}
            return [other for other in tiles if frozenset(other) in images]

        for removed in portions(tiles, mirrors):
            rows = painted(board.rows, (cell for tile in removed for cell in tile), WALL)
            kept = Tiling(tile for tile in tiles if tile not in removed)
            yield Candidate(board.with_rows(rows), kept)


class SquareBreeder(Breeder[Board, Tiling]):
    """Only the exercise's own boards: a square of side 2^k with one hole."""

    def fresh(self, rng: Random, side: int) -> Candidate[Board, Tiling]:
        side = 1 << (side.bit_length() - 1)
        return Candidate(Board.rectangle(side, side, [(rng.randrange(side), rng.randrange(side))]))

    def mutated(self, rng: Random, puzzle: Board) -> Candidate[Board, Tiling]:
        side, ((row, col),) = puzzle.height, puzzle.holes
        hole = rng.choice([(row, rng.randrange(side)), (rng.randrange(side), col), (col, row)])
        return Candidate(Board.rectangle(side, side, [hole]))

    def narrowed(self, candidate: Candidate[Board, Tiling]) -> Iterator[Candidate[Board, Tiling]]:
        return iter(())


def _board(walls: Walls, tiles: TileSet) -> Board:
    return Board.rectangle(walls.height, walls.width, walls.cells, tiles)


def _as_it_is(rng: Random, board: Board) -> Candidate[Board, Tiling]:
    """Left for a solver to answer, mostly with a few more holes so that its area divides."""
    cells = list(board.cells())
    if len(cells) > _MOST_CELLS_OF_ANY_AREA or rng.random() < 0.8:
        extra = rng.sample(cells, len(cells) % len(rng.choice(board.tiles.shapes)))
        board = board.with_rows(painted(board.rows, extra, WALL))
    return Candidate(board)


def _filled(rng: Random, board: Board) -> Candidate[Board, Tiling]:
    """Tiles are dropped where they fit, while copies last. What stays bare becomes holes."""
    bare, tiles = set(board.cells()), []
    skipped = rng.choice((0, 0, 0.1, 0.4))
    piece_of, laid = board.tiles.piece_by_shape(), Counter[Piece]()
    for first in board.cells():
        tried = (laid_from(first, shape) for shape in board.tiles.shapes)
        fitting = list(filter(bare.issuperset, tried))
        if board.tiles.is_limited:
            pieces = [(tile, piece_of[shape_of(tile)]) for tile in fitting]
            fitting = [tile for tile, piece in pieces if laid[piece] != piece.copies]
        if fitting and rng.random() >= skipped:
            tiles.append(rng.choice(fitting))
            bare.difference_update(tiles[-1])
            laid[piece_of[shape_of(tiles[-1])]] += 1
    return Candidate(board.with_rows(painted(board.rows, bare, WALL)), Tiling(tiles))
