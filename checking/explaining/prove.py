"""Answering a puzzle with a certificate: a reason, a solution or a proof."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tempter.checking.certificates.audit import Accepted
from tempter.checking.certificates.format import PROOF, SOLUTION, Certificate
from tempter.checking.certificates.refusal import Refused, TooLarge
from tempter.checking.explaining.allowance import Allowance
from tempter.checking.explaining.finding import quick_reason, slow_reason
from tempter.checking.explaining.storing import Folder, write_case
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.interface import AnyResult, AnySolver, Limits, Result, Status, Undecided

_NO_SOLVER = "reasons"
"""Stands for the solver's name in a result that needed none."""


@dataclass(frozen=True)
class Proved:
    result: AnyResult
    """YES or NO only if its certificate has passed an audit."""
    accepted: Accepted | None = None
    case: Path | None = None


def prove(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits, folder: Folder) -> Proved:
    """Add the puzzle to the folder as its next case. The limit covers all the work on it."""
    allowance = Allowance(limits)
    result, accepted = Result(puzzle, Status.INFEASIBLE, solver=_NO_SOLVER), None
    with folder.draft() as draft:
        try:
            # Reasons come first: a solver can take for ever over what a colouring shows at once.
            accepted = allowance.call(partial(_by_quick_reason, puzzle, draft))
            if accepted is None:
                result = replace(result, solver=solver.name)
                result = allowance.solve(solver, puzzle)
                if result.status in (Status.FEASIBLE, Status.INFEASIBLE):
                    accepted = allowance.call(partial(_by_result, result, draft))
        except Undecided as failure:
            result = Result(puzzle, failure.status, None, result.solver, str(failure))
        case = folder.add(accepted.digest if accepted else None)
    return Proved(replace(result, build_seconds=0.0, solve_seconds=allowance.spent), accepted, case)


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


def _written(case: Path, certificate: Certificate, solution: object = None) -> Accepted:
    try:
        return write_case(case, certificate, solution)
    except TooLarge as cause:
        raise Undecided(f"its certificate would be too large to audit: {cause}") from None
    except Refused as cause:
        raise Undecided(f"its certificate fails the audit: {cause}", Status.ERROR) from None
