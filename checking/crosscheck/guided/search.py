"""The guided search: as many telling cases as fit in a budget, until a solver is wrong on one.

A `Guide` proposes cases by the branches of the user's code that earlier ones reached. Where a case
comes with a solution, that is pinned into the model. A model that refuses it has only lost one
solution, and may do so on purpose, so we take floor away for as long as the refusal lasts. The
rivals die one by one, and if the last of them does, the model says a NO that is plainly wrong.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from tempter.checking.breeding import AnyCandidate, Candidate
from tempter.checking.cases.coverage import never_run
from tempter.checking.cases.guide import Guide
from tempter.checking.crosscheck.convening import kinship, stranger
from tempter.checking.crosscheck.findings import Disagreement, Fault
from tempter.checking.crosscheck.guided.hearing import Court, Hearing
from tempter.checking.crosscheck.guided.tally import Tally
from tempter.checking.crosscheck.panel import Panel
from tempter.checking.crosscheck.reducing import SHRINKING, reduced
from tempter.checking.crosscheck.report import Crosscheck
from tempter.checking.problems.grid import AnyGridProblem
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.interface import AnyResult, Limits, OutOfTime

_LEAST_SECONDS_FOR_A_CASE = 0.5
_LEAST_SECONDS_TO_SHRINK = 2.0
_SECONDS_FOR_A_TINY_CASE = 10.0
_CELLS_OF_A_TINY_CASE = 9
_CASES_TO_TEST_A_LINE = 20
_NARROWINGS_TO_TRY = 24
_MOST_AREA_TO_LIST = 20
_SHARE_FOR_SOLVING = 0.4
"""Of a model's time. Solving shows what is too loose; pinning, far cheaper, what is too tight."""
_REPEATS_THAT_END_A_SEARCH = 5000


@dataclass(frozen=True)
class Search:
    """A guided search, as the user asked for it."""

    panel: Panel
    kind: AnyGridProblem
    budget: float
    seed: int
    max_side: int
    varies_rules: bool = True
    """Whether to try other tiles than the kind's own, if the solvers heed the tiles."""
    here: bool = False
    """Whether the user's code runs in this process."""
    overtime: float = 0
    """More seconds to search for, if the budget leaves a line of the user's hardly tested."""

    def run(self, progress: Callable[[float], None] = lambda seconds: None) -> Crosscheck:
        """Search until the budget is spent or a disagreement is found, and shrink that."""
        return _Searcher(self).report(progress)


class _Found(Exception):
    """Ends the search, with a disagreement and a panel that shows it."""

    def __init__(self, disagreement: Disagreement, panel: Panel) -> None:
        self.disagreement, self.panel = disagreement, panel


class _Stuck(Exception):
    """A solver ran out of time on a tiny case, for which the budget is no excuse."""


