"""A tiny process that starts programs under limits. It is run as a script.

A child's peak memory starts at its parent's size, so the parent has to be small. It also
outlives whoever started it just long enough to kill the program and remove the scratch folder.

In a sandbox it is process 1, which the programs cannot kill and which inherits their orphans.
So one sandbox serves all the runs of a program, and a run costs no more inside than outside.
There it also caps a run's processes and files. It does so by looking, since the system's limit on
processes spares root, and older versions of bubblewrap cannot limit the size of a folder.
"""

import json
import os
import resource
import select
import shutil
import signal
import sys
import time
from contextlib import suppress
from typing import TypedDict

_LARGEST_FILE = 64 << 20
_GLANCE_SECONDS = 0.02
_IDLE_GLANCES = 5
_MOST_PROCESSES = 16
_PR_SET_DUMPABLE = 4
_IS_IN_SANDBOX = os.getpid() == 1


class LaunchRequest(TypedDict):
    """One run."""

    words: list[str]
    environment: dict[str, str]
    folder: str | None
    """Where it starts, if not in its scratch folder."""
    files: dict[str, str]
    """The text of each file that it finds in its scratch folder."""
    streams: list[int]
    """The descriptors that become its standard input, output and error."""
    seconds: float
    overtime: float
    """How much longer it may wait for a processor."""
    data_bytes: int | None
    stack_bytes: int | None
    file_megabytes: float | None
    """How much it may write in a sandbox. With None, as for a compiler, nothing is capped."""


def serve(scratch: str) -> None:
    """Answer each line of JSON on standard input with one on standard output."""
    child_ended, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    if _IS_IN_SANDBOX:  # Programs must not interrupt us, or reach our memory and pipes by /proc.
        import ctypes

        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Process 1 gets only the signals it handles.
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    try:
        os.write(1, b"ready\n")
        for line in sys.stdin:
            reply = _launch(json.loads(line), f"{scratch}/{os.urandom(8).hex()}", child_ended)
            os.write(1, json.dumps(reply).encode() + b"\n")
    except (EOFError, BrokenPipeError):
        pass
    finally:
        if not _IS_IN_SANDBOX:
            shutil.rmtree(scratch, ignore_errors=True)


def _launch(request: LaunchRequest, scratch: str, child_ended: int) -> dict[str, object]:
    """Run a program, and return the fields of a `ProgramRun`, and whether it left files behind."""
    os.mkdir(scratch)
    for name, text in request["files"].items():
        os.makedirs(os.path.dirname(file := os.path.join(scratch, name)), exist_ok=True)
        with open(file, "wb") as stream:
            stream.write(text.encode())
    watch, started = _Watch(request, child_ended), time.monotonic()
    if (child := os.fork()) == 0:
        _become(request, scratch)
    with suppress(OSError):
        os.setpgid(child, child)  # As the child does: either of us may be first.
    try:
        ended = watch.wait(child, request["seconds"]) or watch.wait_while_held_up(child)
        watch.enforce_caps(child)
    finally:
        _kill(child)
    _, status, usage = ended or os.wait4(child, 0)
    with suppress(ChildProcessError):
        while True:  # The orphans, in a sandbox.
            os.wait()
    wall_seconds = time.monotonic() - started
    shutil.rmtree(scratch, ignore_errors=True)
    own_megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {
        "code": os.waitstatus_to_exitcode(status),
        "timed_out": ended is None,
        "wall_seconds": wall_seconds,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "megabytes": max(own_megabytes, watch.megabytes),
        "over_cap": watch.over_cap,
        "left_files": _IS_IN_SANDBOX and _file_megabytes() > 0,
    }


_Ending = tuple[int, int, resource.struct_rusage]


