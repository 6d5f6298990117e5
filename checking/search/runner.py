"""Running a batch of cases in a worker, so that a solver that hangs or dies costs one answer.

A batch is a fixed series of *steps*, each of which asks one solver about one case. The worker tells
us as it begins a step that may not stop by itself. If it then has to be killed, or dies, a new
worker runs the batch again, and takes that step's failure, and the slow steps before it, as given.
"""

import linecache
import pickle
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib import invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import count
from types import ModuleType
from typing import Any, Generic, TypeVar

from tempter.checking.problem import ProblemError
from tempter.solvers import worker
from tempter.solvers.dependencies import is_users_code
from tempter.solvers.engines import forget_history
from tempter.solvers.interface import Undecided

C = TypeVar("C")
T = TypeVar("T")

_SECONDS_WORTH_KEEPING = 0.05
_libraries: set[str] = set()
"""The modules that are known not to be the user's. There are thousands, and each batch asks."""


class Steps:
    """Numbers the steps of a batch. With no `emit`, nobody watches, and each is simply run."""

    def __init__(
        self, done: Mapping[int, bytes] | None = None, emit: worker.Emit | None = None
    ) -> None:
        self._done, self._emit, self._numbers = done or {}, emit, count()
        self._has_alarm = False

    def run(self, work: Callable[[], T], seconds: float | None) -> T | Undecided:
        """Return the work's value, or why it was killed. It has `seconds`, or needs no watch."""
        number = next(self._numbers)
        if number in self._done:
            kept: T | Undecided = pickle.loads(self._done[number])
            return kept
        if not self._emit:
            return work()
        if seconds is not None:
            self._emit(worker.Alarm(seconds, number))
            self._has_alarm = True
        began = time.perf_counter()
        value = work()
        if time.perf_counter() - began > _SECONDS_WORTH_KEEPING:
            self._emit((number, worker.dumps(value)))
        return value

    def rest(self) -> None:
        """Say that whatever comes next is our own work, and no step."""
        if self._emit and self._has_alarm:
            self._emit(worker.Alarm(None))
            self._has_alarm = False


@dataclass
class Runner(Generic[C]):
    """Runs batches on one `context`, which holds the user's code. Each meets that code afresh."""

    context: C | None
    here: bool = False
    """Whether to stay in this process, where nothing can be killed and nothing is afresh."""
    _pickled: bytes = b""
    _cells: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.here:
            return
        try:
            self._pickled = worker.dumps(self.context)
        except (TypeError, pickle.PicklingError) as error:
            raise ProblemError(f"the solvers cannot be sent to a worker process: {error}") from None
        self.context = None
        # A notebook's cells are in no file, so the worker is sent their text.
        self._cells = {k: e for k, e in linecache.cache.items() if len(e) == 4 and e[1] is None}

    def run(self, batch: Callable[[C, Steps], T], seconds: float | None = None) -> T:
        """Return what `batch(context, steps)` returns. Raises Undecided if that itself fails."""
        if self.context is not None:
            forget_history()
            return batch(self.context, Steps())
        done: dict[int, bytes] = {}
        step: int | None = None
        retried = set[int]()

        def listen(message: worker.Alarm | tuple[int, bytes]) -> None:
            nonlocal step
            if isinstance(message, worker.Alarm):
                step = message.step
            else:
                done.update([message])

        try:
            task = partial(self._in_worker, worker.dumps(batch), done)
        except (TypeError, pickle.PicklingError) as error:
            raise ProblemError(f"a case cannot be pickled: {error}") from None
        while True:
            try:
                value: T = pickle.loads(worker.call(task, seconds, listen))
                return value
            except Undecided as failure:
                if step is None or not isinstance(failure, worker.Lost):
                    raise
                # A step is not charged with a death from outside, unless that happens again.
                if step in retried or not isinstance(failure, worker.Terminated):
                    done[step] = pickle.dumps(failure)
                retried.add(step)
                step = None

    def _in_worker(self, batch: bytes, done: Mapping[int, bytes], emit: worker.Emit) -> bytes:
        _forget_users_code()
        forget_history()
        linecache.checkcache()
        linecache.cache.update(self._cells)
        return worker.dumps(pickle.loads(batch)(pickle.loads(self._pickled), Steps(done, emit)))


def users_modules() -> dict[str, str]:
    """Return the file of each module that is loaded, and is neither ours nor a library's."""
    files = {}
    for name in sorted(sys.modules.keys() - _libraries):
        module = sys.modules.get(name)
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if file and is_users_code(name, file):
            files[name] = file
        elif file:
            _libraries.add(name)
    return files


def _forget_users_code() -> None:
    """Let it be imported anew, so that no batch depends on what this worker ran before."""
    modules = users_modules()
    compiled = {
        name.partition(".")[0]
        for name, file in modules.items()
        if file.endswith(tuple(EXTENSION_SUFFIXES))
    }
    for name in modules:
        if name.partition(".")[0] not in compiled:
            del sys.modules[name]
    invalidate_caches()
