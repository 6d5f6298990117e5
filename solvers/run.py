"""The one way to run a solver: under limits, with every solution verified."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, TypeVar

from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Puzzle, Solution
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.bounds import Bounds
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

# On a larger grid even a solver's set-up can outlast the limit, so polling is not enough.
_MOST_CELLS_FOR_POLLING = 128 * 128


def solve(solver: AnySolver, puzzle: Puzzle[S], limits: Limits) -> Result[S]:
    """Whatever the solver does, a Result: a crash is an `error` and a time-out is `unknown`."""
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
    """For a solver that delegates: `solve` verifies what that returns, and once is enough.

    Another thread may end the run by setting `stop`.
    """
    try:
        _require_accepted(solver, puzzle)
        if not stop and runs_here(solver, puzzle, limits):
            return _timed(solver, puzzle, limits)

        from tempter.solvers import worker  # Slow to load, and often not needed.

        return worker.call(partial(_timed, solver, puzzle, limits), limits.seconds, stop=stop)
    except Exception as error:
        return _failed(error, solver, puzzle, limits)


def narrow(
    solver: AnySolver,
    maze: Puzzle[S],
    limits: Limits,
    known: Bounds,
    listen: Callable[[tuple[Bounds, float]], None],
    stop: Event | None = None,
) -> Result[S]:
    """Tell `listen` what the solver finds about the longest path, unverified, and after how long.

    The result is never an answer: it only says how long the solver ran, and why it ended.
    """
    try:
        _require_accepted(solver, maze, Ability.LONGEST)
        task = partial(_emit_brackets, solver, maze, limits, known)
        if not stop and runs_here(solver, maze, limits):
            return task(listen)

        from tempter.solvers import worker

        return worker.call(task, limits.seconds, listen, stop)
    except Exception as error:
        return _failed(error, solver, maze, limits)


def solutions(
    solver: AnySolver, puzzle: Puzzle[S], limits: Limits, most: int | None = None
) -> Iterator[S]:
    """Stream the solutions, up to `most`. Raises Undecided if the search is cut short."""
    from tempter.solvers import worker

    _require_accepted(solver, puzzle, Ability.LIST)
    task = partial(_emit_solutions, solver, puzzle, limits, most)
    for solution in worker.stream(task, limits.seconds):
        yield _verified(puzzle, solution)


def count(
    solver: AnySolver, puzzle: AnyPuzzle, limits: Limits, progress: Progress | None = None
) -> int:
    """The number of solutions. A solver that only lists them is counted by its list."""
    if Ability.COUNT not in solver.abilities and Ability.LIST in solver.abilities:
        return sum(1 for _ in solutions(solver, puzzle, limits))
    _require_accepted(solver, puzzle, Ability.COUNT)
    return _in_worker(solver.count, puzzle, limits, progress)


def count_any_length(
    solver: AnySolver, maze: AnyPuzzle, limits: Limits, progress: Progress | None = None
) -> int:
    """The number of a maze's paths, whatever its T."""
    _require_accepted(solver, maze, Ability.COUNT_ANY_LENGTH)
    return _in_worker(solver.count_any_length, maze, limits, progress)


def count_by_length(
    solver: AnySolver, maze: AnyPuzzle, limits: Limits, progress: Progress | None = None
) -> dict[int, int]:
    """The number of a maze's paths for each T that has one."""
    _require_accepted(solver, maze, Ability.COUNT_BY_LENGTH)
    return _in_worker(solver.count_by_length, maze, limits, progress)


def export(solver: AnySolver, puzzle: AnyPuzzle) -> str:
    """The solver's model as text. It is built in a worker, whose prints cannot mix with it."""
    _require_accepted(solver, puzzle, Ability.EXPORT)
    return _in_worker(lambda case, _limits, _progress: solver.export(case), puzzle, Limits(), None)


def export_suffix(solver: AnySolver, puzzle: AnyPuzzle) -> str:
    """How the name of that text's file ends. To tell, a user's encoder may have to be run."""
    return _in_worker(lambda case, _limits, _: solver.export_suffix(case), puzzle, Limits(), None)


def _in_worker(
    work: Callable[[AnyPuzzle, Limits, Progress], T],
    puzzle: AnyPuzzle,
    limits: Limits,
    progress: Progress | None,
) -> T:
    from tempter.solvers import worker

    return worker.call(partial(_in_time, work, puzzle, limits), limits.seconds, progress)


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


def _timed(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits, _: object = None) -> AnyResult:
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


def _emit_solutions(
    solver: AnySolver,
    puzzle: AnyPuzzle,
    limits: Limits,
    most: int | None,
    emit: Callable[[Solution], None],
) -> None:
    clock = limits.start()
    for solution in islice(solver.solutions(puzzle, limits), most):
        emit(solution)
    clock.check()  # A list that ends late may have been cut off.


def _emit_brackets(
    solver: AnySolver,
    maze: AnyPuzzle,
    limits: Limits,
    known: Bounds,
    emit: Callable[[tuple[Bounds, float]], None],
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


def _failed(error: Exception, solver: AnySolver, puzzle: Puzzle[S], limits: Limits) -> Result[S]:
    failure = as_undecided(error)
    spent = limits.seconds if isinstance(failure, OutOfTime) else None
    return failure.as_result(puzzle, solver.name, spent or 0.0)


def _in_time(
    work: Callable[[AnyPuzzle, Limits, Progress], T],
    puzzle: AnyPuzzle,
    limits: Limits,
    progress: Progress,
) -> T:
    clock = limits.start()
    done = work(puzzle, limits, progress)
    clock.check()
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
