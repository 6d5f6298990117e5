"""`check` on real programs: the examples, and some that need the real machine."""

import csv
import io
import shlex
import sys

import psutil
import pytest

import tempter
from tempter.judge.execution.building import build
from tempter.judge.execution.running import run
from tempter.judge.execution.submissions import find_programs
from tests.support import PROGRAMS, all_gone, needs, require_compiler

pytestmark = pytest.mark.slow

RIGHT_PY = (PROGRAMS / "maze" / "right.py").read_text()
RIGHT_CPP = (PROGRAMS / "maze" / "right.cpp").read_text()
SAMPLE = PROGRAMS.parent / "maze.in"

# The verdict, at most how many cells the counterexample has in all, and the likely cause.
FAULTY = {
    "maze/at_most.py": ("wrong-answer", 4, "at most T"),
    "maze/lower_case.c": ("bad-format", 4, "capitals"),
    "maze/mask_of_32_bits.cpp": ("wrong-answer", 36, None),
    "maze/never_unmarks.c": ("wrong-answer", 6, "not unmarked"),
    "maze/never_up_or_left.c": ("wrong-answer", 4, "never moves up or left"),
    "maze/no_gaps.py": ("wrong-answer", 9, "no gaps"),
    "maze/no_line_break.c": ("bad-format", 8, "line break"),
    "maze/node_budget.cpp": ("wrong-answer", 36, None),
    "maze/one_case_only.c": ("bad-format", 8, "one case only"),
    "maze/one_shape.c": ("wrong-answer", 15, None),
    "maze/out_of_bounds.cpp": ("crash", 4, "index out of range"),
    "maze/prune_ends_search.cpp": ("wrong-answer", 6, "ends the whole search"),
    "maze/reversed_prune.c": ("wrong-answer", 4, "reversed"),
    "maze/stale_door.cpp": ("wrong-answer", 14, "state is kept"),
    "maze/stale_floor.c": ("wrong-answer", 10, "state is kept"),
    "maze/start_not_marked.cpp": ("wrong-answer", 4, "start is not marked"),
    "board/broken_from_8.c": ("wrong-answer", 64, "wrong from 8"),
    "board/labels_run_together.c": ("bad-format", 32**2, "run together"),
    "board/small_array.c": ("wrong-answer", 128**2, "fixed size"),
    "board/swapped.c": ("wrong-answer", 4, "swapped"),
    "board/two_times_k.cpp": ("bad-format", 64, "2k for 2^k"),
}


@pytest.fixture
def check(cli):
    def checked(*words, kind="maze"):
        require_compiler(words[0])
        done = cli("check", kind, *words, "--seed", 1, "--json", "--no-sandbox")
        (record,) = done.records
        assert done.code == {"accepted": 0, "unsupported": 4}.get(record["verdict"], 1)
        return record

    return checked


@pytest.mark.parametrize("name", FAULTY)
def test_each_faulty_example_is_caught_shrunk_and_replayed(cli, check, request, monkeypatch, name):
    if name.endswith(".py"):
        request.getfixturevalue("machine")
    (verdict, most_cells, cause), kind = FAULTY[name], name.split("/")[0]
    if cause and verdict != "crash":  # A sanitizer's build is slow, and this cause comes first.
        monkeypatch.setattr("tempter.judge.failures._locate", lambda *_: None)
    # With no format, one reads the column first, and the other takes twice as long to judge.
    law = ["--format", "seed"] if name in ("board/swapped.c", "board/small_array.c") else []
    report = check(PROGRAMS / name, "--budget", 300, "--time-limit", 20, *law, kind=kind)
    example, layout = report["counterexample"], report["format"] and report["format"].split()[0]
    cases = tempter.read(kind, example["file"], format=layout)
    assert report["verdict"] == verdict
    assert sum(case.height * case.width for case in cases) <= most_cells
    assert cause in report["likely_cause"] if cause else report["likely_cause"] is None
    if most_cells <= 16:  # A larger one takes seconds to shrink again, and shows no more.
        assert cli(*shlex.split(example["replay"])[1:], "--json").records[0]["verdict"] == verdict


@pytest.mark.parametrize(
    "program", sorted(PROGRAMS.glob("*/[Rr]ight*")), ids=lambda path: path.name
)
def test_no_right_example_is_accused(check, cli, file, program):
    if (kind := program.parent.name) == "maze":
        text = cli("generate", "maze", "--random", 300, "--seed", 1, "--max-side", 5).out
        cases, count = ("--input", file(text)), 300
    else:
        cases, count = ("--exhaustive", "4x4"), 4 + 16
    if program.name == "RightLuogu.java":  # Java is slow to start, and this takes a run a case.
        cases, count = ("--input", file("4\n3 9\n"), "--format", "luogu"), 1
    report = check(program, *cases, "--time-limit", 60, "--jobs", 1, kind=kind)
    assert (report["verdict"], report["warnings"]) == ("accepted", [])
    assert report["cases"] == sum(report["covered"].values()) >= count


def test_the_exercises_own_algorithm_is_too_slow():
    [program], _ = find_programs([PROGRAMS / "maze/too_slow.py"], sandboxed=False)
    hopeless = "7 7 50\nS......\n" + ".......\n" * 5 + "......D\n0 0 0\n"
    assert run(build(program).within(64), hopeless, 0.3).timed_out


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (f"waste = b'x' * 100_000_000\n{RIGHT_PY}", "too-much-memory"),
        ("waste = bytearray(1 << 40)", "too-much-memory"),
        ("def (", "build-error"),
    ],
    ids=["uses", "asks for", "syntax"],
)
def test_a_program_that_misbehaves_gets_its_verdict(check, file, source, verdict):
    words = "--input", file("2 2 1\nSD\nXX\n"), "--format", "judge", "--time-limit", 20
    assert check(file(source, "program.py"), *words)["verdict"] == verdict


