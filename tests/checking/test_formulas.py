"""Testing a SAT solver: planted faults are caught and reduced, and no right one is accused."""

import shlex
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from random import Random
from textwrap import dedent

import pytest
from pysat.examples.genhard import PHP

import tempter
from tempter import InputError
from tempter.checking.problems import find_problem
from tempter.checking.problems.formula_generator import Formula, either, new_formula, scramble
from tempter.checking.problems.formulas import from_dimacs
from tempter.solvers.engines.dimacs import as_dimacs
from tests.support import DATA, EXAMPLES, ROOT, needs

SEARCH = "crosscheck", "maze", "--seed", 1, "--json", "--max-side", 5, "--max-cases"
CAPTURED = {"capture_output": True, "text": True}
SATISFIABLE = "p cnf 3 3\n1 2 0\n-1 2 0\n-2 3 0\n"


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Gives the solver whose engine has this fault."""
    if not shutil.which("gcc"):
        pytest.skip("gcc is not installed")
    program = tmp_path_factory.mktemp("sat") / "small_sat"
    subprocess.run(["gcc", "-O1", "-o", program, DATA / "small_sat.c"], check=True)
    return lambda fault: f"sat:engine={program} {fault}"


@pytest.fixture
def scripted(file):
    """Gives the solver whose engine is this shell script."""
    return lambda script: f"sat:engine=sh {file(script, 'engine.sh')}"


def count_models(formula):
    variables = sorted({abs(literal) for clause in formula for literal in clause})
    choices = product(*((variable, -variable) for variable in variables))
    return sum(all(set(clause) & set(choice) for clause in formula) for choice in choices)


def test_scrambling_keeps_the_number_of_models_and_either_keeps_the_answer():
    rng = Random(1)
    for _ in range(40):
        first, second = (
            tuple(tuple(rng.choice((v, -v)) for v in rng.sample(range(1, 6), 3)) for _ in range(20))
            for _ in range(2)
        )
        assert count_models(scramble(first, rng, 50)) == count_models(first)
        assert count_models(either(first, second)) == count_models(first) + count_models(second)


@pytest.mark.slow
@needs("minisat")
@pytest.mark.parametrize("kind", ["maze", "board"])
def test_the_formulas_need_search_in_another_solvers_eyes(kind, file):
    rng, searched = Random(1), []
    for formula in (new_formula(rng, 5, find_problem(kind)) for _ in range(12)):
        command = ["minisat", "-no-pre", file(as_dimacs(formula.clauses))]
        done = subprocess.run(command, **CAPTURED)
        assert done.returncode == (10 if formula.satisfiable else 20)
        if int(done.stdout.split("conflicts             :")[1].split()[0]):
            searched.append(done.returncode)
    assert len(searched) >= 8 and set(searched) == {10, 20}


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["tautology", "unit-clash", "binary-as-unit"])
def test_a_planted_fault_is_caught_reduced_and_replayed(cli, planted, fault):
    done = cli(*SEARCH, 2000, "--solver", planted(fault))
    (found,) = done.records[0]["disagreements"]
    formula = from_dimacs(Path(found["file"]).read_text(), "saved").clauses
    assert done.code == 1 and len(formula) == found["clauses"] <= 30
    said = subprocess.run(found["command"], shell=True, **CAPTURED).stdout.split()
    if found["model"]:
        assert said == ["s", "UNSATISFIABLE"]
        said = Path(found["model_file"]).read_text().split()
    literals = set(map(int, said[said.index("v") + 1 :]))
    assert all(literals & set(clause) for clause in formula) == bool(found["model"])
    assert cli(*shlex.split(found["replay"])[1:]).code == 1
    assert cli("crosscheck", "maze", found["file"], "--solver", planted("none")).code == 0


def test_a_failure_on_a_puzzle_also_gives_a_reduced_formula(cli, file, scripted):
    solver = scripted("echo s UNSATISFIABLE")
    done = cli("crosscheck", "maze", file("2 2 2\nS.\n.D\n"), "--solver", solver, "--json")
    assert done.records[0]["disagreements"][0]["formula"]["input"].startswith("p cnf 1 1\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    "engine",
    [pytest.param(line, marks=needs(line.split()[0])) for line in ("minisat", "cadical -n -c 50")],
)
def test_a_right_solver_is_not_accused(engine):
    report = tempter.crosscheck("board", [f"sat:engine={engine}"], max_cases=30, max_side=4)
    assert report.ok and not report.formulas and report.yes and report.no
    assert sum(row["sat"] + row["unsat"] for row in report.hardness) == report.cases


@pytest.mark.parametrize(
    ("script", "formula", "code", "said"),
    [
        ("echo SAT; echo 2 3 0", SATISFIABLE, 0, "All answers agree"),
        ("grep -q '^p cnf 3' && echo s SATISFIABLE", SATISFIABLE, 0, "came with no solution"),
        ("echo s SATISFIABLE", "1 0 -1 0 2 3 0", 1, "refutes the formula"),
        ("echo s SATISFIABLE; echo v -2 0", SATISFIABLE, 1, "breaks the clause"),
        ("[ -e once ] || { touch once; echo UNSAT; }", SATISFIABLE, 1, "not happen every time"),
        ("kill -SEGV $$", SATISFIABLE, 3, "Segmentation fault"),
        ("echo s UNKNOWN", SATISFIABLE, 4, "1 unknown"),
        ("sleep 600; :", SATISFIABLE, 4, "1 unknown"),
    ],
)
def test_each_way_to_answer_one_formula(cli, file, scripted, script, formula, code, said):
    limit = ["--time-limit", 0.3] if "sleep" in script else []
    done = cli("crosscheck", "maze", file(formula, "a.cnf"), "--solver", scripted(script), *limit)
    assert done.code == code and said in done.out


def test_the_reference_keeps_to_the_time_limit():
    pigeons = Formula(tuple(map(tuple, PHP(30).clauses)), most_conflicts=10**12)
    assert pigeons.decide(tempter.Limits(0.001)).satisfiable is None


def test_a_solver_that_cannot_be_understood_is_not_called_wrong(cli, scripted):
    done = cli(*SEARCH, 1, "--solver", scripted("echo 'Satisfiable: true'"))
    assert done.code == 2 and "It must print 's SATISFIABLE'" in done.err


def test_a_formula_needs_a_program(cli, file):
    done = cli("crosscheck", "maze", file(SATISFIABLE, "a.cnf"), "--solver", "sat")
    assert done.code == 2 and "a formula is only for SAT programs of yours" in done.err


def test_the_manuals_example_fails_on_the_formula_that_it_shows(file):
    page = (ROOT / "docs/sat-solvers.md").read_text()
    shown = dedent(page.partition("Formula:\n")[2].partition("A model")[0])
    command = sys.executable, EXAMPLES / "faulty_sat.py", file(shown)
    assert subprocess.check_output(command, text=True) == "s UNSATISFIABLE\n"
    assert count_models(from_dimacs(shown, "the manual").clauses) > 0


def test_reading_dimacs():
    text = "c a comment\r\np cnf 3 3\r\n 1\t-2\r\n3 0 -1 0\r\n\r\n0\r\n%\r\n0\r\n"
    assert from_dimacs(text, "a.cnf").clauses == ((1, -2, 3), (-1,), ())
    for text, cause in ("", "is empty"), ("1 2", "end with 0"), ("1 0\n2 x 0", "a.cnf:2: "):
        with pytest.raises(InputError, match=cause):
            from_dimacs(text, "a.cnf")
