"""Checking many programs, or one on every small case, as a campaign."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

from tempter.checking.campaigns.coordinator import Campaign, Crash
from tempter.checking.problems.grid import P, Record
from tempter.checking.search.sources import Exhaustive, Shard
from tempter.judge.checker import Cases, Checker
from tempter.judge.execution.program import Program
from tempter.judge.report import Report
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict

_DECISIVE = Verdict.WRONG_ANSWER, Verdict.BAD_FORMAT, Verdict.CRASH, Verdict.FLAKY
_SHARDS_A_PROGRAM = 1 << 40  # Each program has its own range of shard numbers in the journal.


@dataclass(frozen=True)
class ExhaustivePlan(Generic[P]):
    """One program, ready for every case up to a size."""

    program: Program
    checker: Checker[P]
    """Settled on the program's format, so that no shard detects it again."""
    source: Exhaustive
    blank: Report


@dataclass(frozen=True)
class Grader(Generic[P]):
    """Spreads checks over a campaign's workers, and reads their reports back."""

    checker: Checker[P]
    campaign: Campaign
    identity: Mapping[str, object]
    crashed: Callable[[str], None]
    """Is told of each shard that we ourselves could not run."""

    def each(self, programs: Sequence[Program], cases: Cases[P] | None = None) -> Iterator[Report]:
        """A report on each program, in order: from a search, or on just `cases`."""
        shards = (
            partial(_check, self.checker, each, cases, "the given input") for each in programs
        )
        with self.campaign.run(shards, self.identity) as records:
            for program, record in zip(programs, records, strict=True):
                yield self._report(program, record)

    def plan(self, program: Program, size: str) -> ExhaustivePlan[P] | Report:
        """The exhaustive run of one program, or the report on why it cannot be run."""
        entrant = self.checker.prepare(program)
        if isinstance(entrant, Report):
            return entrant
        settled = replace(self.checker, fit=entrant.fit, timed=False)
        source = Exhaustive.parse(settled.exam.kind_for(entrant.subject.format), size)
        return ExhaustivePlan(program, settled, source, entrant.blank)

    def exhaust(
        self, plan: ExhaustivePlan[P], number: int, progress: Callable[[int], None]
    ) -> Report:
        """Run every case of the `number`th program, up to its first wrong output."""
        total, what = plan.blank, plan.source.extent
        check = partial(_check, plan.checker, plan.program)
        shards = (partial(check, partial(_cases_of, each), what) for each in plan.source.shards())
        with self.campaign.run(shards, self.identity, number * _SHARDS_A_PROGRAM) as records:
            for record in records:
                total = _merged(total, self._report(plan.program, record))
                progress(total.cases)
                if total.verdict in _DECISIVE:
                    break
        return total

    def _report(self, program: Program, record: Record | Crash) -> Report:
        if isinstance(record, Crash):
            self.crashed(f"{program.name}: {record}")
            return Report(program.name, Verdict.UNSUPPORTED, f"tempter failed: {record}")
        return Report.from_record(record, self.checker.exam.kind)


def _check(checker: Checker[P], program: Program, cases: Cases[P] | None, what: str) -> Record:
    return checker.check(program, cases, what).to_record(checker.exam.kind)


def _cases_of(shard: Shard, format: AnyFormat) -> Sequence[AnyPuzzle]:
    return shard.cases()


def _merged(total: Report, part: Report) -> Report:
    outranks = part.verdict in _DECISIVE
    leading = part if outranks or total.verdict is Verdict.ACCEPTED else total
    return replace(
        leading,
        convention=total.convention,
        covered=dict(Counter(total.covered) + Counter(part.covered)),
        slowest=max(filter(None, [total.slowest, part.slowest]), default=None),
        yes=total.yes + part.yes,
        distinct=total.distinct + part.distinct,
    )
