"""The moves of a sweep over a maze: Knuth's Simpath, with brackets for the loose ends.

A key has a *plug* of two bits for each column: the end of a piece of path, if there is one,
in that column's first unsettled cell.

        . . . . .       The settled cells are dots, and the cell in column 2 is next.
        . . 2 3 4       A piece that steps right onto a plug is joined to it at once,
        0 1             which makes a third fewer keys.

Pieces cannot cross, so the two ends of each pair up like brackets.

The invariant: the settled cells hold pieces of path and no loop, and every loose end is a plug.
In the key `( ( ) ) T`, the outer two plugs are the ends of one piece, the inner two are those of
another, and the piece at T comes from the start or the door. To join `(` to the `)` after it would
close a loop, so that move is dropped. To join `)` to a `(` makes two pieces one.

The source is Knuth, The Art of Computer Programming, section 7.1.4, exercise 225.
"""

import numpy as np

from tempter.solvers.compiling import compiled, helper
from tempter.solvers.direct.sweep import Indices, Moves, Words

_OPENS, _CLOSES = 1, 2
_TIED = 3
"""The piece's other end is the start or the door."""

MOST_COLUMNS = 30
FINISHED = 1 << 62
"""The key once the start is joined to the door."""
_PASSED = 1 << 61
"""Set while the next cell is where two ends have been joined."""
_DEAD = -1

# A choice says whether the path visits the cell, and which edges it adds there.
SKIP, VISIT, DOWN, RIGHT = 0, 1, 2, 4


def moves(col: int, exits: int, is_end: bool, keys: Words) -> Moves:
    """The ways to settle a cell that may be left by `exits`, and may be the start or the door."""
    return Moves(*_moves(keys, 2 * col, exits, is_end))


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
def _stepped_right(rest: int, place: int, plug: int) -> int:
    """The key after an end moves into the next cell, which is at `place`."""
    top = rest >> place & 3
    if not top:
        return rest | plug << place
    return _joined(rest & ~(3 << place), place, plug, top) | _PASSED  # `_DEAD` has every bit set.


@helper
def _options(key: int, place: int, exits: int, is_end: bool) -> tuple[int, int, int, int]:
    """A choice and its child, then another. A child that does not exist is `_DEAD`."""
    plug, rest = key >> place & 3, key & ~(3 << place)
    if key & _PASSED:
        return VISIT, _DEAD if is_end else key ^ _PASSED, VISIT, _DEAD
    if plug and is_end:
        return VISIT, _joined(rest, place, plug, _TIED), VISIT, _DEAD
    if plug or is_end:
        onward = _TIED if is_end else plug
        down = rest | onward << place if exits & DOWN else _DEAD
        right = _stepped_right(rest, place + 2, onward) if exits & RIGHT else _DEAD
        return VISIT | DOWN, down, VISIT | RIGHT, right
    if exits == DOWN | RIGHT and key != FINISHED:
        return SKIP, key, VISIT | exits, _stepped_right(rest | _OPENS << place, place + 2, _CLOSES)
    return SKIP, key, VISIT, _DEAD


@compiled("(i8[::1], i8, i8, b1)")
def _moves(keys: Words, place: int, exits: int, is_end: bool) -> tuple[Indices, Indices, Words]:
    sources = np.empty(2 * len(keys), np.int32)
    choices = np.empty(2 * len(keys), np.int32)
    children = np.empty(2 * len(keys), np.int64)
    size = 0
    for source, key in enumerate(keys):
        options = _options(key, place, exits, is_end)
        for choice, child in options[:2], options[2:]:
            sources[size], choices[size], children[size] = source, choice, child
            size += child != _DEAD
    return sources[:size], choices[:size], children[:size]
