"""Checking many programs, or one on every small case, as a campaign."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

from tempter.checking.campaigns.coordinator import Campaign, Crash, Interrupted
from tempter.checking.problem import Record
from tempter.checking.problems.enumerating import Exhaustive
from tempter.checking.problems.grid import P
from tempter.checking.search.sources import Shard
from tempter.judge.checker import Cases, Checker
from tempter.judge.execution.program import Program
from tempter.judge.report import Report
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict

_DECISIVE = Verdict.WRONG_ANSWER, Verdict.BAD_FORMAT, Verdict.CRASH, Verdict.FLAKY
_SHARDS_A_PROGRAM = 1 << 40  # Each program has its own range of shard numbers in the journal.

Progress = Callable[[Exhaustive], AbstractContextManager[Callable[[float], None]]]
"""Announces the cases, and gives a function to call with how many are done."""


@dataclass(frozen=True)
class Grader(Generic[P]):
    """Spreads checks over a campaign's workers, and reads their reports back."""

    checker: Checker[P]
    campaign: Campaign
    identity: Mapping[str, object]
    crashed: Callable[[str], None]
    """Is told of each shard that we ourselves could not run."""

    def each(self, programs: Sequence[Program], cases: Cases[P] | None = None) -> Iterator[Report]:
        """Yield a report on each program, in order: from a search, or on just `cases`."""
        shards = (partial(_check, self.checker, p, cases, "the given input") for p in programs)
        try:
            with self.campaign.run(shards, self.identity) as records:
                yield from map(self._report, programs, records)
        except Interrupted as stop:
            yield from (self._report(programs[n], stop.finished[n]) for n in sorted(stop.finished))
            raise

    def exhaust(self, program: Program, number: int, size: str, progress: Progress) -> Report:
        """Run every case up to a size on the `number`th program, up to its first wrong output."""
        session, total = self.checker.prepare(program)
        if session is None:
            return total
        # The convention is settled here, so that no shard detects it again.
        checker = replace(self.checker, convention=session.convention, timed=False)
        source = Exhaustive.parse(checker.plan.kind_for(session.format), size)
        check = partial(_check, checker, program)
        shards = (partial(check, partial(_cases_of, s), source.extent) for s in source.shards())
        with (
            progress(source) as advance,
            self.campaign.run(shards, self.identity, number * _SHARDS_A_PROGRAM) as records,
        ):
            for record in records:
                total = _merge(total, self._report(program, record))
                advance(total.cases)
                if total.verdict in _DECISIVE:
                    break
        return total

    def _report(self, program: Program, record: Record | Crash) -> Report:
        if isinstance(record, Crash):
            self.crashed(f"{program.name}: {record}")
            return Report(program.name, Verdict.UNSUPPORTED, f"tempter failed: {record}")
        return Report.from_record(record, self.checker.plan.kind)


def _check(checker: Checker[P], program: Program, cases: Cases[P] | None, what: str) -> Record:
    return checker.check(program, cases, what).to_record(checker.plan.kind)


def _cases_of(shard: Shard, format: AnyFormat) -> Sequence[AnyPuzzle]:
    return shard.cases()


def _merge(total: Report, part: Report) -> Report:
    outranks = part.verdict in _DECISIVE
    leading = part if outranks or total.verdict is Verdict.ACCEPTED else total
    return replace(
        leading,
        convention=total.convention,
        statement=total.statement,
        warnings=total.warned(*leading.warnings).warnings,
        covered=dict(Counter(total.covered) + Counter(part.covered)),
        slowest=max(filter(None, [total.slowest, part.slowest]), default=None),
        yes=total.yes + part.yes,
        distinct=total.distinct + part.distinct,
    )
