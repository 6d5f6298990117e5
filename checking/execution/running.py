"""Running a command in a scratch folder, under limits on time, memory and output.

This guards against accidents. It is not a sandbox.
"""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tempter.puzzles.errors import InputError

_KEPT_OF_ERRORS = 1 << 16


@dataclass(frozen=True)
class Command:
    words: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    data_bytes: int | None = 2 << 30
    """A safety net, far above any judge's limit. Verdicts go by the memory really used."""


@dataclass(frozen=True)
class Run:
    output: str
    errors: str
    flooded: bool
    """Whether it wrote more than was kept."""
    code: int
    timed_out: bool
    wall_seconds: float
    cpu_seconds: float
    megabytes: float

    @property
    def ending(self) -> str:
        if self.code < 0:
            return f"it was ended by signal {-self.code} ({signal.strsignal(-self.code)})"
        return f"it exited with code {self.code}"


class _Launcher:
    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="tempter-"))
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("launcher.py"), self.scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        atexit.register(self.close)

    def ask(self, request: object) -> dict[str, object]:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
            if not (line := self.process.stdout.readline()):
                raise RuntimeError("the process that launches programs was killed")
        except BaseException:  # Ctrl-C too: the program must not outlive the question.
            self.close()
            raise
        reply: dict[str, object] = json.loads(line)
        return reply

    def close(self) -> None:
        if self.process.returncode is None:
            self.process.communicate()
        shutil.rmtree(self.scratch, ignore_errors=True)


_of_thread = threading.local()


def _launcher() -> _Launcher:
    launcher: _Launcher | None = getattr(_of_thread, "launcher", None)
    if launcher is None or launcher.process.poll() is not None:
        launcher = _of_thread.launcher = _Launcher()
    return launcher


def new_folder() -> Path:
    """A folder that is removed when this process ends, however it ends."""
    return Path(tempfile.mkdtemp(dir=_launcher().scratch))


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
    """
    launcher, folder = _launcher(), new_folder()
    for name, content in (files or {}).items():
        _place(folder, name, content)
    given, output, errors = (launcher.scratch / name for name in ("input", "output", "errors"))
    given.write_bytes(text.encode())
    reply = launcher.ask(
        {
            "command": [*command.words, *arguments],
            "environment": {"TMPDIR": str(folder), **command.environment},
            "data_bytes": command.data_bytes,
            "streams": [str(given), str(output), str(errors)],
            "folder": str(folder),
            "seconds": seconds,
        }
    )
    shutil.rmtree(folder, ignore_errors=True)
    flooded = output.stat().st_size > most_output
    printed = _head(output, most_output), _head(errors, _KEPT_OF_ERRORS)
    return Run(*printed, flooded, **reply)  # type: ignore[arg-type]


def _place(folder: Path, name: str, text: str) -> None:
    """The name may come from a program's own text, so it must not lead out of the folder."""
    file = Path(os.path.normpath(folder / name))
    if folder not in file.parents:
        raise InputError(f"an input file must be inside the program's folder, and {name} is not")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())


def _head(file: Path, most: int) -> str:
    with file.open("rb") as stream:
        return stream.read(most).decode(errors="replace")
