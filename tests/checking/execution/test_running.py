"""One run of a command: what it is given, and its limits."""

import pytest

from tempter.checking.execution.program import Program, build
from tempter.checking.execution.running import Command, run
from tempter.puzzles.errors import InputError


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
