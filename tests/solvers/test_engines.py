"""The engines, and each way in which their libraries can be silently wrong."""

import sys
from functools import partial
from itertools import product

import numpy as np
import pytest
from ortools.sat.python.cp_model import CpModel

import tempter
from tempter import Board, InputError, Limits, Maze, Status, Undecided
from tempter.models import Cnf, Encoding, ExactCover
from tempter.models.board import cpsat as board_model
from tempter.solvers.engines.cpsat import CpSat
from tempter.solvers.engines.dlx import AlgorithmX
from tempter.solvers.engines.sat import PYSAT_NAMES, Sat
from tests import published
from tests.support import needs

PROGRAMS = "cadical", "minisat"
ENGINES = [*PYSAT_NAMES, *(pytest.param(name, marks=needs(name)) for name in PROGRAMS)]
OPEN = partial(Maze, "S.../..../..../...D")


def models(engine, problem, meanings):
    return sorted(engine.every(Encoding(problem, meanings, None), Limits().start()))


@pytest.mark.slow
def test_cpsat_lists_with_one_worker_whatever_it_is_told():
    tilings = list(tempter.solutions(Board.rectangle(6, 6), "cpsat:workers=4"))
    assert len(tilings) == len(set(tilings)) == published.SQUARE_TILINGS[6]


def test_a_free_helper_variable_does_not_double_the_count():
    model, cnf = CpModel(), Cnf()
    for engine, problem, new in (
        (CpSat(), model, partial(model.new_bool_var, "")),
        (Sat(), cnf, cnf.new_variable),
    ):
        new()
        assert models(engine, problem, {"a": new()}) == [(), ("a",)]


def test_cpsat_never_reads_values_after_unknown():
    encoding = board_model.encode(Board.rectangle(64, 64, [(0, 0)]))
    with pytest.raises(Undecided):
        CpSat().first(encoding, Limits(0.01).start(), {})


def test_an_invalid_model_is_an_error_and_not_a_no():
    model = CpModel()
    model.new_int_var(1, 0, "")
    with pytest.raises(Undecided) as raised:
        CpSat().first(Encoding(model, {}, None), Limits().start(), {})
    assert raised.value.status is Status.ERROR


@pytest.mark.parametrize("options", ["", ":colours=off"])
@pytest.mark.parametrize("maze", [Maze("SXD", 1), Maze("SDX.", 2), Maze("SXD/X../X..", 3)])
def test_a_circuit_is_not_fooled_by_self_loops_or_lonely_cells(maze, options):
    assert tempter.solve(maze, f"cpsat-circuit{options}").answer == "NO"


@pytest.mark.parametrize("engine", ENGINES)
def test_each_sat_back_end_solves_again_and_again(engine):
    """Kissat aborts on a second solve, and Maplesat on an empty formula."""
    assert tempter.count(OPEN(6), f"sat:engine={engine}") == published.CORNER_PATHS_BY_LENGTH[4][6]
    assert tempter.solve(Maze("SDX../XXX..", 5), f"sat-lazy:engine={engine}").answer == "NO"
    assert tempter.count(Board("X"), f"sat:engine={engine}") == 1
    assert tempter.count(Board("."), f"sat:engine={engine}") == 0


@pytest.mark.slow
def test_a_sat_time_out_does_not_spoil_the_next_answer():
    mutilated = Board.rectangle(20, 20, [(0, 0), (19, 19)], "domino")
    assert tempter.solve(mutilated, "sat", time_limit=0.1).status is Status.UNKNOWN
    assert tempter.solve(Board.rectangle(4, 4, tiles="domino"), "sat").answer == "YES"


