"""What a program in the sandbox can reach, of files and a server that these tests make."""

import os
import socket
import uuid
from dataclasses import replace

import psutil
import pytest

from tempter.judge.execution.building import build
from tempter.judge.execution.program import CannotRun, Obstacle, Program
from tempter.judge.execution.running import Command, run
from tempter.judge.execution.sandbox import NoSandbox, Sandbox, installation_of
from tests.support import needs

pytestmark = needs("bwrap")


def in_sandbox(line, megabytes=64):
    return build(replace(Program.from_command(line), sandboxed=True)).within(megabytes)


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


def test_one_run_leaves_nothing_for_the_next():
    command = in_sandbox("sh -c 'cat /tmp/left; echo word > /tmp/left'")
    assert run(command, "", 20).output == run(command, "", 20).output == ""


@pytest.mark.parametrize(
    ("line", "cap"),
    [
        ("for n in $(seq 8); do sleep 99 & done; head -c 7M /dev/zero > a", ""),
        ("for n in $(seq 200); do sleep 99 & done; wait", "more than 16 processes"),
        ("for n in 1 2 3; do head -c 4M /dev/zero > $n; done; sleep 99", "more than 8 MB of files"),
    ],
)
def test_its_processes_and_files_are_capped(line, cap):
    done = run(in_sandbox(f"sh -c '{line}'", megabytes=8), "", 60)
    assert (done.over_cap, done.timed_out) == (cap, False)


def test_the_memory_of_its_children_counts(built):
    source = (
        "import os, time\nready, tell = os.pipe()\nfor _ in range(4):\n"
        "    if not os.fork(): kept = b'x' * 20_000_000; os.write(tell, b'!'); time.sleep(99)\n"
        "    os.read(ready, 1)"
    )
    assert run(built({"p.py": source}, sandboxed=True).within(64), "", 60).megabytes > 76


@pytest.mark.slow
def test_the_compiler_is_in_the_sandbox_too(built, file):
    source = f'#include "{file("int secret;", "notes.h")}"\nint main() {{ return secret; }}'
    with pytest.raises(CannotRun, match="No such file") as caught:
        built({"p.c": source}, sandboxed=True)
    assert caught.value.obstacle is Obstacle.SANDBOX


def test_a_header_that_is_nowhere_is_still_the_programs_fault(built):
    with pytest.raises(CannotRun) as caught:
        built({"p.c": '#include "lost.h"\nint main() {}'}, sandboxed=True)
    assert caught.value.obstacle is Obstacle.COMPILE_ERROR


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
    assert run(in_sandbox(line), "", 20).output == "seen"


def test_a_folder_named_bin_is_no_installation(file, monkeypatch):
    secrets = [file("word", name) for name in ("course/bin/a", "course/conf/b", "course/lib/c")]
    script = f"#!/bin/sh\ncat {' '.join(map(str, secrets))}; echo $PYTHONPATH $CLASSPATH"
    (tool := file(script, "course/bin/tool")).chmod(0o700)
    for name in "PYTHONPATH", "CLASSPATH":
        monkeypatch.setenv(name, "word")
    done = run(in_sandbox(str(tool)), "", 20)
    assert done.code == 0 and "word" not in done.output


def test_a_tool_is_reached_through_linked_folders(file, tmp_path):
    """As uv lays out a Python: the environment links to a name that links to one version."""
    file('#!/bin/sh\ncat "$(dirname "$(readlink "$0")")/../lib/python3/word"', "3.1.2/bin/tool")
    file("found", "3.1.2/lib/python3/word")
    file("", "venv/pyvenv.cfg")
    (tmp_path / "3.1.2/bin/tool").chmod(0o700)
    (tmp_path / "3.1").symlink_to("3.1.2")
    (tmp_path / "venv/bin").mkdir()
    (tool := tmp_path / "venv/bin/tool").symlink_to(tmp_path / "3.1/bin/tool")
    command = Command([str(tool)], sandbox=Sandbox(tuple(installation_of(str(tool)))))
    assert run(command, "", 20).output == "found"


@pytest.mark.parametrize(
    ("bubblewrap", "reason"),
    [(None, "is not installed"), ("#!/bin/sh\necho 'no namespaces' >&2; exit 1", "no namespaces")],
)
def test_a_sandbox_that_cannot_start_says_why(file, tmp_path, monkeypatch, bubblewrap, reason):
    if bubblewrap:
        file(bubblewrap, "tools/bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path / "tools"))
    with pytest.raises(NoSandbox, match=reason):
        run(Command(["/bin/true"], sandbox=Sandbox((tmp_path,))), "", 20)
