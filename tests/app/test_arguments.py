"""A wrong argument in Python raises an InputError that names it."""

import math

import numpy as np
import pytest

import tempter
from tempter import Board, InputError, Limits, Maze, TileSet
from tempter.models import Cnf, ExactCover

MAZE, BOARD = Maze("S./.D", 2), Board("X./..")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Board.rectangle(4, 4, holes=(0, 1)), r"holes must be a list of \(row, column\)"),
        (lambda: Board.rectangle(4, 4, holes=[(0.5, 1)]), "holes must be"),
        (lambda: Board.rectangle("4", 4), "height must be a whole number, not '4'"),
        (lambda: Board(4), "rows must be a list of strings, not 4"),
        (lambda: Maze(None, 4), "rows must be"),
        (lambda: TileSet.of([(0, 0), (0, 1)]), "a piece must be a list"),
        (lambda: TileSet.drawn(["##", "#."]), "a drawing must be a string"),
        (lambda: Limits(math.nan), "a time limit must be"),
        (lambda: tempter.solve(MAZE, time_limit="5"), "seconds above 0, not '5'"),
        (lambda: tempter.count(MAZE, time_limit=0), "seconds above 0, not 0"),
        (lambda: tempter.solve(MAZE, 5), "a solver must be a name"),
        (lambda: tempter.feasible_lengths([BOARD]), r"must be a Maze, not Board\('X./..'\)"),
        (lambda: tempter.decide([MAZE, "S./.D"]), "must be a Maze, not 'S./.D'"),
        (lambda: tempter.decide(MAZE), "mazes must be a list of mazes"),
        (lambda: tempter.solve("S./.D"), "a puzzle must be a Maze or a Board"),
        (lambda: tempter.explain(None), "a puzzle must be"),
        (lambda: tempter.export(MAZE, "backtrack"), "builds no model"),
        (lambda: list(tempter.read("maze", 5)), "file must be a path"),
        (lambda: tempter.generate("maze", random="5"), "random must be a whole number"),
        (lambda: tempter.generate("maze", random=5, family="open"), "only one of"),
        (lambda: tempter.generate("maze", family="opne"), "Did you mean 'open'"),
        (lambda: tempter.generate("maze", family="open", sizes=4), "sizes must be a list"),
        (lambda: tempter.generate("maze", family="open", sizes="4-6"), "a size must be"),
        (lambda: tempter.generate("maze", exhaustive="3x3"), r"must be \(rows, columns\)"),
        (lambda: tempter.generate("maze", max_side=1), "max_side must be at least 2"),
        (lambda: tempter.generate("board", tiles=["##"]), "tiles must be a TileSet"),
        (lambda: tempter.compare([MAZE, BOARD]), "cases must be a list of mazes or of boards"),
        (lambda: tempter.compare([]), "cases is empty"),
        (lambda: tempter.compare([MAZE], time_limit=None), "time_limit must be"),
        (lambda: tempter.crosscheck("maze", random=2.5), "random must be a whole number"),
        (lambda: tempter.crosscheck("maze", 5), "a solver must be"),
        (lambda: tempter.check("maze", [len, len]), "function must be"),
        (lambda: tempter.check("maze", bool, budget="2"), "budget must be"),
        (lambda: Cnf(amo="x"), "unknown value for amo: 'x'.*pairwise"),
        (lambda: Cnf(card=None), "unknown value for card"),
        (lambda: Cnf().add([1, 0]), "0 is not a literal"),
        (lambda: ExactCover(["a"], [["a"], ["b"]]), "option 1 holds 'b', which is not an item"),
        (lambda: ExactCover(["a", "b"], [["b", "a", "a"]]), "option 0 holds 'a' twice"),
        (lambda: ExactCover(["a", "b", "b"], []), "'b' is listed twice"),
        (lambda: ExactCover(["a"], [], secondary=["a"]), "'a' is listed twice"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_numbers_from_numpy_are_numbers():
    assert Board.rectangle(np.int64(2), np.int8(2), np.array([[0, 0]])) == BOARD
    assert tempter.solve(MAZE, "backtrack", time_limit=np.float32(5)).answer == "YES"
