"""Turning a run on puzzles into one on formulas, where the thing under test is a SAT program."""

from dataclasses import replace

from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.problems.grid import GridProblem
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.loop import run_tests
from tempter.checking.search.report import Crosscheck
from tempter.checking.search.sources import Listed
from tempter.checking.search.tester import Tester
from tempter.puzzles.errors import InputError
from tempter.solvers.base import AnySolver
from tempter.solvers.model_solver import ModelSolver

_MESSAGES = {
    Fault.WRONG_NO: "{} said UNSATISFIABLE, but the formula has a model",
    Fault.WRONG_YES: "{} said SATISFIABLE, but CaDiCaL refutes the formula",
}


def on_formulas(tester: Tester, required: bool = False) -> Tester | None:
    """Return a tester of the SAT programs themselves, if each of its solvers only runs one."""
    if not all(map(_has_a_program, tester.solvers)):
        if required:
            raise InputError("a formula is only for SAT programs of yours, as in sat:engine=./mine")
        return None

    from tempter.checking.problems.formulas import Formulas, SatProgramSolver  # It loads PySAT.

    problem = (
        Formulas(tester.problem) if isinstance(tester.problem, GridProblem) else tester.problem
    )
    programs = list(map(SatProgramSolver, tester.solvers))
    return replace(
        tester, problem=problem, solvers=programs, references=list(problem.find_references())
    )


def restate(report: Crosscheck) -> Crosscheck:
    """Return a report on formulas in the words of SAT solving, with how hard the formulas were."""
    from tempter.checking.problems.formulas import by_hardness

    def restated(found: Counterexample) -> Counterexample:
        program = found.suspects[0].removeprefix("sat:engine=")
        message = _MESSAGES.get(found.fault, "").format(program)
        again = "" if found.repeats_alone else " (it does not happen every time)"
        return replace(found, message=message + again if message else found.message)

    rows = [each for each in report.measurements if each["solver"] != "CaDiCaL"]
    formulas = list(map(restated, report.disagreements))
    return replace(
        report,
        disagreements=(),
        formulas=formulas,
        hardness=list(by_hardness(rows)),
        measurements=(),
    )


def add_formula(found: Counterexample, tester: Tester) -> Counterexample:
    """Return it with the puzzle's formula, reduced, if its suspect's engine is a SAT program."""
    suspect = next((each for each in tester.solvers if each.name == found.suspects[0]), None)
    if not isinstance(suspect, ModelSolver):
        return found
    limits = tester.tiny_limits or tester.limits
    alone = on_formulas(Tester(tester.problem, [suspect], (), limits))
    if not alone:
        return found

    from tempter.checking.problems.formula_generator import Formula

    encoding, _ = suspect.build(found.case)
    source = Listed(alone.problem, [Formula(tuple(map(tuple, encoding.problem.clauses)))])
    formulas = restate(run_tests(alone, source, Campaign())).formulas
    return replace(found, formula=formulas[0] if formulas else None)


def _has_a_program(solver: AnySolver) -> bool:
    return isinstance(solver, ModelSolver) and bool(solver.engine and solver.engine.find_program())
