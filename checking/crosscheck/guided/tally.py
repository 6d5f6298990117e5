"""Adding up a guided search, so that its report claims what was tried and no more."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tempter.checking.cases.tracing import Line
from tempter.checking.crosscheck.findings import Question
from tempter.checking.crosscheck.guided.hearing import Hearing
from tempter.checking.crosscheck.observing import Observation
from tempter.checking.crosscheck.panel import is_inbred
from tempter.puzzles.formats import as_input
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.interface import AnyResult, Status

_FEW_CASES = 100


class Tally:
    """The totals of a search so far."""

    def __init__(self) -> None:
        self.answers = Counter[bool]()
        self.answered: set[AnyPuzzle] = set()
        self.ran = Counter[Line]()
        """For each line of the user's, how many cases ran it."""
        self.shared = 0
        self.solvers: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
        self.unanswered: list[Observation] = []
        """One for each case that none of the solvers under test answered."""
        self._pinned = 0
        self._heard: set[tuple[str, Question]] = set()
        self._silences: dict[tuple[str, Question], str] = {}

    def add(self, hearing: Hearing, is_disputed: bool) -> None:
        """Count one more case."""
        for result, *_ in hearing.opinions:
            self.solvers[result.solver][result.status] += 1
            self.solvers[result.solver]["seconds"] += result.seconds
        self.add_replies("answers", hearing.observations)
        self.ran.update({line for each in hearing.observations for line in each.trace.lines})
        self._pinned += any(each.admits is not None for each in hearing.observations)
        if is_disputed or hearing.answer is not None:
            self.answered.add(hearing.candidate.puzzle)
        if is_disputed:
            return
        if hearing.answer is None:
            self.unanswered.append(hearing.observations[0])
        else:
            self.answers[hearing.answer] += 1
            self.shared += not hearing.answer and is_inbred(hearing.opinions)

    def add_replies(self, question: Question, results: Iterable[AnyResult]) -> None:
        """Note which of the solvers under test answered this question, and why others did not."""
        for result in results:
            if result.answer == "UNKNOWN":
                self._silences.setdefault((result.solver, question), result.reason)
            else:
                self._heard.add((result.solver, question))

    def untested(self) -> list[str]:
        """A sentence for each solver that never answered a question that it was asked."""
        return [
            f"{solver} gave no {question} on any case, so they are not tested: {reason}."
            for (solver, question), reason in self._silences.items()
            if (solver, question) not in self._heard
        ]

    def shortfall(self) -> str:
        """A warning if few cases were answered, as by a slow solver or on a busy machine."""
        if len(self.answered) >= _FEW_CASES:
            return ""
        return (
            f"The number of cases answered is only {len(self.answered)}. So few show little, since "
            "a rare fault takes hundreds to find. A larger budget would help."
        )

    def extent(self) -> Iterator[str]:
        """How large the cases were, and which were left without an answer."""
        sides = Counter(max(puzzle.height, puzzle.width) for puzzle in self.answered)
        if sides:
            by_side = ", ".join(f"{side}: {count:,}" for side, count in sorted(sides.items()))
            yield f"Cases by their longer side: {by_side}."
        if self._pinned:
            yield f"A known solution was pinned into the model on {self._pinned:,} of them."
        declined = [each for each in self.unanswered if each.status is Status.UNSUPPORTED]
        if declined:
            yield f"{declined[0].solver} declined {len(declined):,} more: {declined[0].reason}."
        slow = [each.puzzle for each in self.unanswered if each.status is not Status.UNSUPPORTED]
        if slow:
            smallest = " / ".join(as_input(min(slow, key=lambda case: case.area)).splitlines())
            yield f"{len(slow):,} more were cut short, and prove nothing. The smallest: {smallest}"
