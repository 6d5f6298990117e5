"""Board programs as courses write them: each is a right tiler with its own input and output."""

import shlex
from functools import partial

import pytest

from tempter.judge.report import FormatOptions
from tempter.reports.verdicts import draw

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
def tiles(grid, origin=0):
    cells = {}
    for r, row in enumerate(grid):
        for c, label in enumerate(row):
            cells.setdefault(label, []).append((r + origin, c + origin))
    return [tile for label, tile in cells.items() if label > 0]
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
    "listed cells": (SEED + "for tile in tiles(grid): print(*tile)", "seed"),
    "one list": (SEED + "print(tiles(grid, origin=1))", "seed"),
    "draft first": (SEED + "show([[min(x, 0) for x in row] for row in grid]); show(grid)", "seed"),
}


@pytest.fixture
def check(judge):
    return lambda rest, *options, **settings: judge("board", TILER + rest, *options, **settings)


@pytest.fixture
def command(machine, cli, file):
    def record(rest, *words):
        words = file(TILER + rest, "p.py"), "--no-sandbox", "--budget", 1, "--seed", 1, *words
        return cli("check", "board", *words, "--json").records[0]

    return record


@pytest.mark.parametrize("style", RIGHT)
def test_a_convention_is_found_and_can_be_stated(command, style):
    rest, said = RIGHT[style]
    check = partial(command, rest, "--max-side", 8, "--budget", 0.6)
    report = check()
    assert (report["verdict"], report["message"]) == ("accepted", "")
    assert said in report["format"] and report["distinct"] >= 20
    options = shlex.split(report["format"].partition("to state it: ")[2])
    assert options and check(*options)["verdict"] == "accepted"


def test_what_may_be_a_slip_is_a_warning_until_a_format_is_named(check):
    rest = "for line in sys.stdin: c, r, n = numbers(line); show(tiled(n, r, c))"
    assert "column before the row" in "".join(check(rest, max_side=8, budget=0.3).warnings)
    assert check(rest, FormatOptions("seed")).verdict == "wrong-answer"


def test_a_loop_that_nothing_ends_is_judged_by_its_answers(check):
    report = check("while True: show(tiled(*numbers()))", max_side=8, budget=1)
    assert report.verdict == "accepted"
    assert "only its answers were judged" in "".join(report.warnings)


def test_no_case_is_larger_than_the_user_allows(check):
    rest = SEED + "assert side <= 4\nshow(grid)"
    assert (
        check(rest, FormatOptions(template="{row} {col} {side}"), max_side=4).verdict == "accepted"
    )


def test_an_input_in_another_format_costs_only_that_programs_row(check):
    report = check("show(tiled(*numbers()))", text="0 0 2\n")
    assert report.verdict == "unsupported" and "not in its format" in report.message


def test_an_output_that_cannot_be_read_is_called_that(command):
    rest = "while n := int(input()): numbers(); show([1, 1, 2, 2][:n] for _ in range(n))"
    report = command(rest, "--input-template", r"{side}\n{row} {col}\n0")
    assert report["verdict"] == "unsupported"
    assert report["message"].startswith("its output could not be read")
    assert "--input-template" not in report["message"] and "--feed" in report["message"]


def test_an_answer_that_is_lost_when_the_input_ends_is_asked_for_again(check):
    rest = (
        "grids = []\nwhile n := int(sys.stdin.readline() or sys.exit(-6)):"
        " grids.append(tiled(n, *numbers(input())))\nfor grid in grids: show(grid)"
    )
    report = check(rest, max_side=8, budget=0.5)
    assert report.verdict == "accepted" and report.statement.template.endswith(r"\n0")


def test_one_input_that_is_left_unread_does_not_mean_that_none_is_read(check):
    rest = "if sys.stdin.getvalue()[:1].isdigit(): input(); 1 / 0"
    assert check(rest).message.startswith("no convention that we know fits it")


def test_a_wrong_tiling_is_drawn_with_its_own_labels_and_has_no_false_cause(check):
    blocks = "show([(r, c) != (row, col) and 70 + r // 2 * 2 + c // 2 or 0 for c in range(side)]"
    report = check(SEED + blocks + " for r in range(side))")
    assert (report.verdict, report.likely_cause) == ("wrong-answer", None)
    printed = [line.split() for line in report.counterexample.actual[len("Next: ") :].splitlines()]
    labels = draw(report.counterexample, report.verdict).labels
    assert len(labels) == 15 and all(printed[r][c] == label for (r, c), label in labels.items())


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("show(tiled(8, 2, 1))", "its one tiling, of side 8, is valid"),
        ("print(tiles(tiled(8, 2, 1)))", "its one tiling, of side 8, is valid"),
        ("n = int(input()); show(tiled(n, n - 1, 0))", "of side 4, 8, 16, are valid"),
        (SEED + "grid[row][col] = 1; show(grid)", "it marks the hole with 1"),
        ("input(); print('a picture')", "it printed 'a picture'"),
        (SEED + "show([[min(x, 2) for x in row] for row in grid])", "share the label 2"),
    ],
)
def test_without_evidence_nobody_is_accused(check, rest, said):
    report = check(rest, max_side=16)
    assert (report.verdict, report.counterexample) == ("unsupported", None)
    assert said in report.message


def test_a_side_that_it_refuses_limits_the_test(check):
    report = check(SEED + "show(grid) if side < 16 else print('Too large')", budget=1)
    assert report.verdict == "accepted"
    [limit] = [warning for warning in report.warnings if "only below" in warning]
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
        (SEED + "print(tiles(grid)[: 4 + 2 * side])", "wrong-answer", "covers"),
        (SEED + "show(grid); sys.exit(3)", "crash", "its answers are right, but"),
        (SEED + "def again(): again()\nagain()", "crash", "RecursionError"),
    ],
)
def test_a_fault_is_found_in_any_convention_and_replayed(cli, command, rest, verdict, said):
    report = command(rest)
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
    found = check(
        f"{SEED}{change}\nshow(grid)",
    ).likely_cause
    assert cause in found and "array" not in found
