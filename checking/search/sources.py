"""Where cases come from. A source cuts them into batches, and takes in what came of each."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from random import Random
from typing import Any, ClassVar

from tempter.checking.campaigns.fingerprints import noting_files
from tempter.checking.problem import Candidate, Problem, Record
from tempter.checking.search.answers import Probe
from tempter.checking.search.counterexample import Question
from tempter.checking.search.runner import Steps
from tempter.checking.search.stats import Stats
from tempter.checking.search.tester import Tester

Batch = Callable[[Tester, Steps], Any]
"""One job for a worker."""

CUT = 1
"""Journals name shards by their index, so a change to how any source is cut needs a new number."""
_CASES_IN_A_SHARD = 10
_TRIES_FOR_AN_ACCEPTED_CASE = 200


class Source(ABC):
    """The cases of one run."""

    lookahead: ClassVar[int | None] = None
    """How many batches may be under way at once, if later ones depend on earlier results."""
    measures = False
    """Whether to keep a row for each solver on each case."""
    probe: Probe
    """How the cases are tested. After a search has found a fault, how that case was."""

    @property
    def asks(self) -> Question:
        """What the solvers have to agree on."""
        return self.probe.question

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """Yield the jobs, in order."""

    @abstractmethod
    def collect(self, returned: Any, stats: Stats) -> bool:
        """Add what the next batch returned to the totals, and return whether to go on."""

    @abstractmethod
    def progress(self, stats: Stats) -> tuple[float, float]:
        """Return how much is done, and how much there is to do."""

    def identity(self) -> Record:
        """Return what a journal knows it by. It is equal for two sources only if they are."""
        return {}

    def examples(self) -> Sequence[Candidate]:
        """Return some of its cases, if the problem has no way to make more."""
        return ()

    def conclude(self, stats: Stats) -> Record:
        """Return the fields of the report that only this source can fill."""
        return {}


@dataclass(frozen=True)
class Shard:
    """A fixed set of cases: one job for a worker, and one record in a journal."""

    cases: Callable[..., Sequence[Any]]
    """Makes them. It may be given the tester, whose solvers random cases keep to."""
    weight: int
    """How many of the source's cases it stands for, skipped symmetric copies included."""


class FixedSource(Source):
    """Cases that do not depend on any answer, and so can be journalled and spread anywhere."""

    probe = Probe()
    repeats_cases: ClassVar[bool] = True
    """Cases that are distinct by construction need no digests, which keeps memory flat."""

    @property
    @abstractmethod
    def total(self) -> int:
        """How many cases there are."""

    @abstractmethod
    def shards(self) -> Iterator[Shard]:
        """Yield the cases, always cut in the same way."""

    def batches(self) -> Iterator[Batch]:
        settings = self.probe, self.measures, self.repeats_cases
        return (partial(_run_shard, shard, *settings) for shard in self.shards())

    def collect(self, returned: Record, stats: Stats) -> bool:
        stats.merge(returned)
        return True

    def progress(self, stats: Stats) -> tuple[float, float]:
        return stats.counts["weight"], self.total


def _run_shard(
    shard: Shard, probe: Probe, measures: bool, digests: bool, tester: Tester, steps: Steps
) -> Record:
    stats, homes = Stats(tester.problem, measures), tester.homes
    stats.counts["weight"] = shard.weight
    earlier: list[Candidate] = []
    with noting_files(homes if tester.notes_files else ()) as opened:
        for candidate in map(_as_candidate, shard.cases(tester)):
            stats.add(tester.test(candidate, probe, steps), earlier, with_reference=True)
            if digests:
                stats.digests.add(tester.problem.digest_case(candidate.case))
            if homes:  # Only the user's code keeps anything from one case to the next.
                earlier.append(candidate)
    return stats.to_record() | ({"opened": sorted(opened)} if homes else {})


@dataclass
class Listed(FixedSource):
    """Cases that are at hand, as from a file."""

    problem: Problem
    cases: Sequence[Any]
    size: int = _CASES_IN_A_SHARD

    @property
    def total(self) -> int:
        return len(self.cases)

    def shards(self) -> Iterator[Shard]:
        for begin in range(0, self.total, self.size):
            part = self.cases[begin : begin + self.size]
            yield Shard(partial(_given, part), len(part))

    def examples(self) -> Sequence[Candidate]:
        return () if self.problem.defines("generate") else list(map(_as_candidate, self.cases))

    def identity(self) -> Record:
        text = "".join(self.problem.describe_cases([case]) for case in self.cases)
        digest = sha256(text.encode()).hexdigest()
        return {"cases": f"{self.total} with digest {digest[:16]}", "cut": [CUT, self.size]}


@dataclass
class Generated(FixedSource):
    """Random cases. Each shard has a seed of its own, so the number of workers changes none."""

    count: int
    seed: int
    max_size: int

    @property
    def total(self) -> int:
        return self.count

    def shards(self) -> Iterator[Shard]:
        for begin in range(0, self.total, _CASES_IN_A_SHARD):
            size = min(_CASES_IN_A_SHARD, self.total - begin)
            yield Shard(partial(self._generate, begin, size), size)

    def identity(self) -> Record:
        return {"random": self.total, "seed": self.seed, "max side": self.max_size, "cut": CUT}

    def _generate(self, begin: int, size: int, tester: Tester) -> list[Candidate]:
        stream = tester.problem.random_candidates(Random(f"{self.seed}/{begin}"), self.max_size)

        def next_accepted() -> Candidate:
            """Return a case that the solvers take or, failing that, one on which they say so."""
            tried = islice(stream, _TRIES_FOR_AN_ACCEPTED_CASE)
            return next(chain((each for each in tried if tester.accepts(each.case)), stream))

        return [next_accepted() for _ in range(size)]


def _as_candidate(case: Any) -> Candidate:
    return case if isinstance(case, Candidate) else Candidate(case)


def _given(cases: Sequence[Any], tester: Tester) -> Sequence[Any]:
    return cases
