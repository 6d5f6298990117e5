"""No reason passes for a puzzle that has a solution, whatever data it carries."""

from itertools import chain
from random import Random

import pytest

from tempter.audit import Refused
from tempter.audit import reasons as r
from tempter.audit.bound import LengthBound
from tempter.audit.format import REASONS
from tempter.proofs.finding import any_reason
from tempter.puzzles.board import Board
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet
from tests.audit import helpers
from tests.audit.helpers import passes
from tests.solvers.direct.brute import known_mazes, known_regions

SQUARE = Board(".../.../...")
PACKING = Board("..X.", TileSet.named("domino", copies=1, gaps=True))


@pytest.mark.parametrize(
    ("puzzle", "reason", "words"),
    [
        (Maze("SXD", 2), r.CutOff(), "cut the door off"),
        (Maze("S.X./..X./..XD/....", 5), r.TooFar(), "has length 7, but T is 5"),
        (Maze("S../..D", 4), r.WrongParity(), "an odd length, but T is 4"),
        (Maze("S./.D", 4), r.TooFewCells(()), "needs 3 of the start's colour, but the maze has 2."),
        (Maze("S.D/X.X/X.X", 4), r.TooFewCells(((1, 1), (2, 1))), "has 2 outside dead ends"),
        (Board("..../.XXX"), r.Uncoverable((0, 2)), "the cell (0, 2)"),
        (Board("..X../..X.."), r.IndivisibleArea((0, 0)), "holds (0, 0) has 4 cells"),
        (Board.rectangle(100, 100), r.IndivisibleArea((0, 0)), "The board has 10000 cells"),
        (SQUARE, r.Colouring(("#.", "..")), "marks 4 cells, but no tile covers more than 1"),
    ],
)
def test_the_simplest_reason_is_found_and_told(puzzle, reason, words):
    assert any_reason(puzzle) == reason
    assert words in reason.check(puzzle)


def test_a_weighting_is_found_where_no_colouring_is():
    board = Board("XX....../......../....X.X./.X......")
    assert not helpers.solvable(board)
    assert isinstance(any_reason(board), r.Weighting)


@pytest.mark.parametrize(
    ("puzzle", "reason", "cause"),
    [
        (Maze("S./.D", 2), r.TooFewCells(((0, 1), (1, 0))), "more than one entrance"),
        (Maze("SD", 1), r.TooFewCells(((0, 1),)), "the door is set aside"),
        (Maze("SD", 1), r.TooFewCells(((-1, 0),)), "off the maze"),
        (Board("X./.."), r.Uncoverable((0, 0)), "is a hole"),
        (Board("X./.."), r.IndivisibleArea((0, 0)), "is a hole"),
        (Board(".....", TileSet.drawn("##", "###")), r.IndivisibleArea((0, 0)), "multiple of 1"),
        (Board("X"), r.Colouring(("#",)), "no cell is marked"),
        (SQUARE, r.Colouring(("",)), "empty"),
        (SQUARE, r.Colouring(("#.", "case 2: YES")), "more than # and ."),
        (SQUARE, r.Weighting(((-1,),)), "do not fit"),
        (Board("X./.."), r.Weighting(((-9, 0), (0, 0))), "and the board 0"),
        (Board("X./.."), r.Weighting(((0, -1), (0, 0))), "under a tile"),
        (Board("X./.."), r.Uncoverable((1, 1)), "a tile can cover"),
        (Board("X./.."), r.Colouring(("#",)), "may be enough tiles"),
        # Each of these would rule out a tiling, but the one domino does fit.
        (PACKING, r.TooFewCopies(), "may stay bare"),
        (PACKING, r.Uncoverable((0, 3)), "may stay bare"),
        (PACKING, r.IndivisibleArea((0, 3)), "may stay bare"),
        (PACKING, r.Colouring((".#",)), "may stay bare"),
        (PACKING, r.Weighting(((0, 0, 0, -1),)), "may stay bare"),
    ],
)
def test_a_false_reason_is_refused_with_its_cause(puzzle, reason, cause):
    with pytest.raises(Refused, match=cause):
        reason.check(puzzle)


def invented_reasons(random, puzzle):
    cells = [(row, col) for row in range(puzzle.height) for col in range(puzzle.width)]
    if isinstance(puzzle, Maze):
        yield from (r.CutOff(), r.TooFar(), r.WrongParity())
        yield from (r.TooFewCells(tuple(random.sample(cells, n % 6))) for n in range(30))
        return
    yield from (r.TooFewCopies(), r.TooManyCopies())
    yield from chain(map(r.Uncoverable, cells), map(r.IndivisibleArea, cells))
    for _ in range(8):
        yield r.Colouring(tuple("".join(random.choices("#.", k=2)) for _ in range(2)))
        yield r.Weighting(tuple(tuple(random.choices([-2, 1, 1], k=4)) for _ in range(4)))
        yield r.Weighting(tuple(tuple(random.choices([0, 1], k=4)) for _ in range(4)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("generate", "unseen"),
    [
        (helpers.random_maze, {LengthBound}),
        (helpers.random_board, {r.TooManyCopies}),
        (helpers.random_ruled_board, set()),
    ],
)
def test_no_reason_passes_for_a_solvable_puzzle(generate, unseen):
    random, kinds, solvable = Random(3), set(), 0
    for puzzle in (generate(random) for _ in range(130)):
        candidates = invented_reasons(random, puzzle)
        if helpers.solvable(puzzle):
            solvable += 1
            assert not any_reason(puzzle), puzzle
            assert [reason for reason in candidates if passes(reason, puzzle)] == [], puzzle
        else:  # Each kind does pass somewhere, so refusing everything would not do.
            kinds |= {type(c) for c in candidates if type(c) not in kinds and passes(c, puzzle)}
    assert solvable > 15
    assert kinds == set(REASONS[puzzle.kind]) - unseen


@pytest.mark.slow
def test_no_reason_is_found_for_a_published_yes():
    mazes = [maze for maze, feasible in known_mazes("judge")[::4] if feasible]
    boards = [board for board, tilings in known_regions()[::2] if tilings]
    assert mazes and boards
    assert [puzzle for puzzle in mazes + boards if any_reason(puzzle)] == []
