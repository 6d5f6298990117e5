"""Generating cases by family, and exporting many models with their answers."""

import csv
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import tempter
from tempter.puzzles.formats import general_format
from tests.support import EXAMPLES, every_solution, start


def listed(folder):
    return list(csv.DictReader(Path(folder, "answers.csv").read_text().splitlines()))


@pytest.mark.parametrize(
    ("kind", "tiles", "line"),
    [
        ("maze", None, "--family tight --sizes 3-4 --seed 1"),
        ("board", None, "--random 8 --max-side 4 --seed 1"),
        ("board", "domino", "--exhaustive 2x2 --tiles domino"),
        ("maze", None, f"{EXAMPLES / 'maze.in'} --all"),
    ],
)
def test_each_formula_in_a_folder_has_its_listed_answer(cli, kind, tiles, line):
    assert cli("export", kind, *line.split(), "--out", "formulas").code == 0
    rows = listed("formulas")
    assert {row["answer"] for row in rows} == {"YES", "NO"}
    assert {row["file"] for row in rows} == {each.name for each in Path("formulas").glob("*.cnf")}
    for row in rows:
        [case] = tempter.read(kind, Path("formulas", row["input"]), tiles=tiles)
        with Solver(name="minisat22") as solver:
            solver.append_formula(CNF(f"formulas/{row['file']}").clauses)
            assert solver.solve() == bool(every_solution(case)) == (row["answer"] == "YES")


@pytest.mark.parametrize(
    ("kind", "solver", "suffix"),
    [("board", "dlx", ".dlx"), ("maze", f"{EXAMPLES / 'own_model.py'}:encode", ".cnf")],
)
def test_a_files_name_tells_its_format(cli, kind, solver, suffix):
    cli("export", kind, "--random", 1, "--max-side", 3, "--solver", solver, "--out", "models")
    assert [row["file"] for row in listed("models")] == [f"case-0001{suffix}"]


def test_an_answer_that_is_not_found_in_time_is_listed_as_unknown(cli):
    done = cli("export", "maze", EXAMPLES / "maze.in", "--all", "--out", "f", "--time-limit", 1e-9)
    assert done.code == 4 and [row["answer"] for row in listed("f")] == ["UNKNOWN"] * 2


def test_a_bad_case_leaves_no_half_of_a_folder(cli, file):
    done = cli("export", "maze", file("1 2 1\nSD\n1 2 1\nS?\n"), "--all", "--out", "formulas")
    assert done.code == 2 and not any(Path("formulas").iterdir())


def test_an_encoder_that_crashes_is_named_with_its_line(cli, file):
    file("def encode(maze):\n    return 1 / 0\n", "bad.py")
    done = cli("export", "maze", file("1 2 1\nSD\n"), "--solver", "bad.py:encode")
    assert done.code == 3 and done.err.startswith("tempter: bad.py:encode: error: ZeroDivision")
    assert "bad.py:2" in done.err


def test_one_generated_case_can_be_chosen(cli):
    done = cli("export", "maze", "--family", "open", "--sizes", 3, "--case", 2)
    assert done.out == tempter.export(tempter.Maze("S../.../..D", 8))


@pytest.mark.parametrize(("kind", "family"), [("maze", "gaps"), ("board", "mutilated")])
def test_generate_gives_a_familys_cases_and_their_answers(cli, kind, family):
    flags = "--family", family, "--sizes", "4,5", "--seed", 2
    cases = list(tempter.generate(kind, family=family, sizes=[4, 5], seed=2))
    done = cli("generate", kind, *flags)
    assert cases and done.out == general_format(kind).write(cases)
    assert ("--tiles domino" in done.err) == (family == "mutilated")
    answers = [row["answer"] != "NO\n" for row in cli("generate", kind, *flags, "--json").records]
    assert answers == [bool(every_solution(case)) for case in cases]


@pytest.mark.slow
def test_generate_prints_its_cases_as_it_makes_them():
    with start("generate", "maze", "--random", 10**18, "--seed", 1) as run:
        assert len(run.stdout.readline().split()) == 3
        run.stdout.close()
        assert run.wait() == 141


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export maze a.in --seed 1", "only mean something for generated cases"),
        ("export maze --family open", "give --out FOLDER"),
        ("export maze a.in --random 3 --out f", "only one of FILE"),
        ("export maze --random 3 --out .", "is not empty"),
        ("export maze --random 3 --out a.in", "will not write --out a.in"),
        ("export maze a.in --case 1 --out .", "cannot write .: Is a directory"),
        ("export maze a.in --case 99999999999999999999", "from 1 to 10^18"),
        ("solve maze a.in --all --limit 99999999999999999999", "from 1 to 10^18"),
        ("crosscheck maze --random 99999999999999999999", "from 1 to 10^18"),
        ("solve maze a.in --solver mine.py", "as in mine.py:NAME"),
        ("generate maze --sizes 4", "only means something with --family"),
        ("generate maze --family open --sizes 6-4", "sides from 2 to 2048"),
        ("generate maze --family open --pack p", "--pack makes its own cases"),
        ("generate board --family mutilated --format luogu", "no such case fits the luogu format"),
    ],
)
def test_a_wrong_request_is_refused_with_its_cause(cli, file, line, cause):
    cases = file("1 2 1\nSD\n", "a.in")
    done = cli(*line.split())
    assert (done.code, done.out) == (2, "") and cause in done.err
    assert cases.read_text() == "1 2 1\nSD\n"
