import csv
import io
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from ortools.sat.python import cp_model

from tempter.cli.main import VERBS
from tests import published
from tests.support import DATA, EXAMPLES, needs

MAZES, BOARDS, REGIONS = (EXAMPLES / name for name in ("maze.in", "board.in", "regions.in"))


def test_the_recursive_solver_prints_the_exercises_output_byte_for_byte(cli):
    done = cli("solve", "board", DATA / "boards.in", "--solver", "recursive")
    assert (done.code, done.out) == (0, (DATA / "boards.out").read_text())


@pytest.mark.slow
def test_the_demo(cli, monkeypatch):
    monkeypatch.setattr("tempter.cli.demo._CASES", 20)
    done = cli("demo")
    assert done.code == 0 and done.out.count("All answers agree.") == 2


def test_auto_says_which_solver_it_used(cli):
    done = cli("solve", "maze", MAZES)
    assert (done.code, done.out) == (0, "NO\nYES\n")
    assert "auto used bitboard" in done.err


def test_json_stays_one_object_a_line_beside_the_drawings(cli, tmp_path):
    no, yes = cli("solve", "maze", MAZES, "--json", "--show", "--svg", "a.svg").records
    assert (no["status"], no["path"], yes["status"]) == ("infeasible", None, "feasible")
    assert (yes["path"][0], yes["path"][-1], len(yes["path"])) == ([0, 0], [2, 3], 6)
    assert "Case 2: YES" in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()


def test_a_reason_that_marks_nothing_is_not_drawn_again(cli, file):
    done = cli("solve", "board", file("2 2\n..\n..\n"), "--show", "--explain")
    assert done.out.startswith("NO\n") and done.out.count(" .  .") == 2


def test_a_declined_case_prints_unknown_and_exits_4(cli):
    done = cli("solve", "board", REGIONS, "--solver", "recursive")
    assert (done.code, done.out) == (4, "UNKNOWN\n" * 3)


def test_a_bad_case_exits_2_after_the_answers_before_it(cli, file):
    done = cli("solve", "maze", file("1 2 1\nSD\n1 2 1\nS\n"))
    assert (done.code, done.out) == (2, "YES\n")
    assert "cases.in:4: " in done.err


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "listed", "whole"), [(2, 2, False), (3, 3, True), (4, 3, True)])
def test_a_list_says_whether_it_is_whole(cli, limit, listed, whole):
    done = cli("solve", "maze", MAZES, "--all", "--limit", limit)
    no, paths = done.out.split("\n\n")
    assert (no, len(set(paths.splitlines()))) == ("NO", listed)
    assert ("not finished" not in done.err) == whole


@pytest.mark.slow
def test_counts(cli, file):
    square = file("3 3 6\nS..\n...\n..D\n" * 2)
    lines = "".join(f"{t} {n}\n" for t, n in published.CORNER_PATHS_BY_LENGTH[3].items())
    assert cli("count", "maze", square).out == "4\n4\n"
    assert cli("count", "maze", square, "--any-length").out == f"{published.CORNER_PATHS[3]}\n" * 2
    assert cli("count", "maze", square, "--by-length").out == f"{lines}\n{lines}"
    cut_short = cli("count", "board", file("0 0 22"), "--time-limit", 0.01)
    assert (cut_short.code, cut_short.out) == (4, "UNKNOWN\n")


@pytest.mark.slow
def test_compare_gives_rows_and_a_self_contained_page(cli, tmp_path):
    solvers = "--solver", "cpsat", "--solver", "sat"
    arguments = "board", "--family", "mutilated", "--sizes", "4,20", "--time-limit", 0.5, *solvers
    done = cli("compare", *arguments, "--csv", "--html", "page.html")
    rows = {(row["solver"], row["side"]): row for row in csv.DictReader(io.StringIO(done.out))}
    assert (done.code, rows["sat", "20"]["status"]) == (4, "unknown")
    assert (rows["cpsat", "4"]["variables"], rows["cpsat", "4"]["constraints"]) == ("20", "14")
    page = (tmp_path / "page.html").read_text()
    assert page.count("<svg") == 3 and "<script" not in page and " src=" not in page


