"""A cross-check in which the thing under test is a SAT solver, and the cases are formulas."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from tempter.checking.crosscheck.findings import Disagreement
from tempter.checking.crosscheck.panel import Panel
from tempter.checking.crosscheck.report import Crosscheck
from tempter.checking.formulas.asking import Failure, Outcome
from tempter.checking.formulas.formula import REFERENCE, Formula
from tempter.checking.formulas.trial import Findings, Round, Trial
from tempter.checking.problems.grid import AnyGridProblem, Record
from tempter.puzzles.errors import InputError
from tempter.solvers import registry
from tempter.solvers.interface import Limits, Status
from tempter.solvers.model_solver import ModelSolver

_CLAUSES_OF_A_TINY_FORMULA = 50


def trials_for(panel: Panel, kind: AnyGridProblem) -> list[Trial]:
    """One for each of the user's engines, if the user has brought nothing else to test."""
    ours = registry.built_in(kind.name)
    if panel.question != "answers" or any(
        registry.split(solver.name)[0] not in ours for solver in panel.solvers
    ):
        return []
    return list(filter(None, (Trial.of(solver, panel.limits) for solver in panel.solvers)))


def search_engines(
    trials: Sequence[Trial],
    kind: AnyGridProblem,
    budget: float,
    seed: int,
    max_side: int | None,
    progress: Callable[[float], None] = lambda seconds: None,
) -> Crosscheck:
    """Give each an equal share of the budget."""
    share, found = budget / len(trials), dict[str, Findings]()
    for trial in trials:
        found[trial.solver] = trial.search(
            kind, share, seed, max_side, lambda seconds: progress(len(found) * share + seconds)
        )
    return _report(found, _is_too_hard)


def check_formula(trials: Sequence[Trial], formula: Formula) -> Crosscheck:
    """Give each this one formula, and reduce it for any that fails."""
    if not trials:
        raise InputError("a formula is for a SAT program of yours, as in sat:engine=./mine")
    return _report(
        {trial.solver: trial.on_formula(formula) for trial in trials}, lambda sent: False
    )


def formula_behind(found: Disagreement, limits: Limits) -> Failure | None:
    """If a SAT program is the suspect on a puzzle, the puzzle's formula, reduced."""
    kind, suspect = found.puzzle.kind, found.suspects[0]
    if registry.split(suspect)[0] not in registry.built_in(kind):
        return None
    solver = registry.find(kind, suspect)
    if not (isinstance(solver, ModelSolver) and (trial := Trial.of(solver, limits))):
        return None
    encoding, _ = solver.build(found.puzzle)
    return trial.on_formula(tuple(map(tuple, encoding.problem.clauses))).failure


def _is_too_hard(sent: Round) -> bool:
    """A search rises until the solver is out of its depth. Only a tiny formula must be answered."""
    return sent.clauses > _CLAUSES_OF_A_TINY_FORMULA


def _report(found: Mapping[str, Findings], is_excused: Callable[[Round], bool]) -> Crosscheck:
    rounds = [each for findings in found.values() for each in findings.rounds]
    failures = [findings.failure for findings in found.values() if findings.failure]
    totals = Counter(map(_status, rounds))
    unknown = sum(each.outcome is Outcome.UNANSWERED and not is_excused(each) for each in rounds)
    return Crosscheck(
        cases=len(rounds),
        distinct=len({each.digest for each in rounds}),
        yes=totals[Status.FEASIBLE],
        no=totals[Status.INFEASIBLE],
        unknown=unknown,
        disputed=len(failures),
        disagreements=(),
        solvers={name: _amounts(findings.rounds) for name, findings in found.items()},
        notes=list(_notes(rounds, totals[Status.UNKNOWN] - unknown)),
        hardness=[row for name, each in found.items() for row in _by_hardness(name, each.rounds)],
        formulas=failures,
    )


def _status(sent: Round) -> Status:
    if sent.outcome is Outcome.RIGHT:
        return Status.FEASIBLE if sent.satisfiable else Status.INFEASIBLE
    return Status.UNKNOWN if sent.outcome is Outcome.UNANSWERED else Status.ERROR


def _amounts(rounds: Sequence[Round]) -> dict[str, float]:
    seconds = sum(each.seconds for each in rounds)
    return {**Counter(str(_status(each)) for each in rounds), "seconds": seconds}


def _notes(rounds: Sequence[Round], too_hard: int) -> Iterator[str]:
    answered = [each.conflicts for each in rounds if each.outcome is Outcome.RIGHT]
    if answered:
        yield (
            "The cases were formulas. Hardness is the number of conflicts that "
            f"{REFERENCE} needs, and the hardest that was answered had {max(answered):,}."
        )
    if bare := sum(each.lacks_model for each in rounds):
        yield f"{bare:,} answers came with no model, so only their verdict was checked."
    if too_hard:
        yield f"{too_hard:,} of the larger ones got no answer within a limit, which is no fault."


def _by_hardness(solver: str, rounds: Sequence[Round]) -> Iterator[Record]:
    """A row for no conflict, for 1 to 9, for 10 to 99, and so on."""

    def least(sent: Round) -> int:
        return sent.conflicts and int(10 ** (len(str(sent.conflicts)) - 1))

    for low, group in groupby(sorted(rounds, key=least), least):
        band = list(group)
        satisfiable = sum(each.satisfiable for each in band)
        yield {
            "solver": solver,
            "conflicts": f"{low:,} to {10 * low - 1:,}" if low else "0",
            "sat": satisfiable,
            "unsat": len(band) - satisfiable,
            "unanswered": sum(each.outcome is Outcome.UNANSWERED for each in band),
            "variables": max(each.variables for each in band),
            "clauses": max(each.clauses for each in band),
            "slowest": round(max(each.seconds for each in band), 3),
        }
