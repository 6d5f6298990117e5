"""The guided search: telling cases, until a solver is wrong on one or enough have been tried.

A `Corpus` plans each batch from the results of those that came at least `lookahead` before it. So
several can run at once, and the series of cases is the same however many do.
"""

import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from textwrap import shorten

from tempter.checking.problem import Problem, Record
from tempter.checking.search.answers import Answer, Probe
from tempter.checking.search.conditions import Location, never_run
from tempter.checking.search.corpus import Corpus, Walk, is_stuck
from tempter.checking.search.counterexample import Question
from tempter.checking.search.sources import Batch, Source
from tempter.checking.search.stats import Stats
from tempter.checking.search.tester import GENERATOR, Outcome
from tempter.solvers.interface import AnyResult, Status

LOOKAHEAD = 8
_FEW_CASES = 100
_FRUITLESS_CASES_TO_END = 400
_FRUITLESS_EFFORT_TO_END = 30 * 10**6


class Guided(Source):
    """Ends after `max_cases` distinct cases are answered, or `budget` seconds, or at a fault."""

    lookahead = LOOKAHEAD

    def __init__(
        self,
        problem: Problem,
        seed: int,
        probe: Probe,
        max_size: int,
        max_cases: float = math.inf,
        budget: float = math.inf,
    ) -> None:
        self.probe, self._question = probe, probe.question
        self._problem, self._max_cases, self._budget = problem, max_cases, budget
        self._corpus = Corpus(problem, seed, probe, max_size)
        self._unlearnt = deque[tuple[Walk, int]]()
        self._began, self._seconds = math.inf, 0.0
        self._seen: set[int] = set()
        self._ran: set[Location] = set()
        self._sizes, self._references = Counter[int](), Counter[str]()
        self._unanswered: dict[int, Outcome] = {}
        self._silences: dict[tuple[str, Question], str | None] = {}
        """Why each solver gave no answer to a question, or None once it has given one."""
        self._fruitless: list[tuple[bool, int]] = []
        """For each case since the last new answer: whether it was a repeat, and its effort."""
        self._stuck: Outcome | None = None
        self._failure = ""

    @property
    def asks(self) -> Question:
        return self._question

    def batches(self) -> Iterator[Batch]:
        self._began = time.time()
        for number in count():
            if number >= LOOKAHEAD:
                self._corpus.learn(*self._unlearnt.popleft())
            yield replace(self._corpus.plan(), end=self._began + self._budget)

    def collect(self, returned: Walk, stats: Stats) -> bool:
        self._seconds = min(time.time() - self._began, self._budget)
        self._failure = self._failure or returned.failure
        fruitless = 0
        for index, outcome in enumerate(returned.outcomes):
            if not self._count(outcome, returned, index, stats):
                fruitless += outcome.effort
            if is_stuck(self._problem, outcome):
                self._stuck = outcome
            if (
                outcome.found
                or self._stuck
                or self._has_run_dry
                or stats.counts["cases"] >= self._max_cases
            ):
                return False
        self._unlearnt.append((returned, fruitless))
        return not returned.is_late and self._seconds < self._budget

    def progress(self, stats: Stats) -> tuple[float, float]:
        return max(self._seconds / self._budget, stats.counts["cases"] / self._max_cases), 1

    def conclude(self, stats: Stats) -> Record:
        cases, found = stats.counts["cases"], stats.counts["disputed"]
        notes = [f"The search took {self._seconds:.1f} s."]
        untested = [
            f"{solver} gave no {question} on any case, so they are not tested: {reason}."
            for (solver, question), reason in self._silences.items()
            if reason is not None
        ]
        if self._stuck:
            late = next(each.result for each in self._stuck.answers if each.claim is None)
            untested = [
                f"{late.solver} gave no answer on a tiny case: {late.reason}. "
                + self._show(self._stuck)
            ]
        if not found:
            notes += [*self._describe_extent(stats), *untested]
        is_enough = cases >= min(_FEW_CASES, self._max_cases) or (cases and self._is_exhausted)
        shortfall = (
            f"Too few cases were answered, {cases} in all, since a rare fault takes hundreds to "
            "find. A larger budget would help."
        )
        return {
            "unknown": int(bool(untested or not cases) and not found),
            "notes": notes,
            "reached": max(cases + bool(self._stuck or self._has_run_dry), 1),
            "uncovered": never_run(self._ran),
            "shortfall": "" if found or is_enough or self._stuck else shortfall,
        }

    def _count(self, outcome: Outcome, walk: Walk, index: int, stats: Stats) -> bool:
        """Add a case to the totals, and return whether it was new and was answered."""
        digest = self._problem.digest_case(outcome.candidate.case)
        is_repeat = digest in self._seen
        self._seen.add(digest)
        for answer in outcome.answers:
            self._ran |= answer.trace.lines
            self._note_silence(answer, walk.batch.probe.question)
        is_new = outcome.verdict != "unknown" and digest not in stats.digests
        earlier = [each.candidate for each in walk.outcomes[:index]]
        if is_new or outcome.found:
            stats.add(outcome, earlier, with_reference=False)
            stats.digests.add(digest)
            self._sizes[outcome.candidate.size] += 1
            self._unanswered.pop(digest, None)
            self._fruitless.clear()
            if (
                outcome.verdict == "no"
                and outcome.reference
                and outcome.reference.result.solver != GENERATOR
            ):
                self._references[outcome.reference.result.solver] += 1
            if outcome.found:
                self.probe = walk.batch.probe
            return True
        stats.keep_findings(outcome, earlier)
        if not is_repeat:
            stats.add_results([each.result for each in outcome.answers], outcome.candidate)
            self._unanswered[digest] = outcome
        self._fruitless.append((is_repeat, outcome.effort))
        return False

    def _note_silence(self, answer: Answer, question: Question) -> None:
        key = answer.result.solver, question
        if answer.claim is None:
            self._silences.setdefault(key, answer.result.reason)
        else:
            self._silences[key] = None

    @property
    def _has_run_dry(self) -> bool:
        effort = sum(effort for _, effort in self._fruitless)
        return len(self._fruitless) >= _FRUITLESS_CASES_TO_END or effort > _FRUITLESS_EFFORT_TO_END

    @property
    def _is_exhausted(self) -> bool:
        """Whether the last cases were nearly all ones that had been made before."""
        repeats = sum(is_repeat for is_repeat, _ in self._fruitless)
        return repeats > max(0.95 * len(self._fruitless), _FEW_CASES) or (
            self._has_run_dry and repeats == len(self._fruitless)
        )

    def _describe_extent(self, stats: Stats) -> Iterator[str]:
        """Yield how large the cases were, and which were left without an answer."""
        if self._sizes:
            sizes = ", ".join(f"{size}: {n:,}" for size, n in sorted(self._group_sizes().items()))
            yield f"Cases by their {self._problem.size_name}: {sizes}."
        if self._is_exhausted:
            yield "The generator ran out of new cases."
        elif self._has_run_dry:
            yield "It ended early, since no new case was answered for a long while."
        if self._failure:
            yield f"The sizes stopped growing, since {self._failure}."
        if self._references:
            yield f"Each NO was confirmed, by {' or '.join(self._references)}."
        left = [(_why_unanswered(each), each) for each in self._unanswered.values()]
        if declined := [result for result, _ in left if result.status is Status.UNSUPPORTED]:
            share = len(declined) / len(self._seen)
            solver, reason = declined[0].solver, declined[0].reason
            yield f"{solver} declined {len(declined):,} more, {share:.0%} of all: {reason}."
        if slow := [each for each in left if each[0].status is not Status.UNSUPPORTED]:
            result, smallest = min(slow, key=lambda each: each[1].candidate.size)
            yield (
                f"{len(slow):,} more were cut short, and prove nothing. On the smallest, "
                f"{result.solver} gave no answer: {result.reason}. {self._show(smallest)}"
            )

    def _group_sizes(self) -> Counter[int]:
        """Count each size past the usual ones with the next that the search goes on to."""
        grouped, usual = Counter[int](), max(self._problem.usual_sizes)
        for size, cases in self._sizes.items():
            top = size if size <= usual else self._problem.next_size(size - 1)
            grouped[min(top, max(self._sizes))] += cases
        return grouped

    def _show(self, outcome: Outcome) -> str:
        text = " / ".join(self._problem.describe_cases([outcome.candidate.case]).splitlines())
        return f"The case: {shorten(text, 300)}"


def _why_unanswered(outcome: Outcome) -> AnyResult:
    answers = [*outcome.answers, *filter(None, [outcome.reference])]
    silent = (each for each in answers if each.claim is None or not each.is_proved)
    return next(silent, answers[0]).result
