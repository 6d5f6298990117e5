"""Answering a puzzle with a certificate: a reason, a solution or a proof."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tempter.audit import Refused, TooLarge
from tempter.audit.certificates import Accepted
from tempter.audit.format import PROOF, SOLUTION, Certificate
from tempter.proofs.finding import quick_reason, slow_reason
from tempter.proofs.shared_limit import SharedLimit
from tempter.proofs.storing import Folder, write_case
from tempter.puzzles.errors import trying_to
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided

_NO_SOLVER = "reasons"
"""Stands for the solver's name in a result that needed none."""


@dataclass(frozen=True)
class Proved:
    """A case's answer, and its certificate if it has one."""

    result: AnyResult
    """YES or NO only if its certificate has passed an audit."""
    accepted: Accepted | None = None
    case: Path | None = None


def prove(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits, folder: Folder) -> Proved:
    """Add the puzzle to the folder as its next case. The limit covers all the work on it."""
    limit = SharedLimit(limits)
    result, accepted = Result(puzzle, Status.INFEASIBLE, solver=_NO_SOLVER), None
    with folder.draft() as draft:
        try:
            # Reasons come first: a solver can take for ever over what a colouring shows at once.
            accepted = limit.call(partial(_by_quick_reason, puzzle, draft))
            if accepted is None:
                result = replace(result, solver=solver.name)
                result = limit.solve(solver, puzzle)
                if result.status in (Status.FEASIBLE, Status.INFEASIBLE):
                    accepted = limit.call(partial(_by_result, result, draft))
        except Undecided as failure:
            result = failure.as_result(puzzle, result.solver)
        case = folder.add(accepted.digest if accepted else None)
    return Proved(replace(result, build_seconds=0.0, solve_seconds=limit.spent), accepted, case)


def _by_quick_reason(puzzle: AnyPuzzle, case: Path) -> Accepted | None:
    reason = quick_reason(puzzle)
    return None if reason is None else _written(case, Certificate(puzzle, reason.kind, reason))


def _by_result(result: AnyResult, case: Path) -> Accepted:
    if result.status is Status.INFEASIBLE:
        reason = slow_reason(result.puzzle)
        return _written(case, Certificate(result.puzzle, reason.kind if reason else PROOF, reason))
    if result.solution is None:
        raise Undecided("it says YES with no solution to certify", Status.UNSUPPORTED)
    return _written(case, Certificate(result.puzzle, SOLUTION), result.solution)


def _written(case: Path, certificate: Certificate, solution: Solution | None = None) -> Accepted:
    try:
        with trying_to("write", case.parent):
            return write_case(case, certificate, solution)
    except TooLarge as cause:
        raise Undecided(f"its certificate would be too large to audit: {cause}") from None
    except Refused as cause:
        raise Undecided(f"its certificate fails the audit: {cause}", Status.ERROR) from None
