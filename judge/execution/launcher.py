"""A tiny process that starts programs under limits. It is run as a script.

A child's peak memory starts at its parent's size, so the parent has to be small. It also
outlives whoever started it just long enough to kill the program and remove the scratch folder.

In a sandbox it is process 1, which the programs cannot kill and which inherits their orphans.
So one sandbox serves all the runs of a program, and a run costs no more inside than outside.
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
_PR_SET_DUMPABLE = 4


class Request(TypedDict):
    """One run."""

    words: list[str]
    environment: dict[str, str]
    folder: str
    streams: list[int]
    """The descriptors that become its standard input, output and error."""
    seconds: float
    overtime: float
    """How much longer it may wait for a processor."""
    data_bytes: int | None
    stack_bytes: int | None


class Reply(TypedDict):
    """How a run ended, and what it used."""

    code: int
    timed_out: bool
    wall_seconds: float
    cpu_seconds: float
    megabytes: float


def serve(scratch: str) -> None:
    """Answer each line of JSON on standard input with one on standard output."""
    child_ended, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    if _is_in_sandbox():
        _shield()
    try:
        os.write(1, b"ready\n")
        for line in sys.stdin:
            os.write(1, json.dumps(_launch(json.loads(line), child_ended)).encode() + b"\n")
    except (EOFError, BrokenPipeError):
        pass
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _is_in_sandbox() -> bool:
    return os.getpid() == 1


def _shield() -> None:
    """Keep programs from interrupting us, and from reaching our memory and pipes by /proc."""
    import ctypes

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Process 1 gets only the signals it handles.
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def _launch(request: Request, child_ended: int) -> Reply:
    started = time.monotonic()
    if (child := os.fork()) == 0:
        _become(request)
    with suppress(OSError):
        os.setpgid(child, child)  # As the child does: either of us may be first.
    try:
        ended = _wait(child, child_ended, request["seconds"])
        ended = ended or _wait_while_held_up(child, child_ended, request)
    finally:
        _kill(child)
    _, status, usage = ended or os.wait4(child, 0)
    with suppress(ChildProcessError):
        while True:  # The orphans, in a sandbox.
            os.wait()
    return {
        "code": os.waitstatus_to_exitcode(status),
        "timed_out": ended is None,
        "wall_seconds": time.monotonic() - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


_Ending = tuple[int, int, resource.struct_rusage]


def _wait(child: int, child_ended: int, seconds: float) -> _Ending | None:
    end = time.monotonic() + seconds
    while not (ended := os.wait4(child, os.WNOHANG))[0]:
        if (left := end - time.monotonic()) <= 0:
            return None
        ready, _, _ = select.select([0, child_ended], [], [], min(left, 3600))
        if 0 in ready:  # No request comes during a run, so this is the end of our owner.
            raise EOFError
        if ready:
            os.read(child_ended, 4096)
    return ended


def _wait_while_held_up(child: int, child_ended: int, request: Request) -> _Ending | None:
    """Go on past the clock's limit for a program that wants a processor and has had too little."""
    end, idle_glances = time.monotonic() + request["overtime"], 0
    while time.monotonic() < end and idle_glances < _IDLE_GLANCES:
        seconds, is_ready = _glance(child)
        if seconds >= request["seconds"]:
            break
        idle_glances += not is_ready
        if ended := _wait(child, child_ended, _GLANCE_SECONDS):
            return ended
    return None


def _glance(process: int) -> tuple[float, bool]:
    """The processor time of a process and its descendants, and whether any is ready to run."""
    seconds, is_ready = 0.0, False
    with suppress(OSError):  # It has just ended, or the system has no /proc.
        seconds = sum(map(int, _status(f"/proc/{process}")[11:15])) / os.sysconf("SC_CLK_TCK")
        for thread in list(os.scandir(f"/proc/{process}/task")):
            is_ready |= _status(thread.path)[0] in (b"R", b"D")  # D waits for the disk.
            for child in _read(f"{thread.path}/children").split():
                its_seconds, it_is_ready = _glance(int(child))
                seconds, is_ready = seconds + its_seconds, is_ready or it_is_ready
    return seconds, is_ready


def _status(folder: str) -> list[bytes]:
    """The fields that proc(5) lists after the name, from the state on."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _read(file: str) -> bytes:
    with open(file, "rb") as stream:  # noqa: PTH123 (pathlib would make this process larger)
        return stream.read()


def _kill(child: int) -> None:
    """Its process group, or every other process of the sandbox."""
    with suppress(OSError):
        os.kill(-1 if _is_in_sandbox() else -child, signal.SIGKILL)


def _become(request: Request) -> None:
    words = request["words"]
    try:
        os.setpgid(0, 0)
        for standard, descriptor in enumerate(request["streams"]):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        os.chdir(request["folder"])
        for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored_by_python, signal.SIG_DFL)
        _cap(resource.RLIMIT_CORE, 0)
        _cap(resource.RLIMIT_FSIZE, _LARGEST_FILE)
        if request["data_bytes"]:
            _cap(resource.RLIMIT_DATA, request["data_bytes"])
        if request["stack_bytes"]:
            _set_stack(request["stack_bytes"])
        os.execvpe(words[0], words, os.environ | request["environment"])
    except OSError as error:
        os.write(2, f"cannot start {words[0]}: {error.strerror}".encode())
    finally:
        os._exit(127)


def _cap(kind: int, most: int) -> None:
    with suppress(ValueError, OSError):  # It is lower already, or the system has no such limit.
        resource.setrlimit(kind, (most, most))


def _set_stack(size: int) -> None:
    """The hard limit stays, since some programs raise their own stack to it."""
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    allowed = size if hard == resource.RLIM_INFINITY else min(size, hard)
    resource.setrlimit(resource.RLIMIT_STACK, (allowed, hard))


if __name__ == "__main__":
    serve(sys.argv[1])
