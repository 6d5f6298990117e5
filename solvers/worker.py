"""Long-lived worker processes that can be killed, for work that cannot be interrupted.

A pool from a library would not do: a task has to stream its results, and be killed alone.
"""

import atexit
import gc
import io
import marshal
import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from types import CodeType
from typing import Any, NamedTuple, TypeVar

import cloudpickle

from tempter.puzzles.errors import InputError
from tempter.solvers import resources
from tempter.solvers.interface import OutOfTime, Status, Undecided, as_undecided, out_of_time
from tempter.solvers.sessions import Session

T = TypeVar("T")
Emit = Callable[[Any], None]

GRACE_SECONDS = 0.25
"""How long past its limit a task has to stop by itself, which saves starting a new worker."""

ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
"""At Python's own 700, building models spends a fifth of its time in the garbage collector."""

# A fresh interpreter never imports the caller's script, so that needs no `__main__` guard.
_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from tempter.solvers.worker import serve; serve(int(sys.argv[1]))"
)
_idle: list["_Worker"] = []
_alive: set["_Worker"] = set()
_stopping = threading.Lock()


class Alarm(NamedTuple):
    """A task emits this to set its own time limit anew, from now. None is no limit."""

    seconds: float | None
    step: int | None = None
    """What it is about to do, for the caller to read if it is killed."""


class Lost(Undecided):
    """The worker died, or was killed at the time limit."""


class Terminated(Lost):
    """Something outside killed the worker: a person, or the system when memory ran short."""


class _Killed(Lost, OutOfTime):
    pass


def dumps(value: object) -> bytes:
    """Pickle a value. Functions and classes that a worker could not import travel as code."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def stream(
    task: Callable[[Emit], T], seconds: float | None = None, stop: threading.Event | None = None
) -> Generator[Any, None, T]:
    """Run `task(emit)` in a worker: yield what it emits, and return what it returns.

    The clock starts once the task is loaded, so imports and compilation are free.
    Raises Undecided if the time runs out, the task raises, the worker dies, or `stop` is set.
    """
    request = dumps(task)
    worker = _acquire()
    rested = False
    try:
        worker.send((sys.path, _folder(), request))
        end, left = math.inf, (seconds or math.inf) + GRACE_SECONDS
        while (message := worker.receive(end, stop)) is not None:
            event, value = message
            if event == "started":
                end = time.monotonic() + left
            elif event == "paused":
                end, left = math.inf, end - time.monotonic()
            elif event == "emitted":
                if isinstance(value, Alarm):
                    seconds = value.seconds
                    left = (seconds or math.inf) + GRACE_SECONDS
                    end = time.monotonic() + left
                yield value
            else:
                rested = True
                if event == "raised":
                    raise value
                returned: T = value
                return returned
        raise _Killed(str(out_of_time(seconds)))
    finally:
        if rested:
            _idle.append(worker)
        else:
            worker.close()


def call(
    task: Callable[[Emit], T],
    seconds: float | None = None,
    listen: Emit | None = None,
    stop: threading.Event | None = None,
) -> T:
    """Run `task(emit)` in a worker, handing what it emits to `listen`."""
    messages = stream(task, seconds, stop)
    try:
        while True:
            message = next(messages)
            if listen:
                listen(message)
    except StopIteration as end:
        returned: T = end.value
        return returned
    finally:
        messages.close()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle's own drops the name of a function's file, which a blamed line needs."""

    dispatch_table = cloudpickle.Pickler.dispatch_table.new_child(
        {CodeType: lambda code: (marshal.loads, (marshal.dumps(code),))}
    )


class _Worker:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        # A killed worker cannot tidy up, so its temporary files go where we can.
        scratch = tempfile.mkdtemp(prefix="tempter-")
        self._process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, str(theirs.fileno()), *sys.path],
            stdin=subprocess.DEVNULL,
            stdout=2,  # Whatever a solver prints must not mix with the answers.
            pass_fds=[theirs.fileno()],
            # With a fixed hash seed, a model that loops over a set is the same in every worker.
            env={
                "OPENBLAS_NUM_THREADS": "1",
                "PYTHONHASHSEED": "0",
                **os.environ,
                "TMPDIR": scratch,
            },
            start_new_session=True,
        )
        self._session = Session(self._process.pid, scratch)
        _alive.add(self)
        theirs.close()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        with suppress(OSError):  # If it is dead, `receive` says how it died.
            self._connection.send(message)

    def receive(self, end: float, stop: threading.Event | None) -> tuple[str, Any] | None:
        """The next message, or None once the monotonic clock passes `end`."""
        try:
            while (left := end - time.monotonic()) > 0:
                if stop and stop.is_set():
                    raise Undecided("it was no longer needed")
                if self._connection.poll(min(left, 0.02 if stop else 3600)):
                    message: tuple[str, Any] = self._connection.recv()
                    return message
        except (EOFError, OSError):
            code = self._process.wait()
            how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
            loss = Terminated if -code in (signal.SIGKILL, signal.SIGTERM) else Lost
            raise loss(f"its process died ({how})", Status.ERROR) from None
        return None

    def kill(self) -> None:
        self._session.end()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        _alive.discard(self)
        self._connection.close()


def _acquire() -> _Worker:
    if _stopping.locked():
        raise Undecided("the run was stopped")
    with suppress(IndexError):
        while not (worker := _idle.pop()).running:
            worker.close()
        return worker
    worker = _Worker()
    if _stopping.locked():  # It began just too late to be killed with the others.
        worker.kill()
    return worker


def _folder() -> str:
    try:
        return os.getcwd()  # noqa: PTH109
    except FileNotFoundError:
        return os.sep


@contextmanager
def all_stopped() -> Iterator[None]:
    """Kill every worker and start none, so that calls in other threads raise at once."""
    with _stopping:
        _kill_all()
        yield


def _kill_all() -> None:
    for worker in list(_alive):
        worker.kill()


def _disown_all() -> None:
    _idle.clear()
    _alive.clear()


atexit.register(_kill_all)
os.register_at_fork(after_in_child=_disown_all)


def serve(descriptor: int) -> None:
    """The worker's side: run tasks until the connection closes."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    connection = Connection(descriptor)
    os.set_inheritable(descriptor, False)
    resources.clock_watchers.append(
        lambda runs: connection.send(("started" if runs else "paused", None))
    )
    with suppress(EOFError, ConnectionError):
        while True:
            sys.path[:], folder, request = connection.recv()
            try:
                os.chdir(folder)
                task = pickle.loads(request)
                connection.send(("started", None))
                value = task(lambda value: connection.send(("emitted", value)))
                sys.stdout.flush()
                connection.send(("returned", value))
            except InputError as error:
                connection.send(("raised", error))
            except (Exception, SystemExit) as error:
                connection.send(("raised", as_undecided(error)))
