"""Putting solvers and functions to the test."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal
from warnings import warn

from tempter.api.cases import Tiles
from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.crosscheck.contest import Crosschecker
from tempter.checking.crosscheck.convening import Solvers, convene, default_side
from tempter.checking.crosscheck.engines import search_engines, trials_for
from tempter.checking.crosscheck.findings import Question
from tempter.checking.crosscheck.guided.search import Search
from tempter.checking.crosscheck.report import Crosscheck
from tempter.checking.problems.lookup import find_problem, problem_of
from tempter.checking.search.sources import Generated, Listed, Source
from tempter.puzzles.errors import (
    InputError,
    check_seconds,
    each_of,
    unknown_name,
    whole_number,
    wrong_argument,
)
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle, Puzzle
from tempter.puzzles.tiles import as_tile_set
from tempter.reports.comparison import Comparison
from tempter.solvers.interface import Limits


def crosscheck(
    cases: Literal["maze", "board"] | AnyPuzzle | Iterable[AnyPuzzle],
    solvers: Solvers = (),
    *,
    random: int = 200,
    seed: int = 0,
    compare: Question = "answers",
    time_limit: float | None = 10,
    budget: float | None = None,
    max_side: int | None = None,
    tiles: Tiles = None,
    up_to_symmetry: bool = False,
) -> Crosscheck:
    """Run solvers against each other on the cases, or on `random` ones of a kind of puzzle.

    With a `budget` in seconds, search for a disagreement instead, guided by the solvers' code.

    >>> crosscheck("maze", ["bitboard", "backtrack"], random=50).ok
    True
    """
    if compare not in ("answers", "solutions", "counts"):
        raise unknown_name("comparison", str(compare), ["answers", "solutions", "counts"])
    if isinstance(cases, str):
        kind, listed = find_problem(cases, None if tiles is None else as_tile_set(tiles)), None
    elif (budget, max_side, tiles) != (None, None, None):
        raise InputError("budget, max_side and tiles make cases: give 'maze' or 'board' with them")
    else:
        listed = _listed(cases)
        kind = problem_of(listed[0])
    random, seed = whole_number("random", random, 1), whole_number("seed", seed)
    panel = convene(kind, _several(solvers), Limits(time_limit), compare, up_to_symmetry)
    side = _side(max_side)
    if budget is not None:
        check_seconds("budget", budget)
        if trials := trials_for(panel, kind):
            return search_engines(trials, kind, budget, seed, side)
        return Search(panel, kind, budget, seed, side or kind.search_side, tiles is None).run()
    side = side or default_side(kind, panel.question)
    kind.check_side(side)
    source: Source = (
        Listed(listed) if listed else Generated(kind, random, seed, side, panel.accepts)
    )
    return Crosschecker(panel, kind, source).run(Campaign(), {})


def compare(
    cases: AnyPuzzle | Iterable[AnyPuzzle],
    solvers: Solvers = (),
    *,
    time_limit: float = 10,
) -> Comparison:
    """Measure each solver on each case, and cross-check them on the way.

    >>> from tempter import generate
    >>> len(compare(generate("maze", random=5), ["bitboard", "backtrack"]).rows)
    10
    """
    check_seconds("time_limit", time_limit)  # The scores and plots need one.
    listed = _listed(cases)
    kind = problem_of(listed[0])
    panel = convene(kind, _several(solvers), Limits(time_limit), as_given=True)
    report = Crosschecker(panel, kind, Listed(listed), measure=True).run(Campaign(), {})
    return Comparison(report, time_limit)


def check(
    kind: Literal["maze", "board"],
    function: Callable[[Any], object],
    *,
    budget: float = 2,
    seed: int = 0,
    time_limit: float | None = None,
    max_side: int | None = None,
) -> None:
    """Test a function, as in pytest. Raises AssertionError with the smallest failing case drawn.

    Given a Maze it returns True or False, or a path or None. Given a Board, a square of side 2^k
    with one hole, it returns a grid of labels or a list of tiles. It takes the tests that a
    program would, and then a guided search, for `budget` seconds each. If that leaves a line of the
    function hardly tested, the search goes on for four times as long. An encoder takes the search.
    """
    __tracebackhide__ = True
    if not callable(function):
        raise wrong_argument("function", "something to call", function)
    check_seconds("budget", budget)
    seed = whole_number("seed", seed)
    found = crosscheck(
        kind, [function], seed=seed, time_limit=time_limit, budget=budget, max_side=max_side
    )
    if not found.ok:
        raise AssertionError(f"{found}\nSeed: {seed}")
    if found.shortfall:
        warn(found.shortfall, stacklevel=2)


def _side(max_side: int | None) -> int | None:
    return None if max_side is None else whole_number("max_side", max_side, 2, MAX_SIDE)


def _listed(cases: AnyPuzzle | Iterable[AnyPuzzle]) -> list[AnyPuzzle]:
    wanted = "a list of mazes, or of boards"
    listed = [cases] if isinstance(cases, Puzzle) else list(each_of("cases", wanted, cases))
    kinds = {each.kind if isinstance(each, Puzzle) else None for each in listed}
    if len(kinds) != 1 or None in kinds:
        raise wrong_argument("cases", f"{wanted}, and not empty", listed)
    return listed


def _several(solvers: Solvers) -> Solvers:
    """One solver may be given without a list."""
    if isinstance(solvers, str) or not isinstance(solvers, Iterable):
        return [solvers]
    return solvers if isinstance(solvers, Mapping) else list(solvers)
