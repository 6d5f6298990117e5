"""One run of a command: what it is given, and its limits."""

import os
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

from tempter.judge.execution.program import Program, build
from tempter.judge.execution.running import Command, run
from tempter.puzzles.errors import InputError
from tests.support import needs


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


SPINS = "import time\nwhile time.process_time() < {}: pass"


@pytest.fixture
def crowded():
    """Words that start a program on a processor that four others are spinning on."""
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    spinner = [*pinned, sys.executable, "-IS", "-c", SPINS.format(9)]
    crowd = [subprocess.Popen(spinner, start_new_session=True) for _ in range(4)]
    yield pinned
    for process in crowd:
        process.kill()
        process.wait()


@pytest.mark.slow
@needs("taskset")
def test_waiting_for_a_processor_does_not_count(crowded):
    spinner = shlex.join([*crowded, sys.executable, "-IS", "-c", SPINS.format(0.15)])
    command = Command(["sh", "-c", f"{spinner} | cat"])
    assert not run(command, "", 0.25).timed_out
    assert run(replace(command, by_the_clock=True), "", 0.25).timed_out


@pytest.mark.parametrize("line", ["sleep 999", "while :; do :; done", "yes | wc"])
def test_a_program_that_sleeps_or_spins_is_stopped(line):
    done = run(Command(["sh", "-c", line]), "", 0.1)
    assert done.timed_out and done.cpu_seconds < 1


@pytest.mark.parametrize(("tool", "reads"), [("cat", True), ("true", False)])
def test_a_run_says_whether_its_input_was_read(tool, reads):
    assert run(Command([tool]), "4 1 2\n", 20).read_input is reads
