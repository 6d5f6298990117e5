"""A standard stream that is closed or full gives a clear error, and never a verdict's exit code."""

import shlex
import subprocess
from pathlib import Path

import pytest

from tests.support import EXAMPLES, TEMPTER

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


def in_shell(line):
    command = f"{shlex.join(TEMPTER)} {line}"
    return subprocess.run(command, shell=True, cwd=EXAMPLES, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve maze maze.in >&-", "cannot write to standard output: it is closed"),
        ("--help >&-", "cannot write to standard output: it is closed"),
        ("solve maze maze.in >/dev/full", "cannot write to standard output: No space left"),
        ("solve maze <&-", "cannot read <stdin>: it is closed"),
        ("solvers backtrack >/dev/full", "cannot write to standard output: No space left"),
    ],
)
def test_a_stream_that_is_needed_is_named(line, message):
    done = in_shell(line)
    assert done.returncode == 2 and done.stderr.splitlines()[-1].startswith(
        f"tempter: error: {message}"
    )


@pytest.mark.slow
@pytest.mark.parametrize("broken", ["2>&-", "2>/dev/full"])
@pytest.mark.parametrize(
    ("line", "code", "answers"),
    [("solve maze maze.in", 0, "NO\nYES\n"), ("solve maze missing.in", 2, ""), ("solve", 2, "")],
)
def test_lost_notes_change_neither_the_answers_nor_the_exit_code(line, code, answers, broken):
    done = in_shell(f"{line} {broken}")
    assert (done.returncode, done.stdout) == (code, answers)


@pytest.mark.slow
def test_a_command_that_needs_no_stream_runs_without_any(tmp_path):
    formula = tmp_path / "a.cnf"
    assert in_shell(f"export maze maze.in --out {formula} <&- >&- 2>&-").returncode == 0
    assert "p cnf" in formula.read_text()
