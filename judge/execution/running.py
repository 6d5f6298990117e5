"""Running a command in a scratch folder, under limits on time, memory and output.

The limits guard against accidents. Only a command with a sandbox is kept from the user's files.
"""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TYPE_CHECKING

from tempter.judge.execution.sandbox import NoSandbox, Sandbox, bare_environment
from tempter.puzzles.errors import InputError

if TYPE_CHECKING:
    from tempter.judge.execution.launcher import Reply, Request

_NAMES_AN_ERROR = re.compile(r"^\S.*(Error|Exception)|^(Error|Exception|panic: |fatal error: )")
_KEPT_OF_ERRORS = 1 << 16
_BUSIEST_MACHINE = 30
"""How many times slower than usual a machine may be, and still give a program all its time."""


@dataclass(frozen=True)
class Command:
    """What to start, and in what surroundings."""

    words: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    data_bytes: int | None = 2 << 30
    """A safety net, far above any judge's limit. Verdicts go by the memory really used."""
    stack_bytes: int | None = None
    sandbox: Sandbox | None = None
    folder: Path | None = None
    """Where it starts, if not in an empty scratch folder."""
    by_the_clock: bool = False
    """Whether time spent waiting for a processor counts against its limit."""


@dataclass(frozen=True)
class Run:
    """What one run printed, how it ended, and what it used."""

    output: str
    errors: str
    flooded: bool
    """Whether it wrote more than was kept."""
    code: int
    timed_out: bool
    wall_seconds: float
    cpu_seconds: float
    megabytes: float
    read_input: bool = True
    """Whether it took anything from its standard input."""

    @property
    def ending(self) -> str:
        """The signal or the exit code, in words."""
        if self.code < 0:
            return f"it was ended by signal {-self.code} ({signal.strsignal(-self.code)})"
        return f"it exited with code {self.code}"

    @property
    def complaint(self) -> str:
        """The line of its standard error that says most, which in a trace is seldom the last."""
        lines = self.errors.strip().splitlines()
        telling = [line for line in lines if _NAMES_AN_ERROR.search(line)]
        remarks = [line for line in lines if not line.startswith(("note: ", "Node.js v"))]
        return "".join((telling or remarks)[-1:]).strip()


def run(
    command: Command,
    text: str,
    seconds: float,
    most_output: int = 1 << 16,
    *,
    arguments: Sequence[str] = (),
    files: Mapping[str, str] | None = None,
) -> Run:
    """Run the command once, with `text` on its standard input and `arguments` after its words.

    `files` gives the text of each file that it finds in its scratch folder, by relative path.
    It is stopped after `seconds`, or later if a busy machine has kept it from using that long.
    """
    launcher = _launchers.get(command.sandbox)
    folder = launcher.new_folder()
    for name, content in (files or {}).items():
        _place(folder, name, content)
    given, output, errors = launcher.streams
    for stream, content in (given, text), (output, ""), (errors, ""):
        _refill(stream, content)
    reply = launcher.ask(
        {
            "words": [*command.words, *arguments],
            "environment": {"TMPDIR": str(folder), **command.environment},
            "folder": str(command.folder or folder),
            "streams": [stream.fileno() for stream in launcher.streams],
            "seconds": seconds,
            "overtime": 0 if command.by_the_clock else _BUSIEST_MACHINE * seconds,
            "data_bytes": command.data_bytes,
            "stack_bytes": command.stack_bytes,
        }
    )
    shutil.rmtree(folder, ignore_errors=True)
    flooded = _size(output) > most_output
    printed = _text(output, 0, most_output), _both_ends(errors)
    return Run(*printed, flooded, read_input=given.tell() > 0, **reply)


def new_folder() -> Path:
    """A folder that is removed when this process ends, however it ends."""
    return _launchers.get(None).new_folder()


def require_sandbox() -> None:
    """Raises NoSandbox unless one can be started here."""
    _launchers.get(Sandbox())


class _Launcher:
    """Our end of a process that runs `launcher.py`.

    The three streams are files with no name, so a program cannot swap one for a link to a file
    of the user's, which we would then read or overwrite from outside its sandbox.
    """

    def __init__(self, sandbox: Sandbox | None, parent: Path | None) -> None:
        self.sandbox = sandbox
        self._scratch = Path(tempfile.mkdtemp(prefix="tempter-", dir=parent))
        self.streams = [tempfile.TemporaryFile(buffering=0) for _ in range(3)]  # noqa: SIM115
        script = Path(__file__).with_name("launcher.py").resolve()
        around = sandbox.around(script, self._scratch) if sandbox else []
        self._process = subprocess.Popen(
            [*around, sys.executable, "-I", "-S", script, self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if sandbox else None,
            env=bare_environment() if sandbox else None,
            pass_fds=[stream.fileno() for stream in self.streams],
            start_new_session=True,
        )
        atexit.register(self.close)
        assert self._process.stdout
        if self._process.stdout.readline() != b"ready\n" and sandbox:
            complaint = self._process.communicate()[1].decode(errors="replace").strip()
            self.close()
            raise NoSandbox(f"bubblewrap cannot start ({complaint or 'it gave no reason'})")

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def ask(self, request: "Request") -> "Reply":
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            if not (line := self._process.stdout.readline()):
                raise RuntimeError("the process that launches programs was killed")
        except BaseException:  # Ctrl-C too: the program must not outlive the question.
            self.close()
            raise
        reply: Reply = json.loads(line)
        return reply

    def close(self) -> None:
        atexit.unregister(self.close)
        if self._process.returncode is None:
            self._process.communicate()
        for stream in self.streams:
            stream.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


class _Launchers(threading.local):
    """Each thread keeps a plain launcher, and the one in the sandbox that it used last."""

    _plain: _Launcher | None = None
    _confined: _Launcher | None = None

    def get(self, sandbox: Sandbox | None) -> _Launcher:
        if not (self._plain and self._plain.is_alive):
            self._plain = _Launcher(None, None)
        if sandbox is None:
            return self._plain
        if not (self._confined and self._confined.is_alive and self._confined.sandbox == sandbox):
            if self._confined:
                self._confined.close()
            self._confined = _Launcher(sandbox, self._plain.new_folder())
        return self._confined


_launchers = _Launchers()


def _place(folder: Path, name: str, text: str) -> None:
    """The name may come from a program's own text, so it must not lead out of the folder."""
    file = Path(os.path.normpath(folder / name))
    if folder not in file.parents:
        raise InputError(f"an input file must be inside the program's folder, and {name} is not")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())


def _refill(stream: IO[bytes], text: str) -> None:
    stream.seek(0)
    stream.truncate()
    stream.write(text.encode())
    stream.seek(0)


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _text(stream: IO[bytes], begin: int, most: int) -> str:
    return os.pread(stream.fileno(), min(most, _size(stream)), begin).decode(errors="replace")


def _both_ends(errors: IO[bytes]) -> str:
    """A compiler's first complaint is at the beginning, and the trace of a crash at the end."""
    tail_begins = max(_KEPT_OF_ERRORS, _size(errors) - _KEPT_OF_ERRORS)
    return _text(errors, 0, _KEPT_OF_ERRORS) + _text(errors, tail_begins, _KEPT_OF_ERRORS)
