"""Putting solvers and models to the test."""

from collections.abc import Iterable
from typing import Any, Unpack

from tempter.api.cases import Tiles
from tempter.api.runs import Cases, MoreOptions, Run
from tempter.checking.problem import Problem
from tempter.checking.search.counterexample import Question
from tempter.checking.search.report import Crosscheck
from tempter.checking.search.selection import Solvers
from tempter.puzzles.errors import check_seconds, wrong_argument
from tempter.reports.comparison import Comparison
from tempter.solvers.registry import SolverLike

_SECONDS_WITH_NO_LIMIT_GIVEN = 10


def crosscheck(
    cases: Cases,
    solvers: Solvers | SolverLike = (),
    *,
    reference: SolverLike | Problem | None = None,
    random: int | None = None,
    seed: int = 0,
    compare: Question = "answers",
    time_limit: float | None = 10,
    budget: float | None = None,
    max_cases: int | None = None,
    max_side: int | None = None,
    tiles: Tiles = None,
    up_to_symmetry: bool = False,
    allow_loss: bool = False,
    **more: Unpack[MoreOptions],
) -> Crosscheck:
    """Run solvers against each other, or against a `reference`, and shrink a case that goes wrong.

    `cases` are a list of them, or `"maze"`, `"board"` or a `Problem` to have them made. With
    `max_cases` or a `budget` in seconds they are searched for, guided by the solvers' code.

    >>> crosscheck("maze", ["bitboard", "backtrack"], random=50).ok
    True
    """
    return Run(
        cases, solvers, reference, random, seed, compare, time_limit, budget, max_cases, max_side,
        tiles, up_to_symmetry, allow_loss, **more,
    ).report()  # fmt: skip


def compare(
    cases: Cases, solvers: Solvers | SolverLike = (), *, time_limit: float = 10, **options: Any
) -> Comparison:
    """Measure each solver on each case, and cross-check them on the way.

    The `options` are those of `crosscheck`, but for a search's.

    >>> from tempter import generate
    >>> len(compare(generate("maze", random=5), ["bitboard", "backtrack"]).rows)
    10
    """
    check_seconds("time_limit", time_limit)  # The scores and plots need one.
    run = Run(cases, solvers, time_limit=time_limit, measures=True, **options)
    return Comparison(run.report(), time_limit)


def check(
    kind: Cases,
    function: SolverLike,
    *,
    budget: float | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    max_side: int | None = None,
    **options: Any,
) -> None:
    """Test a model or a function, as in pytest. Raises AssertionError unless the report is `ok`.

    It is `crosscheck` with other defaults. It searches a fixed number of cases. It stays in this
    process unless it is given `jobs`, or a `time_limit`, which takes a process that can be killed.
    A plain function is asked only what the exercise's judge may ask.
    """
    __tracebackhide__ = True
    if isinstance(function, Iterable) and not isinstance(function, str):
        raise wrong_argument("function", "one model or function", function)
    report = Run(
        kind,
        [function],
        budget=budget,
        seed=seed,
        time_limit=_SECONDS_WITH_NO_LIMIT_GIVEN if time_limit is None else time_limit,
        max_side=max_side,
        is_a_test=True,
        here=time_limit is None and "jobs" not in options,
        **options,
    ).report()
    if not report.ok:
        raise AssertionError(f"{report}\nSeed: {seed}")
