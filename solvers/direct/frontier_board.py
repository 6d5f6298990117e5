"""`frontier` for boards: tiles and counts by one sweep along the longer side.

A key says which cells, from the current one on in reading order, earlier tiles already cover.
A bare cell must be the first of its tile, so each tiling is met exactly once. Above those bits,
the key tallies the copies laid so far of each piece that has to be counted. With `gaps`, the cells
that stay bare are the copies of one more piece, a single square.
"""

from collections.abc import Iterable
from functools import partial
from math import gcd
from typing import NamedTuple

import numpy as np

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import Cell
from tempter.puzzles.tiles import Piece, Shape
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct import sweep
from tempter.solvers.interface import Limits, Progress, Result

_COVERED = 0
"""The choice at a cell that an earlier tile covers. Choice n lays shape n - 1."""
_KEY_BITS = 63
_MOST_MOVES_IN_A_QUICK_STEP = 2**22
_LEAST_TILE_FOR_PRUNING = 4
"""Smaller tiles leave few dead ends, and looking for those costs more than carrying them along."""


class BoardFrontier(BaseSolver[Board, Tiling]):
    """Decides and counts on boards with one short side."""

    name = "frontier"
    abilities = Ability.COUNT | Ability.LIMIT_COPIES
    dependencies = frozenset({Dependency.SWEEP})

    def polls_deadline(self, puzzle: Board) -> bool:
        return len(puzzle.tiles.shapes) << _key_bits(puzzle) <= _MOST_MOVES_IN_A_QUICK_STEP

    def solve(self, puzzle: Board, limits: Limits) -> Result[Tiling]:
        deadline = limits.start()
        if not _area_adds_up(puzzle):
            return Result.of(puzzle, None, states=0)
        layout = _SweptBoard(puzzle)
        search = sweep.Search(layout.plan(), deadline)
        tiling = None if (choices := search.choices()) is None else layout.tiling(choices)
        return Result.of(puzzle, tiling, states=search.states)

    def count(self, puzzle: Board, limits: Limits, progress: Progress) -> int:
        deadline = limits.start()
        if not _area_adds_up(puzzle):
            return 0
        return sum(sweep.count(_SweptBoard(puzzle).plan(), deadline, progress))


def _area_adds_up(board: Board) -> bool:
    """Say whether the sizes of the tiles could add up to the board's."""
    if board.tiles.use_all and _spare_area(board) < 0:
        return False
    return board.tiles.gaps or board.area % gcd(*map(len, board.tiles.shapes)) == 0


def _spare_area(board: Board) -> int:
    return board.area - sum(piece.size * copies for piece, copies in board.counted_copies().items())


def _counted(board: Board) -> dict[Piece | None, int]:
    """Return the copies of each piece that is tallied. None is the square that stays bare."""
    bare = {None: max(_spare_area(board), 0)} if board.tiles.gaps else {}
    return dict([*board.counted_copies().items(), *bare.items()])


def _reach(board: Board) -> int:
    """Bound the number of bits that stand for cells."""
    longest = max(max(cell) for shape in board.tiles.shapes for cell in shape)
    return longest * (min(board.height, board.width) + 1) + 1


def _key_bits(board: Board) -> int:
    return _reach(board) + sum(copies.bit_length() for copies in _counted(board).values())


class _CopyField(NamedTuple):
    """The bits of a key that count one piece's copies."""

    one: int
    copies: int

    def has_room(self, keys: sweep.Keys) -> sweep.Keys:
        field = (self.one << self.copies.bit_length()) - self.one
        return (keys & field) < self.copies * self.one


def _tallies(board: Board) -> dict[Piece | None, _CopyField]:
    tallies, one = {}, 1 << _reach(board)
    for piece, copies in _counted(board).items():
        tallies[piece] = _CopyField(one, copies)
        one <<= copies.bit_length()
    return tallies


