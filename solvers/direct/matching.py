"""`matching`: dominoes, as a largest matching between the two colours of a chessboard.

A domino covers a dark cell and a light one beside it, so a tiling pairs off all the cells. A
largest matching is a maximum flow from a source, through a cell of one colour and a neighbour, to a
sink, where each arc carries at most 1. That takes polynomial time, whatever the holes.

If a cell is left over, follow its neighbours to their partners, theirs to their partners, and so
on. Every neighbour met has a partner, or else the matching could be made larger. So the cells
reached are one more than their neighbours, and cannot all be covered (Hall, 1935):

>>> crowded_cells(Board("X.XX/..../XX.X", "domino"))
[(0, 1), (1, 0)]
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from ortools.graph.python.max_flow import SimpleMaxFlow  # type: ignore[import-untyped]

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import FLOOR, Cell, around
from tempter.solvers.base import BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.interface import Limits, Result

Numbers = NDArray[np.int64]

_NOBODY = -1


class Matching(BaseSolver[Board, Tiling]):
    """Decides any board of dominoes."""

    name = "matching"
    dependencies = frozenset({Dependency.MATCHING})

    def declines(self, puzzle: Board) -> str | None:
        return super().declines(puzzle) if puzzle.tiles.are_dominoes else "it only lays dominoes"

    def solve(self, puzzle: Board, limits: Limits) -> Result[Tiling]:
        graph = _DominoGraph(puzzle)
        if len(graph.majority) != len(graph.minority):
            return Result.of(puzzle, None)
        tails, heads = graph.largest_matching()
        if len(tails) < len(graph.majority):
            return Result.of(puzzle, None)
        order = np.minimum(tails, heads).argsort()
        pairs = zip(graph.cells(tails[order]), graph.cells(heads[order]), strict=True)
        return Result.of(puzzle, Tiling(pairs))


def crowded_cells(board: Board) -> list[Cell]:
    """Find cells of one colour that outnumber their neighbours. If dominoes fit, none do."""
    graph = _DominoGraph(board)
    tails, heads = graph.largest_matching()
    found = []
    # Where one colour is crowded in a corner, the other is crowded over all the rest of the board.
    for colour, matched, others in (graph.majority, tails, heads), (graph.minority, heads, tails):
        partner = dict(zip(graph.cells(others), graph.cells(matched), strict=True))
        crowded = list(graph.cells(np.setdiff1d(colour, matched)[:1]))
        for cell in crowded:
            crowded += [partner.pop(near) for near in around(cell) if near in partner]
        found.append(sorted(crowded))
    return min(filter(None, found), key=len, default=[])


class _DominoGraph:
    """The cells, numbered in reading order inside a border. Their colour parts them in two."""

    def __init__(self, board: Board) -> None:
        symbols = np.frombuffer("".join(board.rows).encode(), np.uint8)
        grid = np.pad(symbols.reshape(board.height, board.width) == ord(FLOOR), 1)
        self._is_open, self._stride = grid.ravel(), board.width + 2
        cells = np.flatnonzero(grid)
        is_dark = (cells // self._stride + cells % self._stride) % 2 == 0
        self.minority, self.majority = sorted([cells[is_dark], cells[~is_dark]], key=len)

    def cells(self, numbers: Numbers) -> Iterator[Cell]:
        """Return their rows and columns on the board."""
        rows, cols = np.divmod(numbers, self._stride)
        return zip((rows - 1).tolist(), (cols - 1).tolist(), strict=True)

    def largest_matching(self) -> tuple[Numbers, Numbers]:
        """Return the cells of the commoner colour that find a partner, and the partner of each.

        The flow only improves on a guess, which is three times as fast as starting from nothing.
        The arc of a guessed domino points backwards, so a flow along it takes the domino away.
        """
        tails = np.repeat(self.majority, 4)
        heads = tails + np.tile([-self._stride, -1, 1, self._stride], len(self.majority))
        tails, heads = tails[self._is_open[heads]], heads[self._is_open[heads]]
        partner = self._paired_along_rows()
        guessed = partner[tails] == heads
        starts = self.majority[partner[self.majority] == _NOBODY]
        ends = self.minority[partner[self.minority] == _NOBODY]

        network, source, sink = SimpleMaxFlow(), len(partner), len(partner) + 1
        dominoes = _add_arcs(network, *np.where(guessed, (heads, tails), (tails, heads)))
        _add_arcs(network, np.full_like(starts, source), starts)
        _add_arcs(network, ends, np.full_like(ends, sink))
        status = network.solve(source, sink)
        if status != network.OPTIMAL:
            raise RuntimeError(f"the maximum flow ended with {status}")
        laid = guessed != network.flows(dominoes).astype(bool)
        return tails[laid], heads[laid]

    def _paired_along_rows(self) -> Numbers:
        """Return each cell's partner, if every run of open cells is filled from its left end."""
        numbers = np.arange(len(self._is_open))
        last_hole = np.maximum.accumulate(np.where(self._is_open, 0, numbers))
        rights = np.flatnonzero(self._is_open & ((numbers - last_hole) % 2 == 0))
        partner = np.full_like(numbers, _NOBODY)
        partner[rights], partner[rights - 1] = rights - 1, rights
        return partner


def _add_arcs(network: SimpleMaxFlow, tails: Numbers, heads: Numbers) -> Numbers:
    arcs: Numbers = network.add_arcs_with_capacity(tails, heads, np.ones_like(tails))
    return arcs
