import dataclasses
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tempter import Board, InputError, InvalidSolution, Maze, TileSet, Tiling
from tempter.puzzles.drawing import as_svg, as_text, picture
from tempter.puzzles.tiles import named_tiles
from tests.support import boards, every_path, every_tiling, mazes

SAMPLE = Maze("S.X./..X./...D", 5)
PATH = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (2, 3)]
TWO_BY_THREE = [[(0, 0), (0, 1), (1, 0)], [(0, 2), (1, 1), (1, 2)]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Maze("SS/.D", 1), "2 starts"),
        (lambda: Maze("S./..", 1), "no door"),
        (lambda: Maze("S./D", 1), "row 1: the row has 1 cell instead of 2"),
        (lambda: Maze("S?./..D", 1), "'?' is not a cell"),
        (lambda: Maze("SD", -1), "T is -1"),
        (lambda: Maze("SD", 1.5), "whole number"),
        (lambda: Maze([["S", "D"]], 1), "a row is a string"),
        (lambda: Maze(["SD", [".", "."]], 1), "a row is a string such as '..X.', not list"),
        (lambda: Board(["..", 3]), "a row is a string such as '..X.', not int"),
        (lambda: Maze([], 1), "sides run from 1"),
        (lambda: Board.rectangle(2, 2, [(2, 0)]), "off the 2 x 2 board"),
        (lambda: Board.rectangle(2, 2, [(-1, 0)]), "off the 2 x 2 board"),
        (lambda: Board.rectangle(10**9, 10**9), "1 to 2048"),
        (lambda: Board("..", "dominos"), "Did you mean 'domino'"),
        (lambda: TileSet.drawn("#./.#"), "joined side to side"),
    ],
)
def test_an_illegal_puzzle_names_its_fault(make, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        make()


def test_puzzles_are_immutable_values():
    assert {SAMPLE, Maze(["S.X.", "..X.", "...D"], 5)} == {SAMPLE}
    with pytest.raises(dataclasses.FrozenInstanceError):
        SAMPLE.steps = 6


@pytest.mark.parametrize(
    ("name", "fixed"), [("domino", 2), ("trominoes", 6), ("tetrominoes", 19), ("pentominoes", 63)]
)
def test_named_sets_have_the_published_numbers_of_fixed_polyominoes(name, fixed):
    assert len(named_tiles(name).shapes) == fixed


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ([], "does not begin"),
        (PATH[1:], "does not begin"),
        ([*PATH[:3], (1, 2)], r"step 3 is to \(1, 2\), a wall"),
        ([(0, 0), (-1, 0)], "step 1 is to"),
        ([(0, 0), *PATH[2:]], "step 1 jumps"),
        ([(0, 0), (0, 1), *PATH], r"step 2 returns to \(0, 0\)"),
        (PATH[:-1], "not at the door"),
        ([(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), *PATH[3:]], "7 steps instead of 5"),
    ],
)
def test_the_path_verifier_names_the_step(path, fault):
    SAMPLE.verify(PATH)
    with pytest.raises(InvalidSolution, match=fault):
        SAMPLE.verify(path)


@pytest.mark.parametrize(
    ("tiles", "fault"),
    [
        (TWO_BY_THREE[:1], r"no tile covers \(0, 2\) \(1, 1\) \(1, 2\)"),
        ([[(0, 0), (0, 1), (0, 2)], [(1, 0), (1, 1), (1, 2)]], "wrong shape"),
        ([*TWO_BY_THREE, TWO_BY_THREE[0]], "covered twice"),
        ([*TWO_BY_THREE, []], "wrong shape"),
        ([[(-2, 0), (-2, 1), (-1, 0)], TWO_BY_THREE[1]], "off the board"),
    ],
)
def test_the_tiling_verifier_names_the_cells(tiles, fault):
    Board(".../...").verify(Tiling(TWO_BY_THREE))
    with pytest.raises(InvalidSolution, match=fault):
        Board(".../...").verify(Tiling(tiles))


CELLS = st.tuples(st.integers(-1, 4), st.integers(-1, 4))


def is_valid(puzzle, solution):
    try:
        puzzle.verify(solution)
    except InvalidSolution:
        return False
    return True


@pytest.mark.slow
@given(mazes(), st.data())
def test_a_changed_path_passes_only_if_it_is_another_solution(maze, data):
    paths = every_path(maze)
    assume(paths)
    path = list(min(paths))
    path[data.draw(st.integers(0, maze.steps))] = data.draw(CELLS)
    assert is_valid(maze, path) == (tuple(path) in paths)


@given(boards(), st.data())
def test_a_tiling_with_a_moved_cell_is_refused(board, data):
    assume(board.area and (tilings := every_tiling(board)))
    tiles = sorted(map(list, min(tilings, key=sorted)))
    tile = data.draw(st.sampled_from(tiles))
    was, tile[0] = tile[0], data.draw(CELLS)
    assert is_valid(board, Tiling(tiles)) == (tile[0] == was)


def test_a_drawing_reads_without_colour():
    assert as_text(picture(SAMPLE, PATH)).splitlines() == [
        " S  .  X  .",
        " |",
        " 1--2  X  .",
        "    |",
        " .  3--4--D",
    ]


@given(boards())
def test_neighbouring_tiles_of_a_single_piece_differ_in_colour(board):
    board = Board(board.rows, "domino" if len(board.tiles.pieces) > 1 else board.tiles)
    assume(tilings := every_tiling(board))
    drawn = picture(board, Tiling(min(tilings, key=sorted)))
    for cell in board.cells():
        for near in board.neighbours(cell):
            same_tile = drawn.labels[cell] == drawn.labels[near]
            assert (drawn.colours[cell] == drawn.colours[near]) == same_tile


def test_a_caption_stays_text_in_an_svg():
    assert "&lt;b&gt;" in as_svg([picture(SAMPLE)], ["<b>"])
