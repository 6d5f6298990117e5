import re
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tempter
from tempter import Board, InputError, InvalidSolution, Maze, TileSet, Tiling
from tempter.puzzles.formats import FORMATS, find_format, general_format, lines_of, read_cases
from tempter.puzzles.formats.base import output_of
from tempter.puzzles.formats.labels import Labels
from tempter.puzzles.formats.shapes import read_tiles
from tempter.puzzles.judging import judge_output
from tempter.puzzles.text import decode
from tests.support import EXAMPLES, PUZZLES, boards, every_tiling

CLEAN = (EXAMPLES / "maze.in").read_text()
SAMPLES = [Maze("S.X./..X./..XD/....", 5), Maze("S.X./..X./...D", 5)]
SQUARE_FORMATS = ["seed", "luogu", "baekjoon", "textbook"]


def text_of(data):
    return decode(data) if isinstance(data, bytes) else data


def read(data, kind="maze", name=None, tiles=None, notify=lambda note: None):
    return list(read_cases(lines_of(text_of(data), "f.in", notify), kind, name, tiles)[1])


SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "windows": CLEAN.replace("...", "…").replace(" ", "\xa0").encode("cp1252"),
    "tabs": CLEAN.replace(" ", "\t"),
    "trailing": CLEAN.replace("\n", " \xa0\n"),
    "fences": f"```text\n{CLEAN}```\n",
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "lower case": CLEAN.lower(),
    "hash walls": CLEAN.replace("X", "#"),
    "spaced cells": re.sub(r"([SDX.])", r"\1 ", CLEAN),
    "spreadsheet": re.sub(r"([SDX.\d]) ?", r'"\1",', CLEAN).replace("\n", ",\n"),
    "ellipsis": CLEAN.replace("...", "…"),
    "titles": "Sample Input 1\n======\n" + CLEAN,
    "no end": CLEAN.removesuffix("\n0 0 0\n"),
    "dos end": CLEAN.removesuffix("0 0 0\n") + "\x1a",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_cases(how):
    assert read(SAVED[how]) == SAMPLES


def test_what_is_skipped_is_noted():
    notes = []
    assert read(f"Sample Input\n{CLEAN}NO\n", notify=notes.append) == SAMPLES
    assert notes[0] == "f.in:1: skipped the title 'Sample Input'"
    assert notes[1].startswith("f.in:12: ignored from here on")


@pytest.mark.parametrize(
    "line", ["O 1 4", "0 1", "0,1 4", "row=0 col=1 side=4", "Case: 0 1 4", "k=2"]
)
def test_a_mistyped_case_is_never_taken_for_a_title(line):
    with pytest.raises(InputError, match=r"f\.in:"):
        read(f"{line}\n0 0 2\n", "board")


