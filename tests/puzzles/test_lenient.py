"""Tilings as people print them. Every grid here is of the 4 x 4 board whose hole is at (1, 2)."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tempter
from tempter import Board
from tempter.puzzles.formats import find_format
from tempter.puzzles.judging import judge_output

BOARD = Board.rectangle(4, 4, [(1, 2)])
FREE = find_format("board").lenient()

RIGHT = {
    "minus one": "2 2 3 3\n2 1 -1 3\n4 1 1 5\n4 4 5 5\n",
    "letters": "B B C C\nB A . C\nD A A E\nD D E E\n",
    "packed letters": "BBCC\nBA#C\nDAAE\nDDEE\n",
    "packed, with a blank": "BBCC\nBA C\nDAAE\nDDEE\n",
    "reused": "1 1 2 2\n1 3 0 2\n2 3 3 1\n2 2 1 1\n",
    "from zero": "1 1 2 2\n1 0 -1 2\n3 0 0 4\n3 3 4 4\n",
    "colours": "red red blue blue\nred green hole blue\nblue green green red\nblue blue red red\n",
    "orientations": "LR LR LL LL\nLR UR MS LL\nUR UR UR UL\nUR UR UL UL\n",
    "lists": "[2, 2, 3, 3]\n[2, 1, None, 3]\n[4, 1, 1, 5]\n[4, 4, 5, 5]\n",
    "one list": "Board: [[2, 2, 3, 3], [2, 1, 'X', 3], [4, 1, 1, 5], [4, 4, 5, 5]]\n",
    "floats": "[[ 2. 2.\n 3. 3.]\n [ 2. 1.\n -1. 3.]\n [4. 1.\n 1. 5.]\n [4. 4.\n 5. 5.]]\n",
    "cells in brackets": "[2][2][3][3]\n[2][1][*][3]\n[4][1][1][5]\n[4][4][5][5]\n",
    "rules": "+--+\n|2|2|3|3|\n+--+\n|2|1| |3|\n+--+\n|4|1|1|5|\n+--+\n|4|4|5|5|\n+--+\n",
    "headings": "  0 1 2 3\n0: 2 2 3 3\n1: 2 1 X 3\n2: 4 1 1 5\n3: 4 4 5 5\n",
    "prompts": "Tile a big one\nEnter k (1-7): 2 2 3 3\n2 1 0 3\n4 1 1 5\n4 4 5 5\nIt took 5 ms\n",
    "terminal colours": "\x1b[31m2 2\x1b[0m 3 3\n2 1 0 3\n4 1 1 5\n4 4 5 5\n",
}
WRONG = {
    "0 0 3 3\n0 1 -1 3\n4 1 1 5\n4 4 5 5\n": "no tile covers (0, 0)",
    "0 0 0 0\n0 1 -1 0\n2 1 1 3\n2 2 3 3\n": "no tile covers (0, 0)",
    "2 2 3 3\n2 1 0 3\n4 1 1 0\n4 4 0 0\n": "no tile covers (2, 3)",
    "B B C C\nB A # C\n. A A E\n. . E E\n": "no tile covers (2, 0)",
    "1 1 2 2\n1 3 0 2\n1 3 3 4\n1 1 4 4\n": "tiles that touch share the label 1",
    "xxxx\nxx.x\nxxxx\nxxxx\n": "tiles that touch share the label x",
    "7 7 7 7\n7 7 0 7\n7 7 7 7\n7 7 7 7\n": "wrong shape",
    "A A A B\nC C . B\nC D D B\nE E D E\n": "wrong shape",
    "[2, 2, 3, 3]\n[2, 1, 1, 3]\n[4, 0, 1, 5]\n[4, 4, 5, 5]\n": "the hole (1, 2) shows 1",
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_tiling_is_read_however_it_is_printed(style):
    assert judge_output(FREE, [BOARD] * 2, [True] * 2, RIGHT[style] * 2) == (2, None)


@pytest.mark.parametrize("text", WRONG)
def test_an_invalid_tiling_that_can_be_read_is_a_wrong_answer(text):
    _, mistake = judge_output(FREE, [BOARD], [True], text)
    assert mistake.verdict == "wrong-answer"
    assert WRONG[text] in mistake.message


@pytest.mark.parametrize(
    "text", ["", "2 2 3 3\n2 1 0 3\n", RIGHT["reused"] * 2, "one two of four\n" * 3]
)
def test_too_little_or_too_much_is_a_bad_format(text):
    assert judge_output(FREE, [BOARD], [True], text)[1].verdict == "bad-format"


@pytest.mark.parametrize("row", ["A A A A A A A A", "A A A B A A A A", "A A A B B B A A"])
def test_one_label_over_a_board_of_pentominoes_gets_a_verdict(row):
    """To try every way to cut so large a patch would take far too long."""
    board = Board.rectangle(6, 8, tiles="pentominoes")
    text = "A A A A A A A A\n" * 5 + row
    assert judge_output(FREE, [board], [False], text)[1].verdict == "wrong-answer"


def test_a_lone_answer_is_found_among_drafts():
    draft = "Before:\n0 0 0 0\n0 0 -1 0\n0 0 0 0\n0 0 0 0\n"
    text = f"{draft * 5}{RIGHT['minus one']}5\n"
    assert judge_output(FREE.one_case_a_run(), [BOARD], [True], text) == (1, None)


@given(st.integers(0, 63), st.integers(0, 63), st.integers(1, 21))
def test_a_changed_cell_is_never_read_as_right(hole, changed, label):
    board = Board.rectangle(8, 8, [divmod(hole, 8)])
    words = FREE.write_answer(board, tempter.solve(board, "recursive").solution).split()
    is_same, words[changed] = words[changed] == str(label), str(label)
    text = "\n".join(str(words[begin : begin + 8]) for begin in range(0, 64, 8))
    assert (judge_output(FREE, [board], [True], text)[1] is None) == is_same


@pytest.mark.parametrize("style", ["minus one", "letters", "reused", "lists"])
def test_verify_is_strict_only_for_a_judge(cli, file, style):
    files = file("1 2 4\n", "four.in"), file(RIGHT[style], "four.out")
    assert cli("verify", "board", *files).code == 0
    assert cli("verify", "board", *files, "--format", "seed").code == 1
    assert cli("verify", "board", "--protocol", "testlib", *files, files[1]).code in (1, 2)
