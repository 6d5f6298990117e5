"""`verify`, `generate` and `check --tests`."""

import subprocess

import pytest

import tempter
from tests.support import EXAMPLES, PROGRAMS, every_path, needs, start

RIGHT, WRONG, UNREADABLE = "0 1\n1 1\n", "0 1\n1 2\n", "0 1\n"


@pytest.mark.parametrize(
    ("output", "plain", "testlib", "kattis"),
    [(RIGHT, 0, 0, 42), (WRONG, 1, 1, 43), ("NO\n", 1, 1, 43), (UNREADABLE, 1, 2, 43)],
)
def test_each_protocols_exit_codes(cli, file, tmp_path, output, plain, testlib, kattis):
    given, said, answer = (
        file("0 0 2"),
        file(output.encode("utf-16"), "said"),
        file(RIGHT, "answer"),
    )
    assert cli("verify", "board", given, said).code == plain
    assert cli("verify", "board", "--protocol", "testlib", given, said, answer).code == testlib
    with start("verify", "board", "--protocol", "kattis", given, answer, tmp_path) as checker:
        checker.communicate(output)
    assert checker.returncode == kattis
    assert (tmp_path / "judgemessage.txt").read_text().startswith("right") == (plain == 0)


@pytest.mark.parametrize(
    "words", [["missing", "missing"], ["--bogus"], [], ["--format", "x", "a", "b"]]
)
def test_a_checkers_own_trouble_is_never_a_verdict(cli, words):
    assert cli("verify", "board", "--protocol", "testlib", *words).code == 3


def test_generated_cases_repeat_and_have_right_answers(cli, file, tmp_path):
    command = "generate", "maze", "--random", 40, "--seed", 3, "--max-side", 4, "--answers", "a.out"
    text = cli(*command).out
    expected = ["YES" if every_path(maze) else "NO" for maze in tempter.read("maze", file(text))]
    assert (tmp_path / "a.out").read_text().split() == expected
    assert cli(*command).out == text


@pytest.mark.parametrize("kind", ["maze", "board"])
def test_our_suite_catches_every_known_fault(cli, kind):
    assert cli("generate", kind, "--seed", 1, "--pack", "suite").code == 0
    done = cli("check", kind, "--tests", "suite", "--json")
    assert [record["fault"] for record in done.records if not record["caught"]] == []
    assert "not empty" in cli("generate", kind, "--pack", "suite").err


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


@needs("g++")
@pytest.mark.parametrize(
    "problem", ["maze", "board", "board --format luogu", "board --format baekjoon"]
)
def test_a_kattis_package_accepts_its_own_solution_and_no_other_output(cli, tmp_path, problem):
    def validate(role, text, *files):
        validator = f"pack/{role}_validators/tempter/run"
        return subprocess.run([validator, *files], input=text, capture_output=True).returncode

    cli("generate", *problem.split(), "--max-side", 4, "--pack", "pack", "--layout", "kattis")
    subprocess.run(["g++", "pack/submissions/accepted/solution.cpp"], check=True)
    for test in sorted(tmp_path.glob("pack/data/*/*.in"))[:3]:
        given, files = test.read_bytes(), (test, test.with_suffix(".ans"), ".")
        output = subprocess.check_output(["./a.out"], input=given)
        assert (validate("input", given), validate("input", b" " + given)) == (42, 43)
        assert (validate("output", output, *files), validate("output", output[:-4], *files)) == (
            42,
            43,
        )
