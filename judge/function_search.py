"""The guided search for a function under `tempter.check`, which runs in the caller's process."""

from collections.abc import Callable, Sequence
from functools import wraps

from tempter.checking.crosscheck.findings import Disagreement
from tempter.checking.crosscheck.guided.search import Search
from tempter.checking.crosscheck.observing import Observed
from tempter.checking.crosscheck.panel import Panel
from tempter.checking.problems.grid import AnyGridProblem, P
from tempter.judge.exam import Exam
from tempter.puzzles.formats.base import AnyFormat
from tempter.solvers import registry
from tempter.solvers.interface import Limits

_LARGEST_SIDE = 16
_LIMITS = Limits(10)


def is_encoder(function: Callable[[P], object], kind: AnyGridProblem) -> bool:
    """Whether it returns an Encoding for any of a few small cases."""
    observed = Observed(registry.find(kind.name, function), kind, here=True)
    cases = [*kind.every_case(2, 2)[:4], *kind.samples()]
    return any(observed.observe(case, Limits(1)).is_model for case in cases)


def search_function(
    function: Callable[[P], object], exam: Exam[P], format: AnyFormat, budget: float, seed: int
) -> Sequence[Disagreement]:
    """What a search finds among the cases that the exam's judge could ask."""

    @wraps(function)
    def answer(puzzle: P) -> object:
        return exam.understand(puzzle, function(puzzle))

    kind, side = exam.kind_for(format), min(exam.side(format), _LARGEST_SIDE)
    panel = Panel([registry.find(kind.name, answer)], _LIMITS)
    search = Search(
        panel, kind, budget, seed, side, varies_rules=False, here=True, overtime=4 * budget
    )
    return search.run().disagreements
