"""Campaigns give the totals of an undisturbed run, whatever happens to them."""

import json
import os
import resource
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from functools import partial

import pytest

from tempter import InputError
from tempter.checking.campaigns.coordinator import Campaign, Crash
from tempter.checking.campaigns.journal import Journal
from tests.support import DATA, PROGRAMS, all_gone, descendants, needs, start, wait_for

pytestmark = pytest.mark.slow

SOLVERS = "--solver", "bitboard", "--solver", "backtrack"
SMALL = "crosscheck", "maze", "--exhaustive", "2x3", *SOLVERS, "--json"

# Halts on one case while a file exists, so that a test can strike in mid-run without a race.
GATED = """
import os, time
from tempter.solvers.reference.backtracking import MazeBacktrack

class Gated(MazeBacktrack):
    def solve(self, maze, limits):
        if maze.rows == ("X.S", ".D.") and os.path.exists("gate"):
            open(f"halted-{os.getpid()}", "w").close()
            while os.path.exists("gate"):
                time.sleep(0.01)
        return super().solve(maze, limits)
"""
GATED_RUN = *SMALL[:6], "--solver", "gated.py:Gated", "--json"


def totals(record):
    solvers = [{k: v for k, v in row.items() if k != "seconds"} for row in record["solvers"]]
    return record | {"solvers": solvers}


@pytest.mark.parametrize("blow", ["ctrl-c", "kill the coordinator", "kill a worker"])
def test_a_disturbed_run_resumes_to_the_same_totals(cli, file, tmp_path, blow):
    file(GATED, "gated.py")
    undisturbed = totals(cli(*GATED_RUN).records[0])
    gate = file("", "gate")
    command = *GATED_RUN, "--jobs", 2, "--journal", "run.db", "--time-limit", 600
    with start(*command, cwd=tmp_path) as run:
        (halted,) = wait_for(lambda: list(tmp_path.glob("halted-*")))
        workers = descendants(run)
        if blow == "kill a worker":
            os.kill(int(halted.name.split("-")[1]), signal.SIGKILL)
            gate.unlink()
        else:
            run.send_signal(signal.SIGINT if blow == "ctrl-c" else signal.SIGKILL)
        _, errors = run.communicate()
    assert run.returncode == {"ctrl-c": 130, "kill the coordinator": -9, "kill a worker": 0}[blow]
    assert "Traceback" not in errors and all_gone(workers)
    with closing(sqlite3.connect(tmp_path / "run.db")) as journal:
        assert journal.execute("SELECT count(*) FROM shards").fetchone()[0] > 0
    gate.unlink(missing_ok=True)
    assert totals(cli(*command).records[0]) == undisturbed
    assert undisturbed["cases"] == 4 * 3 * 4 * 4 + 6 * 5 * 16 * 6


def test_a_shard_that_always_crashes_is_reported_and_the_others_finish():
    with Campaign(jobs=2).run([partial(abs, -1), os.abort, partial(abs, -3)], {}) as records:
        first, crash, last = records
    assert (first, last) == (1, 3)
    assert isinstance(crash, Crash) and "shard 1 crashed 3 times" in str(crash)


def test_a_finished_journal_prints_its_report_again_with_no_work(cli, monkeypatch):
    first = cli(*SMALL, "--journal", "run.db")
    monkeypatch.setattr("tempter.checking.campaigns.pools._at_once", None)
    again = cli(*SMALL, "--journal", "run.db")
    assert (again.code, again.out) == (0, first.out) and again.records[0]["cases"] > 0


def test_a_journal_of_format_1_still_opens_whole(cli, tmp_path, monkeypatch):
    shutil.copytree(DATA / "journals-v1", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr("tempter.checking.campaigns.pools._at_once", None)  # Nothing may be rerun.
    for line in (tmp_path / "commands.jsonl").read_text().splitlines():
        stored = json.loads(line)
        for record, expected in zip(cli(*stored["command"]).records, stored["output"], strict=True):
            assert {key: record[key] for key in expected} == expected


def newer(path):
    with closing(sqlite3.connect(path)) as journal:
        journal.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("change", "more", "cause"),
    [
        (lambda path: None, ["--solver", "sat"], "another campaign (solvers"),
        (lambda path: None, ["--exhaustive", "2x2"], "another campaign (exhaustive"),
        (newer, [], "newer than ours"),
        (lambda path: path.write_text("my notes\n" * 100), [], "other than a journal"),
    ],
)
def test_a_journal_that_does_not_fit_is_refused_and_untouched(cli, tmp_path, change, more, cause):
    journal = tmp_path / "run.db"
    cli(*SMALL, "--journal", journal)
    change(journal)
    before = journal.read_bytes()
    done = cli(*SMALL, "--journal", journal, *more)
    assert (done.code, journal.read_bytes()) == (2, before)
    assert cause in done.err


def test_a_journal_of_a_changed_program_is_refused(cli, file):
    program = file((PROGRAMS / "maze/right.py").read_text(), "mine.py")
    command = "check", "maze", program, "--exhaustive", "2x2", "--journal", "run.db", "--jobs", 1
    assert cli(*command, "--json").records[0]["cases"] == 4 * 3 * 4 * 4
    program.write_text(f"{program.read_text()}# Changed.\n")
    assert "a program has changed" in cli(*command).err


def test_a_journal_that_another_run_holds_is_refused(tmp_path):
    with closing(Journal(tmp_path / "run.db", {})), pytest.raises(InputError, match="another run"):
        Journal(tmp_path / "run.db", {})


def test_a_full_disk_gives_a_clear_error_and_a_journal_that_opens(cli, tmp_path):
    command = "crosscheck", "maze", "--exhaustive", "2x4", *SOLVERS, "--json", "--journal", "run.db"
    cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (20_000, 20_000))
    with start(*command, cwd=tmp_path, preexec_fn=cap) as run:
        _, errors = run.communicate()
    assert run.returncode == 2 and "Is the disk full?" in errors
    assert totals(cli(*command).records[0]) == totals(cli(*command[:-2]).records[0])


@needs("g++")
def test_an_exhaustive_check_does_not_depend_on_the_workers(cli, tmp_path):
    command = "check", "maze", PROGRAMS / "maze/right.cpp", "--exhaustive", "2x3", "--json"
    (alone,), (shared,) = (
        cli(*command, "--jobs", n, "--journal", f"{n}.db").records for n in (1, 2)
    )
    for key in "verdict", "cases", "distinct", "yes", "no":
        assert alone[key] == shared[key]
    sizes = 4, 6
    assert alone["cases"] == sum(n * (n - 1) * 2 ** (n - 2) * n for n in sizes)
    with closing(sqlite3.connect(tmp_path / "2.db")) as journal:
        assert journal.execute("SELECT count(*) FROM shards").fetchone()[0] > 1


def test_without_dask_the_message_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = cli(*SMALL, "--cluster", "tcp://127.0.0.1:1")
    assert done.code == 2 and "pip install '.[cluster]'" in done.err