@pytest.mark.parametrize(
    ("amo", "card"),
    [
        ("pairwise", "totalizer"),
        ("seqcounter", "seqcounter"),
        ("ladder", "sortnetwrk"),
        ("bitwise", "cardnetwrk"),
        ("totalizer", "mtotalizer"),
        ("seqcounter", "kmtotalizer"),
    ],
)
def test_counting_constraints_have_the_binomial_number_of_models(amo, card):
    """Two constraints share one formula, so their helper variables must not collide."""
    for size, count in product((0, 1, 6), range(-1, 8)):
        cnf = Cnf(amo, card)
        first, second = ([cnf.new_variable() for _ in range(n)] for n in (size, 5))
        cnf.exactly(np.array(first, dtype=int), count)
        cnf.at_most_one(second)
        expected = sum(sum(bits) == count for bits in product((0, 1), repeat=size)) * 6
        assert len(models(Sat(), cnf, {v: v for v in first + second})) == expected


def test_variables_numbered_by_hand_are_never_taken_for_helpers():
    """The helpers for 1 to 6 would be 7 to 11, which would turn a YES into a NO."""
    with pytest.raises(InputError, match="6 is not from new_variable"):
        Cnf().exactly_one(range(1, 7))


def test_an_exported_formula_declares_every_variable_that_it_uses():
    cnf = Cnf()
    cnf.add([cnf.new_variable(), 5])
    assert Sat().export(Encoding(cnf, {}, None)) == "p cnf 5 1\n1 5 0\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "status", "reason"),
    [
        ("print('s SATISFIABLE\\nv 0')", Status.ERROR, "breaks the clause"),
        ("print('s UNSATISFIABLE'); exit(1)", Status.ERROR, "exit code 1"),
        ("import os; os.abort()", Status.ERROR, "exit code -6"),
        ("print('s SATISFIABLE')", Status.ERROR, "no 'v' lines"),
        ("print('s SATISFIABLE\\nv 1 -1 0')", Status.ERROR, "both 1 and -1"),
        ("print('s SATISFIABLE\\ns UNSATISFIABLE')", Status.ERROR, "no clear 's' line"),
        ("print('s UNSATISFIABLE'); exit(10)", Status.ERROR, "exit code 10"),
        ("print('s INDETERMINATE'); exit(15)", Status.UNKNOWN, "said INDETERMINATE"),
        ("print('c UNSAT is what I suspect')", Status.UNKNOWN, "no 's' line"),
        ("print('s UNKNOWN')", Status.UNKNOWN, "said UNKNOWN"),
        ("import time; time.sleep(1000)", Status.UNKNOWN, "time limit"),
    ],
)
def test_a_faulty_dimacs_program_never_gives_an_answer(file, script, status, reason):
    solver = f"sat:engine={sys.executable} {file(script, 'engine')}"
    result = tempter.solve(OPEN(6), solver, time_limit=0.1 if "sleep" in script else None)
    assert result.status is status
    assert reason in result.reason


@needs("cadical")
def test_a_sat_program_that_stops_at_its_own_limit_is_unknown():
    mutilated = Board.rectangle(8, 8, [(0, 0), (7, 7)], "domino")
    assert tempter.solve(mutilated, "sat:engine=cadical -c 1").status is Status.UNKNOWN


@pytest.mark.slow
def test_a_model_that_breaks_a_clause_is_a_wrong_answer_and_not_a_crash(cli, file):
    engine = file("print('s SATISFIABLE\\nv -1 0')", "engine")
    solver = f"sat:engine={sys.executable} {engine}"
    done = cli("crosscheck", "maze", file("1 2 1\nSD\n"), "--solver", solver)
    assert done.code == 1 and "breaks the clause" in done.out


def test_algorithm_x_counts_the_eight_queens_with_secondary_items():
    lines = [(kind, index) for kind in "rc" for index in range(8)]
    diagonals = [(kind, index) for kind in "ab" for index in range(15)]
    queens = [
        [("r", r), ("c", c), ("a", r + c), ("b", r - c + 7)] for r, c in product(range(8), repeat=2)
    ]
    assert (
        len(list(AlgorithmX(ExactCover(lines, queens, diagonals)).covers(Limits().start()))) == 92
    )


@pytest.mark.slow
def test_the_full_relaxation_refutes_the_mutilated_chessboard_without_search():
    result = tempter.solve(Board.rectangle(16, 16, [(0, 0), (15, 15)], "domino"), "cpsat:lp=2")
    assert (result.answer, result.statistics["conflicts"]) == ("NO", 0)
