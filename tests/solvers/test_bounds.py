"""The compiled solvers on the smallest inputs. `make bounds` runs this with each index checked."""

from itertools import product

import pytest

import tempter
from tempter import Board, Limits, Maze, TileSet, Undecided
from tempter.models.board import placements
from tempter.solvers import registry
from tempter.solvers.base import Ability
from tempter.solvers.direct.breakout import BreakoutSearch
from tempter.solvers.direct.layout import FlatBoard
from tempter.solvers.engines.compiled_x import CompiledX
from tests.support import every_path, every_tiling

TILES = ["l-tromino", "domino", TileSet.drawn("#"), TileSet.drawn("#", copies=2, gaps=True)]
GRIDS = ["X", ".", "XX/XX", "..", "./.", ".X.", "X./..", ".../..."]
BOARDS = [Board(rows, tiles) for rows, tiles in product(GRIDS, TILES)]
LAYOUTS = ["SD", "S/D", "SXD", "S.D", "SX/XD", "S./.D", "SD./XX.", "SDX."]
MAZES = [Maze(rows, steps) for rows, steps in product(LAYOUTS, [0, 1, 2, 3, 64])]


def test_the_compiled_exact_cover():
    for board in BOARDS:
        search = CompiledX(placements.encode(board).problem)
        assert search.count(Limits().start()) == len(every_tiling(board)), board


def test_the_local_search():
    for board in BOARDS:
        if not board.rules:
            assert (BreakoutSearch(FlatBoard(board)).run() is None) == bool(every_tiling(board)), (
                board
            )


def test_the_sweep_of_a_board():
    for board in BOARDS:
        result = registry.find("board", "frontier").solve(board, Limits())
        assert (result.answer == "YES") == bool(every_tiling(board)), board
        assert tempter.count(board, "frontier") == len(every_tiling(board)), board


@pytest.mark.parametrize("name", ["frontier", "separator", "polish"])
def test_the_solvers_of_a_maze(name):
    solver, answered = registry.find("maze", name), 0
    for maze in MAZES:
        try:
            answer = solver.solve(maze, Limits()).answer
        except Undecided:
            assert Ability.GIVE_UP in solver.abilities
            continue
        assert (answer == "YES") == bool(every_path(maze)), maze
        answered += 1
    assert answered >= len(LAYOUTS)


def test_the_batch_oracle():
    assert tempter.decide([]) == tempter.feasible_lengths([]) == []
    assert tempter.decide(MAZES) == [bool(every_path(maze)) for maze in MAZES]
    for maze, lengths in zip(MAZES, tempter.feasible_lengths(MAZES), strict=True):
        assert lengths == tuple(n for n in range(6) if every_path(Maze(maze.rows, n))), maze
