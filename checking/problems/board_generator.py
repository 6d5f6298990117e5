"""Boards for a guided search. Most are built from tiles, and the sparse ones have few tilings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from math import prod
from random import Random

from tempter.checking.problem import Candidate
from tempter.checking.problems.grid import as_candidate
from tempter.checking.problems.layouts import Walls
from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.grid import WALL, around, painted, symmetries
from tempter.puzzles.symmetry import own_symmetries
from tempter.puzzles.tiles import Piece, Rule, TileOptions, TileSet, laid_from, shape_of

_MOST_CELLS_OF_ANY_AREA = 25
"""A SAT solver cannot count, so it would stall on a larger board whose area does not divide."""
_LARGEST_SIDE_FOR_A_NO = 10
_TRIES_TO_USE_ALL = 4


def new_board(rng: Random, side: int, tiles: TileSet) -> Candidate:
    """Return a board whose longer side is this one, or a longer if all its pieces must be laid."""
    for tries in count():
        walls = Walls.random(rng, side + tries // _TRIES_TO_USE_ALL)
        if rng.random() < 0.3 and not tiles.use_all:
            made = _leave(rng, _board(walls.symmetrise(walls.some_symmetry(rng)), tiles))
        else:
            make = rng.choice((_fill, _fill, _fill if tiles.use_all else _leave))
            made = make(rng, _board(walls, tiles))
        if made.case.area and (not tiles.use_all or _uses_all(made)):
            break
    return _vary(rng, made, (), made.size) if tiles.use_all and rng.random() < 0.3 else made


def plain_boards(most: int, tiles: TileSet) -> Iterator[Candidate]:
    """Yield each full rectangle that is small, or whose area could be made of these tiles."""
    sizes = {piece.size for piece in tiles.pieces}
    for height, width in sorted(product(range(1, most + 1), repeat=2), key=prod):
        area = height * width
        is_likely = (
            area == tiles.most_area if tiles.use_all else any(area % size == 0 for size in sizes)
        )
        if is_likely or (area <= _MOST_CELLS_OF_ANY_AREA and not tiles.use_all):
            yield as_candidate(Board.rectangle(height, width, tiles=tiles))


def mutate_board(rng: Random, parent: Candidate, numbers: Sequence[int], most: int) -> Candidate:
    """Return a board that differs a little. Its parent's tiling, if kept, may be a near miss."""
    made = _vary(rng, parent, numbers, most)
    return made if made.case.area else parent


def tighten_board(rng: Random, parent: Candidate) -> Candidate:
    """Return the board less some tiles of its tiling."""
    return rng.choice(list(board_excerpts(parent.case, parent.hint or ())) or [parent])


