"""Version 2 of the certificates, which holds limited pieces."""

import json
import shutil
from random import Random

import pytest

from tempter import Board, Limits, TileSet
from tempter.audit import Refused, reasons
from tempter.audit.certificates import check_case
from tempter.audit.encoder import Variables, encode
from tempter.audit.format import Certificate, certificate_record
from tempter.proofs.explanation import explain
from tempter.proofs.finding import slow_reason
from tests.audit import helpers
from tests.audit.test_encoder import satisfiable
from tests.covers import holed
from tests.support import DATA

STORED = DATA / "certificates-v2"


def refusal_after(change, number, tmp_path):
    case = shutil.copytree(STORED / f"case-000{number}", tmp_path / "case")
    helpers.edit_json(case / "certificate.json", change)
    with pytest.raises(Refused) as refusal:
        check_case(case)
    return str(refusal.value)


def each_piece(**fields):
    return lambda record: [piece.update(fields) for piece in record["puzzle"]["pieces"]]


def test_version_2_still_checks_with_every_kind_of_evidence_that_limits_change():
    """Never write these certificates again: they stand for the ones that users have kept."""
    certificates = [check_case(case).certificate for case in sorted(STORED.glob("case-*"))]
    assert helpers.verdicts(STORED) == ["YES", "NO", "NO", "NO"]
    assert [c.evidence for c in certificates] == [
        "solution",
        "too-few-copies",
        "weighting",
        "proof",
    ]
    assert [helpers.solvable(each.puzzle) for each in certificates] == [True, False, False, False]


def test_only_limits_need_version_2():
    def record(tiles):
        return json.loads(json.dumps(certificate_record(Certificate(Board("..", tiles), "proof"))))

    unlimited, limited = record("domino"), record(TileSet.named("domino", copies=1))
    assert (unlimited["version"], list(unlimited["puzzle"])) == (1, ["kind", "rows", "tiles"])
    assert (limited["version"], list(limited["puzzle"])) == (2, ["kind", "rows", "pieces"])


@pytest.mark.parametrize(
    ("number", "change", "cause"),
    [
        (1, each_piece(copies=0), "its limit is 0"),
        (2, each_piece(copies=4), "enough copies"),
        (2, each_piece(copies=None), "enough copies"),
        (3, each_piece(copies=2), "may weigh as little as"),
        (3, each_piece(copies=None), "add up to less than 0"),
        (4, each_piece(copies=2), "not the formula of the puzzle|not the puzzle's"),
        (2, each_piece(copies=-1), "from 0"),
        (2, each_piece(copies=True), "whole number"),
        (2, lambda record: record["puzzle"]["pieces"][0].pop("copies"), "whole number"),
        (2, each_piece(shapes=[[[0, 0]], [[0, 0], [0, 1]]]), "differ in size"),
        (3, each_piece(shapes=[[[0, 0]]]), "shape in common"),
        (2, lambda record: record["puzzle"].update(pieces=[]), "at least one shape"),
        (2, lambda record: record.update(version=1), "pieces needs a later version"),
    ],
)
def test_a_changed_limit_is_refused(number, change, cause, tmp_path):
    refusal = refusal_after(change, number, tmp_path)
    assert any(part in refusal for part in cause.split("|")), refusal


def test_the_formula_is_satisfiable_just_when_the_copies_suffice():
    random = Random(7)
    boards = [helpers.random_board(random, side=3) for _ in range(200)]
    limited = {board: helpers.solvable(board) for board in boards if board.rules}
    assert set(limited.values()) == {True, False}
    for board, solvable in limited.items():
        assert satisfiable(list(encode(board, Variables()))) == solvable, board


def test_an_explanation_does_not_doubt_a_no_that_rests_on_limits():
    why = explain(Board.rectangle(2, 4, tiles=TileSet.named("tetrominoes", copies=1)), Limits())
    assert why.confirmed and "cannot all be covered" in why.text


@pytest.mark.slow
def test_dominoes_have_a_weighting_on_a_board_too_large_for_the_linear_program():
    # Two rooms, of which each has two cells too many of one colour.
    rooms = ["X.....X.....X", "......X......", "......X......", ".....XXX....."]
    rows = holed("domino", 240, 0.15, seed=1).rows
    board = Board([*rows, "X" * 240, *(row.ljust(240, "X") for row in rooms)], "domino")
    assert isinstance(slow_reason(board), reasons.Weighting)
