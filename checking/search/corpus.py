"""Choosing what a guided search does next, from what its earlier cases reached.

Effort is shared among *arms*: the plainest cases, fresh cases of each size, mutants, and the chase
of a refused solution. Mutants are aimed at the feature that the fewest cases have reached (as in
FairFuzz: Lemieux and Sen, 2018). Only cases with a solution count as reaching one, since only there
can a wrong rule be seen to lose it. Nothing here looks at a clock, so a seed repeats a search.
"""

import math
import time
from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice
from random import Random

from tempter.checking.problem import Candidate, Problem, ProblemError
from tempter.checking.search.answers import Probe
from tempter.checking.search.runner import Steps
from tempter.checking.search.tester import Outcome, Tester
from tempter.checking.search.tracing import Tracer, hooked
from tempter.solvers.interface import OutOfTime

BATCH_EFFORT = 60_000
"""Counted microseconds, as are all efforts."""
_LEAST_EFFORT, _MOST_EFFORT = 1000, 2 * 10**6
_MOST_CASES_IN_A_BATCH = 20
_PLAIN_CASES_IN_A_BATCH = 6
_MOST_EFFORT_TO_GROW = 400_000
_MOST_LINES_TO_GENERATE = 300_000
_CASES_KEPT = 16
_DISTANCE_OF_A_NO = 0.25
_SHARE_FOR_SOLVING = 0.35
"""Solving shows what is too loose. Pinning, which is far cheaper, shows what is too tight."""
_REFUSAL = "refusal"


class Strategy(Enum):
    """How a batch comes by its cases."""

    PLAIN = auto()
    FRESH = auto()
    MUTATE = auto()
    TIGHTEN = auto()


_SHARES = {Strategy.PLAIN: 0.4, Strategy.FRESH: 0.6, Strategy.MUTATE: 0.4, Strategy.TIGHTEN: 1.0}

Arm = tuple[Strategy, int]
"""A strategy, and for fresh cases their size."""


@dataclass(frozen=True)
class Walk:
    """What came of a batch."""

    batch: "GuidedBatch"
    outcomes: Sequence[Outcome]
    is_late: bool = False
    """Whether the budget ran out before it ended."""
    failure: str = ""
    """Why the generator could not make a case of a size past the usual ones."""


@dataclass(frozen=True)
class GuidedBatch:
    """Cases that are made and tested in turn. A mutant that comes as near becomes the parent."""

    arm: Arm
    seed: str
    probe: Probe
    max_size: int
    first: int = 0
    """How many of the plainest cases come before its own."""
    parent: Candidate | None = None
    target: Hashable = None
    distance: float = math.inf
    numbers: Sequence[int] = ()
    end: float = math.inf
    """When the budget runs out, by the system's clock."""

    def __call__(self, tester: Tester, steps: Steps) -> Walk:
        problem, parent, nearest = tester.problem, self.parent, self.distance
        is_plain, outcomes = self.arm[0] is Strategy.PLAIN, list[Outcome]()
        last = self.first + _PLAIN_CASES_IN_A_BATCH
        every = problem.first_candidates(self.max_size) if is_plain else ()
        plain = list(islice(every, self.first, last))
        for index in range(len(plain) if is_plain else _MOST_CASES_IN_A_BATCH):
            if time.time() > self.end:
                return Walk(self, outcomes, is_late=True)
            is_unusual = (self.arm[1] or self.max_size) > max(problem.usual_sizes)
            tracer = Tracer("", _MOST_LINES_TO_GENERATE if is_unusual else math.inf)
            rng = Random(f"{self.seed}/{index}")
            try:
                with nullcontext() if problem.is_built_in else hooked(tracer.hook):
                    candidate = plain[index] if plain else self._make(problem, rng, parent)
            except ProblemError as failure:
                if not is_unusual:
                    raise
                return Walk(self, outcomes, failure=str(failure))
            outcome = tester.test(candidate, self.probe, steps)
            effort = _LEAST_EFFORT + outcome.effort + tracer.trace.length
            outcomes.append(outcome._replace(effort=min(effort, _MOST_EFFORT)))
            if (distance := features_of(outcome).get(self.target, math.inf)) <= nearest and parent:
                parent, nearest = _with_solution(outcome), distance
            is_spent = not is_plain and sum(each.effort for each in outcomes) > BATCH_EFFORT
            if is_spent or outcome.found or is_stuck(problem, outcome):
                break
        return Walk(self, outcomes)

    def _make(self, problem: Problem, rng: Random, parent: Candidate | None) -> Candidate:
        if not parent:
            return problem.new_candidate(rng, self.arm[1])
        if self.arm[0] is Strategy.TIGHTEN and rng.random() < 0.7:
            tighter = problem.tighten_candidate(rng, parent)
            if problem.digest_case(tighter.case) != problem.digest_case(parent.case):
                return tighter
        return problem.mutate_candidate(rng, parent, self.numbers, self.max_size)


