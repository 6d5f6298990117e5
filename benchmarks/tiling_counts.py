"""Counting the L-tromino tilings of a square less a corner, beside xcover."""

from importlib.util import find_spec

from benchmarks._measure import PeerMissing, check, report, timed
from tempter.puzzles.board import Board
from tempter.puzzles.grid import Cell
from tempter.solvers import registry
from tempter.solvers.interface import Limits
from tests.published import TILINGS_OF_8X8_LESS_A_CORNER


def run() -> None:
    if not find_spec("xcover"):
        raise PeerMissing("it needs xcover, from the extra `dev`")
    board = Board.rectangle(8, 8, [(0, 0)])
    options = _placements(board)
    tilings, ours = timed(lambda: _frontier(board), repeats=10)
    covers, theirs = timed(lambda: _xcover(board, options), repeats=10)
    check(tilings == covers == TILINGS_OF_8X8_LESS_A_CORNER, "the tilings of 8×8")
    report("8×8, xcover", theirs * 1e3, "ms")
    report("8×8, frontier", ours * 1e3, "ms")
    report("8×8: faster than xcover", theirs / ours, "×", least=20)

    tilings, seconds = timed(lambda: _frontier(Board.rectangle(16, 16, [(0, 0)])))
    # Nobody has published this one alone, but `published_counts` checks a sum that it is in.
    check(tilings == _frontier(Board.rectangle(16, 16, [(15, 15)])), "the tilings of 16×16")
    report("16×16, frontier", seconds, "s", most=60)


def _frontier(board: Board) -> int:
    return registry.find("board", "frontier").count(board, Limits(), lambda share: None)


def _xcover(board: Board, options: list[list[Cell]]) -> int:
    from xcover import covers

    return sum(1 for _ in covers(options, primary=list(board.cells())))


def _placements(board: Board) -> list[list[Cell]]:
    anywhere = (
        [(top + row, left + col) for row, col in shape]
        for top in range(board.height)
        for left in range(board.width)
        for shape in board.tiles.shapes
    )
    return [tile for tile in anywhere if all(map(board.is_open, tile))]
