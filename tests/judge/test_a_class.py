"""`check` on a class: the line of a crash, the slowest case, the page and the spreadsheet."""

import csv
import io
import os
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support import PROGRAMS, ROOT, needs, start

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


def test_the_slowest_of_many_cases_is_found_and_warned_of(cli, file):
    spin = "    while steps == 5 and time.process_time() < 0.4: pass\n    print("
    program = file("import time\n" + RIGHT_PY.replace("    print(", spin), "p.py")
    slow = "2 3 5\nS..\nD..\n"
    cases = file("2 2 1\nSD\n..\n" * 2 + slow + "2 2 3\nSD\n..\n")
    (record,) = cli("check", "maze", program, "--input", cases, "--time-limit", 1, "--json").records
    assert (record["verdict"], record["slowest_input"]) == ("accepted", slow + "0 0 0\n")
    assert record["slowest_seconds"] >= 0.4
    assert "over a third of the limit" in record["warnings"][0]


def test_a_library_that_is_missing_here_accuses_nobody(cli, file):
    program = file(f"import a_library_of_the_course\n{RIGHT_PY}", "p.py")
    done = cli("check", "maze", program, "--input", SAMPLE)
    assert done.code == 4 and "a_library_of_the_course" in done.out


def test_the_page_groups_by_cause_and_the_spreadsheet_has_the_line(cli, file, tmp_path):
    file("print([][0])  # <b>", "class/ann.py")
    file(RIGHT_PY, "class/bo.py")
    file("import grid\ngrid.first()", "class/cy/main.py")
    file("def first():\n    return ()[0]", "class/cy/grid.py")
    words = "class", "--input", SAMPLE, "--csv", "--html", "page.html", "--jobs", 1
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


@pytest.mark.parametrize(
    ("bubblewrap", "reason"),
    [(None, "is not installed"), ("#!/bin/sh\necho 'no namespaces' >&2; exit 1", "no namespaces")],
)
def test_without_a_sandbox_nothing_runs(file, tmp_path, bubblewrap, reason):
    if bubblewrap:
        file(bubblewrap, "tools/bwrap").chmod(0o700)
    program = file(f"open({str(tmp_path / 'ran')!r}, 'w')", "p.py")
    environment = os.environ | {"PATH": str(tmp_path / "tools")}
    process = start("check", "maze", program, "--sandbox", env=environment)
    complaint = process.communicate()[1]
    assert (process.returncode, reason in complaint) == (2, True)
    assert not (tmp_path / "ran").exists()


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