@pytest.mark.parametrize("family", ["open", "tight", "gaps"])
def test_the_maze_families_hold_both_answers(cli, family):
    done = cli(
        "compare", "maze", "--family", family, "--sizes", "4-5", "--solver", "backtrack", "--json"
    )
    answers = {(row["side"], row["status"]) for row in done.records}
    assert answers == {(side, status) for side in (4, 5) for status in ("feasible", "infeasible")}


@pytest.mark.slow
@needs("cadical")
@pytest.mark.parametrize(("case", "code"), [(1, 20), (2, 10)])
def test_cadical_reads_the_exported_dimacs(cli, case, code):
    text = cli("export", "maze", MAZES, "--case", case, "--solver", "sat:windows=off").out
    assert "c 1 At(cell=(0, 0), step=0)" in text
    assert subprocess.run(["cadical", "-q"], input=text, text=True).returncode == code


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["cpsat", "cpsat-integer", "cpsat-circuit", "cpsat-order"])
def test_or_tools_reads_the_exported_model(cli, solver):
    for case, status in (1, cp_model.INFEASIBLE), (2, cp_model.OPTIMAL):
        model = cp_model.CpModel()
        text = cli("export", "maze", MAZES, "--case", case, "--solver", solver).out
        assert model.proto.parse_text_format(text)
        assert cp_model.CpSolver().solve(model) == status


@pytest.mark.slow
def test_xcover_reads_the_exported_dlx(cli, file):
    script = (
        "from xcover import covers; from xcover.io import read_xcover_from_file as read;"
        "options, primary, *_ = read('cover.dlx'); print(len(list(covers(options, primary))))"
    )
    cli("export", "board", file("4 6\n" + "......\n" * 4), "--solver", "dlx", "--out", "cover.dlx")
    plain_python = {"NUMBA_DISABLE_JIT": "1"}  # Its compilation takes over a minute.
    counted = subprocess.check_output([sys.executable, "-c", script], env=plain_python)
    assert int(counted) == published.RECTANGLE_TILINGS[4, 6]


def test_a_lazy_model_is_not_exported_as_if_it_were_whole(cli):
    done = cli("export", "maze", MAZES, "--solver", "sat-lazy")
    assert (done.code, done.out) == (2, "") and "while it is solved" in done.err


def test_solvers_lists_names_and_options(cli):
    assert "cpsat-circuit" in cli("solvers").out
    assert all(option in cli("solvers", "sat").out for option in ("amo", "engine", "windows"))


@pytest.mark.parametrize("verb", VERBS)
def test_each_commands_help_has_an_example(cli, verb):
    done = cli(verb, "--help")
    assert done.code == 0 and f"tempter {verb}" in done.out.split("Example")[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("slove", "Did you mean 'solve'"),
        ("solve maze missing.in", "cannot read missing.in"),
        ("solve maze --tiles domino", "a maze has no tiles"),
        ("solve maze --gaps", "a maze has no tiles"),
        ("check maze --tiles domino --use-all", "a maze has no tiles"),
        ("solve board --format luogu --tiles domino", "can only write L-trominoes"),
        ("solve board --format lougu", "Did you mean 'luogu'"),
        ("crosscheck maze a.in --random 5", "only one of"),
        ("crosscheck maze --exhaustive 9x9", "millennia"),
        ("compare maze --family tigth", "Did you mean 'tight'"),
        ("check maze --cmd cat --budget nan", "a number above 0"),
        ("check maze", "no program to check"),
    ],
)
def test_bad_usage_names_the_cause(cli, words, cause):
    done = cli(*words.split())
    assert done.code == 2 and cause in done.err
