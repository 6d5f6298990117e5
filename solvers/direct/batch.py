"""The bitboard search, compiled, for answering very many small mazes at once.

One depth-first search settles all the lengths that are asked of a layout. Sets of cells and sets of
lengths are both single words, so a node costs a few dozen instructions.

The invariant: `found` holds only lengths that have a path, and a branch is left only if no length
that is still `missing` lies in its `reach`. That runs from the shortest way home to a bound by
colours, so when the search ends, whatever is still missing has no path.

On the open 3x3 maze from corner to corner, the root finds 4 as its distance, and has the reach 4 to
8. Walks that stray add 6 and 8. Then nothing in reach is missing, and the search ends with most of
the twelve paths unseen. For sets as words see Knuth, The Art of Computer Programming, 7.1.3.
"""

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tempter.puzzles.errors import each_of, wrong_argument
from tempter.puzzles.grid import Rows
from tempter.puzzles.maze import Maze
from tempter.solvers.compiling import compiled, helper
from tempter.solvers.direct import bitboard
from tempter.solvers.interface import Limits, Undecided

Lengths = int
"""A set of lengths: bit T stands for T steps."""
Words = NDArray[np.int64]

_BITS = 63
_EVERY_LENGTH = 2**_BITS - 1
_GAVE_UP = -1
_MAZES_AT_ONCE = 8192
# Compiled code cannot see Ctrl-C, so it comes back after about a tenth of a second.
_MOST_NODES = 2_000_000
_SEEN_BITS = 10
_SCATTER = 0x2545F4914F6CDD1D
"""Any odd number with well mixed bits would do."""
_MOST_CELLS_FOR_EVERY_LENGTH = 64
"""Up to here all the lengths cost little more than one, and the next T may be for the same rows."""
_START, _DOOR, _WALL, _END_OF_ROW, _END_OF_MAZE = b"SDX/\n"


def decide(mazes: Iterable[Maze]) -> list[bool]:
    """Whether each maze has a path of its T steps.

    >>> decide([Maze("S./.D", steps) for steps in (1, 2, 3)])
    [False, True, False]
    """
    answers: list[bool] = []
    for chunk in _chunks(mazes):
        layouts, firsts, steps = _runs(chunk)
        wanted = 1 << np.minimum(steps, _BITS) & _EVERY_LENGTH
        found = _search_all(layouts, np.bitwise_or.reduceat(wanted, firsts))
        found = found.repeat(np.diff(firsts, append=len(chunk)))
        feasible = found & wanted != 0
        for index in np.flatnonzero(found == _GAVE_UP):
            if (maze := chunk[index]).area <= _MOST_CELLS_FOR_EVERY_LENGTH:
                feasible[index] = maze.steps in _lengths_without_the_batch(maze.rows)
            else:
                feasible[index] = _has_path(maze)
        answers += feasible.tolist()
    return answers


def feasible_lengths(mazes: Iterable[Maze]) -> list[tuple[int, ...]]:
    """For each maze, every T that has a path, rising. The maze's own T is ignored.

    >>> feasible_lengths([Maze("S../.../..D", 0), Maze("SXD", 0)])
    [(4, 6, 8), ()]
    """
    answers: list[tuple[int, ...]] = []
    for chunk in _chunks(mazes):
        layouts, firsts, _ = _runs(chunk)
        found = _search_all(layouts, np.full(len(layouts), _EVERY_LENGTH))
        found = found.repeat(np.diff(firsts, append=len(chunk)))
        answers += [
            _lengths_without_the_batch(maze.rows) if lengths == _GAVE_UP else _listed(lengths)
            for maze, lengths in zip(chunk, found.tolist(), strict=True)
        ]
    return answers


def _chunks(mazes: Iterable[Maze]) -> Iterator[list[Maze]]:
    rest = each_of("mazes", "a list of mazes", mazes)
    while chunk := list(islice(rest, _MAZES_AT_ONCE)):
        yield chunk


def _runs(mazes: list[Maze]) -> tuple[list[Rows], Words, Words]:
    """Group the mazes that follow each other with one layout, which one search answers."""
    layouts, firsts, steps, last = [], [], list[int](), None
    try:
        for maze in mazes:
            if maze.rows is not last:
                last = maze.rows
                layouts.append(last)
                firsts.append(len(steps))
            steps.append(maze.steps)
    except AttributeError:  # To ask each for its type would add a tenth to the time.
        raise wrong_argument("each of the mazes", "a Maze", maze) from None
    return layouts, _words(firsts), _words(steps)


def _words(numbers: list[int]) -> Words:
    """Make an array of words, three times as quickly as `np.array`."""
    return np.frombuffer(struct.pack(f"{len(numbers)}q", *numbers), np.int64)


@lru_cache(maxsize=4096)
def _listed(lengths: Lengths) -> tuple[int, ...]:
    return tuple([steps for steps in range(lengths.bit_length()) if lengths >> steps & 1])


def _has_path(maze: Maze) -> bool:
    """Answer a maze that is too large, or too hard, for the compiled search."""
    from tempter.solvers.direct.separator import Separator  # Slow to load, and seldom needed.

    with suppress(Undecided):
        return Separator().solve(maze, Limits()).solution is not None
    return bitboard.Bitboard().solve(maze, Limits()).solution is not None


@lru_cache(maxsize=1)
def _lengths_without_the_batch(rows: Rows) -> tuple[int, ...]:
    from tempter.solvers.direct.separator import every_length

    with suppress(Undecided):
        return tuple(every_length(Maze(rows, 0), Limits().start()))
    mazes = (Maze(rows, steps) for steps in range(sum(map(len, rows))))
    return tuple([maze.steps for maze in mazes if _has_path(maze)])


