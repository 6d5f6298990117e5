"""The moves of a sweep over a maze: Knuth's Simpath, with brackets for the loose ends.

Pieces of path cross the line between the settled cells and the rest at *plugs*, two bits each:

        . . . . .       Before the cell * in column c, plug c is its left side and
        . . ┌─3─4─5     plug c + 1 its top. Afterwards they are its bottom and right.
      ─0─1─2* . .

Pieces cannot cross, so the two ends of each pair up like brackets.
"""

import numpy as np

from tempter.solvers.direct.compiling import compiled, helper
from tempter.solvers.direct.sweep import Moves
from tempter.solvers.direct.sweep_loops import Indices, Words

_OPENS, _CLOSES = 1, 2
_TIED = 3
"""The piece's other end is the start or the door."""

MOST_COLUMNS = 30
FINISHED = 1 << 62
"""The key once the start is joined to the door."""
_DEAD = -1

# A choice says whether the path visits the cell, and which edges it adds there.
SKIP, VISIT, DOWN, RIGHT = 0, 1, 2, 4


def moves(col: int, new_row: bool, exits: int, is_end: bool, keys: Words) -> Moves:
    """The ways to settle a cell that may be left by `exits`, and may be the start or the door."""
    return Moves(*_moves(keys, 2 * col, 2 * new_row, exits, is_end))


@helper
def _partner(plugs: int, place: int, bracket: int) -> int:
    """The place of the other end, for a bracket that has been taken from this cell."""
    direction, depth = (2 if bracket == _OPENS else -2), 1
    while depth:
        place += direction
        plug = plugs >> place & 3
        depth += (plug == bracket) - (plug == _OPENS + _CLOSES - bracket)
    return place


@helper
def _joined(rest: int, place: int, left: int, top: int) -> int:
    """The key after two ends meet in a cell. `rest` is the key without them."""
    if left == top == _TIED:
        return _DEAD if rest else FINISHED
    if left == _OPENS and top == _CLOSES:
        return _DEAD  # The ends of one piece: it would be a loop.
    if left == _CLOSES and top == _OPENS:
        return rest
    far = _partner(rest, place, min(left, top))
    return rest & ~(3 << far) | max(left, top) << far


@helper
def _options(key: int, place: int, exits: int, is_end: bool) -> tuple[int, int, int, int]:
    """A choice and its child, then another. A child that does not exist is `_DEAD`."""
    left, top, rest = key >> place & 3, key >> place + 2 & 3, key & ~(15 << place)
    plug = left | top
    if left and top:
        return VISIT, _DEAD if is_end else _joined(rest, place, left, top), VISIT, _DEAD
    if plug and is_end:
        return VISIT, _joined(rest, place, plug, _TIED), VISIT, _DEAD
    if plug or is_end:
        onward = _TIED if is_end else plug
        down = rest | onward << place if exits & DOWN else _DEAD
        right = rest | onward << place + 2 if exits & RIGHT else _DEAD
        return VISIT | DOWN, down, VISIT | RIGHT, right
    if exits == DOWN | RIGHT and key != FINISHED:
        return SKIP, key, VISIT | exits, rest | (_OPENS | _CLOSES << 2) << place
    return SKIP, key, VISIT, _DEAD


@compiled("(i8[::1], i8, i8, i8, b1)")
def _moves(
    keys: Words, place: int, shift: int, exits: int, is_end: bool
) -> tuple[Indices, Indices, Words]:
    sources = np.empty(2 * len(keys), np.int32)
    choices = np.empty(2 * len(keys), np.int32)
    children = np.empty(2 * len(keys), np.int64)
    size = 0
    for source, key in enumerate(keys):
        aligned = key if key == FINISHED else key << shift
        options = _options(aligned, place, exits, is_end)
        for choice, child in options[:2], options[2:]:
            sources[size], choices[size], children[size] = source, choice, child
            size += child != _DEAD
    return sources[:size], choices[:size], children[:size]
