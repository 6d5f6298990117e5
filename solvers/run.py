"""The one way to run a solver: under limits, with every solution verified."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, Literal, TypeVar, cast

from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Puzzle
from tempter.solvers.base import ALL, Ability, AnySolver, Bounds, Counts
from tempter.solvers.interface import (
    AnyResult,
    GaveInvalid,
    Limits,
    OutOfTime,
    Progress,
    Result,
    Status,
    Undecided,
    as_undecided,
    out_of_time,
)

T = TypeVar("T")
S = TypeVar("S")
R = TypeVar("R", bound=AnyResult)
CountBy = Literal["T", "any length", "length"]
Emit = Callable[[Any], None]
"""Passes what a task has found so far to its caller."""

# On a larger grid even a solver's set-up can outlast the limit, so polling is not enough.
_MOST_CELLS_FOR_POLLING = 128 * 128


def solve(solver: AnySolver, puzzle: Puzzle[S], limits: Limits) -> Result[S]:
    """Run a solver and verify its solution. A crash is an `error`, and a time-out is `unknown`."""
    result = unverified(solver, puzzle, limits)
    try:
        is_claim = result.is_bare_claim and Ability.CLAIM in solver.abilities
        if result.status is Status.FEASIBLE and not is_claim:
            return replace(result, solution=_verified(puzzle, result.solution))
    except Exception as error:
        return as_undecided(error).as_result(puzzle, result.solver)
    return result


def unverified(
    solver: AnySolver, puzzle: Puzzle[S], limits: Limits, stop: Event | None = None
) -> Result[S]:
    """Run a solver for one that delegates: `solve` verifies what that returns, and once is enough.

    Another thread may end the run by setting `stop`.
    """
    return _attempt(partial(_timed, solver, puzzle, limits), solver, puzzle, limits, stop)


def search_longest(
    solver: AnySolver,
    maze: Puzzle[S],
    limits: Limits,
    known: Bounds,
    listen: Emit,
    stop: Event | None = None,
) -> Result[S]:
    """Tell `listen` what the solver finds about the longest path, unverified, and after how long.

    The result is never an answer: it only says how long the solver ran, and why it ended.
    """
    task = partial(_emit_bounds, solver, maze, limits, known)
    return _attempt(task, solver, maze, limits, stop, listen)


def solutions(
    solver: AnySolver,
    puzzle: Puzzle[S],
    limits: Limits,
    most: int | None = None,
    up_to_symmetry: bool = False,
) -> Iterator[S]:
    """Stream the solutions, or one of each class, up to `most`. Raises Undecided if cut short."""
    from tempter.puzzles.symmetry import one_of_each_class
    from tempter.solvers import worker

    def emit_each(emit: Emit) -> None:
        found: Iterator[Any] = solver.solutions(puzzle, limits)
        if up_to_symmetry:
            found = one_of_each_class(cast(AnyPuzzle, puzzle), map(puzzle.as_solution, found))
        for solution in islice(found, most):
            emit(solution)

    _require_accepted(solver, puzzle, Ability.LIST)
    for solution in worker.stream(partial(_in_time, emit_each, limits), limits.seconds):
        yield _verified(puzzle, solution)


def count(
    solver: AnySolver,
    puzzle: AnyPuzzle,
    limits: Limits,
    progress: Progress | None = None,
    by: CountBy = "T",
    up_to_symmetry: bool = False,
) -> Counts:
    """Count the solutions, or their classes. A solver that only lists them is counted by its list.

    A maze's paths are those of T steps, or those of any length, or are told apart by length.
    """
    if by == "T" and Ability.COUNT not in solver.abilities and Ability.LIST in solver.abilities:
        return {ALL: sum(1 for _ in solutions(solver, puzzle, limits, None, up_to_symmetry))}

    def count_each(emit: Emit, case: AnyPuzzle = puzzle) -> Counts:
        if by == "T":
            return {ALL: int(solver.count(case, limits, emit))}
        return solver.count_paths(case, limits, emit, by_length=by == "length")

    _require_accepted(solver, puzzle, Ability.COUNT if by == "T" else Ability.COUNT_PATHS)
    if not up_to_symmetry:
        return _in_worker(partial(_in_time, count_each, limits), limits.seconds, progress)

    from tempter.solvers.classes import count_classes

    def count_once(emit: Emit) -> Counts:
        return count_classes(puzzle, partial(count_each, emit), limits)

    return _in_worker(partial(_in_time, count_once, limits), limits.seconds, progress)


def export(solver: AnySolver, puzzle: AnyPuzzle) -> str:
    """The solver's model as text. It is built in a worker, whose prints cannot mix with it."""
    _require_accepted(solver, puzzle, Ability.EXPORT)
    return _in_worker(lambda _: solver.export(puzzle), None)


def export_suffix(solver: AnySolver, puzzle: AnyPuzzle) -> str:
    """How the name of that text's file ends. To tell, a user's encoder may have to be run."""
    return _in_worker(lambda _: solver.export_suffix(puzzle), None)


