"""A tiny process that starts programs under limits. It is run as a script, never imported.

A child's peak memory starts at its parent's size, so the parent has to be small. It also
outlives whoever started it just long enough to kill the program and remove the scratch folder.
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
from typing import Any

_LARGEST_FILE = 64 << 20


def serve(scratch: str) -> None:
    """Answer each line of JSON on standard input with one on standard output."""
    child_ended, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    try:
        for line in sys.stdin:
            os.write(1, json.dumps(launch(json.loads(line), child_ended)).encode() + b"\n")
    except (EOFError, BrokenPipeError):
        pass
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def launch(request: dict[str, Any], child_ended: int) -> dict[str, object]:
    started = time.monotonic()
    if (child := os.fork()) == 0:
        become(request)
    with suppress(OSError):
        os.setpgid(child, child)  # As the child does: either of us may be first.
    try:
        ended = wait(child, child_ended, started + request["seconds"])
    finally:
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)
    _, status, usage = ended or os.wait4(child, 0)
    return {
        "code": os.waitstatus_to_exitcode(status),
        "timed_out": ended is None,
        "wall_seconds": time.monotonic() - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


def wait(child: int, child_ended: int, end: float) -> Any:
    while not (ended := os.wait4(child, os.WNOHANG))[0]:
        if (left := end - time.monotonic()) <= 0:
            return None
        ready, _, _ = select.select([0, child_ended], [], [], min(left, 3600))
        if 0 in ready:  # No request comes during a run, so this is the end of our owner.
            raise EOFError
        if ready:
            os.read(child_ended, 4096)
    return ended


def become(request: dict[str, Any]) -> None:
    try:
        os.setpgid(0, 0)
        for descriptor, file in enumerate(request["streams"]):
            flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC if descriptor else os.O_RDONLY
            os.dup2(os.open(file, flags, 0o600), descriptor)
        os.chdir(request["folder"])
        for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored_by_python, signal.SIG_DFL)
        cap(resource.RLIMIT_CORE, 0)
        cap(resource.RLIMIT_FSIZE, _LARGEST_FILE)
        if request["data_bytes"]:
            cap(resource.RLIMIT_DATA, request["data_bytes"])
        os.execvpe(request["command"][0], request["command"], os.environ | request["environment"])
    except OSError as error:
        os.write(2, f"cannot start {request['command'][0]}: {error.strerror}".encode())
    finally:
        os._exit(127)


def cap(kind: int, most: int) -> None:
    with suppress(ValueError, OSError):  # It is lower already, or the system has no such limit.
        resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    serve(sys.argv[1])
