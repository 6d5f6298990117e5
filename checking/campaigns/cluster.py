"""A pool on a Dask cluster.

Dask sees each job only as bytes. It could not unpack a user's model, and neither its scheduler
nor a worker that lacks a module could then say what is wrong. The job is opened in a process of
ours on the worker's machine, which first shows that it would run the same code as we do.
"""

import logging
import pickle
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from tempter.checking.campaigns.fingerprints import digest, locate, own_version
from tempter.checking.campaigns.pools import Halted, Job, Pool, in_worker
from tempter.puzzles.errors import InputError
from tempter.solvers import worker

if TYPE_CHECKING:
    from distributed import Client

R = TypeVar("R")

Modules = Mapping[str, str | None]
"""What a worker must be able to import: each name, and its digest if that matters."""

SECONDS_WITHOUT_WORKERS = 10
"""Long enough for Dask to restart a worker that died."""
_SECONDS_TO_CONNECT = 10
_SECONDS_TO_ANSWER = 30


@contextmanager
def cluster_pool(address: str, modules: Modules) -> Iterator[Pool]:
    """Give the workers of the scheduler at this address. Each must have these modules."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "a cluster needs Dask, which is the extra `cluster`: "
            "run pip install '.[cluster]' in tempter's folder"
        ) from None
    # Dask warns of versions, which we check ourselves.
    with _without_logging(), warnings.catch_warnings(action="ignore"):
        try:
            client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            if not client.nthreads():
                raise InputError(f"the Dask scheduler at {address} has no workers: start some")
            _require_same_python(client)
            yield _Cluster(client, address, modules)
        finally:
            with suppress(OSError):  # A scheduler that is gone cannot be told.
                client.close(timeout=2)


def _require_same_python(client: "Client") -> None:
    """Refuse a worker on another Python, which would die of the first function that we sent it."""
    for address, versions in client.get_versions()["workers"].items():
        theirs = versions["host"]["python"].split(".")[:2]
        if tuple(map(int, theirs)) != sys.version_info[:2]:
            ours = f"{sys.version_info.major}.{sys.version_info.minor}"
            raise Halted(
                f"the worker at {address} has Python {'.'.join(theirs)}, and we have {ours}. "
                "Install the same on every machine"
            )


class _Cluster(Pool):
    backlog = 256

    def __init__(self, client: "Client", address: str, modules: Modules) -> None:
        self._client, self._address, self._modules = client, address, modules
        self._executor = client.get_executor(pure=False)  # Dask would merge calls that look equal.
        self._unstaffed_since: float | None = None

    def submit(self, job: Job[R]) -> Future[R]:
        self._require_scheduler()
        parcel = own_version(), dict(self._modules), worker.dumps(job)
        future: Future[R] = self._executor.submit(_remote_call(), *parcel)
        return future

    def check(self, failure: Exception | None = None) -> None:
        if isinstance(failure, ImportError):
            raise Halted(f"{failure}. Install the same tempter on every machine")
        self._require_scheduler()
        try:
            workers = self._client.sync(
                self._client.scheduler.ncores, callback_timeout=_SECONDS_TO_ANSWER
            )
        except (AttributeError, OSError, RuntimeError):  # The client may be closing meanwhile.
            raise self._lost("no longer answers") from None
        if workers:
            self._unstaffed_since = None
        elif self._unstaffed_since is None:
            self._unstaffed_since = monotonic()
        elif monotonic() - self._unstaffed_since > SECONDS_WITHOUT_WORKERS:
            raise self._lost("has lost its last worker")

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._lost("no longer answers")

    def _lost(self, how: str) -> Halted:
        return Halted(f"the Dask scheduler at {self._address} {how}")


def _remote_call() -> Callable[[str, Modules, bytes], object]:
    """Return what a Dask worker calls. Being local it travels as code, and so needs no tempter."""
    module = __name__

    def deliver(version: str, modules: Modules, job: bytes) -> object:
        from distributed import get_worker

        who = f"the worker at {get_worker().address}"
        try:
            theirs = import_module(module)
        except ImportError as error:
            raise ImportError(f"{who} has another version of tempter, or none ({error})") from None
        return theirs.receive(who, version, modules, job)

    return deliver


def receive(who: str, version: str, modules: Modules, job: bytes) -> object:
    """Run the job on the Dask worker's machine, where a crash cannot take that worker with it."""
    return in_worker(partial(_open_and_run, who, version, modules, job))


def _open_and_run(who: str, version: str, modules: Modules, job: bytes) -> object:
    if own_version() != version:
        raise Halted(
            f"{who} has another version of tempter ({own_version()} there, {version} here). "
            "Install the same tempter on every machine, and start the workers again"
        )
    advice = "Install it there, or put its folder on the worker's PYTHONPATH"
    for name, wanted in modules.items():
        if not (path := locate(name)):
            raise Halted(f"{who} lacks the module {name}. {advice}")
        if wanted and digest(path) != wanted:
            raise Halted(f"{who} has another version of the module {name}, in {path}")
    try:
        opened = pickle.loads(job)
    except ImportError as error:
        raise Halted(f"{who} lacks the module {error.name}. {advice}") from None
    return opened()


@contextmanager
def _without_logging() -> Iterator[None]:
    """Dask logs a traceback for each job that a lost scheduler held. One message says it all."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
