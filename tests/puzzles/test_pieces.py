"""Pieces with names and limits: making them, reading them, verifying and drawing their tilings."""

import pytest

from tempter import Board, InputError, InvalidSolution, TileSet, Tiling
from tempter.puzzles.drawing import as_svg, as_text, picture
from tempter.puzzles.formats import lines_of
from tempter.puzzles.formats.shapes import read_tiles

SQUARE = "##/##"
LYING, STANDING = [(0, 0), (0, 1)], [(0, 2), (1, 2)]
THREE_DOMINOES = Tiling([LYING, [(1, 0), (1, 1)], STANDING])


def read(text, notes=None):
    notify = (lambda _: None) if notes is None else notes.append
    tiles = read_tiles(lines_of(text, "f", notify))
    return {piece.drawing: (piece.name, piece.copies) for piece in tiles.pieces}


@pytest.mark.parametrize(
    ("name", "free"), [("trominoes", 2), ("tetrominoes", 5), ("pentominoes", 12)]
)
def test_a_built_in_set_has_each_free_polyomino_once(name, free):
    assert len({piece.name for piece in TileSet.named(name).pieces}) == free


def test_turns_and_flips_are_one_piece_whose_copies_add_up():
    twice = TileSet.drawn("###/#..", "#./#./##", copies=1)
    assert twice == TileSet.drawn("###/..#", copies=2) != TileSet.drawn("###/..#")
    assert not TileSet.drawn("##", "#/#", copies=[1, None]).is_limited


def test_a_cap_lowers_counts_and_never_raises_them():
    capped = TileSet.drawn("#", "##", "###", copies=[1, 5, None]).at_most(2)
    assert capped == TileSet.drawn("#", "##", "###", copies=[1, 2, 2])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"copies": -1}, "whole number from 0"),
        ({"copies": 1.5}, "whole number from 0"),
        ({"copies": True}, "whole number from 0"),
        ({"copies": "2"}, "whole number from 0"),
        ({"copies": [1, 2]}, "1 pieces, but copies for 2"),
        ({"names": ["\x1b[2J"]}, "printable"),
    ],
)
def test_bad_copies_and_names_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        TileSet.drawn("##", **arguments)


@pytest.mark.parametrize(
    ("label", "name", "copies"),
    [
        ("O", "O", None),
        ("x", "x", None),
        ("x2", "", 2),
        ("O x1", "O", 1),
        ("big box ×3", "big box", 3),
        ("box (2 copies)", "box", 2),
        ("2x box", "box", 2),
        ("O: 2", "O: 2", None),
        ("O: x2", "O", 2),
        ("box x0", "box", 0),
        ("box x any", "box", None),
    ],
)
def test_a_label_gives_a_name_and_a_count(label, name, copies):
    assert read(f"I\n##\n\n{label}\n##\n##\n")[SQUARE] == (name, copies)


@pytest.mark.parametrize("drawing", ["##\n##", "XX\nXX", "* *\n* *"])
def test_an_o_above_a_square_is_its_name(drawing):
    assert read(f"O\n{drawing}\n") == {SQUARE: ("O", None)}


def test_in_a_file_with_counts_each_drawing_is_a_copy():
    notes = []
    assert read("x2\n##\n##\n\n##\n\n#\n#\n", notes) == {SQUARE: ("", 2), "##": ("", 2)}
    assert [note.split(":")[1] for note in notes if "one copy" in note] == ["5", "7"]
    assert read("##\n\n#\n#\n") == {"##": ("", None)}


def test_a_numbered_piece_is_not_limited():
    pieces = read("Piece: 1\n##\n\nPiece: 2\n##\n##\n")
    assert pieces == {"##": ("Piece: 1", None), SQUARE: ("Piece: 2", None)}


@pytest.mark.parametrize("comma", [",", ";", "\t", ", "])
@pytest.mark.parametrize("gap", [".", "", " "])
def test_pieces_from_a_spreadsheet_read_as_the_plain_drawings_do(comma, gap):
    plain = "T x2\n###\n.#.\n\nU x1\n#.#\n###\n\nS x1\n.##\n##.\n\nI x1\n#\n#\n"
    rows = [[line, "", ""] if not line or "x" in line else line for line in plain.splitlines()]
    saved = "".join(comma.join(row).replace(".", gap) + "\n" for row in rows)
    assert read(saved) == read(plain) and len(read(plain)) == 4


def test_a_title_is_no_label():
    assert read("My pieces\n\nbox x2\n##\n##\n") == {SQUARE: ("box", 2)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("O\nOO\nOO\n", "f:1: the O above the square could be its name or a cell"),
        ("O\n\n##\n##\n", "f:1: 'O' is unclear"),
        ("##\nx2\n", "f:2: .* blank line before a label"),
        ("##\n\nx2\n", "f:3: 'x2' has no drawing"),
        ("2\n##\n", "f:1: .* as in x2"),
        (" #\n#\n", "f:1: .* joined side to side"),
        ("x-1\n##\n", "f:1: .* whole number from 0"),
    ],
)
def test_a_doubtful_label_is_refused_by_line(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_verifier_counts_every_turn_of_a_piece():
    Board(".../...", TileSet.named("domino", copies=3)).verify(THREE_DOMINOES)
    with pytest.raises(InvalidSolution, match="'I' is laid 3 times, but its limit is 2") as fault:
        Board(".../...", TileSet.named("domino", copies=2)).verify(THREE_DOMINOES)
    assert len(fault.value.cells) == 6


def test_a_drawing_colours_by_piece_and_names_the_limited_ones():
    board = Board("...../..XXX", TileSet.drawn("##", "###", copies=[None, 1], names=["I", "X"]))
    drawn = picture(board, Tiling([LYING, [(0, 2), (0, 3), (0, 4)], [(1, 0), (1, 1)]]))
    assert drawn.colours[0, 0] == drawn.colours[1, 0] != drawn.colours[0, 2]
    assert as_text(drawn).splitlines()[0] == " 1--1  X--X--X"
    assert as_svg([drawn]).count(">X<") == 3


def test_a_name_stays_text_in_an_svg():
    board = Board("..", TileSet.drawn("##", copies=1, names=["<b>"]))
    assert "<b>" not in as_svg([picture(board, Tiling([LYING]))])