def features_of(outcome: Outcome) -> Mapping[Hashable, float]:
    """Return how near the case came to each feature. One that was not answered reaches none."""
    if any(each.refused is not None for each in outcome.answers):
        features: dict[Hashable, float] = {_REFUSAL: 0}
    elif outcome.verdict == "unknown":
        return {}
    else:
        features = {outcome.verdict: 0}
    extra = _DISTANCE_OF_A_NO if outcome.verdict == "no" else 0
    for answer in outcome.answers:
        features |= {key: distance + extra for key, distance in answer.trace.features.items()}
    return features


def is_stuck(problem: Problem, outcome: Outcome) -> bool:
    """Return whether a solver ran out of time on a case that is too small to excuse that."""
    causes = (each.result.cause for each in outcome.answers)
    return any(isinstance(each, OutOfTime) for each in causes) and problem.is_tiny(
        outcome.candidate
    )


def _with_solution(outcome: Outcome) -> Candidate:
    """Return the case with a solution for its mutants to keep: one that was refused, if any was."""
    answers = [*outcome.answers, *filter(None, [outcome.reference])]
    known = [each.refused for each in answers] + [each.result.solution for each in answers]
    return replace(outcome.candidate, hint=next((each for each in known if each is not None), None))


@dataclass
class _Target:
    """The cases that came nearest to one feature."""

    distance: float = math.inf
    cases: deque[Candidate] = field(default_factory=lambda: deque(maxlen=_CASES_KEPT))
    attention: int = 0
    """How many cases have reached it, or have been aimed at it since the distance last fell."""