def board_excerpts(board: Board, tiling: Sequence[Tile] | Tiling) -> Iterator[Candidate]:
    """Yield the board less half of the tiles, or one, or one with its images; and each cropped."""
    tiles = [tile for tile in tiling if all(map(board.is_open, tile))]
    choices = [tiles[: len(tiles) // 2], tiles[len(tiles) // 2 :], []]
    for tile in tiles[:64]:
        images = {frozenset(map(each.of_cell, tile)) for each in own_symmetries(board)}
        choices += [[tile], [other for other in tiles if frozenset(other) in images]]
    for removed in choices:
        gone = {cell for tile in removed for cell in tile}  # In a near miss, tiles may overlap.
        if kept := [tile for tile in tiles if gone.isdisjoint(tile)]:
            left = board.with_rows(painted(board.rows, gone, WALL))
            yield as_candidate(left, Tiling(kept))
            rows, cols = zip(*left.cells(), strict=True)
            cropped = [
                text[min(cols) : max(cols) + 1] for text in left.rows[min(rows) : max(rows) + 1]
            ]
            moved = Tiling([(r - min(rows), c - min(cols)) for r, c in tile] for tile in kept)
            yield as_candidate(left.with_rows(cropped), moved)


def with_rule(rng: Random, made: Candidate, rule: Rule) -> Candidate:
    """Return the board under one more rule, with about as many copies as its tiling lays."""
    board: Board = made.case
    piece_of = board.tiles.piece_by_shape()
    laid = Counter(piece_of.get(shape_of(tile)) for tile in made.hint or ())
    used = [each for each in board.tiles.pieces if laid[each] or rng.random() < 0.3]
    first, *others = rng.sample(used, len(used)) or board.tiles.pieces[:1]

    def limit(piece: Piece) -> Piece:
        return replace(piece, copies=max(laid[piece] + rng.choice((-1, 0, 0, 0, 1)), 1))

    others = [limit(each) if rule is Rule.GAPS or rng.random() < 0.7 else each for each in others]
    options: TileOptions = {"use_all": rule is Rule.USE_ALL, "gaps": rule is Rule.GAPS}
    tiles = TileSet.of_pieces([limit(first), *others], **options)
    return replace(made, case=Board(board.rows, tiles))


def random_tiles(rng: Random) -> TileSet:
    """Return up to three pieces of any shapes, which need not be of one size."""
    pieces = []
    for size in rng.choices(range(1, 6), weights=(1, 4, 4, 3, 2), k=rng.choice((1, 2, 2, 3))):
        cells = [(0, 0)]
        while len(set(cells)) < size:
            cells.append(rng.choice(around(rng.choice(cells))))
        pieces.append(cells)
    return TileSet.of(pieces)


def _board(walls: Walls, tiles: TileSet) -> Board:
    return Board.rectangle(walls.height, walls.width, walls.cells, tiles)


def _vary(rng: Random, parent: Candidate, numbers: Sequence[int], most: int) -> Candidate:
    board: Board = parent.case
    walls = Walls.of(board)
    for _ in range(rng.choice((0, 1, 1, 2, 3))):
        walls = walls.resize(rng, numbers, most) if rng.random() < 0.3 else walls.vary(rng)
    walls = walls.holding(set()) if rng.random() < 0.05 else walls
    changed = _board(walls.keep_a_symmetry(rng, board), board.tiles)
    if rng.random() < 0.2:
        changed = changed.with_rows(rng.choice(list(symmetries(changed.rows))))
    made = rng.choice((_fill, _leave, _leave))(rng, changed)
    return made if made.hint else replace(made, hint=parent.hint)


def _uses_all(made: Candidate) -> bool:
    board: Board = made.case
    piece_of = board.tiles.piece_by_shape()
    laid = Counter(piece_of[shape_of(tile)] for tile in made.hint)
    return all(piece.copies in (None, laid[piece]) for piece in board.tiles.pieces)


def _leave(rng: Random, board: Board) -> Candidate:
    """Leave it for a solver to answer, mostly with a few more holes so that its area divides."""
    if max(board.height, board.width) > _LARGEST_SIDE_FOR_A_NO:
        return _fill(rng, board)
    cells = list(board.cells())
    if not board.tiles.gaps and (len(cells) > _MOST_CELLS_OF_ANY_AREA or rng.random() < 0.8):
        extra = rng.sample(cells, len(cells) % len(rng.choice(board.tiles.shapes)))
        board = board.with_rows(painted(board.rows, extra, WALL))
    return as_candidate(board)


def _fill(rng: Random, board: Board) -> Candidate:
    """Drop tiles where they fit, while copies last. What stays bare becomes holes, or some gaps."""
    bare, tiles = set(board.cells()), []
    skipped = rng.choice((0, 0, 0.1, 0.4))
    piece_of, laid = board.tiles.piece_by_shape(), Counter[Piece]()
    for first in board.cells():
        if first in bare and rng.random() >= skipped:
            shapes = [
                each for each in board.tiles.shapes if laid[piece_of[each]] != piece_of[each].copies
            ]
            if fitting := [each for each in shapes if bare.issuperset(laid_from(first, each))]:
                tiles.append(laid_from(first, shape := rng.choice(fitting)))
                bare.difference_update(tiles[-1])
                laid[piece_of[shape]] += 1
    share = rng.choice((0, 0.5, 0.9)) if board.tiles.gaps else 1
    holes = [cell for cell in sorted(bare) if rng.random() < share]
    return as_candidate(board.with_rows(painted(board.rows, holes, WALL)), Tiling(tiles))