class _Watch:
    """Waits for one run to end, and holds it to the sandbox's caps meanwhile."""

    def __init__(self, request: LaunchRequest, child_ended: int) -> None:
        self._request, self._child_ended = request, child_ended
        self._file_cap = request["file_megabytes"] if _IS_IN_SANDBOX else None
        self._given_megabytes = _file_megabytes() if self._file_cap else 0
        self.over_cap = ""
        self.megabytes = 0.0
        """The most memory that several processes were seen to take together."""

    def wait(self, child: int, seconds: float) -> _Ending | None:
        """Return how the child ended, or None if it is still running after `seconds`."""
        end = time.monotonic() + seconds
        while not (ended := os.wait4(child, os.WNOHANG))[0]:
            if (left := end - time.monotonic()) <= 0:
                return None
            ready, _, _ = select.select([0, self._child_ended], [], [], min(left, _GLANCE_SECONDS))
            if 0 in ready:  # No request comes during a run, so this is the end of our owner.
                raise EOFError
            if ready:
                os.read(self._child_ended, 4096)
            else:
                self.enforce_caps(child)
        return ended

    def wait_while_held_up(self, child: int) -> _Ending | None:
        """Wait on, past the limit, for a program that wants a processor and has had too little."""
        end, idle_glances = time.monotonic() + self._request["overtime"], 0
        while time.monotonic() < end and idle_glances < _IDLE_GLANCES:
            seconds, is_ready = _glance(child)
            if seconds >= self._request["seconds"]:
                break
            idle_glances += not is_ready
            if ended := self.wait(child, _GLANCE_SECONDS):
                return ended
        return None

    def enforce_caps(self, child: int) -> None:
        """Kill a run that has too many processes or has written too much, and note its memory."""
        if not self._file_cap:
            return
        processes = [name for name in os.listdir("/proc") if name.isdecimal() and name != "1"]
        if len(processes) > _MOST_PROCESSES:
            self.over_cap = f"more than {_MOST_PROCESSES} processes"
        elif _file_megabytes() - self._given_megabytes > self._file_cap:
            self.over_cap = f"more than {self._file_cap:g} MB of files"
        elif len(processes) > 1:
            self.megabytes = max(self.megabytes, sum(map(_own_megabytes, processes)))
        if self.over_cap:
            _kill(child)


def _file_megabytes() -> float:
    """Return the size of the files in the two places of a sandbox that a program can write."""
    disks = map(os.statvfs, ("/tmp", "/dev"))
    return sum((disk.f_blocks - disk.f_bfree) * disk.f_frsize for disk in disks) / 2**20


def _own_megabytes(process: str) -> float:
    """Return a process's memory, with each page that it shares divided among those that do."""
    with suppress(OSError, IndexError):  # It has just ended.
        return int(_read(f"/proc/{process}/smaps_rollup").split(b"\nPss:")[1].split()[0]) / 2**10
    return 0


def _glance(process: int) -> tuple[float, bool]:
    """Return the processor time of a process and its descendants, and if any is ready to run."""

    def status(folder: str) -> list[bytes]:  # The fields that proc(5) lists after the name.
        return _read(f"{folder}/stat").rpartition(b")")[2].split()

    seconds, is_ready = 0.0, False
    with suppress(OSError):  # It has just ended, or the system has no /proc.
        seconds = sum(map(int, status(f"/proc/{process}")[11:15])) / os.sysconf("SC_CLK_TCK")
        for thread in list(os.scandir(f"/proc/{process}/task")):
            is_ready |= status(thread.path)[0] in (b"R", b"D")  # D waits for the disk.
            for child in _read(f"{thread.path}/children").split():
                its_seconds, it_is_ready = _glance(int(child))
                seconds, is_ready = seconds + its_seconds, is_ready or it_is_ready
    return seconds, is_ready


def _read(file: str) -> bytes:
    with open(file, "rb") as stream:
        return stream.read()


def _kill(child: int) -> None:
    """Kill its process group, or every other process of the sandbox."""
    with suppress(OSError):
        os.kill(-1 if _IS_IN_SANDBOX else -child, signal.SIGKILL)


def _become(request: LaunchRequest, scratch: str) -> None:
    words = request["words"]
    try:
        os.setpgid(0, 0)
        for standard, descriptor in enumerate(request["streams"]):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        os.chdir(request["folder"] or scratch)
        for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored_by_python, signal.SIG_DFL)
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_FSIZE, _LARGEST_FILE)
        _limit(resource.RLIMIT_DATA, request["data_bytes"])
        _limit(resource.RLIMIT_STACK, request["stack_bytes"])
        os.execvpe(words[0], words, os.environ | {"TMPDIR": scratch} | request["environment"])
    except OSError as error:
        os.write(2, f"cannot start {words[0]}: {error.strerror}".encode())
    finally:
        os._exit(127)


def _limit(kind: int, most: int | None) -> None:
    """Set a limit. The hard one on the stack stays, since some programs raise their stack to it."""
    _, hard = resource.getrlimit(kind)
    if most is not None:
        soft = most if hard == resource.RLIM_INFINITY else min(most, hard)
        with suppress(ValueError, OSError):  # The system refuses it, as macOS does for the stack.
            resource.setrlimit(kind, (soft, hard if kind == resource.RLIMIT_STACK else soft))


if __name__ == "__main__":
    serve(sys.argv[1])
