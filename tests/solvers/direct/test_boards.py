"""The direct board solvers against brute force and known answers."""

from random import Random

import pytest

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.tiles import TILE_NAMES, TileSet
from tempter.solvers import registry, run
from tempter.solvers.direct import blocks, frontier_board
from tempter.solvers.direct.layout import FlatBoard
from tempter.solvers.interface import Limits, Status, Undecided
from tests.solvers.direct import brute
from tests.support import every_tiling

BOTH = ["frontier", "blocks"]


def solve(name, board):
    return run.solve(registry.find("board", name), board, Limits())


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("tiles", TILE_NAMES)
def test_random_boards(name, tiles):
    random = Random(4)
    for _ in range(12):
        rows = brute.random_rows(random, random.randint(1, 4), random.randint(1, 5), walls=0.15)
        board = Board(rows, tiles)
        assert solve(name, board).answer == ("YES" if every_tiling(board) else "NO"), board


@pytest.mark.parametrize("name", BOTH)
def test_nothing_to_cover(name):
    assert solve(name, Board("XX/XX")).solution == Tiling([])


@pytest.mark.parametrize(
    ("tiles", "holes"), [("l-tromino", 100), ("trominoes", 40), ("tetrominoes", 20)]
)
def test_blocks_tiles_around_scattered_holes(tiles, holes):
    cells = Random(50).sample(range(50 * 50), holes)
    board = Board.rectangle(50, 50, [divmod(cell, 50) for cell in cells], tiles)
    assert solve("blocks", board).answer == "YES"


def test_the_block_tiler_with_tiny_parts_is_right_or_says_unknown(monkeypatch):
    monkeypatch.setattr(blocks, "_SIDE", 3)  # So that borrowing and repairs happen all the time.
    answered = 0
    for board, tilings in brute.known_regions():
        try:
            tiling = blocks.BlockTiler(FlatBoard(board)).tiling(margins=(1, 2))
        except Undecided:
            continue
        answered += 1
        assert (tiling is not None) == bool(tilings), board
        if tiling is not None:
            board.verify(tiling)
    assert answered > 100


def test_blocks_proves_a_local_obstruction():
    board = Board.rectangle(99, 99, [(98, 97), (97, 98), (50, 50)])
    assert solve("blocks", board).answer == "NO"


@pytest.mark.slow
def test_blocks_carries_an_imbalance_of_colour_as_far_as_it_must_go():
    # Each end lacks cells of one colour, and only a shift along the whole strip evens that out.
    board = Board.rectangle(8, 200, [(0, 0), (5, 5), (0, 199), (5, 194)], "domino")
    assert solve("frontier", board).status is Status.FEASIBLE
    assert solve("blocks", board).status is Status.FEASIBLE


@pytest.mark.slow
@pytest.mark.parametrize(
    "tiles", ["tetrominoes", "pentominoes", TileSet.drawn("#" * 16, "###/#..", "###/##.")], ids=repr
)
def test_dropping_dead_ends_changes_no_count(tiles):
    random, total = Random(8), 0
    for _ in range(40):
        rows = brute.random_rows(random, random.randint(1, 5), random.randint(2, 4), walls=0.08)
        board = Board(rows, tiles)
        counted = frontier_board.BoardFrontier().count(board, Limits(), lambda share: None)
        assert counted == len(every_tiling(board)), rows
        total += counted
    assert total > 20
