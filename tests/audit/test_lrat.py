"""The proof checker, on proofs written by hand and on CaDiCaL's."""

from itertools import product
from random import Random

import dratify
import pytest

from tempter.audit import Refused, TooLarge, lrat
from tempter.puzzles.board import Board
from tempter.puzzles.maze import Maze
from tests.audit import helpers

FORMULA = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def check(proof, formula=FORMULA):
    return lrat.ProofChecker(formula).check(line.split() for line in proof.split("/") if line)


def test_a_proof_with_a_deletion_is_accepted():
    assert check("5 1 0 1 2 0/5 d 1 2 0/6 0 5 3 4 0") == 2


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        ("", "never derives the empty clause"),
        ("5 1 0 1 2 0", "never derives the empty clause"),
        ("5 1 0 1 2", "cut short"),
        ("5 1 0", "cut short"),
        ("0", "cut short"),
        ("5 0 0", "no conflict"),
        ("5 1 0 1 0", "no conflict"),
        ("5 0 1 2 3 4 0", "clause 1 forces nothing"),
        ("5 0 5 0", "not a known clause"),
        ("5 1 0 -1 2 0", "not a known clause"),
        ("4 d 1 0/5 1 0 1 2 0", "not a known clause"),
        ("4 d 9 0", "not known"),
        ("4 1 0 1 2 0", "do not rise"),
        ("5 one 0 1 2 0", "not a whole number"),
        (f"5 {10**30} 0 1 2 0", "too long"),
        ("5 1 0 1 2 0/6 0 5 3 4 0/7 2 0 0", "no conflict"),
    ],
)
def test_a_bad_proof_is_refused_with_its_cause(proof, cause):
    with pytest.raises(Refused, match=cause):
        check(proof)


def test_no_random_step_is_accepted_unless_it_follows():
    random, literals, accepted = Random(2), [1, -1, 2, -2, 3, -3], 0
    for _ in range(5000):
        formula = [random.choices(literals, k=random.randint(1, 3)) for _ in range(5)]
        clause = random.choices(literals, k=random.randint(0, 2))
        step = [6, *clause, 0, *random.choices(range(1, 6), k=4), 0]
        try:
            check(" ".join(map(str, step)), formula)
        except Refused as refusal:
            if "never derives" not in str(refusal):
                continue
        accepted += 1
        for true in map(set, product([1, -1], [2, -2], [3, -3])):
            assert true.intersection(clause) or not all(map(true.intersection, formula))
    assert accepted > 500


def test_memory_is_bounded_and_deleting_gives_it_back(monkeypatch):
    monkeypatch.setattr(lrat, "MAX_HELD", 100)
    hoarding = [f"{n} 1 0 1 2 0" for n in range(5, 99)]
    tidy = [f"{n} 1 0 1 2 0/{n} d {n} 0" for n in range(5, 99)]
    ending = ["99 1 0 1 2 0", "100 0 99 3 4 0"]
    assert check("/".join(tidy + ending)) == 96
    with pytest.raises(TooLarge):
        check("/".join(hoarding + ending))


@pytest.mark.parametrize(
    "puzzle",
    [
        Board.rectangle(3, 5),
        Board.rectangle(6, 6, [(0, 0), (5, 5)], "domino"),
        Maze("S..X.../.X...X./......D", 18),
        Maze("...D/.X../..X./S...", 12),
        Maze("SD", 3),
    ],
    ids=repr,
)
def test_dratify_accepts_what_is_stored(puzzle, tmp_path):
    case = helpers.store_proof(tmp_path, puzzle)
    steps = [line.split()[1:] for line in (case / "proof.lrat").read_text().splitlines()]
    drat = "".join(" ".join(s[: s.index("0") + 1]) + "\n" for s in steps if s[0] != "d")
    formula = dratify.parse_dimacs((case / "formula.cnf").read_text())
    assert not helpers.solvable(puzzle)
    assert dratify.check_proof(formula, drat).ok
