"""Running shards anywhere, and handing back their records in order, each exactly once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from tempter.checking.campaigns.fingerprints import UsersCode
from tempter.checking.campaigns.journal import Journal
from tempter.checking.campaigns.pools import Halted, Job, Pool, local_pool
from tempter.puzzles.errors import InputError
from tempter.solvers.interface import as_undecided

R = TypeVar("R")

_ATTEMPTS = 3
_SECONDS_BETWEEN_CHECKS = 1


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the records that were finished and only waited for their turn, by shard."""

    def __init__(self, finished: Mapping[int, Any]) -> None:
        super().__init__()
        self.finished = finished


@dataclass(frozen=True)
class Crash:
    """Stands for the record of a shard that failed each time. A resumed run tries it again."""

    shard: int
    reason: str

    def __str__(self) -> str:
        return f"shard {self.shard} crashed {_ATTEMPTS} times: {self.reason}"


@dataclass(frozen=True)
class Campaign:
    """Where a long job runs, and where its progress is kept."""

    jobs: int = 1
    cluster: str | None = None
    journal: Path | None = None
    code: UsersCode | None = None
    """It must be the same when a journal resumes, and on each worker of a cluster."""
    notify: Callable[[str], None] = lambda remark: None
    isolates: bool = True
    """Whether a job needs a process of its own to run beside others. Some start theirs."""
    lookahead: int | None = None
    """The most jobs that may be under way at once."""

    @contextmanager
    def run(
        self, shards: Iterable[Job[R]], identity: Mapping[str, object], first: int = 0
    ) -> Iterator[Iterator[R | Crash]]:
        """Give each shard's JSON record or its Crash, in an order that no worker can change."""
        with ExitStack() as stack:
            journal = None
            if self.journal:
                journal = stack.enter_context(closing(Journal(self.journal, identity, self.code)))
            try:
                pool = stack.enter_context(self._pool())
                coordinator = _Coordinator[R](pool, journal)
                yield coordinator.records(
                    enumerate(shards, first), min(pool.backlog, self.lookahead or pool.backlog)
                )
                if journal and not coordinator.has_worked:
                    self.notify(
                        f"nothing was run anew: these results come from the journal {self.journal}"
                    )
            except Halted as cause:
                if not journal:
                    raise
                kept = f"What was finished is kept in {self.journal}, and the same command resumes"
                raise Halted(f"{cause}. {kept}") from None

    def _pool(self) -> AbstractContextManager[Pool]:
        if not self.cluster:
            return local_pool(self.jobs, self.isolates)

        from tempter.checking.campaigns.cluster import cluster_pool

        return cluster_pool(self.cluster, self.code.needed_by_workers() if self.code else {})


@dataclass(frozen=True)
class _Try(Generic[R]):
    shard: int
    job: Job[R]
    number: int = 1


class _Coordinator(Generic[R]):
    def __init__(self, pool: Pool, journal: Journal | None) -> None:
        self._pool, self._journal, self.has_worked = pool, journal, False
        self._running: dict[Future[R], _Try[R]] = {}
        self._finished: dict[int, R | Crash] = {}

    def records(self, waiting: Iterator[tuple[int, Job[R]]], backlog: int) -> Iterator[R | Crash]:
        """Yield them in order. Only `backlog` are in hand at once, so memory stays flat."""
        window = deque[int]()
        while True:
            for shard, job in islice(waiting, backlog - len(window)):
                window.append(shard)
                self._begin(shard, job)
            if not window:
                return
            while window[0] not in self._finished:
                try:
                    done, _ = wait(self._running, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
                except KeyboardInterrupt:
                    raise Interrupted(self._finished) from None
                for future in done:
                    self._collect(future)
                if not done:
                    self._pool.check()
            yield self._finished.pop(window.popleft())

    def _begin(self, shard: int, job: Job[R]) -> None:
        if self._journal and (record := self._journal.get(shard)) is not None:
            self._finished[shard] = record
        else:
            self._submit(_Try(shard, job))

    def _submit(self, attempt: _Try[R]) -> None:
        self.has_worked = True
        self._running[self._pool.submit(attempt.job)] = attempt

    def _collect(self, future: Future[R]) -> None:
        attempt = self._running.pop(future)
        try:
            record = future.result()
        except InputError:
            raise
        except Exception as error:
            self._pool.check(error)
            if attempt.number < _ATTEMPTS:
                self._submit(replace(attempt, number=attempt.number + 1))
            else:
                self._finished[attempt.shard] = Crash(attempt.shard, str(as_undecided(error)))
            return
        if self._journal:
            self._journal.put(attempt.shard, record)
        self._finished[attempt.shard] = record
