"""What a program in the sandbox can reach, of files and a server that these tests make."""

import os
import socket
import uuid

import psutil
import pytest

from tempter.judge.execution.built import NotBuilt
from tempter.judge.execution.program import Program, build
from tempter.judge.execution.running import run
from tests.support import needs

pytestmark = needs("bwrap")


def attempt(statement):
    return f"import os, socket\ntry: {statement}; print('done')\nexcept Exception: print('no')"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening.getsockname()


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement",
    [
        "open({notes!r}).read()",
        "open({notes!r} + '.new', 'w')",
        "socket.create_connection({server!r}, 5)",
        "os.environ['TEACHERS_WORD']",
        "open(__file__, 'a')",
    ],
)
def test_what_works_outside_the_sandbox_fails_inside(
    built, printed, file, server, monkeypatch, statement
):
    monkeypatch.setenv("TEACHERS_WORD", "word")
    source = attempt(statement.format(notes=str(file("marks", "notes.txt")), server=server))
    assert printed(built({"p.py": source}, sandboxed=True)) == "no"
    if "environ" not in statement:  # The plain launcher may be older than the variable.
        assert printed(built({"p.py": source})) == "done"


def test_the_system_is_read_only_and_the_scratch_folder_is_new_each_run(built, printed):
    source = "import os\nprint(os.access('/usr/bin', os.W_OK), os.listdir()); open('left', 'w')"
    program = built({"p.py": source}, sandboxed=True)
    assert printed(program) == printed(program) == "False []"


@pytest.mark.slow
def test_one_program_leaves_nothing_for_the_next(built, printed):
    name = f"/tmp/{uuid.uuid4()}"
    assert printed(built({"p.py": attempt(f"open({name!r}, 'w')")}, sandboxed=True)) == "done"
    assert printed(built({"p.py": attempt(f"open({name!r})")}, sandboxed=True)) == "no"


@pytest.mark.slow
def test_the_compiler_is_in_the_sandbox_too(built, file):
    source = f'#include "{file("int secret;", "notes.h")}"\nint main() {{ return secret; }}'
    with pytest.raises(NotBuilt, match="No such file"):
        built({"p.c": source}, sandboxed=True)


def test_a_process_in_a_session_of_its_own_ends_with_the_run(built, printed):
    mark = str(uuid.uuid4().int % 10**9)
    source = f"import subprocess\nsubprocess.Popen(['sleep', '20.{mark}'], start_new_session=True)"
    printed(built({"p.py": source}, sandboxed=True))
    ours = psutil.Process(os.getpid()).children(recursive=True)
    assert not [process for process in ours if mark in " ".join(process.cmdline())]


def test_a_program_cannot_disturb_its_launcher(built, printed):
    source = attempt(
        "os.kill(os.getppid(), 9); os.kill(os.getppid(), 2); open('/proc/1/fd/1', 'w')"
    )
    assert printed(built({"p.py": source}, sandboxed=True)) == "no"


def test_a_command_has_the_files_that_it_names(tree, tmp_path):
    tree({"named.txt": "seen", "other.txt": "unseen"})
    line = f"sh -c 'cat $0 {tmp_path}/other.txt' named.txt"
    command = build(Program.from_command(line, sandboxed=True)).command
    assert run(command, "", 20).output == "seen"
