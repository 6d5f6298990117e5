"""Counts by `frontier` against published ones and brute force."""

from math import comb
from random import Random

import pytest

from tempter.puzzles.board import Board
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TILE_NAMES, TileSet
from tempter.solvers import registry, resources, run
from tempter.solvers.direct import sweep
from tempter.solvers.interface import Limits, Undecided
from tests import published
from tests.solvers.direct import brute
from tests.solvers.direct.brute import corner_to_corner
from tests.support import every_tiling


def count(puzzle, by="T", seconds=None, progress=lambda share: None):
    solver, limits = registry.find(puzzle.kind, "frontier"), Limits(seconds)
    if by == "T":
        return solver.count(puzzle, limits, progress)
    counts = solver.count_paths(puzzle, limits, progress, by_length=by == "length")
    return counts if by == "length" else sum(counts.values())


def up_to(side, table):
    return [(key, value) for key, value in table.items() if key <= side]


@pytest.mark.parametrize(("side", "paths"), up_to(11, published.CORNER_PATHS))
def test_paths_across_a_square(side, paths):
    assert count(corner_to_corner(side, side), "any length") == paths


def test_paths_across_a_rectangle():
    for size, paths in published.RECTANGLE_CORNER_PATHS.items():
        assert count(corner_to_corner(*size), "any length") == paths


@pytest.mark.parametrize(("side", "by_length"), published.CORNER_PATHS_BY_LENGTH.items())
def test_paths_of_each_length(side, by_length):
    assert count(corner_to_corner(side, side), "length") == by_length
    for steps in range(side * side + 1):
        assert count(corner_to_corner(side, side, steps)) == by_length.get(steps, 0)


def test_longest_paths():
    for table in published.LONGEST_CORNER_PATHS, published.HAMILTONIAN_CORNER_PATHS:
        for side, paths in up_to(11, table):
            assert count(corner_to_corner(side, side, side * side - 2 + side % 2)) == paths


def test_paths_through_every_cell():
    for rows, paths in (published.DUCTS | published.UNIQUE_PATHS_III).items():
        assert count(Maze(rows, Maze(rows, 0).area - 1)) == paths


def test_counts_of_several_words():
    # On a ladder, a path is fixed by the odd number of rungs that it takes.
    expected = {199 + rungs: comb(200, rungs) for rungs in range(1, 200, 2)}
    assert count(corner_to_corner(2, 200), "length") == expected


@pytest.mark.slow
def test_random_mazes():
    random = Random(2)
    for _ in range(300):
        maze = brute.random_maze(random, random.randint(1, 5), random.randint(2, 5), walls=0.2)
        expected = brute.paths_by_length(maze)
        assert count(maze, "length") == expected, maze
        assert count(maze, "any length") == sum(expected.values()), maze


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tiles", "table"),
    [
        ("l-tromino", published.RECTANGLE_TILINGS),
        ("l-tromino", published.FOUR_ROW_TILINGS),
        ("l-tromino", published.FIVE_ROW_TILINGS),
        ("trominoes", published.TROMINO_TILINGS),
        ("domino", {(side, side): ways for side, ways in up_to(14, published.DOMINO_TILINGS)}),
    ],
)
def test_tilings_of_rectangles(tiles, table):
    assert {size: count(Board.rectangle(*size, tiles=tiles)) for size in table} == table


@pytest.mark.slow
@pytest.mark.parametrize(("side", "tilings"), up_to(9, published.SQUARE_TILINGS))
def test_tilings_of_squares(side, tilings):
    full = Board.rectangle(side, side)
    boards = [Board.rectangle(side, side, [hole]) for hole in full.cells()] if side % 3 else [full]
    assert sum(map(count, boards)) == tilings


@pytest.mark.slow
def test_regions():
    assert count(Board.rectangle(8, 8, [(0, 0)])) == published.TILINGS_OF_8X8_LESS_A_CORNER
    for board, tilings in brute.known_regions():
        assert count(board) == tilings, board


@pytest.mark.slow
@pytest.mark.parametrize("tiles", [*TILE_NAMES, TileSet.drawn("#", "#.#/###", "######")])
def test_random_boards(tiles):
    random = Random(3)
    for _ in range(60):
        size = random.sample([random.randint(1, 4), random.randint(1, 5)], 2)
        board = Board(brute.random_rows(random, *size, walls=0.1), tiles)
        assert count(board) == len(every_tiling(board)), board


def test_keys_wider_than_a_word():
    # Either all the bars lie along the rows, or all along the columns.
    board = Board.rectangle(12, 12, tiles=TileSet.drawn("#" * 12))
    assert count(board) == 2
    assert run.solve(registry.find("board", "frontier"), board, Limits()).answer == "YES"


def test_progress_rises_to_one(monkeypatch):
    monkeypatch.setattr(sweep, "_SECONDS_BETWEEN_REPORTS", 0)
    shares = []
    count(Board.rectangle(6, 6), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("puzzle", [corner_to_corner(25, 25, 400), Board.rectangle(90, 90)])
def test_a_count_stops_at_its_limits(puzzle, monkeypatch):
    with pytest.raises(Undecided, match="time limit"):
        count(puzzle, seconds=0.01)
    monkeypatch.setattr(resources, "memory_budget", lambda: 2**22)
    with pytest.raises(Undecided, match="memory"):
        count(puzzle)
    with pytest.raises(Undecided, match="memory"):
        registry.find(puzzle.kind, "frontier").solve(puzzle, Limits())
