"""Where shards run: in this process, in local workers, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from tempter.puzzles.errors import InputError
from tempter.solvers import worker

Job = Callable[[], Any]


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Job], Future[Any]]
    backlog: int
    """How many jobs to keep ahead of the one that is awaited."""


@contextmanager
def open_pool(jobs: int = 1, cluster: str | None = None) -> Iterator[Pool]:
    if cluster:
        with _dask(cluster) as executor:
            yield Pool(lambda job: executor.submit(_in_worker, job), backlog=256)
    elif jobs > 1:
        with _threads(jobs) as executor:
            yield Pool(lambda job: executor.submit(_in_worker, job), backlog=16 * jobs)
    else:
        yield Pool(_at_once, backlog=1)


def _in_worker(job: Job) -> Any:
    """Even under Dask, so that a crash costs one shard and never the cluster's worker."""
    return worker.call(partial(_without_messages, job))


def _without_messages(job: Job, emit: worker.Emit) -> Any:
    return job()


def _at_once(job: Job) -> Future[Any]:
    future: Future[Any] = Future()
    try:
        future.set_result(job())
    except Exception as error:
        future.set_exception(error)
    return future


@contextmanager
def _threads(count: int) -> Iterator[Executor]:
    """Each thread only waits for a worker process, so killing those ends them."""
    executor = ThreadPoolExecutor(count)
    try:
        yield executor
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        with worker.all_stopped():
            executor.shutdown()


@contextmanager
def _dask(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs Dask, which is the extra `cluster`: "
            "run pip install '.[cluster]' in tempter's folder"
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            raise InputError(f"the Dask scheduler at {address} has no workers: start some first")
        yield client.get_executor(pure=False)  # Dask would merge calls that look equal.
