"""Board programs as courses write them: each is a right tiler with its own input and output."""

import shlex
import sys

import pytest

pytestmark = pytest.mark.slow

TILER = """
import sys
def tiled(side, row, col):
    grid, pending, label = [[0] * side for _ in range(side)], [(0, 0, side, row, col)], 0
    grid[row][col] = -1
    for top, left, size, row, col in pending:
        half, label = size // 2, label + 1
        for down in 0, 1:
            for across in 0, 1:
                corner, taken = (top + down * half, left + across * half), (row, col)
                if (row >= top + half, col >= left + half) != (down, across):
                    taken = top + half - 1 + down, left + half - 1 + across
                    grid[taken[0]][taken[1]] = label
                if half > 1:
                    pending.append((*corner, half, *taken))
    return grid
def show(grid):
    for row in grid:
        print(*row)
def numbers(text=None):
    return [int(word) for word in (text or input("Next: ")).replace(",", " ").split()]
"""
SEED = "row, col, side = numbers()\ngrid = tiled(side, row, col)\n"

# The rest of the program, and what the report says of its convention.
RIGHT = {
    "arguments": ("k, r, c = map(int, sys.argv[1:]); show(tiled(2**k, r, c))", "--feed arguments"),
    "file": ("show(tiled(*numbers(open('case.txt').read())))", "--feed case.txt"),
    "file argument": ("show(tiled(*numbers(open(sys.argv[1]).read())))", "--feed file-argument"),
    "a line each": ("show(tiled(*(numbers()[0] for _ in 'src')))", r"'{side}\n{row}\n{col}'"),
    "until zero": ("while n := int(input()): show(tiled(n, *numbers()))", r"{col}\n0'"),
    "until n": (
        "while True:\n show(tiled(*numbers()))\n if input('Again? ') == 'n': break",
        r"{col}\nn'",
    ),
    "column first": (
        "k = int(input()); x, y = numbers(); show(tiled(2**k, y - 1, x - 1))",
        r"'{k}\n{col} {row}', counted from 1",
    ),
    "count first": ("for _ in range(int(input())): show(tiled(int(input()), *numbers()))", r"'1\n"),
    "fixed side": ("show(tiled(8, *numbers()))", "a side of 8"),
    "draft first": (SEED + "show([[min(x, 0) for x in row] for row in grid]); show(grid)", "seed"),
}


@pytest.fixture
def check(cli, file):
    def checked(rest, *words, budget=0.05):
        # A command, and no site packages: a source would be compiled first, and start slowly.
        program = file(f"#!{sys.executable} -IS\n{TILER}{rest}\n", "program")
        done = cli("check", "board", program, "--seed", 1, "--budget", budget, *words, "--json")
        return done.records[0]

    return checked


@pytest.mark.parametrize("style", RIGHT)
def test_a_convention_is_found_and_can_be_stated(check, style):
    rest, said = RIGHT[style]
    report = check(rest, "--max-side", 8)
    assert (report["verdict"], report["message"]) == ("accepted", "")
    assert said in report["format"]
    options = shlex.split(report["format"].partition("to state it: ")[2])
    assert options
    if style in ("arguments", "until zero", "fixed side"):  # One for each sort of statement.
        assert check(rest, "--max-side", 8, *options)["verdict"] == "accepted"


def test_what_may_be_a_slip_is_a_warning_until_a_format_is_named(check):
    rest = "for line in sys.stdin: c, r, n = numbers(line); show(tiled(n, r, c))"
    assert "column before the row" in "".join(check(rest)["warnings"])
    assert check(rest, "--format", "seed")["verdict"] == "wrong-answer"


def test_a_loop_that_nothing_ends_is_judged_by_its_answers(check):
    report = check("while True: show(tiled(*numbers()))", "--max-side", 8)
    assert report["verdict"] == "accepted"
    assert "only its answers were judged" in "".join(report["warnings"])


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("show(tiled(8, 2, 1))", "its one tiling, of side 8, is valid"),
        ("n = int(input()); show(tiled(n, n - 1, 0))", "of side 4, 8, 16, are valid"),
        (SEED + "grid[row][col] = 1; show(grid)", "it marks the hole with 1"),
        ("input(); print('a picture')", "it printed 'a picture'. --input-template"),
        (SEED + "show([[min(x, 2) for x in row] for row in grid])", "share the label 2"),
    ],
)
def test_without_evidence_nobody_is_accused(check, rest, said):
    report = check(rest, "--max-side", 16, budget=30)
    assert (report["verdict"], report["counterexample"]) == ("unsupported", None)
    assert said in report["message"]


def test_a_side_that_it_refuses_limits_the_test(check):
    report = check(SEED + "show(grid) if side < 16 else print('Too large')", budget=0.5)
    assert report["verdict"] == "accepted"
    [limit] = [warning for warning in report["warnings"] if "only below" in warning]
    assert "side 16, where it prints 'Next: Too large'" in limit


@pytest.mark.parametrize(
    ("rest", "verdict", "said"),
    [
        ("grid = tiled(8, 2, 1); grid[7][7] = 1; show(grid)", "wrong-answer", "wrong shape"),
        (
            "k, r, c = map(int, sys.argv[1:])\n"
            "show([[0 if x == 3 else x for x in row] for row in tiled(2**k, r - 1, c - 1)])",
            "wrong-answer",
            "no tile covers",
        ),
        (
            "while n := int(input()):\n grid = tiled(n, *numbers())\n"
            " if n > 2: grid[-1][-1] = grid[0][1]\n show(grid)",
            "wrong-answer",
            "",
        ),
        (SEED + "show(grid); sys.exit(3)", "crash", "its answers are right, but"),
        (SEED + "def again(): again()\nagain()", "crash", "RecursionError"),
    ],
)
def test_a_fault_is_found_in_any_convention_and_replayed(cli, check, rest, verdict, said):
    report = check(rest, budget=5)
    assert report["verdict"] == verdict and said in report["message"]
    replay = shlex.split(report["counterexample"]["replay"])[1:]
    assert cli(*replay, "--json").records[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            "if side > 2 and row < side // 2 <= col: grid[-1][0] = 1",
            "only with the hole in the top right",
        ),
        ("if side > 2: grid = [[min(x, 1) * (x < 2) for x in r] for r in grid]", "stops too soon"),
        ("if side > 2: grid = [[x * (x != 1) for x in r] for r in grid]", "never written"),
        (
            "if side > 2: grid = [[x if x != 1 else 90 + i * side + j for j, x in enumerate(r)]"
            " for i, r in enumerate(grid)]",
            "different labels",
        ),
        ("if side > 8: grid[-1][-1] = 1", "it is right up to side 8 and wrong from 16"),
    ],
)
def test_a_cause_says_no_more_than_the_trials_show(check, change, cause):
    found = check(f"{SEED}{change}\nshow(grid)", budget=30)["likely_cause"]
    assert cause in found and "array" not in found
