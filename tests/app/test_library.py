"""The library does what the command line does."""

from functools import partial
from math import comb

import pandas as pd
import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import tempter
from tempter import Board, Maze
from tempter.models.maze.time_indexed_cnf import encode
from tempter.puzzles.formats import find_format
from tests.support import every_solution


def is_satisfiable(dimacs):
    with Solver(name="minisat22") as solver:
        for clause in CNF(from_string=dimacs).clauses:
            solver.add_clause(clause)
        return solver.solve()


@pytest.mark.parametrize(("kind", "name"), [("maze", None), ("board", "seed"), ("board", "region")])
def test_random_cases_are_those_of_the_command(cli, kind, name):
    cases = tempter.generate(kind, random=30, seed=7, max_side=5, format=name)
    flags = "--random", 30, "--seed", 7, "--max-side", 5, *(["--format", name] if name else [])
    assert cli("generate", kind, *flags).out == find_format(kind, name).write(cases)


def test_exhaustive_cases_are_all_there_once():
    mazes = list(tempter.generate("maze", exhaustive=(2, 3)))
    # Two ends, a wall or none on each other cell, and each T up to the number of cells.
    assert len(mazes) == len(set(mazes)) == sum(2 * comb(n, 2) * 2 ** (n - 2) * n for n in (4, 6))
    assert len(set(tempter.generate("board", exhaustive=(8, 8), format="luogu"))) == 4 + 16 + 64


def test_a_familys_cases_of_one_size_do_not_depend_on_the_other_sizes():
    both = list(tempter.generate("maze", family="tight", sizes=[4, 5], seed=3))
    alone = list(tempter.generate("maze", family="tight", sizes=[5], seed=3))
    assert alone and alone == [maze for maze in both if maze.height == 5]


@pytest.mark.slow
def test_a_comparison_goes_into_pandas_and_matplotlib(tmp_path):
    cases = list(tempter.generate("maze", family="open", sizes=[2, 3]))
    measured = tempter.compare(cases, ["sat", "backtrack"])
    rows = pd.DataFrame(measured.rows)
    statuses = rows.pivot(index="case", columns="solver", values="status")
    expected = ["feasible" if every_solution(case) else "infeasible" for case in cases]
    assert list(statuses["sat"]) == list(statuses["backtrack"]) == expected
    assert rows.dtypes["seconds"].kind == rows.dtypes["variables"].kind == "f"
    assert list(pd.DataFrame(measured.totals)["solved"]) == [6, 6] and measured.report.ok
    plots = measured.plots()
    assert list(plots) == ["cactus", "scaling", "pairs"]
    plots["cactus"].savefig(tmp_path / "cactus.png")
    assert (tmp_path / "cactus.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize("puzzle", [Maze("S./.D", 3), Board("../..")])
def test_an_explanation_is_that_of_the_command(cli, file, puzzle):
    why = tempter.explain(puzzle)
    text = find_format(puzzle.kind, "region" if puzzle.kind == "board" else None).write([puzzle])
    [record] = cli("solve", puzzle.kind, file(text), "--explain", "--json").records
    assert why.confirmed and why.refutation is None and why.text == record["explanation"]


def test_there_is_no_reason_for_a_yes():
    why = tempter.explain(maze := Maze("S./.D", 2))
    assert not why.confirmed and why.text.startswith("The answer is YES")
    assert why.refutation.solution in every_solution(maze)


@pytest.mark.parametrize("kind", ["maze", "board"])
def test_an_exported_formula_has_the_puzzles_answer(kind):
    for case in tempter.generate(kind, random=12, max_side=3):
        assert is_satisfiable(tempter.export(case)) == bool(every_solution(case))


def test_functions_get_names_of_their_own():
    def backtrack(maze):
        return True

    solvers = [lambda maze: encode(maze), lambda maze: False, lambda maze: True]
    solvers += [partial(encode, amo="ladder"), partial(encode, amo="bitwise"), backtrack]
    report = tempter.compare(Maze("S./.D", 2), [*solvers, "backtrack"]).report
    assert list(report.solvers) == [
        *("<lambda>", "<lambda> #2", "<lambda> #3"),
        *("encode(amo='ladder')", "encode(amo='bitwise')", "backtrack #2", "backtrack"),
    ]
    assert report.disagreements[0].suspects == ("<lambda> #2",)


@pytest.mark.slow
def test_solvers_take_the_names_of_a_dictionary():
    maze, solvers = Maze("S./.D", 2), {"mine": lambda maze: False, "theirs": "backtrack"}
    report = tempter.crosscheck(maze, solvers)
    assert list(report.solvers) == ["mine", "theirs"]
    assert report.disagreements[0].suspects == ("mine",)
    assert tempter.solve(maze, "backtrack").solver == "backtrack"


@pytest.mark.parametrize(("kind", "family"), [("maze", "open"), ("board", "mutilated")])
def test_a_row_of_a_comparison_gives_its_case_back(cli, file, kind, family):
    flags = "--family", family, "--sizes", "2,4", "--seed", 0, "--solver", "backtrack", "--json"
    rows = cli("compare", kind, *flags).records
    recovered = [next(tempter.read(kind, file(row["input"]), tiles=row["tiles"])) for row in rows]
    assert recovered == list(tempter.generate(kind, family=family, sizes=[2, 4]))
