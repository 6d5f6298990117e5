"""Answering a puzzle with a certificate: a solution, a reason, a bound or a proof."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from tempter.audit import Refused, TooLarge
from tempter.audit.certificates import Accepted
from tempter.audit.format import LONGEST, PROOF, SOLUTION, Certificate
from tempter.audit.reasons import CutOff
from tempter.proofs.finding import length_bound, quick_reason, slow_reason
from tempter.proofs.storing import Folder, write_case
from tempter.puzzles.errors import trying_to
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.puzzles.maze import Maze
from tempter.solvers import run
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided
from tempter.solvers.longest import Longest, find_longest
from tempter.solvers.run import SharedLimit

R = TypeVar("R", bound=AnyResult)

_NO_SOLVER = "reasons"
"""Stands for the solver's name in a result that needed none."""


@dataclass(frozen=True)
class Proved(Generic[R]):
    """A case's answer, and its certificate if it has one."""

    result: R
    """YES or NO only if its certificate has passed an audit."""
    accepted: Accepted | None = None
    case: Path | None = None


def prove(
    solver: AnySolver, puzzle: AnyPuzzle, limits: Limits, folder: Folder
) -> Proved[AnyResult]:
    """Add the puzzle to the folder as its next case. The limit covers all the work on it."""
    limit = SharedLimit(limits)
    result, accepted = Result(puzzle, Status.INFEASIBLE, solver=_NO_SOLVER), None
    with folder.draft() as draft:
        try:
            # Reasons come first: a solver can take for ever over what a colouring shows at once.
            accepted = limit.call(partial(_by_quick_reason, puzzle, draft))
            if accepted is None:
                result = replace(result, solver=solver.name)
                result = limit.solve(partial(run.solve, solver, puzzle))
                if result.status in (Status.FEASIBLE, Status.INFEASIBLE):
                    accepted = limit.call(partial(_by_result, result, draft))
        except Undecided as failure:
            result = failure.as_result(puzzle, result.solver)
        case = folder.add(accepted.digest if accepted else None)
    return Proved(replace(result, build_seconds=0.0, solve_seconds=limit.spent), accepted, case)


def prove_longest(solver: AnySolver, maze: Maze, limits: Limits, folder: Folder) -> Proved[Longest]:
    """Add the maze to the folder as its next case, with the longest length for its T."""
    limit, result, accepted = SharedLimit(limits), Longest(maze, Status.UNKNOWN), None

    def search(left: Limits) -> Longest:
        nonlocal result  # What was found is kept even if the time is then up.
        result = find_longest(solver, maze, left)
        return result

    with folder.draft() as draft:
        try:
            if limit.solve(search).status in (Status.FEASIBLE, Status.INFEASIBLE):
                accepted = limit.call(partial(_by_longest, result, draft))
        except Undecided as failure:
            result = replace(result, status=failure.status, reason=str(failure))
        case = folder.add(accepted.digest if accepted else None)
    proof = accepted.certificate.reason if accepted and result.solution else result.proof
    return Proved(replace(result, proof=proof, solve_seconds=limit.spent), accepted, case)


def _by_longest(result: Longest, case: Path) -> Accepted:
    if result.steps is None:
        return _write(case, Certificate(result.puzzle, CutOff.kind, CutOff()))
    longer = Maze(result.puzzle.rows, result.steps + 2)
    if not (bound := quick_reason(longer) or result.proof or length_bound(longer)):
        raise Undecided(f"there is a path of more than {result.steps} steps", Status.ERROR)
    return _write(case, Certificate(result.puzzle, LONGEST, bound), result.solution)


def _by_quick_reason(puzzle: AnyPuzzle, case: Path) -> Accepted | None:
    reason = quick_reason(puzzle)
    return None if reason is None else _write(case, Certificate(puzzle, reason.kind, reason))


def _by_result(result: AnyResult, case: Path) -> Accepted:
    if result.status is Status.INFEASIBLE:
        puzzle = result.puzzle
        reason = slow_reason(puzzle)
        if isinstance(puzzle, Maze):
            with suppress(Undecided):
                reason = length_bound(puzzle)
        return _write(case, Certificate(puzzle, reason.kind if reason else PROOF, reason))
    if result.solution is None:
        raise Undecided("it says YES with no solution to certify", Status.UNSUPPORTED)
    return _write(case, Certificate(result.puzzle, SOLUTION), result.solution)


def _write(case: Path, certificate: Certificate, solution: Solution | None = None) -> Accepted:
    try:
        with trying_to("write", case.parent):
            return write_case(case, certificate, solution)
    except TooLarge as cause:
        raise Undecided(f"its certificate would be too large to audit: {cause}") from None
    except Refused as cause:
        raise Undecided(f"its certificate fails the audit: {cause}", Status.ERROR) from None
