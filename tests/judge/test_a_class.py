"""`check` on a class: the line of a crash, the slowest case, the page and the spreadsheet."""

import csv
import io
import re
import shutil
import sqlite3
from concurrent.futures import Future
from contextlib import closing, nullcontext

import pytest

from tempter.checking.campaigns import coordinator
from tempter.checking.campaigns.pools import Pool
from tempter.cli.main import run
from tempter.judge.execution.sandbox import NoSandbox
from tests.support import PROGRAMS, ROOT, needs

pytestmark = pytest.mark.slow

RIGHT_PY = (PROGRAMS / "maze" / "right.py").read_text()
SAMPLE = PROGRAMS.parent / "maze.in"


@needs("gcc")
def test_a_recursion_that_fills_the_stack_is_a_crash_and_not_waste(cli, file):
    source = "return go(n + 1) + pad; }"
    program = file(
        f"int go(int n) {{ volatile int pad = n;\n{source}\nint main() {{ go(0); }}", "p.c"
    )
    words = "--format", "seed", "--input", file("0 0 2\n"), "--memory-limit", 12, "--json"
    (record,) = cli("check", "board", program, *words).records
    assert (record["verdict"], "recursion" in record["likely_cause"]) == ("crash", True)
    assert record["location"] == {"file": str(program), "line": 2, "source": source}


def test_a_library_that_is_missing_here_accuses_nobody(cli, file):
    program = file(f"import a_library_of_the_course\n{RIGHT_PY}", "p.py")
    done = cli("check", "maze", program, "--input", SAMPLE, "--feed", "stdin")
    assert done.code == 4 and "a_library_of_the_course" in done.out


def test_the_page_groups_by_cause_and_the_spreadsheet_has_the_line(cli, file, tmp_path):
    file("print([][0])  # <b>", "class/ann.py")
    file(RIGHT_PY, "class/bo.py")
    file("import grid\ngrid.first()", "class/cy/main.py")
    file("def first():\n    return ()[0]", "class/cy/grid.py")
    words = "class", "--input", SAMPLE, "--csv", "--html", "page.html", "--jobs", 1, "--no-sandbox"
    rows = list(csv.DictReader(io.StringIO(cli("check", "maze", *words).out)))
    assert [(row["program"], row["file"], row["line"], row["source"]) for row in rows] == [
        ("class/ann.py", "class/ann.py", "1", "print([][0])  # <b>"),
        ("class/bo.py", "", "", ""),
        ("class/cy", "class/cy/grid.py", "2", "return ()[0]"),
    ]
    assert all(float(row["slowest_seconds"]) > 0 for row in rows)
    page = (tmp_path / "page.html").read_text()
    crashed, accepted = page.split('class="group"')[1:]
    assert "an index out of range" in crashed and "# &lt;b&gt;" in crashed
    assert re.findall(r"<h3>(\S+):", crashed) == ["class/ann.py", "class/cy"]
    assert re.findall(r"<h3>(\S+):", accepted) == ["class/bo.py"]


def test_the_page_is_short_about_what_it_cannot_show(machine, cli, file, tmp_path):
    file("print('a picture')", "class/ann.py")
    file("print('another')", "class/bo.py")
    tiler = (PROGRAMS / "board/right_with_prompts.py").read_text()
    file(tiler.replace("\ncover(0, 0", "\nassert side < 16\ncover(0, 0"), "class/cy.py")
    cli("check", "board", "class", "--html", "page.html", "--jobs", 1, "--no-sandbox")
    page = (tmp_path / "page.html").read_text()
    shown = re.sub(r"<details>.*?</details>", "", page, flags=re.S)
    assert "Tiling a board" in shown and re.search(r"<time>\d{4}-\d\d-\d\d<", shown)
    assert 'no other way fits it</a></td><td class="number">2<' in shown
    assert "--feed" in page and "--feed" not in shown and "a picture" not in shown
    assert "AssertionError" in shown and "Expected" not in page and "<svg" not in page


@pytest.mark.parametrize("output", [[], ["--csv"]])
def test_ctrl_c_keeps_the_finished_rows(machine, cli, file, capsys, tmp_path, output):
    file(RIGHT_PY, "class/ann.py")
    file("raise KeyboardInterrupt", "class/bo.py")
    words = "class", "--input", SAMPLE, "--html", "page.html", "--jobs", 1, "--no-sandbox"
    with pytest.raises(KeyboardInterrupt):
        cli("check", "maze", *words, *output)
    out, err = capsys.readouterr()
    page = (tmp_path / "page.html").read_text()
    assert re.search(r"ann\.py\W+accepted", out) and "ann.py" in page
    assert "1 more not checked" in out + err and "1 more not checked" in page


