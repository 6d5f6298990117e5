"""Nothing that a solver starts outlives it, not even a child in a process group of its own."""

import signal
from pathlib import Path

import psutil
import pytest

import tempter
from tempter import Maze, Status
from tests.support import all_gone, start, wait_for

pytestmark = pytest.mark.slow

PARENT = """
import os, subprocess, tempfile

class Parent:
    name = "parent"

    def declines(self, maze):
        return None

    def solve(self, maze, limits):
        child = subprocess.Popen(["sleep", "600"], process_group=0)
        with open("draft", "w") as note:
            print(child.pid, tempfile.gettempdir(), file=note)
        os.rename("draft", "started")
        child.wait()
"""


def left_behind(folder):
    """The solver's child, unless it has gone already, and its scratch folder."""
    wait_for((folder / "started").exists)
    child, scratch = (folder / "started").read_text().split()
    return [each for each in psutil.process_iter() if each.pid == int(child)], Path(scratch)


def test_a_time_limit_ends_the_whole_session(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = tempter.solve(Maze("SD", 1), f"{file(PARENT, 'parent.py')}:Parent", time_limit=0.3)
    children, scratch = left_behind(tmp_path)
    assert result.status is Status.UNKNOWN
    assert all_gone(children) and not scratch.exists()


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_so_does_the_end_of_tempter(file, tmp_path, blow):
    solver = f"{file(PARENT, 'parent.py')}:Parent"
    with start("solve", "maze", file("1 2 1\nSD\n"), "--solver", solver, cwd=tmp_path) as run:
        children, scratch = left_behind(tmp_path)
        run.send_signal(blow)
    assert children and all_gone(children)
    assert wait_for(lambda: not scratch.exists())
