"""What only shows in a real process: streaming, signals, pipes and start-up."""

import signal
import subprocess
import sys

import psutil
import pytest

from tests.support import DATA, all_gone, descendants, start, wait_for

pytestmark = pytest.mark.slow

MUTILATED = "24 24\nX" + "." * 23 + "\n" + ("." * 24 + "\n") * 22 + "." * 23 + "X\n"


def busy_seconds(processes):
    return sum(process.cpu_times().user for process in processes)


def test_an_answer_comes_before_the_input_ends():
    with start("solve", "maze") as run:
        run.stdin.write("1 2 1\nSD\n")
        run.stdin.flush()
        assert run.stdout.readline() == "YES\n"
        run.stdin.write("0 0 0\n")
        run.stdin.flush()
        assert run.wait() == 0


@pytest.mark.parametrize(
    ("solver", "blow"),
    [("sat", signal.SIGINT), ("backtrack", signal.SIGINT), ("sat", signal.SIGKILL)],
)
def test_stopping_a_solve_leaves_no_traceback_and_no_process(solver, blow):
    with start("solve", "board", "--tiles", "domino", "--solver", solver) as run:
        run.stdin.write("1 1\n.\n" + MUTILATED)
        run.stdin.flush()
        assert run.stdout.readline() == "NO\n"
        workers = descendants(run)
        idle = busy_seconds([psutil.Process(run.pid), *workers])
        wait_for(lambda: busy_seconds([psutil.Process(run.pid), *workers]) > idle + 0.2)
        run.send_signal(blow)
        assert run.communicate() == ("", "")
    assert run.returncode == (130 if blow == signal.SIGINT else -9)
    assert all_gone(workers)


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_stopping_a_check_ends_the_program(file, tmp_path, blow):
    sleeper = file(f"open({str(tmp_path / 'began')!r}, 'w'); import time; time.sleep(999)", "p.py")
    words = "--time-limit", 600, "--jobs", 2, "--no-sandbox", "--format", "judge"
    with start("check", "maze", sleeper, *words, cwd=tmp_path) as run:
        wait_for((tmp_path / "began").exists)
        children = descendants(run)
        run.send_signal(blow)
        assert "Traceback" not in run.communicate()[1]
    assert len(children) >= 3 and all_gone(children)


def test_a_closed_pipe_is_quiet():
    with start("solve", "maze", DATA / "judge.in", "--solver", "bitboard", "--show") as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == ("", 141)


@pytest.mark.parametrize(
    "action", ["tempter.Maze('SD', 1)", "run(['--help'])", "run(['solve', 'maze'])"]
)
def test_no_heavy_library_is_loaded_before_it_is_needed(action):
    script = f"import sys, tempter; from tempter.cli.main import run; {action}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], input=b"1 2 1\nSD").split()
    assert not set(loaded) & {b"ortools", b"numpy", b"networkx", b"pysat", b"rich", b"matplotlib"}
