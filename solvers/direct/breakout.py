"""A local search that covers a bare cell by force, and lifts whatever tiles lie in the way.

Cells fall *due* one by one, those farthest from a root first, and the search goes on to the next
only when every due cell is covered. A move lays a tile over a bare due cell. Of all such tiles it
takes the one that covers the most weight and bares the least. Such moves carry a gap along:

    . a a b b c c _        d d . b b c c _        d d e e . c c _        d d e e f f . _

A cell that is not due weighs nothing, and a due one weighs more the farther it is from the root.
So gaps run downhill, until they reach cells that are not due yet or meet other gaps, and that
carries an imbalance of area or colour as far as it must go. A cell also gains weight each time it
is found bare, so a gap cannot circle in one hollow for ever.

The invariant is that the tiles never overlap, so when the last cell is covered they are a tiling.
Failing proves nothing. The growing weights are those of Morris's "breakout" method (1993).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempter.puzzles.board import Board
from tempter.solvers.compiling import compiled_for, helper
from tempter.solvers.direct.layout import FlatBoard

Numbers = NDArray[np.int64]

_BARE = -1
_HOLE = -2
_LEAST_WEIGHT = 3
_NOISE = 2
"""Up to this is added to the cost of a move at random, which breaks ties and near ties."""
_NOISE_BY_GAIN = 0.5
"""The noise grows with the weights, or a small board could repeat the same few moves for ever."""
_MEMORY = 3000
"""After so many moves with no progress, the weights that cells have gained are forgotten."""
_MOST_MOVES = 200_000
"""The most moves for one cell that falls due. A few are usual."""


class _BreakoutState(NamedTuple):
    # A pose is a shape, held by one of its cells. The poses of one shape are numbered in a row.
    offsets: Numbers
    """For each pose, how far each cell of the tile is from the one that it is held by."""
    size: Numbers
    held_by: Numbers
    # These have an entry for each cell.
    pose: Numbers
    """That of the tile on the cell, held by that cell; or `_BARE`, or `_HOLE`."""
    turn: Numbers
    """When the cell falls due."""
    height: Numbers
    """Its distance from the root."""
    gained: Numbers
    """How often it was found bare."""
    is_listed: NDArray[np.bool_]
    # These are lists of cells.
    order: Numbers
    gaps: Numbers
    """Holds every due cell that is bare, and some that no longer are."""


class BreakoutSearch:
    """A board, and the search that tiles it. The same board always gets the same moves."""

    def __init__(self, layout: FlatBoard) -> None:
        self._state = _initial_state(layout)

    def run(self) -> int | None:
        """Cover every cell. If that makes no progress, return the cell most often bare of late."""
        state = self._state
        if _cover_all(state, _MOST_MOVES, np.random.default_rng(0)):
            return None
        return int(state.gained.argmax())

    def tiles(self) -> Iterator[list[int]]:
        """Yield the tiles that lie on the board, in reading order."""
        state = self._state
        firsts = np.flatnonzero(np.isin(state.pose, np.flatnonzero(state.held_by == 0)))
        offsets = [row[:size].tolist() for row, size in zip(state.offsets, state.size, strict=True)]
        for first, pose in zip(firsts.tolist(), state.pose[firsts].tolist(), strict=True):
            yield [first + offset for offset in offsets[pose]]


def _initial_state(layout: FlatBoard) -> _BreakoutState:
    poses = [(shape, place) for shape in layout.shapes for place in range(len(shape))]
    offsets = np.zeros((len(poses), max(map(len, layout.shapes))), np.int64)
    for row, (shape, place) in zip(offsets, poses, strict=True):
        row[: len(shape)] = np.subtract(shape, shape[place])
    rings = [ring for part in layout.parts() for ring in reversed(list(enumerate(part)))]
    order = np.array([cell for _, ring in rings for cell in ring], np.int64)
    pose, turn, height = np.full((3, len(layout.text)), _HOLE, np.int64)
    pose[order], turn[order] = _BARE, np.arange(len(order))
    height[order] = [distance for distance, ring in rings for _ in ring]
    return _BreakoutState(
        offsets=offsets,
        size=np.array([len(shape) for shape, _ in poses], np.int64),
        held_by=np.array([place for _, place in poses], np.int64),
        pose=pose,
        turn=turn,
        height=height,
        gained=np.zeros_like(pose),
        is_listed=np.zeros(len(pose), np.bool_),
        order=order,
        gaps=np.zeros_like(order),
    )


@helper
def _weight(state: _BreakoutState, cell: int, now: int) -> int:
    if state.turn[cell] > now:
        return 0
    above_the_front = state.height[cell] - state.height[state.order[now]]
    return int(_LEAST_WEIGHT + above_the_front + state.gained[cell])


@helper
def _cost(state: _BreakoutState, cell: int, pose: int, now: int) -> float:
    """Return the weight that laying this tile would bare, less what it would cover."""
    for place in range(state.size[pose]):
        if state.pose[cell + state.offsets[pose, place]] == _HOLE:
            return np.inf
    cost = 0
    for place in range(state.size[pose]):
        under = cell + state.offsets[pose, place]
        cost -= _weight(state, under, now)
        lifted = state.pose[under]
        is_new = lifted != _BARE
        for earlier in range(place):
            is_new = is_new and not _share_a_tile(state, under, cell + state.offsets[pose, earlier])
        if is_new:
            for other in range(state.size[lifted]):
                cost += _weight(state, under + state.offsets[lifted, other], now)
    return cost


@helper
def _share_a_tile(state: _BreakoutState, covered: int, other: int) -> bool:
    if state.pose[other] == _BARE:
        return False
    first = covered + state.offsets[state.pose[covered], 0]
    return bool(first == other + state.offsets[state.pose[other], 0])


@helper
def _lay_by_force(state: _BreakoutState, cell: int, pose: int, now: int, gaps: int) -> int:
    """Lay the tile, list the due cells that it bares, and return the list's new length."""
    for place in range(state.size[pose]):
        under = cell + state.offsets[pose, place]
        lifted = state.pose[under]
        if lifted != _BARE:
            for other in range(state.size[lifted]):
                bared = under + state.offsets[lifted, other]
                state.pose[bared] = _BARE
                if state.turn[bared] <= now and not state.is_listed[bared]:
                    state.gaps[gaps], state.is_listed[bared] = bared, True
                    gaps += 1
        state.pose[under] = pose - state.held_by[pose] + place
    return gaps


@compiled_for(_initial_state(FlatBoard(Board("X"))), 0, np.random.default_rng(0))
def _cover_all(state: _BreakoutState, most_moves: int, random: np.random.Generator) -> bool:
    """Search until every cell is covered, and say whether that happened."""
    for now in range(len(state.order)):
        state.gaps[0], gaps, moves = state.order[now], 1, 0
        while gaps:
            drawn = int(random.random() * gaps)
            cell = state.gaps[drawn]
            gaps -= 1
            state.gaps[drawn], state.is_listed[cell] = state.gaps[gaps], False
            if state.pose[cell] != _BARE:
                continue
            state.gained[cell] += 1
            best, least, noise = _BARE, np.inf, _NOISE + _NOISE_BY_GAIN * state.gained[cell]
            for pose in range(len(state.size)):
                cost = _cost(state, cell, pose, now) + noise * random.random()
                if cost < least:
                    best, least = pose, cost
            if best == _BARE or moves == most_moves:
                return False
            gaps = _lay_by_force(state, cell, best, now, gaps)
            moves += 1
            if moves % _MEMORY == 0:
                for each in state.order:
                    state.gained[each] = 0
    return True