def _attempt(
    task: Callable[[Emit], Result[S]],
    solver: AnySolver,
    puzzle: Puzzle[S],
    limits: Limits,
    stop: Event | None,
    listen: Emit = lambda _: None,
) -> Result[S]:
    """Run a solver's task here or in a worker, and return any failure as a result."""
    try:
        _require_accepted(solver, puzzle)
        if not stop and runs_here(solver, puzzle, limits):
            return task(listen)
        return _in_worker(task, limits.seconds, listen, stop)
    except Exception as error:
        failure = as_undecided(error)
        spent = limits.seconds if isinstance(failure, OutOfTime) else None
        return failure.as_result(puzzle, solver.name, spent or 0.0)


def _in_worker(
    task: Callable[[Emit], T],
    seconds: float | None,
    listen: Emit | None = None,
    stop: Event | None = None,
) -> T:
    from tempter.solvers import worker  # Slow to load, and often not needed.

    return worker.call(task, seconds, listen, stop)


def _require_accepted(solver: AnySolver, puzzle: AnyPuzzle, task: Ability | None = None) -> None:
    if task and task not in solver.abilities:
        raise solver.inability(task)
    if reason := solver.declines(puzzle):
        raise Undecided(reason, Status.UNSUPPORTED)


def runs_here(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits) -> bool:
    """Return whether the solver will stop by itself, and so needs no process to be killed."""
    if Ability.DELEGATE in solver.abilities:
        return True
    small = puzzle.height * puzzle.width <= _MOST_CELLS_FOR_POLLING
    return solver.polls_deadline(puzzle) and (small or limits.seconds is None)


def _timed(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits, _: Emit) -> AnyResult:
    clock = limits.start()
    try:
        result = solver.solve(puzzle, limits)
    except Undecided as failure:
        result = failure.as_result(puzzle)
    return complete(result, solver, puzzle, limits, clock.elapsed)


def complete(
    result: AnyResult, solver: AnySolver, puzzle: Any, limits: Limits, elapsed: float
) -> AnyResult:
    """Return what a solver gave with its name and its time, or as unknown if it came late."""
    seconds = result.solve_seconds if result.seconds else elapsed
    status, reason, cause = Status(result.status), result.reason, result.cause
    # A late NO may be a search that was cut off, so no late answer is believed.
    late = limits.seconds is not None and result.build_seconds + seconds > limits.seconds
    if late and status in (Status.FEASIBLE, Status.INFEASIBLE):
        cause = out_of_time(limits.seconds)
        status, reason = Status.UNKNOWN, str(cause)
    return replace(
        result,
        puzzle=puzzle,
        status=status,
        solution=result.solution if status is Status.FEASIBLE else None,
        solver=result.solver or solver.name,
        reason=reason,
        cause=cause,
        solve_seconds=seconds,
    )


def _emit_bounds(
    solver: AnySolver, maze: AnyPuzzle, limits: Limits, known: Bounds, emit: Emit
) -> AnyResult:
    clock = limits.start()
    try:
        for found in solver.longest(maze, limits, known):
            emit((found, clock.elapsed))
            known &= found
            if known.is_closed:
                break
    except Undecided as failure:
        return failure.as_result(maze, solver.name, clock.elapsed)
    return Result(maze, Status.UNKNOWN, solver=solver.name, solve_seconds=clock.elapsed)


def _in_time(task: Callable[[Emit], T], limits: Limits, emit: Emit) -> T:
    clock = limits.start()
    done = task(emit)
    clock.check()  # A list or a count that ends late may have been cut off.
    return done


def as_solution(puzzle: Puzzle[S], offered: object) -> S:
    """Return what a solver gave, in the type of the puzzle's solutions. Raises InvalidSolution."""
    if offered is None:
        raise InvalidSolution("it said YES and gave none")
    if not isinstance(offered, Iterable):
        raise InvalidSolution(f"a solution is a list, not {type(offered).__name__}")
    try:
        return puzzle.as_solution(offered)
    except (OverflowError, TypeError, ValueError) as fault:
        raise InvalidSolution(str(fault)) from None


def _verified(puzzle: Puzzle[S], offered: object) -> S:
    try:
        puzzle.verify(solution := as_solution(puzzle, offered))
    except InvalidSolution as fault:
        raise GaveInvalid.because(fault) from None
    return solution


class SharedLimit:
    """One time limit for several pieces of work. Starting a worker and its imports are free."""

    def __init__(self, limits: Limits) -> None:
        self._seconds = limits.seconds or math.inf
        self.spent = 0.0

    def call(self, task: Callable[[], T], timeout: float = math.inf) -> T:
        """Run the task in a worker, for at most `timeout`. Raises Undecided if it cannot end."""
        seconds, began = min(self._left(), timeout), time.perf_counter()
        try:
            value, took = _in_worker(partial(_with_seconds, task), seconds)
        except Undecided:
            self.spent += time.perf_counter() - began
            self._left()  # If the time is up, name the user's limit and not what was left of it.
            raise
        self.spent += took
        return value

    def solve(self, runner: Callable[[Limits], R], timeout: float = math.inf) -> R:
        """Run a solver for what is left of the limit, or for at most `timeout`."""
        left = min(self._left(), timeout)
        result = runner(Limits(None if math.isinf(left) else left))
        self.spent += result.seconds
        if result.status is Status.UNKNOWN:
            self._left()
        return result

    def _left(self) -> float:
        if self.spent >= self._seconds:
            raise out_of_time(self._seconds)
        return self._seconds - self.spent


def _with_seconds(task: Callable[[], T], _: Emit) -> tuple[T, float]:
    began = time.perf_counter()
    return task(), time.perf_counter() - began
