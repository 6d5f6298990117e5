"""The one way to run a solver: under limits, with every solution verified."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Puzzle
from tempter.solvers.interface import (
    INVALID,
    AnyResult,
    AnySolver,
    Counter,
    Enumerator,
    Limits,
    OutOfTime,
    Progress,
    Result,
    Status,
    Undecided,
    as_undecided,
    out_of_time,
)

S = TypeVar("S")

# On a larger grid even a solver's set-up can outlast the limit, so polling is not enough.
_MOST_CELLS_FOR_POLLING = 128 * 128


def solve(solver: AnySolver, puzzle: Puzzle[S], limits: Limits) -> Result[S]:
    """Whatever the solver does, a Result: a crash is an `error` and a time-out is `unknown`."""
    result = unverified(solver, puzzle, limits)
    try:
        is_claim = result.solution is None and getattr(solver, "claims_only", False)
        if result.status is Status.FEASIBLE and not is_claim:
            return replace(result, solution=_verified(puzzle, result.solution))
    except Exception as error:
        failure = as_undecided(error)
        return Result(puzzle, failure.status, None, result.solver, str(failure))
    return result


def unverified(solver: AnySolver, puzzle: Puzzle[S], limits: Limits) -> Result[S]:
    """For a solver that delegates: `solve` verifies what that returns, and once is enough."""
    try:
        _require_accepted(solver, puzzle)
        if _runs_here(solver, puzzle, limits):
            return _timed(solver, puzzle, limits)

        from tempter.solvers import worker  # Slow to load, and often not needed.

        return worker.call(partial(_timed, solver, puzzle, limits), limits.seconds)
    except Exception as error:
        failure = as_undecided(error)
        spent = limits.seconds if isinstance(failure, OutOfTime) else None
        return Result(puzzle, failure.status, None, solver.name, str(failure), 0.0, spent or 0.0)


def solutions(
    solver: AnySolver, puzzle: Puzzle[S], limits: Limits, most: int | None = None
) -> Iterator[S]:
    """Stream the solutions, up to `most`. Raises Undecided if the search is cut short."""
    from tempter.solvers import worker

    if not isinstance(solver, Enumerator):
        raise Undecided(f"{solver.name} cannot list solutions", Status.UNSUPPORTED)
    _require_accepted(solver, puzzle)
    task = partial(_emit_solutions, solver, puzzle, limits, most)
    for solution in worker.stream(task, limits.seconds):
        yield _verified(puzzle, solution)


def count(
    solver: AnySolver,
    puzzle: AnyPuzzle,
    limits: Limits,
    progress: Progress | None = None,
    method: str = "count",
) -> Any:
    """What a counting method gives. A solver that only lists solutions is counted by those."""
    from tempter.solvers import worker

    if method == "count" and not isinstance(solver, Counter) and isinstance(solver, Enumerator):
        return sum(1 for _ in solutions(solver, puzzle, limits))
    if not hasattr(solver, method):
        raise Undecided(f"{solver.name} cannot count that: try frontier", Status.UNSUPPORTED)
    _require_accepted(solver, puzzle)
    return worker.call(
        partial(_counted, getattr(solver, method), puzzle, limits), limits.seconds, progress
    )


def _require_accepted(solver: AnySolver, puzzle: AnyPuzzle) -> None:
    if reason := solver.declines(puzzle):
        raise Undecided(reason, Status.UNSUPPORTED)


def _runs_here(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits) -> bool:
    if getattr(solver, "delegates", False):
        return True
    small = puzzle.height * puzzle.width <= _MOST_CELLS_FOR_POLLING
    polls = getattr(solver, "polls_deadline", False)  # A flag, or a test of the puzzle.
    return bool(polls(puzzle) if callable(polls) else polls) and (small or limits.seconds is None)


def _timed(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits, _: object = None) -> AnyResult:
    clock = limits.start()
    try:
        result = solver.solve(puzzle, limits)
    except Undecided as failure:
        result = Result(puzzle, failure.status, reason=str(failure))
    if not isinstance(result, Result):
        raise TypeError(f"solve() must return a Result, not {type(result).__name__}")
    seconds = result.solve_seconds if result.seconds else clock.elapsed
    status, reason = Status(result.status), result.reason
    # A late NO may be a search that was cut off, so no late answer is believed.
    late = limits.seconds is not None and result.build_seconds + seconds > limits.seconds
    if late and status in (Status.FEASIBLE, Status.INFEASIBLE):
        status, reason = Status.UNKNOWN, str(out_of_time(limits.seconds))
    return replace(
        result,
        puzzle=puzzle,
        status=status,
        solution=result.solution if status is Status.FEASIBLE else None,
        solver=result.solver or solver.name,
        reason=reason,
        solve_seconds=seconds,
    )


def _emit_solutions(
    solver: Enumerator[Any, Any], puzzle: AnyPuzzle, limits: Limits, most: int | None, emit: Any
) -> None:
    clock = limits.start()
    for solution in islice(solver.solutions(puzzle, limits), most):
        emit(solution)
    clock.check()  # A list that ends late may have been cut off.


def _counted(
    counter: Callable[..., Any], puzzle: AnyPuzzle, limits: Limits, progress: Progress
) -> Any:
    clock = limits.start()
    counted = counter(puzzle, limits, progress)
    clock.check()
    return counted


def _verified(puzzle: Puzzle[S], offered: Any) -> S:
    try:
        if offered is None:
            raise InvalidSolution("it said YES and gave none")
        puzzle.verify(solution := puzzle.as_solution(offered))
    except (OverflowError, TypeError, ValueError) as fault:
        raise Undecided(f"{INVALID}{fault}", Status.ERROR) from None
    return solution
