"""One run of a command: what it is given, and its limits."""

import os
import signal
import subprocess
from unittest.mock import Mock

import pytest

from tempter.judge.execution import launcher
from tempter.judge.execution.building import build
from tempter.judge.execution.program import Program
from tempter.judge.execution.running import Command, run
from tempter.puzzles.errors import InputError
from tests.support import wait_for


@pytest.mark.parametrize("line", ["echo first", "echo first | cat"])
def test_arguments_follow_the_commands_own_words(line):
    command = build(Program.from_command(line)).command
    assert run(command, "", 20, arguments=["2", "$a b"]).output == "first 2 $a b\n"


def test_a_named_file_is_in_the_scratch_folder_for_one_run():
    command = Command(["cat", "data/maze.txt", "-"])
    assert run(command, "typed", 20, files={"./data/maze.txt": "saved "}).output == "saved typed"
    assert run(command, "", 20).code == 1


@pytest.mark.parametrize("name", ["../maze.txt", "{outside}/maze.txt", "."])
def test_a_named_file_is_never_written_elsewhere(name, tmp_path):
    with pytest.raises(InputError, match="inside the program's folder"):
        run(Command(["true"]), "", 20, files={name.format(outside=tmp_path): "text"})


def test_the_end_of_a_long_standard_error_is_kept():
    errors = run(Command(["sh", "-c", "seq 100000 >&2"]), "", 20).errors.split()
    assert (errors[0], errors[-1]) == ("1", "100000") and len(errors) < 50_000


@pytest.mark.parametrize(
    ("glances", "waits"),
    [([(0.1, True)] * 9 + [(1.0, True)], 9), ([(0.1, False)] * 9, 5), ([(1.0, True)], 0)],
    ids=["held up", "asleep", "had its time"],
)
def test_waiting_for_a_processor_does_not_count(monkeypatch, glances, waits):
    watch = launcher._Watch({"seconds": 1.0, "overtime": 600, "file_megabytes": None}, 0)
    watch.wait = Mock(return_value=None)
    monkeypatch.setattr(launcher, "_glance", Mock(side_effect=glances))
    watch.wait_while_held_up(child=0)
    assert watch.wait.call_count == waits


def test_a_glance_sees_the_work_of_a_child():
    with subprocess.Popen(["sh", "-c", "yes > /dev/null; :"], start_new_session=True) as shell:
        try:
            assert wait_for(lambda: (seen := launcher._glance(shell.pid))[0] > 0.01 and seen[1])
        finally:
            os.killpg(shell.pid, signal.SIGKILL)


def test_a_system_that_refuses_a_larger_stack_still_runs_the_program(monkeypatch):
    refuses = Mock(side_effect=ValueError("current limit exceeds maximum limit"))
    monkeypatch.setattr(launcher.resource, "setrlimit", refuses)
    launcher._limit(launcher.resource.RLIMIT_STACK, 1 << 25)
    assert refuses.called


@pytest.mark.parametrize("line", ["sleep 999", "while :; do :; done", "yes | wc"])
def test_a_program_that_sleeps_or_spins_is_stopped(line):
    done = run(Command(["sh", "-c", line]), "", 0.1)
    assert done.timed_out and done.cpu_seconds < 1


@pytest.mark.parametrize(
    ("tool", "reads"), [("cat", True), ("cat /dev/stdin", True), ("true", False)]
)
def test_a_run_says_whether_its_input_was_read(tool, reads):
    assert run(Command(tool.split()), "4 1 2\n", 20).read_input is reads
