"""No command costs the user a file, by a slip of the hand or by a write that fails."""

import os
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest

from tempter.cli import outputs
from tempter.cli.main import VERBS, tempter
from tests.disk import room_for
from tests.support import EXAMPLES, PROGRAMS, start

NOT_OUTPUTS = {"paths", "file", "tests", "folder"}


@pytest.fixture(autouse=True)
def _a_users_files(tmp_path, file):
    shutil.copy(EXAMPLES / "maze.in", tmp_path / "a.in")
    shutil.copy(EXAMPLES / "own_model.py", tmp_path / "model.py")
    shutil.copy(PROGRAMS / "maze/right.py", tmp_path / "p.py")
    file('#include "rules.lp".', "main.lp")
    shutil.copy(EXAMPLES / "systems/maze.lp", tmp_path / "rules.lp")
    file("##\n", "tiles.txt")
    file("2 2\n..\n..\n", "region.in")
    file("1 2 1\nSD\n", "tests/1.in")
    file("puts 'NO'\n", "other.rb")
    file("0 1 4\n1 1 2\n", "squares.in")
    file("12 7\n3 5\n", "data")
    file("<!doctype html>\n<title>Mine</title>", "index.html")
    file('<svg xmlns="http://www.w3.org/2000/svg"></svg>', "logo.svg")
    file("p cnf 1 1\n1 0\n", "mine.cnf")
    file("solve satisfy;\n", "model.mzn")
    (tmp_path / "symbolic.svg").symlink_to("a.in")
    (tmp_path / "source.html").symlink_to("p.py")
    os.link(tmp_path / "a.in", tmp_path / "hard.svg")
    with closing(sqlite3.connect(tmp_path / "journal.html")) as journal:
        journal.execute("CREATE TABLE shards (id)")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check maze p.py --html p.py", "other than"),
        ("check maze p.py --input a.in --journal a.in", "other than"),
        ("check maze --cmd 'ruby other.rb' --journal other.rb", "other than"),
        ("check maze p.py --tests tests --journal tests/1.in", "other than"),
        ("solve maze a.in --svg a.in", "other than"),
        ("solve maze a.in --svg symbolic.svg", "other than"),
        ("solve maze a.in --svg hard.svg", "other than"),
        ("export maze a.in --out tests/../a.in", "other than"),
        ("export maze a.in --solver model.py:encode --out model.py", "other than"),
        ("export maze a.in --solver main.lp --out rules.lp", "other than"),
        ("export board region.in --tiles tiles.txt --out tiles.txt", "other than"),
        ("generate board --tiles tiles.txt --answers tiles.txt", "other than"),
        ("compare maze a.in --journal j --html ./j", "written by --journal too"),
        ("compare maze a.in --html x.svg --svg x.svg", "written by --html too"),
        ("solve maze a.in --svg p.py", "other than"),
        ("solve maze a.in --svg source.html", "other than"),
        ("export maze a.in --out p.py", "other than"),
        ("compare maze a.in --html other.rb", "other than a page"),
        ("check maze p.py --html a.in", "other than a page"),
        ("compare maze a.in --html journal.html", "other than"),
        ("generate maze --answers journal.html", "other than"),
        ("compare maze a.in --html index.html", "other than"),
        ("solve maze a.in --svg logo.svg", "other than"),
        ("export maze a.in --out model.mzn", "other than"),
        ("export maze a.in --out mine.cnf", "other than"),
        ("generate maze --answers model.mzn", "other than"),
        ("generate board --answers squares.in", "other than"),
        ("generate board --answers data", "other than"),
        ("crosscheck maze a.in --out p.py/failures", "p.py is a file, not a folder"),
        ("solve maze a.in --svg p.py/a/b.svg", "p.py is a file, not a folder"),
        ("crosscheck maze a.in --journal missing/j.db", "the folder missing does not exist"),
        ("solve maze a.in --svg -", "cannot go to standard output"),
        ("prove maze a.in --out -", "cannot go to standard output"),
    ],
)
def test_a_harmful_output_is_refused_before_any_work(cli, tmp_path, line, cause):
    before = contents(tmp_path)
    done = cli(*shlex.split(line))
    assert (done.code, done.out) == (2, "") and cause in done.err
    assert contents(tmp_path) == before


