"""Version 3 of the certificates: bounds, longest paths, and the rules of the tiles."""

import json
import shutil
from random import Random

import pytest

from tempter import Board, Limits, Maze, TileSet
from tempter.audit import Refused, reasons
from tempter.audit.certificates import check_case
from tempter.audit.format import Certificate
from tempter.proofs.explanation import explain
from tempter.proofs.finding import any_reason
from tests.audit import helpers
from tests.audit.test_audit import refusal_after, with_a_value_replaced
from tests.audit.test_encoder import assert_exact
from tests.support import DATA

STORED = DATA / "certificates-v3"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "set")


def is_true(certificate):
    puzzle = certificate.puzzle
    if certificate.evidence == "longest":
        longer = (Maze(puzzle.rows, steps) for steps in range(puzzle.steps + 1, puzzle.area))
        return helpers.solvable(puzzle) and not any(map(helpers.solvable, longer))
    return helpers.solvable(puzzle) == (certificate.answer == "YES")


def test_version_3_still_checks_with_every_new_kind_of_evidence():
    """Never write these certificates again: they stand for the ones that users have kept."""
    certificates = [check_case(case).certificate for case in sorted(STORED.glob("case-*"))]
    assert helpers.verdicts(STORED) == ["NO", "NO", "YES", "YES", "YES", *["NO"] * 5]
    assert [(c.evidence, c.version) for c in certificates] == [
        (kind, 3)
        for kind in [
            *["bound", "bound", "longest", "longest"],
            *["solution", "too-many-copies", "weighting", "proof", "proof", "uncoverable"],
        ]
    ]
    assert len(certificates[1].reason.tree) > 1
    assert all(map(is_true, certificates))


def test_version_3_is_used_only_where_it_is_needed():
    maze, one = Maze("SD", 3), TileSet.named("domino", copies=1)
    assert Certificate(maze, "too-few-cells", reasons.TooFewCells(())).version == 1
    assert Certificate(Board("..", one), "proof").version == 2
    assert Certificate(Board("..", TileSet.named("domino", no_turns=True)), "proof").version == 3


def rules(*names):
    return lambda record: record["puzzle"].update(rules=names)


def evidence(**fields):
    return lambda record: record["evidence"].update(fields)


@pytest.mark.parametrize(
    ("number", "change", "cause"),
    [
        (1, lambda record: record.update(version=2), "needs a later version"),
        (1, lambda record: record.update(version=4), "version 4"),
        (1, lambda record: record["puzzle"].update(steps=7), "nothing of fewer"),
        (1, evidence(tree=[[0, 10**19]]), "too large"),
        (1, evidence(tree=[[0, 1.0]]), "whole number"),
        (1, evidence(tree=[True]), "whole number"),
        (1, evidence(loops=[[[2, 5]]]), "needs pairs"),
        (3, lambda record: record["puzzle"].update(steps=9), "7 steps instead of 9"),
        (3, evidence(bound={"kind": "parity"}), "no bound"),
        (3, evidence(bound={"kind": "too-few-cells", "set_aside": []}), "is false"),
        (3, evidence(bound={"kind": "longest"}), "no kind of evidence"),
        (5, evidence(kind="longest", bound={"kind": "too-few-copies"}), "no bound"),
        (5, lambda record: record.update(format="other"), "not in the format"),
        (5, lambda record: record["puzzle"].update(kind="cube"), "cube"),
        (5, lambda record: record["puzzle"].update(pieces=[]), "at least one shape"),
        (6, lambda record: record.update(version=2), "rules needs a later version"),
        (5, rules("use_all"), "no tile covers"),
        (5, rules("gaps", "overlaps"), "unknown"),
        (6, rules(), "not every copy"),
        (7, rules(), "may weigh as little as"),
        (8, rules(), "not the formula|not the puzzle's"),
        (9, rules(), "not the formula|not the puzzle's"),
    ],
)
def test_a_changed_certificate_is_refused(number, change, cause, folder):
    refusal = refusal_after(change, folder / f"case-{number:04}")
    assert any(part in refusal for part in cause.split("|")), refusal


def test_a_shorter_path_is_not_taken_for_the_longest(folder):
    (folder / "case-0003/solution.txt").write_text("0 1\n1 1\n2 1\n2 0\n")
    cause = refusal_after(lambda record: record["puzzle"].update(steps=3), folder / "case-0003")
    assert "the reason bound is false" in cause


@pytest.mark.slow
def test_malformed_json_is_refused_and_never_crashes(folder):
    random, refused = Random(7), 0
    for file in sorted(folder.glob("case-*/certificate.json")):
        text = file.read_text()
        for _ in range(60):
            file.write_text(json.dumps(with_a_value_replaced(random, json.loads(text))))
            try:
                certificate = check_case(file.parent).certificate
            except Refused:
                refused += 1
            else:
                assert is_true(certificate), file.read_text()
    assert refused > 400


@pytest.mark.slow
def test_under_any_rules_the_formula_is_exact_and_an_explanation_is_true():
    random, answers = Random(9), set()
    for number in range(150):
        board = helpers.random_ruled_board(random, side=3)
        assert_exact(board)
        answers.add((board.tiles.use_all, board.tiles.gaps, solvable := helpers.solvable(board)))
        if number < 50 or not (solvable or any_reason(board)):
            why = explain(board, Limits())
            assert (why.confirmed, why.refutation is None) == (not solvable, not solvable), board
    assert len(answers) == 6


def test_a_packing_that_colours_rule_out_has_a_weighting():
    tiles = TileSet.named("domino", copies=31, gaps=True)
    assert isinstance(any_reason(Board.rectangle(8, 8, [(0, 0), (7, 7)], tiles)), reasons.Weighting)