class _SweptBoard:
    """The board, turned if need be so that its rows are short."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._width = min(board.height, board.width)
        self._reach = _reach(board)
        self._turned = board.width > board.height
        self._cells = sorted(map(self._turn, board.cells()))
        piece_of, tallies = board.tiles.piece_by_shape(), _tallies(board)
        turned = {shape: sorted(map(self._turn, shape)) for shape in board.tiles.shapes}
        narrow = [shape for shape in turned if all(col < self._width for _, col in turned[shape])]
        usable = [shape for shape in narrow if piece_of[shape].copies != 0]
        self._shapes = [_from_first(turned[shape]) for shape in usable]
        self._tallies = [tallies.get(piece_of[shape]) for shape in usable]
        self._tile_choices = range(1, len(usable) + 1)
        if board.tiles.gaps:
            self._shapes.append(((0, 0),))
            self._tallies.append(tallies[None])
        self._prunes = min(map(len, self._shapes), default=0) >= _LEAST_TILE_FOR_PRUNING
        self._all_laid = sum(tally.copies * tally.one for tally in tallies.values())
        self._masks = [sum(1 << self._number(cell) for cell in each) for each in self._shapes]

    def plan(self) -> sweep.Sweep:
        return sweep.Sweep(
            steps=[partial(self._moves, index) for index in range(len(self._cells))],
            goal=self._all_laid if self._board.tiles.use_all else 0,
            costs=np.zeros(len(self._shapes) + 1, np.int32),
            branching=max(1, len(self._shapes)),
            key_type=np.int64 if _key_bits(self._board) <= _KEY_BITS else object,
        )

    def tiling(self, choices: list[int]) -> Tiling:
        return Tiling(
            self._laid(self._shapes[choice - 1], cell)
            for cell, choice in zip(self._cells, choices, strict=True)
            if choice in self._tile_choices
        )

    def _moves(self, index: int, keys: sweep.Keys) -> sweep.Moves:
        cell, following = self._cells[index], self._cells[min(index + 1, len(self._cells) - 1)]
        gap = max(1, self._number(following) - self._number(cell))
        is_covered = (keys & 1) == 1
        covered, bare = is_covered.nonzero()[0], (~is_covered).nonzero()[0]
        options, bare_keys = [(_COVERED, 0, covered)], keys[bare]
        shapes = zip(self._shapes, self._masks, self._tallies, strict=True)
        for choice, (shape, mask, tally) in enumerate(shapes, 1):
            if all(map(self._board.is_open, self._laid(shape, cell))):
                fits = ((bare_keys & mask) == 0).nonzero()[0]
                if tally:
                    fits, mask = fits[tally.has_room(bare_keys[fits])], mask + tally.one
                options.append((choice, mask, bare[fits]))
        laid = np.concatenate([keys[fits] + mask for _, mask, fits in options])
        moves = sweep.Moves(
            np.concatenate([fits for _, _, fits in options], dtype=np.int32),
            np.concatenate([np.full(len(fits), choice, np.int32) for choice, _, fits in options]),
            self._moved_on(laid, gap, is_last=cell == following),
        )
        if not self._prunes or cell == following:
            return moves
        alive = (self._walled_in(moves.children, following) == 0).nonzero()[0]
        return sweep.Moves(moves.sources[alive], moves.choices[alive], moves.children[alive])

    def _walled_in(self, keys: sweep.Keys, first: Cell) -> sweep.Keys:
        """Find in each key the bare cells with no bare neighbour, which no tile will cover."""
        width, reach = self._width, self._reach
        ahead = [divmod(self._number(first) + bit, width) for bit in range(reach)]
        floor = _bits(self._board.is_open(self._turn(cell)) for cell in ahead)
        not_leftmost = _bits(col > 0 for _, col in ahead)
        # The last row in reach is not judged, since the cells below it are out of sight.
        judged = (1 << max(reach - width, 0)) - 1
        bare = ~keys & floor
        near = bare & judged
        beside = near << 1 & not_leftmost | (bare & not_leftmost) >> 1
        return near & ~(beside | near << width | bare >> width)

    def _moved_on(self, keys: sweep.Keys, gap: int, is_last: bool) -> sweep.Keys:
        """Shift the cells of the keys. The tallies stay, or go at the end if any will do."""
        if not any(self._tallies):
            return keys >> gap
        covered: sweep.Keys = keys & ((1 << self._reach) - 1)
        keeps_tallies = self._board.tiles.use_all or not is_last
        return (covered >> gap) | (keys - covered) if keeps_tallies else covered >> gap

    def _laid(self, shape: Shape, first: Cell) -> list[Cell]:
        """Return the cells of the board itself that the shape covers."""
        return [self._turn((first[0] + row, first[1] + col)) for row, col in shape]

    def _number(self, cell: Cell) -> int:
        return cell[0] * self._width + cell[1]

    def _turn(self, cell: Cell) -> Cell:
        return cell[::-1] if self._turned else cell


def _bits(flags: Iterable[bool]) -> int:
    return sum(flag << bit for bit, flag in enumerate(flags))


def _from_first(cells: list[Cell]) -> Shape:
    top, left = cells[0]
    return tuple([(row - top, col - left) for row, col in cells])
