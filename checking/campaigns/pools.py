"""Where shards run on this machine: in this process, or in local workers."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar

from tempter.puzzles.errors import InputError
from tempter.solvers import worker

R = TypeVar("R")

Job = Callable[[], R]
"""One shard's work. It can be pickled, and returns a record that JSON can hold."""

_SECONDS_TO_FINISH = 1


class Halted(InputError):
    """The pool can run no more jobs, through no fault of theirs."""


class Pool:
    """Runs jobs. This plainest one runs each at once, in this process."""

    backlog = 1
    """How many jobs to keep ahead of the one that is awaited."""

    def submit(self, job: Job[R]) -> Future[R]:
        """Begin a job."""
        return _at_once(job)

    def check(self, failure: Exception | None = None) -> None:
        """Raise Halted if a silence, or this failure of a job, is the pool's own fault."""


class _LocalWorkers(Pool):
    def __init__(self, count: int, isolates: bool) -> None:
        self.threads, self.backlog = ThreadPoolExecutor(count), 16 * count
        self.running: set[Future[Any]] = set()
        self._isolates = isolates

    def submit(self, job: Job[R]) -> Future[R]:
        future = self.threads.submit(partial(in_worker, job) if self._isolates else job)
        self.running.add(future)
        future.add_done_callback(self.running.discard)
        return future


@contextmanager
def local_pool(count: int, isolates: bool) -> Iterator[Pool]:
    """Give a pool that runs this many jobs at a time. Leaving it ends those that still run."""
    if count == 1:
        yield Pool()
        return
    pool = _LocalWorkers(count, isolates)
    try:
        yield pool
        pool.threads.shutdown(wait=False, cancel_futures=True)
        wait(pool.running.copy(), _SECONDS_TO_FINISH)  # A worker that is spared stays warm.
    finally:
        pool.threads.shutdown(wait=False, cancel_futures=True)
        # Each thread only waits for a worker, so this ends them.
        with worker.all_stopped() if pool.running else nullcontext():
            pool.threads.shutdown()


def in_worker(job: Job[R]) -> R:
    """Run a job in a process of its own, so that a crash costs only that job."""
    return worker.call(partial(_without_messages, job))


def _without_messages(job: Job[R], emit: worker.Emit) -> R:
    return job()


def _at_once(job: Job[R]) -> Future[R]:
    future: Future[R] = Future()
    try:
        future.set_result(job())
    except Exception as error:
        future.set_exception(error)
    return future
