"""Boards with many holes: `matching`, the obstacles, breakout, and the order of `auto`."""

from random import Random

import pytest

import tempter
from tempter import Board, Limits, TileSet, Undecided
from tempter.proofs.finding import quick_reason
from tempter.puzzles.grid import painted
from tempter.solvers import registry
from tempter.solvers.direct import breakout
from tempter.solvers.direct.layout import FlatBoard
from tempter.solvers.direct.matching import crowded_cells
from tempter.solvers.direct.obstacles import Obstacles
from tests.covers import holed
from tests.solvers.direct.brute import known_regions, random_rows
from tests.support import every_tiling


def answer(name, board):
    result = registry.find("board", name).solve(board, Limits())
    if result.solution is not None:
        board.verify(result.solution)
    return result.answer


@pytest.mark.slow
def test_matching_agrees_with_the_sweep_and_shows_why_not():
    random, answers = Random(5), []
    for _ in range(150):
        rows = random_rows(random, random.randint(1, 7), random.randint(1, 7), 0)
        board = Board(rows, "domino")
        dark, light = ([c for c in board.cells() if sum(c) % 2 == shade] for shade in (0, 1))
        holes = random.randint(0, len(light) // 2)
        gone = random.sample(dark, holes + len(dark) - len(light)) + random.sample(light, holes)
        board = board.with_rows(painted(board.rows, gone[random.random() < 0.2 :], "X"))
        answers.append(answer("matching", board))
        assert answers[-1] == answer("frontier", board), board.rows
        crowded = crowded_cells(board)
        neighbours = {near for cell in crowded for near in board.neighbours(cell)}
        assert (len(neighbours) < len(crowded)) == (answers[-1] == "NO")
    assert min(answers.count("YES"), answers.count("NO")) > 30


@pytest.mark.parametrize("flip", [1, -1])
def test_the_crowded_cells_are_those_in_the_corner(flip):
    rows = painted(("." * 20,) * 20, [(0, 2), (2, 0), (1, 1), (9, 10), (12, 9), (15, 4)], "X")
    assert len(crowded_cells(Board(rows[::flip], "domino"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tiles", "share"),
    [
        ("domino", 0.15),
        ("l-tromino", 0.01),
        ("l-tromino", 0.15),
        ("trominoes", 0.15),
        ("tetrominoes", 0.15),
    ],
)
def test_blocks_tiles_boards_with_many_holes_whichever_way_up(tiles, share):
    board = holed(tiles, 48, share, seed=1)
    assert answer("blocks", board) == answer("blocks", board.with_rows(board.rows[::-1])) == "YES"


@pytest.mark.slow
def test_local_search_finishes_just_the_regions_that_have_a_tiling(monkeypatch):
    monkeypatch.setattr(breakout, "_MOST_MOVES", 20_000)
    for board, tilings in known_regions():
        if not tilings and Obstacles(board).exist():
            continue
        layout = FlatBoard(board)
        search = breakout.BreakoutSearch(layout)
        assert (search.run() is None) == bool(tilings), board.rows
        if tilings:
            board.verify(layout.tiling(search.tiles()))


def test_blocks_proves_a_fault_where_a_gap_will_not_close():
    room = next(b for b, tilings in known_regions() if not tilings and not Obstacles(b).exist())
    rows = holed("l-tromino", 84, 0.15, seed=1).rows
    board = Board([*rows, "X" * 84, *(row.rjust(84, "X") for row in room.rows)])
    assert answer("blocks", board) == "NO"


def test_blocks_does_not_take_being_stuck_for_no(monkeypatch):
    monkeypatch.setattr(breakout, "_MOST_MOVES", 0)
    monkeypatch.setattr("tempter.solvers.direct.blocks._MARGINS", (2,))
    board = Board.rectangle(8, 200, [(0, 0), (5, 5), (0, 199), (5, 194)], "domino")
    with pytest.raises(Undecided, match="no way to tile"):
        answer("blocks", board)


@pytest.mark.slow
def test_an_obstacle_is_true_and_is_just_what_the_audit_accepts():
    random, found = Random(6), 0
    sets = ["domino", "l-tromino", TileSet.drawn("###"), TileSet.named("tetrominoes", copies=1)]
    for _ in range(200):
        rows = random_rows(random, random.randint(1, 4), random.randint(1, 6), walls=0.1)
        board = Board(rows, random.choice(sets))
        exists = Obstacles(board).exist()
        assert exists == (quick_reason(board) is not None), board
        assert not (exists and every_tiling(board)), board
        found += exists
    assert 50 < found < 190


@pytest.mark.parametrize(
    "board",
    [
        Board.rectangle(7, 7, [(5, 6), (6, 5), (0, 0), (3, 3)], "pentominoes"),
        Board.rectangle(200, 200, [(0, 0), (199, 199)], "domino"),
        Board.rectangle(100, 100, [(0, 1)], TileSet.drawn("###")),
        Board.rectangle(102, 102, tiles=TileSet.drawn("####")),
        Board.rectangle(60, 61, [(row, 31) for row in range(60)] + [(0, 0), (0, 40), (0, 50)]),
        Board.rectangle(20, 20, tiles=TileSet.named("pentominoes", copies=6)),
    ],
    ids=["cell", "chessboard", "stripes", "squares", "part", "copies"],
)
def test_auto_finds_a_cheap_reason_before_any_search(board):
    result = tempter.solve(board, time_limit=600)
    assert (result.answer, result.solver.partition(":")[0]) == ("NO", "blocks")
    assert Obstacles(board).exist()
