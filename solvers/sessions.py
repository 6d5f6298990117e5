"""Ending a process with everything that it started, even if we ourselves are killed first.

A process group is not enough: MiniZinc, for one, gives its solver a group of its own. Such
children stay in their parent's session, so each worker leads a session, and all of it is ended.

A killed process can end nothing. So each session has a keeper: this file, run as a small script,
which waits on a pipe that the system closes when we die. It imports nothing of tempter's.
"""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


class Session:
    """The processes that `leader` starts, and the scratch folder that they share."""

    def __init__(self, leader: int, scratch: str) -> None:
        self._leader, self._scratch = leader, scratch
        self._ended = False
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(leader), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # Out of the reach of Ctrl-C.
        )

    def end(self) -> None:
        """Kill its processes and remove its folder."""
        if not self._ended:  # Later, the leader's process id may be somebody else's.
            self._ended = True
            _end(self._leader, self._scratch)
            with self._keeper:
                self._keeper.kill()


def _end(leader: int, scratch: str) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
    killed: set[int] = set()
    while fresh := set(_members(leader)) - killed:  # One may fork while we look.
        for process in fresh:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(process, signal.SIGKILL)
        killed |= fresh
    shutil.rmtree(scratch, ignore_errors=True)


def _members(leader: int) -> Iterator[int]:
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError, PermissionError):
            if os.getsid(int(entry.name)) == leader:
                yield int(entry.name)


if __name__ == "__main__":
    sys.stdin.read()
    _end(int(sys.argv[1]), sys.argv[2])