@pytest.mark.parametrize(
    ("kind", "name", "text", "cause"),
    [
        ("maze", None, "", "f.in:1: the input has no cases"),
        ("maze", None, b"\x89PNG\r\n\x1a\n\x00\x00", "binary data"),
        ("maze", None, "2 2 1\nSS\n.D\n", "f.in:1: the maze has 2 starts"),
        ("maze", None, "2 2 1\nS.\n..\n", "f.in:1: the maze has no door"),
        ("maze", None, "2 2 1\nS\n.D\n", "f.in:2: row 1 of 2, 'S': the row has 1 cell "),
        ("maze", None, "2 2 1\nSD\n", "the file ends where row 2 of 2"),
        ("maze", None, "S.\n.D\n", "f.in:1: expected a header"),
        ("maze", None, "2049 2 1\n", "sides run from 1 to 2048"),
        ("maze", None, "2 2 " + "9" * 5000, "expected a header"),
        ("maze", None, "." * 100_000, "too long"),
        ("board", None, "4 0 4\n", "f.in:1: the hole at row 4, column 0 is off the board"),
        ("board", None, "0 0 4096\n", "sides run from 1 to 2048"),
        ("board", None, "2\n1 2\n", "format, which is one of several"),
        ("board", "luogu", "2\n0 1\n", "f.in:2: the hole at row 0"),
        ("board", "luogu", "999999999999\n1 1\n", "k is 999999999999"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(kind, name, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text, kind, name)


@pytest.mark.parametrize(
    ("name", "given_as", "answer"),
    [
        ("seed", "0 1 4\n", "2  0  3  3  \n2  2  1  3  \n4  1  1  5  \n4  4  5  5  \n"),
        ("luogu", "2\n1 2\n", "3 3 1\n2 1 2\n1 4 3\n4 1 2\n4 4 1\n"),
        ("baekjoon", "2\n2 4\n", "2 -1 3 3\n2 2 1 3\n4 1 1 5\n4 4 5 5\n"),
        ("textbook", "2\n1 2\n", "2 0 3 3\n2 2 1 3\n4 1 1 5\n4 4 5 5\n"),
    ],
)
def test_one_board_in_each_judges_own_words(name, given_as, answer):
    board, judge = Board.rectangle(4, 4, [(0, 1)]), find_format("board", name)
    assert read(given_as, "board", name) == [board]
    assert judge.write([board]) == given_as
    assert judge.write_answer(board, tempter.solve(board, "recursive").solution) == answer


@pytest.mark.slow
@pytest.mark.parametrize("kind", PUZZLES)
@given(data=st.data())
def test_any_case_survives_a_round_trip(kind, data):
    case = data.draw(PUZZLES[kind])
    tiles = getattr(case, "tiles", None)
    assert read(general_format(kind).write([case, case]), kind, tiles=tiles) == [case, case]


@pytest.mark.slow
@pytest.mark.parametrize("name", SQUARE_FORMATS)
@given(k=st.integers(1, 4), row=st.integers(0, 15), col=st.integers(0, 15))
def test_squares_and_their_answers_survive_a_round_trip(name, k, row, col):
    board, judge = (
        Board.rectangle(2**k, 2**k, [(row % 2**k, col % 2**k)]),
        find_format("board", name),
    )
    tiling = tempter.solve(board, "recursive").solution
    assert read(judge.write([board, board]), "board", name) == [board, board]
    assert judge.read_answer(board, output_of(judge.write_answer(board, tiling))) == tiling


@given(boards())
def test_a_regions_answer_survives_a_round_trip(board):
    assume(tilings := every_tiling(board))
    tiling, judge = Tiling(min(tilings, key=sorted)), general_format("board")
    assert judge.read_answer(board, output_of(judge.write_answer(board, tiling))) == tiling


@pytest.mark.parametrize(
    "prompt", ["Enter k:\n", "Enter k: ", "hole at 0 0\n", "Case 1\n-----\n", "k (1-10): Board: "]
)
def test_prompts_before_a_grid_are_tolerated(prompt):
    text = f"{prompt}0 1\n1 1\nPress any key\n"
    assert judge_output(find_format("board"), [Board("X./..")], [True], text) == (1, None)


@pytest.mark.parametrize("lenient", [False, True])
def test_cells_that_show_the_holes_mark_are_bare(lenient):
    board, labels = Board.rectangle(4, 4, [(0, 1)]), Labels(lenient=lenient)
    without_centre = [[2, 0, 3, 3], [2, 2, 0, 3], [4, 0, 0, 5], [4, 4, 5, 5]]
    with pytest.raises(InvalidSolution, match="no tile covers"):
        labels.tiling(board, without_centre)
    from_zero = [[max(label - 1, 0) for label in row] for row in without_centre]
    assert len(Labels(lenient=True).tiling(board, from_zero)) == 5


@pytest.mark.parametrize(
    "text",
    [
        "###\n.#.\n\n##\n",
        "My tiles\r\n```\r\nxxx\r\n x\r\n\r\n\r\n**\r\n```\r\n",
        "# # #\n. # .\n\n# #\n",
        "#\t#\t#\n.\t#\t.\n\n#\n#\n",
    ],
)
def test_shapes_are_read_however_they_are_drawn(text):
    assert read_tiles(lines_of(text)) == TileSet.drawn("###/.#.", "##")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("..\n.X\n", "a hole as in a board"), ("#.\n.#\n", "joined"), ("", "at least")],
)
def test_a_doubtful_shape_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_tiles(lines_of(text))


SCRAPS = st.lists(
    st.sampled_from([*"SDX.# \n\n\r-01234", "NO", "YES", "2 2 1\n", "9" * 30, "…", "²", "\0", "a"])
).map("".join)
EVERY_FORMAT = [(kind, each.name) for kind in FORMATS for each in FORMATS[kind]]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "name"), EVERY_FORMAT)
@settings(max_examples=150)
@given(data=SCRAPS.map(str.encode) | st.binary())
def test_any_input_gives_legal_cases_or_a_clear_error(kind, name, data):
    try:
        cases = read(data, kind, name)
    except InputError as error:
        assert re.match(r"f\.in:\d+: \w|f\.in:\d+: '", str(error))
    else:
        assert all(case.kind == kind for case in cases)
    with suppress(InputError):
        assert read_tiles(lines_of(text_of(data))).shapes


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "name"), EVERY_FORMAT)
@settings(max_examples=150)
@given(text=SCRAPS)
def test_any_output_gets_a_verdict(kind, name, text):
    case = SAMPLES[0] if kind == "maze" else Board.rectangle(8, 8, [(0, 0)])
    _, mistake = judge_output(find_format(kind, name), [case], [kind == "board"], text)
    assert (mistake is None) == (kind == "maze" and text.split() == ["NO"])
