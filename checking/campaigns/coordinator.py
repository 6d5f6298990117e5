"""Running shards anywhere, and handing back their records in order, each exactly once."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from tempter.checking.campaigns.journal import Journal
from tempter.checking.campaigns.pools import Job, Pool, open_pool
from tempter.puzzles.errors import InputError
from tempter.solvers.interface import as_undecided

_ATTEMPTS = 3


@dataclass(frozen=True)
class Crash:
    """Stands for the record of a shard that failed each time. A resumed run tries it again."""

    shard: int
    reason: str

    def __str__(self) -> str:
        return f"shard {self.shard} crashed {_ATTEMPTS} times: {self.reason}"


@dataclass(frozen=True)
class Campaign:
    jobs: int = 1
    cluster: str | None = None
    journal: Path | None = None

    @contextmanager
    def run(
        self, shards: Iterable[Job], identity: Mapping[str, object], first: int = 0
    ) -> Iterator[Iterator[Any]]:
        """Each shard's JSON record or its Crash, in an order that no worker can change."""
        with ExitStack() as stack:
            journal = None
            if self.journal:
                journal = stack.enter_context(closing(Journal(self.journal, identity)))
            pool = stack.enter_context(open_pool(self.jobs, self.cluster))
            yield _Coordinator(pool, journal).records(enumerate(shards, first))


class _Coordinator:
    def __init__(self, pool: Pool, journal: Journal | None) -> None:
        self._pool, self._journal = pool, journal
        self._running: dict[Future[Any], tuple[int, Job, int]] = {}
        self._finished: dict[int, Any] = {}

    def records(self, waiting: Iterator[tuple[int, Job]]) -> Iterator[Any]:
        """Only a window of shards is in hand at once, so memory does not grow with the work."""
        window = deque[int]()
        while True:
            for index, job in islice(waiting, self._pool.backlog - len(window)):
                window.append(index)
                self._begin(index, job)
            if not window:
                return
            while window[0] not in self._finished:
                for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                    self._collect(future)
            yield self._finished.pop(window.popleft())

    def _begin(self, index: int, job: Job) -> None:
        if self._journal and (record := self._journal.get(index)) is not None:
            self._finished[index] = record
        else:
            self._running[self._pool.submit(job)] = index, job, 1

    def _collect(self, future: Future[Any]) -> None:
        index, job, attempt = self._running.pop(future)
        try:
            record = future.result()
        except InputError:
            raise
        except Exception as error:
            if attempt < _ATTEMPTS:
                self._running[self._pool.submit(job)] = index, job, attempt + 1
            else:
                self._finished[index] = Crash(index, str(as_undecided(error)))
            return
        if self._journal:
            self._journal.put(index, record)
        self._finished[index] = record
