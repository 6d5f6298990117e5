"""Finding a reason: propose candidates, simplest first, until one passes its check."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import networkx as nx

from tempter.checking.certificates import reasons
from tempter.checking.certificates.geometry import placements_over, reachable
from tempter.checking.certificates.reasons import MARK, AnyReason
from tempter.checking.certificates.refusal import Refused
from tempter.checking.explaining.weights import weightings
from tempter.puzzles.board import Board
from tempter.puzzles.grid import FLOOR, AnyPuzzle, Cell, Rows
from tempter.puzzles.maze import Maze

# Past these sizes the search would cost more time or memory than a reason is worth.
_MOST_CELLS_FOR_ROOMS = 512 * 512
_MOST_CELLS_FOR_COLOURINGS = 256 * 256
_LONGEST_PERIOD = 6


def quick_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """A reason that takes a few passes over the grid to find."""
    return _first_true(_CANDIDATES[puzzle.kind](puzzle), puzzle)


def slow_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """A reason that takes a linear program to find."""
    return _first_true(weightings(puzzle), puzzle) if isinstance(puzzle, Board) else None


def any_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    return quick_reason(puzzle) or slow_reason(puzzle)


def _first_true(candidates: Iterable[AnyReason], puzzle: AnyPuzzle) -> AnyReason | None:
    for reason in candidates:
        with suppress(Refused):
            reason.check(puzzle)
            return reason
    return None


def _maze_candidates(maze: Maze) -> Iterator[AnyReason]:
    yield from (reasons.CutOff(), reasons.TooFar(), reasons.WrongParity())
    yield reasons.TooFewCells(set_aside=())
    if maze.area <= _MOST_CELLS_FOR_ROOMS:
        yield reasons.TooFewCells(set_aside=_side_rooms(maze))


def _side_rooms(maze: Maze) -> tuple[Cell, ...]:
    """With an edge from the door back to the start, a path is a cycle, so it stays in one block."""
    ends = maze.start, maze.door
    graph = nx.Graph([ends])
    graph.add_edges_from((cell, near) for cell in maze.cells() for near in maze.neighbours(cell))
    usable = next(block for block in nx.biconnected_components(graph) if block.issuperset(ends))
    return tuple(cell for cell in maze.cells() if cell not in usable)


def _board_candidates(board: Board) -> Iterator[AnyReason]:
    bare = (cell for cell in board.cells() if not any(placements_over(board, cell)))
    yield from map(reasons.Uncoverable, bare)
    yield from map(reasons.IndivisibleArea, _one_cell_of_each_part(board))
    if board.area <= _MOST_CELLS_FOR_COLOURINGS:
        largest = max(map(len, board.tiles.shapes))
        yield from map(reasons.Colouring, dict.fromkeys(_patterns(min(largest, _LONGEST_PERIOD))))


def _one_cell_of_each_part(board: Board) -> Iterator[Cell]:
    seen = [bytearray(board.width) for _ in board.rows]
    for row, col in board.cells():
        if not seen[row][col]:
            yield row, col
            for other_row, other_col in reachable((row, col), board.is_open):
                seen[other_row][other_col] = True


def _patterns(longest_period: int) -> Iterator[Rows]:
    """The classic colourings and their negatives."""
    for period in range(2, longest_period + 1):
        span = range(period)
        for motif, (ink, paper) in product(_motifs(period), [(MARK, FLOOR), (FLOOR, MARK)]):
            yield tuple("".join(ink if (r, c) in motif else paper for c in span) for r in span)


def _motifs(period: int) -> Iterator[set[Cell]]:
    """A diagonal, a row, a column or a dot, at every offset in a square of this side."""
    square = list(product(range(period), range(period)))
    for (down, across), offset in product([(1, 1), (1, -1), (1, 0), (0, 1)], range(period)):
        yield {(row, col) for row, col in square if (down * row + across * col) % period == offset}
    yield from ({cell} for cell in square)


_CANDIDATES: dict[str, Callable[[Any], Iterator[AnyReason]]] = {
    Maze.kind: _maze_candidates,
    Board.kind: _board_candidates,
}