def test_answers_do_not_replace_the_cases_on_standard_output(tmp_path):
    with (tmp_path / "cases").open("w") as cases:
        run = start("generate", "maze", "--answers", "cases", stdout=cases, cwd=tmp_path)
        assert "where standard output goes" in run.communicate()[1] and run.returncode == 2


@pytest.mark.slow
def test_a_suite_that_could_not_be_written_can_be_tried_again(cli, tmp_path):
    words = "generate", "board", "--max-side", 4, "--pack", "suite"
    with room_for(20):
        assert "cannot write suite: File too large" in cli(*words).err
    assert not any((tmp_path / "suite").iterdir())
    assert cli(*words).code == 0


def test_the_file_on_standard_input_is_an_input_too(tmp_path):
    with (tmp_path / "a.in").open() as cases:
        run = start("export", "maze", "--out", "a.in", stdin=cases, cwd=tmp_path)
        assert "other than" in run.communicate()[1] and run.returncode == 2


@pytest.mark.parametrize(
    "line",
    [
        "solve maze a.in --svg drawing",
        "solve maze a.in --svg new/folder/a.svg",
        "solve maze a.in --svg /dev/null",
        "export maze a.in --solver sat --out sat",
        "export board region.in --solver dlx --out dlx",
        "export maze a.in --solver cpsat --out cpsat",
        "generate maze --answers maze",
        "generate board --random 5 --answers grids",
        "generate board --random 5 --format baekjoon --answers grids",
        "generate board --random 5 --format luogu --answers tiles",
        "generate board --random 9 --format region --tiles domino --max-side 4 --answers grids",
    ],
)
def test_a_command_replaces_its_own_earlier_output(cli, line):
    assert [cli(*line.split()).code for _ in range(2)] == [0, 0]


def test_an_export_that_was_edited_is_the_users_own(cli, file):
    words = "export", "maze", "a.in", "--out", file("", "empty.cnf")
    assert cli(*words).code == 0
    edited = file(words[-1].read_text() + "1 0\n", "empty.cnf").read_text()
    assert cli(*words).code == 2 and words[-1].read_text() == edited


def test_a_checkers_report_replaces_only_a_report(cli, file):
    words = "verify", "maze", "--protocol", "testlib", "a.in", file("NO\nYES\n", "out"), "out"
    assert [cli(*words, "report").code for _ in range(2)] == [0, 0]
    assert cli(*words, "data").code == cli(*words, "out").code == 3


def test_export_takes_a_dash_for_standard_output(cli):
    assert "p cnf" in cli("export", "maze", "a.in", "--out", "-").out
    assert not Path("-").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "solve maze a.in --svg earlier.svg",
        "compare maze a.in --solver backtrack --svg earlier.svg",
        "compare maze a.in --solver backtrack --html earlier.svg",
        "export maze a.in --case 2 --out earlier.svg",
        "generate maze --random 100 --answers earlier.svg",
    ],
)
def test_a_failed_write_keeps_the_earlier_file(cli, tmp_path, line):
    assert cli(*line.split()).code == 0
    before = contents(tmp_path)
    with room_for(100):
        done = cli(*line.split())
    assert done.code == 2 and "cannot write earlier.svg: File too large" in done.err
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_a_failure_that_cannot_be_saved_is_still_shown(cli, file):
    Path("tempter-failures").symlink_to("a.in/failures")
    solver = f"{EXAMPLES / 'loose_model.py'}:encode"
    done = cli(
        "crosscheck", "maze", file("2 4 5\nSDX.\n..X.\n2 5 5\nSDX..\nXXX..\n"), "--solver", solver
    )
    assert done.code == 1 and "Disagreement" in done.out
    assert "None" not in done.out and "cannot write tempter-failures" in done.err


@pytest.mark.parametrize("verb", VERBS)
def test_every_path_that_a_command_writes_is_guarded(verb):
    command = tempter.get_command(None, verb)
    for param in command.params:
        if isinstance(param.type, click.Path) and param.name not in NOT_OUTPUTS:
            assert isinstance(param.type, outputs.OutputPath) and isinstance(
                command, outputs.Writing
            )