def test_ctrl_c_keeps_a_row_that_waited_for_an_earlier_one(machine, cli, file, capsys, monkeypatch):
    class FirstNeverEnds(Pool):
        backlog, pending = 2, iter([Future()])

        def submit(self, job):
            return next(self.pending, None) or super().submit(job)

    def wait(running, *_):
        if done := [future for future in running if future.done()]:
            return done, []
        raise KeyboardInterrupt

    monkeypatch.setattr(coordinator, "local_pool", lambda *_: nullcontext(FirstNeverEnds()))
    monkeypatch.setattr(coordinator, "wait", wait)
    programs = file(RIGHT_PY, "ann.py"), file(RIGHT_PY, "bo.py")
    with pytest.raises(KeyboardInterrupt):
        cli("check", "maze", *programs, "--input", SAMPLE, "--no-sandbox")
    out = capsys.readouterr().out
    assert re.search(r"bo\.py\W+accepted", out) and "ann.py" not in out


@needs("bwrap")
def test_a_student_in_the_sandbox_cannot_borrow_an_answer(cli, file):
    right = file(RIGHT_PY, "class/ann.py")
    file(f"exec(open({str(right)!r}).read())", "class/bo.py")
    words = "check", "maze", "class", "--input", SAMPLE, "--json", "--jobs", 1
    assert [row["verdict"] for row in cli(*words, "--no-sandbox").records] == ["accepted"] * 2
    ann, bo = cli(*words).records
    assert ann["verdict"] == "accepted" != bo["verdict"]


@needs("bwrap")
def test_a_replay_stays_in_the_sandbox(cli, file):
    words = "--format", "seed", "--input", file("0 0 2\n"), "--sandbox", "--json"
    done = cli("check", "board", file("#!/bin/sh\necho 1 1; echo 1 0", "fixed"), *words)
    assert done.records[0]["counterexample"]["replay"].endswith(" --sandbox")


@needs("bwrap")
@pytest.mark.parametrize(
    "statement",
    [
        "open({notes!r})",
        "open({notes!r} + '.log', 'w')",
        "open(__file__ + '.log', 'w')",
        "os.environ['TEACHERS_WORD']",
        "[subprocess.Popen(['sleep', '99']) for _ in range(30)]",
        "[open(name, 'w').write('x' * 25_000_000) for name in ('a', '/tmp/b', '/dev/shm/c')]",
    ],
)
def test_a_failure_that_the_sandbox_causes_is_no_verdict(cli, file, monkeypatch, statement):
    monkeypatch.setenv("TEACHERS_WORD", "word")
    statement = statement.format(notes=str(file("", "notes.txt")))
    program = file(f"import os, subprocess\n{statement}\n{RIGHT_PY}", "p.py")
    words = "--input", file("2 2 1\nSD\nXX\n"), "--format", "judge", "--time-limit", 60
    done = cli("check", "maze", program, *words)
    assert done.code == 4 and "the sandbox withholds" in done.out and "--no-sandbox" in done.out


@pytest.mark.parametrize(
    ("words", "runs"),
    [
        ("check maze class/ann.py --input cases.in", True),
        ("check maze class --input cases.in --no-sandbox --jobs 1", True),
        ("check maze class/ann.py --sandbox", False),
        ("check maze class", False),
        ("check maze class/ann.py bo.py", False),
        ("crosscheck maze cases.in --solver class/ann.py", True),
        ("compare maze cases.in --solver class/ann.py --solver bo.py", False),
    ],
)
def test_with_no_sandbox_only_a_named_program_runs(machine, file, capsys, monkeypatch, words, runs):
    def refuse():
        raise NoSandbox("it is missing")

    monkeypatch.setattr("tempter.judge.execution.running.require_sandbox", refuse)
    monkeypatch.chdir(file(SAMPLE.read_text()).parent)
    file(RIGHT_PY, "class/ann.py")
    file(RIGHT_PY, "bo.py")
    code, said = run(words.split()), capsys.readouterr().err
    assert (code, machine.runs > 0) == (0 if runs else 2, runs)
    assert ("runs with your rights" in said) == (runs and "--no-sandbox" not in words)
    assert runs or ("bubblewrap" in said and "--no-sandbox" in said)


def test_a_journal_that_took_each_file_for_a_program_resumes(cli, tmp_path):
    shutil.copytree(ROOT / "tests/data/journal-of-a-class", tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect("run.db")) as db, db:  # A mark, to tell a row that was kept.
        db.execute("UPDATE shards SET record = json_set(record, '$.message', 'stored')")
    words = "--input", "cases.in", "--jobs", 1, "--json", "--no-sandbox", "--journal", "run.db"
    assert cli("check", "maze", "class/al.py", *words).code == 2
    for _ in range(2):
        rows = cli("check", "maze", "class", *words).records
        assert [(row["program"], row["verdict"], row["message"]) for row in rows] == [
            ("class/al.py", "accepted", "stored"),
            ("class/bo", "accepted", ""),
        ]