def _search_all(layouts: list[Rows], wanted: Words) -> Words:
    """For each layout, those of its wanted lengths that have a path, or `_GAVE_UP`."""
    # One string, parsed by compiled code, is far cheaper than any packing done in Python.
    text = np.frombuffer(bytearray("\n".join(map("/".join, layouts)) + "\n", "ascii"), np.uint8)
    bounds = np.append(-1, np.flatnonzero(text == _END_OF_MAZE))
    found, done = np.empty_like(wanted), 0
    while done < len(layouts):
        done += _search_some(text, bounds[done:], wanted[done:], found[done:])
    return found


# numba's cache only watches this file: after a change to these two, touch it.
_without_dead_ends = helper(bitboard.without_dead_ends)
_flood = helper(bitboard.flood)


@helper
def _size(cells: int) -> int:
    size = 0
    while cells:  # The compiler knows this loop, and makes it one instruction.
        cells &= cells - 1
        size += 1
    return size


@helper
def _parse(text: NDArray[np.uint8]) -> tuple[int, int, int, int, int]:
    """The open cells, the start, the door, the cells of the door's colour, and the stride."""
    cells = start = door = even = row = col = 0
    for index in range(len(text)):
        symbol, cell = text[index], 1 << index
        if symbol == _END_OF_ROW:
            row, col = row + 1, 0
            continue
        cells |= cell * (symbol != _WALL)
        start |= cell * (symbol == _START)
        door |= cell * (symbol == _DOOR)
        even |= cell * ((row + col) % 2 == 0)
        col += 1
    # A single row has no use for a stride, and must not be shifted by a whole word.
    return cells, start, door, even if even & door else ~even, min(col + 1, _BITS)


@helper
def _beside(cell: int, stride: int) -> int:
    return cell << 1 | cell >> 1 | cell << stride | cell >> stride


@helper
def _with_one_exit(cells: int, free: int, stride: int) -> int:
    """Return those with one way on at most. A path that takes them first wastes fewest cells."""
    left, right, up, down = free << 1, free >> 1, free << stride, free >> stride
    return cells & ~(left & right | up & down | (left | right) & (up | down))


@helper
def _is_new(seen: Words, free: int, head: int, moment: int) -> bool:
    """Whether the position is not the last that came to its slot. One seen before adds nothing."""
    slot = (free ^ head * 3) * _SCATTER >> 64 - _SEEN_BITS & len(seen) - 1
    is_old: bool = seen[slot, 0] == free and seen[slot, 1] == head and seen[slot, 2] == moment
    seen[slot, 0], seen[slot, 1], seen[slot, 2] = free, head, moment
    return not is_old


@helper
def _longest(free: int, head: int, door_colour: int) -> int:
    """A bound on the steps left: they alternate in colour, and end on the door's."""
    like, unlike = _size(free & door_colour), _size(free & ~door_colour)
    return 2 * min(like, unlike) if head & door_colour else 2 * min(like, unlike + 1) - 1


@helper
def _search(
    text: NDArray[np.uint8], wanted: Lengths, trail: Words, seen: Words, number: int
) -> tuple[Lengths, int]:
    """The wanted lengths that have a path, and the nodes searched.

    The maze's `number` tells its positions from those that other mazes left in `seen`.
    """
    free, head, door, door_colour, stride = _parse(text)
    missing = wanted & (0x5555555555555555 if head & door_colour else 0x2AAAAAAAAAAAAAAA)
    found = depth = steps = 0
    for nodes in range(_MOST_NODES):
        free = _without_dead_ends(free ^ head, head | door, stride)
        moves = reach = distance = 0
        has_room = missing & (2 << steps + _longest(free, head, door_colour)) - 1
        if has_room and _is_new(seen, free, head, number * _BITS + steps):
            free, distance = _flood(free, door, head, stride)
        if distance:
            # The shortest way home is a path too, so its length comes for nothing.
            found |= 1 << steps + distance
            missing &= ~found
            reach = (2 << steps + _longest(free, head, door_colour)) - (1 << steps + distance)
            moves = _beside(head, stride) & free
            while _size(moves) == 1 and moves != door:  # A forced step changes none of that.
                free, steps = free ^ moves, steps + 1
                moves = _beside(moves, stride) & free
        trail[depth, 0], trail[depth, 1] = free, moves & ~door
        trail[depth, 2], trail[depth, 3] = reach, steps
        while not (trail[depth, 1] and trail[depth, 2] & missing):
            depth -= 1
            if depth < 0:
                return found & wanted, nodes
        free, moves, steps = trail[depth, 0], trail[depth, 1], trail[depth, 3] + 1
        moves = _with_one_exit(moves, free, stride) or moves
        head = moves & -moves
        trail[depth, 1] ^= head
        depth += 1
    return _GAVE_UP, _MOST_NODES


@compiled("(u1[::1], i8[::1], i8[::1], i8[::1])")
def _search_some(text: NDArray[np.uint8], bounds: Words, wanted: Words, found: Words) -> int:
    """Fill `found` from the front until the nodes run out, and say how far that was."""
    trail = np.empty((_BITS, 4), np.int64)
    seen = np.empty((1 << _SEEN_BITS, 3), np.int64)
    for slot in range(len(seen)):
        seen[slot, 1] = 0  # No position is without a head.
    done = spent = 0
    while done < len(wanted) and spent < _MOST_NODES:
        layout = text[bounds[done] + 1 : bounds[done + 1]]
        found[done], nodes = _GAVE_UP, 0
        if len(layout) <= _BITS:
            found[done], nodes = _search(layout, wanted[done], trail, seen, done)
        done, spent = done + 1, spent + nodes
    return done