class _Searcher:
    def __init__(self, search: Search) -> None:
        self._search, kind, panel = search, search.kind, search.panel
        subjects = [s.name for s in panel.solvers if s.name not in (panel.partner, panel.witness)]
        self._court = Court(replace(panel.only(subjects), witness=None), kind, search.here)
        self._rng, self._tally = Random(search.seed), Tally()
        self._tried: set[AnyCandidate] = set()
        self._loss: _Found | None = None
        self._can_pin, self._seconds_solving = False, 0.0
        self._breeder = kind.breeder(self._results if search.varies_rules else None)
        self._guide = Guide(self._breeder, self._rng, search.max_side)
        # Libraries are loaded, and compiled on their first use, before the clock starts.
        self._results(next(kind.random(self._rng, 2)))
        self._clock = Limits(search.budget).start()

    def report(self, progress: Callable[[float], None]) -> Crosscheck:
        tally, is_stuck = self._tally, False
        found: list[_Found] = []
        lost: list[Disagreement] = []
        try:
            self._spend_the_budget(progress)
            often_run = {
                line for line, cases in tally.ran.items() if cases >= _CASES_TO_TEST_A_LINE
            }
            if self._search.overtime and never_run(often_run):
                self._clock = Limits(self._search.overtime).start()
                self._spend_the_budget(progress)
            lost = self._reduced_loss()
        except _Found as end:
            found.append(end)
        except _Stuck:
            is_stuck = True
        seconds = min(self._clock.elapsed, self._search.budget)
        notes = [*kinship(self._search.panel), f"The search took {seconds:.1f} s."]
        notes += self._breeder.remarks(found[0].disagreement.puzzle if found else None)
        untested = tally.untested() if self._search.panel.chosen and tally.answered else []
        answers = tally.answers
        unknown = int(is_stuck) if tally.answered or found else max(len(tally.unanswered), 1)
        if untested and not found:  # As on given cases, each needs an answer from every solver.
            answers, unknown = Counter(), answers.total()
        is_cut_short = not found and self._clock.remaining <= 0
        return Crosscheck(
            cases=tally.answers.total() + len(found),
            distinct=len(tally.answered),
            yes=answers[True],
            no=answers[False],
            unknown=unknown,
            disputed=len(found),
            disagreements=[self._reduced(end.disagreement, end.panel) for end in found],
            solvers=tally.solvers,
            shared=tally.shared,
            uncovered=never_run(tally.ran.keys()),
            lost=lost,
            notes=notes if found else [*notes, *tally.extent(), *untested],
            shortfall=tally.shortfall() if is_cut_short else "",
        )

    def _spend_the_budget(self, progress: Callable[[float], None]) -> None:
        clock, repeats, on_refusals = self._clock, 0, 0.0
        while clock.remaining > 0 and repeats < _REPEATS_THAT_END_A_SEARCH:
            began = clock.elapsed
            solves = not self._can_pin or self._seconds_solving < _SHARE_FOR_SOLVING * began
            hearing = self._try(self._guide.next(), solves)
            self._guide.charge(clock.elapsed - began)
            self._seconds_solving += clock.elapsed - began if solves else 0
            repeats = 0 if hearing else repeats + 1
            if hearing and hearing.refusers and on_refusals < 1 + clock.elapsed / 3:
                began = clock.elapsed
                self._follow_refusal(hearing.candidate, hearing.refusers[0])
                on_refusals += clock.elapsed - began
            progress(min(clock.elapsed, self._search.budget))

    def _try(self, candidate: AnyCandidate, solves: bool = False) -> Hearing | None:
        """Hear a case, unless that would show nothing new. Raises _Found if a solver is wrong."""
        if self._clock.remaining <= 0:
            return None
        candidate = self._court.with_a_solution(candidate)
        if candidate in self._tried or not (solves or candidate.solution is not None):
            return None
        self._tried.add(candidate)
        puzzle, hearing = candidate.puzzle, self._hear(candidate, solves)
        blocks = (block for each in hearing.observations for block in each.trace.blocks)
        self._guide.learn(puzzle, [*blocks, hearing.answer], bool(hearing.answer))
        self._can_pin |= any(each.admits for each in hearing.observations)
        if hearing.refusers:
            self._guide.pursue(puzzle)
        asks_more = solves and self._search.panel.question != "answers"
        if asks_more and hearing.answer and puzzle.area <= _MOST_AREA_TO_LIST:
            self._compare_lists(puzzle)
        return hearing

    def _hear(self, candidate: AnyCandidate, solves: bool) -> Hearing:
        is_tiny = candidate.puzzle.height * candidate.puzzle.width <= _CELLS_OF_A_TINY_CASE
        limits = self._at_most(_SECONDS_FOR_A_TINY_CASE) if is_tiny else self._for_a_case()
        hearing = self._court.hear(candidate, limits, solves)
        found = self._court.disagreement(hearing)
        self._tally.add(hearing, is_disputed=found is not None)
        if found:
            raise _Found(found, self._court.trial_of(found))
        if is_tiny and any(isinstance(each.cause, OutOfTime) for each in hearing.observations):
            raise _Stuck
        return hearing

    def _follow_refusal(self, candidate: AnyCandidate, refuser: str) -> None:
        """Take rivals away while the refusal lasts. If no answer goes wrong, note the loss."""
        hearings = map(self._try, islice(self._breeder.narrowed(candidate), _NARROWINGS_TO_TRY))
        narrower = next((each for each in hearings if each and refuser in each.refusers), None)
        if narrower:
            self._follow_refusal(narrower.candidate, refuser)
        elif self._search.panel.question != "answers":
            self._compare_lists(candidate.puzzle)
        elif not self._loss:
            self._note_loss(candidate.puzzle, refuser)

    def _compare_lists(self, puzzle: AnyPuzzle) -> None:
        panel = replace(self._search.panel, limits=self._for_a_case())
        opinions, subjects = panel.ask(puzzle), [each.name for each in self._court.panel.solvers]
        replies = (result for result, *_ in opinions if result.solver in subjects)
        self._tally.add_replies(panel.question, replies)
        for found in panel.disagreements(opinions):
            raise _Found(found, self._search.panel)

    def _note_loss(self, puzzle: AnyPuzzle, refuser: str) -> None:
        """The pins were a guess, so the lists must confirm it. To break a symmetry is no loss."""
        alone = self._court.panel.only([refuser])
        solvers = [*alone.solvers, stranger(self._search.kind, alone)]
        panel = replace(alone, solvers=solvers, question="solutions", up_to_symmetry=True)
        for found in panel.disagreements(replace(panel, limits=self._for_a_case()).ask(puzzle)):
            if found.fault is not Fault.MISSED_SOLUTION:
                raise _Found(found, panel)
            self._loss = _Found(found, panel)

    def _reduced_loss(self) -> list[Disagreement]:
        """On the smallest case that shows the loss, the last rival may be gone too."""
        if not self._loss:
            return []
        smallest = self._reduced(self._loss.disagreement, self._loss.panel)
        self._hear(Candidate(smallest.puzzle, smallest.solution), solves=True)
        return [smallest]

    def _reduced(self, found: Disagreement, panel: Panel) -> Disagreement:
        seconds = max(self._search.budget / 4, _LEAST_SECONDS_TO_SHRINK)
        limits = Limits(min(seconds, SHRINKING.start().remaining))
        return reduced(found, panel, self._search.kind.like(found.puzzle), limits)

    def _results(self, puzzle: AnyPuzzle) -> list[AnyResult]:
        limits = self._at_most(_SECONDS_FOR_A_TINY_CASE)
        return list(self._court.hear(Candidate(puzzle), limits).observations)

    def _for_a_case(self) -> Limits:
        share = min(self._search.budget / 20, self._clock.remaining)
        return self._at_most(max(share, _LEAST_SECONDS_FOR_A_CASE))

    def _at_most(self, seconds: float) -> Limits:
        return Limits(min(seconds, self._search.panel.limits.start().remaining))