def test_a_programs_own_errors_call_it_by_its_name(check, file):
    source = "import argparse\nargparse.ArgumentParser().error('give --side')"
    message = check(file(source, "ann.py"), "--format", "judge", "--input", SAMPLE)["message"]
    assert "ann.py: error" in message and "solution" not in message


def test_the_whole_process_group_is_killed(check, file, tmp_path):
    log = tmp_path / "children"
    spawn = "import subprocess; child = subprocess.Popen(['sleep', '999'])\n"
    spawn += f"print(child.pid, file=open({str(log)!r}, 'a'))\n"
    assert check(file(spawn + RIGHT_PY, "forks.py"), "--input", SAMPLE)["cases"] == 2
    children = [int(pid) for pid in log.read_text().split()]
    assert all_gone([psutil.Process(pid) for pid in children if psutil.pid_exists(pid)])


@needs("g++")
def test_a_program_from_another_compiler_is_adjusted_in_a_copy(check, file):
    source = (
        RIGHT_CPP.replace("#include <cstdio>", '#include "stdafx.h"\nunsigned most = UINT_MAX;')
        .replace('scanf("%63s", line)', 'scanf_s("%c%63s", line + 62, 1, line, 64) - 1')
        .replace(
            "    char line", '    freopen("in.txt", "r", stdin);  getch();  // 乗\n    char line'
        )
        .replace("int main", "void main")
    ).encode("gbk")
    program = file(source, "windows.cpp")
    report = check(program, "--input", SAMPLE)
    assert report["verdict"] == "accepted"
    assert report["adjustments"] == [
        "dropped a header that only Windows has",
        "ignored getch",
        "made main return an int",
        "mended a comment's last byte",
        "ignored freopen",
        "supplied scanf_s",
        "supplied missing C headers",
    ]
    assert program.read_bytes() == source


@needs("g++")
def test_a_sanitizers_finding_is_a_warning(check, file):
    source = RIGHT_CPP.replace(
        "        stride =", "        volatile int at = -1, seen = line[at];\n        stride ="
    )
    report = check(file(source, "p.cpp"), "--input", SAMPLE, "--sanitize")
    assert report["verdict"] == "accepted"
    assert "index -1 out of bounds" in report["warnings"][0]


def test_a_missing_tool_is_not_the_programs_fault(check, file):
    assert check(file("puts 1", "p.rb"))["verdict"] == "unsupported"
    assert check(file("#!/usr/bin/env no-such-interpreter\n", "p"))["verdict"] == "unsupported"
    assert check("--cmd", "no-such-interpreter p")["verdict"] == "unsupported"


def test_a_command_finds_its_files_from_the_scratch_folder(check, file):
    file(RIGHT_PY, "my file.py")
    assert check("--cmd", f"{sys.executable} 'my file.py' | cat", "--input", SAMPLE)["cases"] == 2


def test_a_template_covers_another_convention(check):
    program = PROGRAMS / "board/swapped.c"
    words = "--input-template", "{col} {row} {side}", "--exhaustive", "4x4", "--jobs", 1
    assert check(program, *words, kind="board")["verdict"] == "accepted"


def test_a_folders_names_and_output_stay_plain_text(machine, cli, file, tmp_path):
    file("print('\\x1b[2J<script>alert(1)</script>')", "=1+1/[red]<b>\x1b.py")
    file("print('=cmd()')", "=1+1/second.py")
    file("notes", "=1+1/notes.txt")
    words = "check", "maze", "=1+1", "--format", "judge", "--no-sandbox", "--jobs", 1
    table = cli(*words, "--html", "page.html")
    page = (tmp_path / "page.html").read_text()
    rows = list(csv.DictReader(io.StringIO(cli(*words, "--csv").out)))
    assert "[red]<b>\\x1b.py" in table.out and "\x1b" not in table.out + page
    assert "&lt;script&gt;" in page and "<script>" not in page
    assert [row["program"][:2] for row in rows] == ["'=", "'="]
    assert rows[1]["actual"] == "'=cmd()\n"


def test_nobody_is_accused_on_the_word_of_one_solver(machine, cli, monkeypatch):
    monkeypatch.setattr("tempter.solvers.direct.batch.decide", lambda cases: [True] * len(cases))
    done = cli("check", "maze", PROGRAMS / "maze/right.py", "--input", SAMPLE, "--no-sandbox")
    assert done.code == 3
    assert "solvers disagree" in done.err


def test_a_solver_programs_extra_output_is_not_agreement(machine, cli, file):
    program = file(f"{RIGHT_PY}print('NO')", "p.py")
    done = cli("crosscheck", "maze", SAMPLE, "--solver", program, "--no-sandbox", "--json")
    assert done.code == 1 and "goes on after the answer" in done.out


def test_a_program_stands_as_a_solver(cli, file):
    cases = file("2 2 2\nS.\nD.\n")
    done = cli("crosscheck", "maze", cases, "--solver", PROGRAMS / "maze/at_most.py")
    assert done.code == 1
    assert "with nothing to verify, but NO from backtrack" in done.out
    assert "Why NO:" in done.out
