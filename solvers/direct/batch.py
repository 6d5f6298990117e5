"""The bitboard search, compiled, for answering very many small mazes at once."""

import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tempter.puzzles.arguments import each_of, wrong_argument
from tempter.puzzles.grid import Rows
from tempter.puzzles.maze import Maze
from tempter.solvers.compiling import compiled, helper
from tempter.solvers.direct import bitboard
from tempter.solvers.interface import Limits

if TYPE_CHECKING:
    from tempter.solvers.direct.frontier_maze import MazeFrontier

Lengths = int
"""A set of lengths: bit T stands for T steps."""
Words = NDArray[np.int64]

_BITS = 63
_EVERY_LENGTH = 2**_BITS - 1
_GAVE_UP = -1
_MAZES_AT_ONCE = 8192
# Compiled code cannot see Ctrl-C, so it comes back after about a tenth of a second.
_MOST_NODES = 2_000_000
_WIDEST_FOR_A_SWEEP = 12
_START, _DOOR, _WALL, _END_OF_ROW, _END_OF_MAZE = b"SDX/\n"


def decide(mazes: Iterable[Maze]) -> list[bool]:
    """Whether each maze has a path of its T steps.

    >>> decide([Maze("S./.D", steps) for steps in (1, 2, 3)])
    [False, True, False]
    """
    answers: list[bool] = []
    for chunk in _chunks(mazes):
        steps = np.fromiter([maze.steps for maze in chunk], np.int64, len(chunk))
        wanted = np.where(steps < _BITS, 1 << steps % _BITS, 0)
        found = _search_runs([maze.rows for maze in chunk], wanted)
        feasible = found & wanted != 0
        for index in np.flatnonzero(found == _GAVE_UP):
            feasible[index] = _has_path(chunk[index])
        answers += feasible.tolist()
    return answers


def feasible_lengths(mazes: Iterable[Maze]) -> list[tuple[int, ...]]:
    """For each maze, every T that has a path, rising. The maze's own T is ignored.

    >>> feasible_lengths([Maze("S../.../..D", 0), Maze("SXD", 0)])
    [(4, 6, 8), ()]
    """
    answers: list[tuple[int, ...]] = []
    for chunk in _chunks(mazes):
        found = _search_all([maze.rows for maze in chunk], np.full(len(chunk), _EVERY_LENGTH))
        answers += [
            _lengths_without_the_batch(maze) if lengths == _GAVE_UP else _listed(lengths)
            for maze, lengths in zip(chunk, found.tolist(), strict=True)
        ]
    return answers


def _chunks(mazes: Iterable[Maze]) -> Iterator[list[Maze]]:
    rest = each_of("mazes", "a list of mazes", mazes)
    while chunk := list(islice(rest, _MAZES_AT_ONCE)):
        for kind in set(map(type, chunk)):  # Quicker than asking of each maze.
            if not issubclass(kind, Maze):
                stray = next(each for each in chunk if type(each) is kind)
                raise wrong_argument("each of the mazes", "a Maze", stray)
        yield chunk


@lru_cache(maxsize=4096)
def _listed(lengths: Lengths) -> tuple[int, ...]:
    return tuple([steps for steps in range(lengths.bit_length()) if lengths >> steps & 1])


def _has_path(maze: Maze) -> bool:
    """For a maze that is too large, or too hard, for the compiled search."""
    return (_sweep_for(maze) or bitboard.Bitboard()).solve(maze, Limits()).solution is not None


def _lengths_without_the_batch(maze: Maze) -> tuple[int, ...]:
    if sweep := _sweep_for(maze):
        return tuple(sweep.count_by_length(maze, Limits(), lambda share: None))
    return tuple([steps for steps in range(maze.area) if _has_path(Maze(maze.rows, steps))])


def _sweep_for(maze: Maze) -> "MazeFrontier | None":
    from tempter.solvers.direct.frontier_maze import MazeFrontier  # Slow to load, seldom needed.

    return MazeFrontier() if min(maze.height, maze.width) <= _WIDEST_FOR_A_SWEEP else None


def _search_runs(layouts: list[Rows], wanted: Words) -> Words:
    """Bulk work asks about one layout for many T in a row, and one search answers them all."""
    is_first = np.frombuffer(bytes(map(operator.is_not, layouts, [None, *layouts])), np.bool_)
    firsts = np.flatnonzero(is_first)
    distinct = [layouts[first] for first in firsts.tolist()]
    found = _search_all(distinct, np.bitwise_or.reduceat(wanted, firsts))
    return np.repeat(found, np.diff(firsts, append=len(layouts)))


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
def _longest(free: int, head: int, door_colour: int) -> int:
    """A bound on the steps left: they alternate in colour, and end on the door's."""
    like, unlike = _size(free & door_colour), _size(free & ~door_colour)
    return 2 * min(like, unlike) if head & door_colour else 2 * min(like, unlike + 1) - 1


@helper
def _search(text: NDArray[np.uint8], wanted: Lengths, trail: Words) -> tuple[Lengths, int]:
    """The wanted lengths that have a path, and the nodes searched."""
    free, head, door, door_colour, stride = _parse(text)
    missing = wanted & (0x5555555555555555 if head & door_colour else 0x2AAAAAAAAAAAAAAA)
    found = depth = 0
    for nodes in range(_MOST_NODES):
        free = _without_dead_ends(free ^ head, head | door, stride)
        free, distance = _flood(free, door, head, stride)
        moves = reach = 0
        if distance:
            # The shortest way home is a path too, so its length comes for nothing.
            found |= 1 << depth + distance
            missing &= ~found
            reach = (2 << depth + _longest(free, head, door_colour)) - (1 << depth + distance)
            moves = (head << 1 | head >> 1 | head << stride | head >> stride) & free & ~door
        trail[depth, 0], trail[depth, 1], trail[depth, 2] = free, moves, reach
        while not (trail[depth, 1] and trail[depth, 2] & missing):
            depth -= 1
            if depth < 0:
                return found & wanted, nodes
        free, moves = trail[depth, 0], trail[depth, 1]
        head = moves & -moves
        trail[depth, 1] ^= head
        depth += 1
    return _GAVE_UP, _MOST_NODES


@compiled("(u1[::1], i8[::1], i8[::1], i8[::1])")
def _search_some(text: NDArray[np.uint8], bounds: Words, wanted: Words, found: Words) -> int:
    """Fill `found` from the front until the nodes run out, and say how far that was."""
    trail = np.empty((_BITS, 3), np.int64)
    done = spent = 0
    while done < len(wanted) and spent < _MOST_NODES:
        layout = text[bounds[done] + 1 : bounds[done + 1]]
        fits = len(layout) <= _BITS
        found[done], nodes = _search(layout, wanted[done], trail) if fits else (_GAVE_UP, 0)
        done, spent = done + 1, spent + nodes
    return done