class Corpus:
    """Plans each batch, and learns from what came of earlier ones."""

    def __init__(self, problem: Problem, seed: int, probe: Probe, max_size: int) -> None:
        self._problem, self._seed, self._probe, self._max_size = problem, seed, probe, max_size
        self._rng, self._planned, self._plain_cases = Random(seed), 0, 0
        sizes = [each for each in problem.usual_sizes if each <= max_size] or [max_size]
        # Each arm's clock runs faster the smaller its share is, and the earliest goes next.
        # The larger sizes start later, so that a blunt fault shows on a small case.
        self._clocks: dict[Arm, float] = {(Strategy.PLAIN, 0): 0}
        self._clocks |= {
            (Strategy.FRESH, size): 2 * BATCH_EFFORT * i for i, size in enumerate(sizes)
        }
        self._largest = sizes[-1]
        self._targets: dict[Hashable, _Target] = defaultdict(_Target)
        self._numbers: set[int] = set()

    def plan(self) -> GuidedBatch:
        """Return the next batch."""
        rng, arm = self._rng, min(self._clocks, key=self._clocks.__getitem__)
        self._charge(arm, BATCH_EFFORT)
        self._planned += 1
        strategy, size = arm
        is_usual = size in self._problem.usual_sizes or not size
        share = _SHARE_FOR_SOLVING * (1 if is_usual else 0.4)
        solves = strategy is Strategy.PLAIN or rng.random() < share
        varied = self._probe.varied if solves and is_usual else 0
        probe = self._probe._replace(solves=solves, varied=varied)
        is_small = size in self._problem.usual_sizes[:3] or self._planned == 1
        if not (solves and is_small):  # Listing is only quick on these.
            probe = probe._replace(question="answers")
        batch = GuidedBatch(arm, f"{self._seed}/{self._planned}", probe, self._largest)
        if strategy is Strategy.PLAIN:
            self._plain_cases += _PLAIN_CASES_IN_A_BATCH
            most = min(self._max_size, max(self._problem.usual_sizes))
            return replace(batch, first=self._plain_cases - _PLAIN_CASES_IN_A_BATCH, max_size=most)
        if strategy is Strategy.FRESH:
            return batch
        key = _REFUSAL if strategy is Strategy.TIGHTEN else self._least_attended()
        target = self._targets[key]
        target.attention += _MOST_CASES_IN_A_BATCH // 2
        parent = min(
            rng.choices(target.cases, k=2), key=lambda each: abs(each.size - self._middle_size)
        )
        return replace(
            batch,
            parent=parent,
            target=key,
            distance=target.distance,
            numbers=sorted(self._numbers),
        )

    def learn(self, walk: Walk, fruitless: int) -> None:
        """Take in a batch, of whose effort this much went on cases that showed nothing new."""
        arm, outcomes = walk.batch.arm, walk.outcomes
        effort = sum(each.effort for each in outcomes)
        is_cheap = effort < _MOST_EFFORT_TO_GROW * len(outcomes)
        self._charge(arm, effort + 3 * fruitless - BATCH_EFFORT)
        for outcome in outcomes:
            # A chase that kept every step would soon crowd out the refusals that began it.
            self._note(outcome, arm[0] is Strategy.TIGHTEN and outcome is not outcomes[-1])
        if arm[0] is Strategy.PLAIN and len(outcomes) < _PLAIN_CASES_IN_A_BATCH:
            self._clocks.pop(arm, None)
        elif walk.failure and arm[1]:
            self._clocks.pop(arm, None)
            self._max_size = self._largest = max(size for _, size in self._clocks)
        elif arm[1] == self._largest < self._max_size and is_cheap:
            self._largest = min(self._problem.next_size(self._largest), self._max_size)
            self._open(larger := (Strategy.FRESH, self._largest))
            self._charge(larger, 5 * effort / len(outcomes))  # It waits until it can pay for one.

    @property
    def _middle_size(self) -> int:
        """The best size for a parent: a tiny case leaves a fault no room, and a large is slow."""
        return self._problem.usual_sizes[len(self._problem.usual_sizes) // 2]

    def _note(self, outcome: Outcome, is_chased: bool) -> None:
        candidate = _with_solution(outcome)
        for key, distance in features_of(outcome).items():
            target = self._targets[key]
            if distance < target.distance:
                target.distance, target.attention = distance, 0
                target.cases.clear()
            if distance == target.distance and not (is_chased and key == _REFUSAL):
                target.cases.append(candidate)
            target.attention += not distance
            self._open((Strategy.TIGHTEN if key == _REFUSAL else Strategy.MUTATE, 0))
        for answer in outcome.answers:
            self._numbers.update(each for each in answer.trace.numbers if each > 2)

    def _least_attended(self) -> Hashable:
        keys = [key for key in self._targets if key != _REFUSAL] or [_REFUSAL]
        return min(keys, key=lambda key: self._targets[key].attention + self._rng.random())

    def _open(self, arm: Arm) -> None:
        if arm not in self._clocks:
            self._clocks[arm] = min(self._clocks.values())

    def _charge(self, arm: Arm, effort: float) -> None:
        strategy, size = arm
        share = _SHARES[strategy]
        if size:
            share *= self._weigh(size) / sum(self._weigh(each) for _, each in self._clocks if each)
        if arm in self._clocks:
            self._clocks[arm] += effort / share

    def _weigh(self, size: int) -> float:
        """Return a size's weight in the share of the fresh cases."""
        usual = self._problem.usual_sizes
        if size not in usual:
            return 0.5
        # A small side already has many cells. A user's size counts items, and a fault needs a few.
        return 1 if self._problem.is_built_in else size / max(usual)
