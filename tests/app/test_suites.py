"""`verify`, `generate` and `check --tests`."""

import json
from xml.etree import ElementTree

import pytest

import tempter
from tests.support import EXAMPLES, PROGRAMS, every_path

RIGHT, WRONG, UNREADABLE = "0 1\n1 1\n", "0 1\n1 2\n", "0 1\n"


@pytest.mark.parametrize(
    ("output", "plain", "testlib", "kattis"),
    [(RIGHT, 0, 0, 42), (WRONG, 1, 1, 43), ("NO\n", 1, 1, 43), (UNREADABLE, 1, 2, 43)],
)
def test_each_protocols_codes(cli, file, tmp_path, monkeypatch, output, plain, testlib, kattis):
    given, said, answer = (
        file("0 0 2"),
        file(output.encode("utf-16"), "said"),
        file(RIGHT, "answer"),
    )
    assert cli("verify", "board", given, said).code == plain
    assert cli("verify", "board", "--protocol", "testlib", given, said, answer).code == testlib
    with said.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        call = "--protocol", "kattis", given, answer, tmp_path, "--case_sensitive", "-x", "flag"
        assert cli("verify", "board", *call).code == kattis
    assert (tmp_path / "judgemessage.txt").read_text().startswith("right") == (plain == 0)


@pytest.mark.parametrize(
    "words", [["missing", "missing"], ["--bogus"], [], ["--format", "x", "a", "b"]]
)
def test_a_checkers_own_trouble_is_never_a_verdict(cli, words):
    done = cli("verify", "board", "--protocol", "testlib", *words)
    assert done.code == 3 and done.err.startswith("FAIL ")


@pytest.mark.parametrize(("words", "code"), [("-appes", 2), ("--protocol testlib --json", 3)])
def test_an_option_of_another_protocol_is_refused(cli, file, words, code):
    done = cli("verify", "board", file("0 0 2"), file(RIGHT, "said"), *words.split())
    assert done.code == code and "--json goes with no --protocol" in done.err


@pytest.mark.parametrize(
    ("output", "code", "words", "outcome"),
    [
        (RIGHT, 0, "ok ", "accepted"),
        (WRONG, 1, "wrong answer ", "wrong-answer"),
        ("0 1\n<b> & \u0436\n", 2, "wrong output format ", "presentation-error"),
        (None, 2, "wrong output format ", "presentation-error"),
    ],
)
def test_testlibs_words_and_report(cli, file, tmp_path, output, code, words, outcome):
    files = file("0 0 2"), file(output, "said") if output else "missing", file(RIGHT, "answer")
    call = "verify", "board", "--protocol", "testlib", "--testset", "tests", "--group", 1, *files
    done = cli(*call)
    assert done.code == code and done.err.startswith(words)
    assert cli(*call, "report").code == code and (tmp_path / "report").read_text() == done.err
    assert cli(*call, "report", "-appes").code == code
    result = ElementTree.parse(tmp_path / "report").getroot()
    assert (result.tag, result.attrib) == ("result", {"outcome": outcome})
    assert f"{words}{result.text}\n" == done.err


def test_testlibs_report_holds_a_fault_and_never_replaces_an_input(cli, file, tmp_path):
    call, right = ("verify", "board", "--protocol", "testlib"), file(RIGHT, "right")
    assert cli(*call, "missing", right, right, "report", "-appes").code == 3
    assert ElementTree.parse(tmp_path / "report").getroot().get("outcome") == "fail"
    done = cli(*call, file("0 0 2"), right, right, right)
    assert done.code == 3 and "will not write" in done.err
    assert right.read_text() == RIGHT


TILES = [[(0, 1), (1, 0), (1, 1)]], [
    [(0, 0), (0, 1), (1, 0)], [(0, 2), (0, 3), (1, 3)], [(2, 0), (3, 0), (3, 1)],
    [(2, 3), (3, 2), (3, 3)], [(1, 1), (2, 1), (2, 2)],
]  # fmt: skip
LISTINGS = {
    "pairs": lambda tiles: "".join(" ".join(map(str, tile)) + "\n" for tile in tiles),
    "named": lambda tiles: "Hole (1, 2)\n" + "".join(map("Tile {}: {}\n".format, range(9), tiles)),
    "one list": lambda tiles: f"{tuple(map(tuple, tiles))}\n",
    "full width": lambda tiles: str(tiles).replace("(", "\uff08").replace(")", "\uff09") + "\n",
    "json": lambda tiles: json.dumps(tiles) + "\n",
    "from one": lambda tiles: "".join(
        " ".join(f"{r + 1} {c + 1}" for r, c in tile) + "\n" for tile in tiles
    ),
}


@pytest.mark.parametrize("listing", LISTINGS)
def test_a_list_of_each_tiles_cells_is_judged(cli, file, listing):
    given, (small, large) = file("0 0 2\n1 2 4\n"), TILES

    def verdict(tiles):
        output = LISTINGS[listing](small) + LISTINGS[listing](tiles)
        return cli("verify", "board", given, file(output, "said")).out.split(":")[0]

    assert verdict(large) == "accepted"
    assert verdict(large[1:]) == verdict([*large[1:], large[1]]) == "wrong-answer"
    assert verdict([*large[:4], [(1, 1), (1, 2), (2, 1)]]) == "wrong-answer"
    assert verdict([*large, large[0]]) != "accepted"


def test_generated_cases_repeat_and_have_right_answers(cli, file, tmp_path):
    command = "generate", "maze", "--random", 40, "--seed", 3, "--max-side", 4, "--answers", "a.out"
    text = cli(*command).out
    expected = ["YES" if every_path(maze) else "NO" for maze in tempter.read("maze", file(text))]
    assert (tmp_path / "a.out").read_text().split() == expected
    assert len(expected) == 40 and set(expected) == {"YES", "NO"}
    assert cli(*command).out == text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["maze", "board"])
def test_our_suite_catches_every_known_fault(cli, kind):
    assert cli("generate", kind, "--seed", 1, "--pack", "suite").code == 0
    done = cli("check", kind, "--tests", "suite", "--json")
    assert done.code == 0 and len(done.records) >= 5
    assert [record["fault"] for record in done.records if not record["caught"]] == []
    assert "not empty" in cli("generate", kind, "--pack", "suite").err


@pytest.mark.slow
def test_the_sample_alone_is_a_weak_suite(cli, file):
    file((EXAMPLES / "maze.in").read_text(), "weak/sample.in")
    file("NO\nNO\n", "weak/sample.out")
    done = cli("check", "maze", "--tests", "weak")
    assert "MISSED  it never moves up or left" in done.out
    assert "caught  it checks distance and parity" in done.out
    assert "sample.out is itself wrong: case 2" in done.err
    report = cli(
        "check", "maze", PROGRAMS / "maze/at_most.py", "--tests", "weak", "--json"
    ).records[0]
    assert report["warnings"] == ["the tests in weak miss this fault"]
