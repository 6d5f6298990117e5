"""What a notebook shows: a short `repr`, and a drawing in which a user's text stays text."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

import tempter
from tempter import Board, Maze, TileSet

MARKUP = "<script>$x$ & \x1b[2J"
AS_TEXT = r"<script>$x$ & \x1b[2J"
MAZE = Maze("S.X./..X./...D", 5)


def texts(markup):
    """The text that a browser would show. It fails if the markup is not well formed."""
    root = ElementTree.fromstring(f"<div>{markup}</div>")
    assert not [each for each in root.iter() if each.tag.endswith("script")]
    return [text for text in root.itertext() if text.strip()]


@pytest.mark.parametrize("puzzle", [MAZE, Board("X./.."), Board.rectangle(8, 8, tiles="domino")])
def test_a_small_puzzles_repr_makes_it_again(puzzle):
    assert eval(repr(puzzle)) == puzzle


def test_a_large_puzzle_has_a_short_repr_and_is_not_drawn_unasked():
    board = Board.rectangle(200, 300, tiles=TileSet.named("domino", copies=5))
    assert repr(board) == "<Board 200x300, tiles=<TileSet domino, limited>>"
    assert board._repr_svg_() is None


def test_a_puzzle_draws_itself():
    assert texts(MAZE._repr_svg_()) == ["T = 5", "S", "D"]
    tiles = TileSet.of([[(0, 0)]], MARKUP)
    assert texts(Board("X./..", tiles)._repr_svg_()) == [f"Tiles: {AS_TEXT}"]


def test_a_result_draws_itself():
    result = replace(tempter.solve(MAZE, "backtrack"), solver=MARKUP)
    assert repr(result) == f"<Result YES ({AS_TEXT}) for Maze('S.X./..X./...D', steps=5)>"
    assert sorted(texts(result._repr_svg_())) == [*"1234DS", f"YES ({AS_TEXT})"]


def test_an_explanation_draws_itself():
    why = replace(tempter.explain(Maze("S./.D", 3)), text=MARKUP + " and so on" * 50)
    assert texts(why._repr_html_())[0].startswith(AS_TEXT) and "<svg" in why._repr_html_()
    assert len(repr(why)) < 90


class Named:
    name = MARKUP
    polls_deadline = True

    def declines(self, maze):
        return None

    def solve(self, maze, limits):
        return tempter.Result.of(maze, None)


@pytest.mark.slow
def test_a_comparison_shows_its_totals_its_plot_and_any_disagreement():
    measured = tempter.compare([MAZE], [Named(), "backtrack"])
    shown = texts(measured._repr_html_())
    assert shown.count(AS_TEXT) == 2 and "cases solved" in shown  # In the table and the legend.
    assert any(text.startswith(f"NO from {AS_TEXT}") for text in shown)
    assert len(repr(measured)) < 100


def test_a_crosscheck_draws_what_it_found():
    report = tempter.crosscheck([MAZE], [Named(), "backtrack"])
    shown = texts(report._repr_html_())
    assert shown[0].startswith("1 case,") and shown[1].startswith(f"NO from {AS_TEXT}")
    assert shown[2:5] == ["A verified solution, from backtrack:", "S", "D"]
    assert repr(report) == f"<Crosscheck not ok: {report.summary}>"
    assert len(repr(report.disagreements[0])) < 150
