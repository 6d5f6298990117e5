"""Running a command in a scratch folder, under limits on time, memory and output.

The limits guard against accidents. Only a command with a sandbox is kept from the user's files.
"""

import atexit
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tempter.judge.execution.sandbox import NoSandbox, Sandbox, bare_environment
from tempter.puzzles.errors import InputError

if TYPE_CHECKING:
    from tempter.judge.execution.launcher import LaunchRequest

_NAMES_AN_ERROR = re.compile(r"^\S.*(Error|Exception)|^(Error|Exception|panic: |fatal error: )")
_KEPT_OF_ERRORS = 1 << 16
_SANDBOXES_KEPT = 4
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
    file_megabytes: float | None = None
    """How much it may write in its sandbox, which then caps its processes too."""
    folder: Path | None = None
    """Where it starts, if not in an empty scratch folder."""


@dataclass(frozen=True)
class ProgramRun:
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
    over_cap: str = ""
    """Which of the sandbox's caps it went over, if any."""

    @property
    def seconds(self) -> float:
        """Its time on one processor, so that a busy machine accuses nobody."""
        return min(self.cpu_seconds, self.wall_seconds)

    @property
    def ended_well(self) -> bool:
        """Whether it came to an ordinary end."""
        return self.code == 0 and not (self.flooded or self.over_cap)

    @property
    def signalled(self) -> bool:
        """Whether a signal that we did not send ended it."""
        return self.code < 0 and not (self.timed_out or self.flooded or self.over_cap)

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
    arguments: Sequence[str] = (),
    files: Mapping[str, str] | None = None,
    by_the_clock: bool = False,
) -> ProgramRun:
    """Run the command once, with `text` on its standard input and `arguments` after its words.

    `files` gives the text of each file that it finds in its scratch folder, by relative path.
    It is stopped after `seconds`, or later if a busy machine has kept it from using that long and
    the limit is not `by_the_clock`.
    """
    for name in files or ():  # It may come from the program's own text.
        if os.path.normpath(name).split("/")[0] in ("", ".", ".."):
            raise InputError(f"an input file must be inside the program's folder: {name} is not")
    launcher = _launchers.get(command.sandbox)
    given, output, errors = launcher.streams
    for stream, content in (given, text), (output, ""), (errors, ""):
        _refill(stream, content)
    os.utime(given.fileno(), (0, 0))
    reply = launcher.ask(
        {
            "words": [*command.words, *arguments],
            "environment": dict(command.environment),
            "folder": str(command.folder) if command.folder else None,
            "files": dict(files or {}),
            "streams": [stream.fileno() for stream in launcher.streams],
            "seconds": seconds,
            "overtime": 0 if by_the_clock else _BUSIEST_MACHINE * seconds,
            "data_bytes": command.data_bytes,
            "stack_bytes": command.stack_bytes,
            "file_megabytes": command.file_megabytes,
        }
    )
    printed = _text(output, 0, most_output), _both_ends(errors), _size(output) > most_output
    # Opening /dev/stdin gives a program its own position, so only the time of access shows that.
    read_input = bool(text) and (given.tell() > 0 or os.fstat(given.fileno()).st_atime > 0)
    if reply.pop("left_files"):  # The next run gets a new sandbox.
        launcher.close()
    return ProgramRun(*printed, read_input=read_input, **reply)


def new_folder() -> Path:
    """Make a folder that is removed when this process ends, however it ends."""
    return Path(tempfile.mkdtemp(dir=_launchers.get(None).scratch)).resolve()


def require_sandbox() -> None:
    """Raise NoSandbox unless one can be started here."""
    _launchers.get(Sandbox())


class _Launcher:
    """Our end of a process that runs `launcher.py`.

    The three streams are files with no name, so a program cannot swap one for a link to a file
    of the user's, which we would then read or overwrite from outside its sandbox.
    """

    def __init__(self, sandbox: Sandbox | None) -> None:
        script = Path(__file__).with_name("launcher.py").resolve()
        around = sandbox.around(script) if sandbox else []
        self.scratch = "/tmp" if sandbox else tempfile.mkdtemp(prefix="tempter-")
        self.streams = [_new_stream() for _ in range(3)]
        self.process = subprocess.Popen(
            [*around, sys.executable, "-I", "-S", script, self.scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if sandbox else None,
            env=bare_environment() if sandbox else None,
            pass_fds=[stream.fileno() for stream in self.streams],
            start_new_session=True,
        )
        atexit.register(self.close)
        assert self.process.stdout
        if self.process.stdout.readline() != b"ready\n" and sandbox:
            complaint = self.process.communicate()[1].decode(errors="replace").strip()
            self.close()
            raise NoSandbox(f"bubblewrap cannot start ({complaint or 'it gave no reason'})")

    def ask(self, request: "LaunchRequest") -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
            if not (line := self.process.stdout.readline()):
                raise RuntimeError("the process that launches programs was killed")
        except BaseException:  # Ctrl-C too: the program must not outlive the question.
            self.close()
            raise
        reply: dict[str, Any] = json.loads(line)
        return reply

    def close(self) -> None:
        atexit.unregister(self.close)
        if self.process.returncode is None:
            self.process.communicate()
        for stream in self.streams:
            stream.close()


class _Launchers(threading.local):
    """Each thread keeps a plain launcher, and those in the sandboxes that it began last."""

    def __init__(self) -> None:
        self._by_sandbox: dict[Sandbox | None, _Launcher] = {}

    def get(self, sandbox: Sandbox | None) -> _Launcher:
        kept = self._by_sandbox
        if sandbox not in kept or kept[sandbox].process.poll() is not None:
            kept[sandbox] = _Launcher(sandbox)
            for old in [each for each in kept if each and each != sandbox][:-_SANDBOXES_KEPT]:
                kept.pop(old).close()
        return kept[sandbox]


_launchers = _Launchers()


def _new_stream() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # In memory, since a disk may keep no times of access.
        return os.fdopen(os.memfd_create("stream"), "w+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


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
    """Return the beginning, with a compiler's first complaint, and the end, with a trace."""
    tail_begins = max(_KEPT_OF_ERRORS, _size(errors) - _KEPT_OF_ERRORS)
    return _text(errors, 0, _KEPT_OF_ERRORS) + _text(errors, tail_begins, _KEPT_OF_ERRORS)
