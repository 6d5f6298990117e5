"""From a shrunk failure to its report: the confirmed answer, and the likely cause."""

from dataclasses import replace

from tempter.checking.problems.grid import GridProblem, P
from tempter.judge.exam import Failure, Sitting
from tempter.judge.report import Counterexample, Report
from tempter.puzzles.grid import Solution
from tempter.puzzles.judging import Verdict
from tempter.solvers.interface import Status, Undecided

_KEPT_OF_OUTPUT = 1 << 16
_LONGEST_SEQUENCE_TO_CONFIRM = 8
_DIAGNOSABLE = Verdict.WRONG_ANSWER, Verdict.BAD_FORMAT, Verdict.CRASH


def explained(sitting: Sitting[P], failure: Failure[P], report: Report) -> Report:
    """The report with the failure in it, and its likely cause if there is one."""
    report = accused(sitting, failure, report)
    if report.verdict not in _DIAGNOSABLE:
        return report
    return replace(report, likely_cause=sitting.exam.likely_cause(sitting, failure))


def accused(sitting: Sitting[P], failure: Failure[P], report: Report) -> Report:
    """The report with the failure in it. Nobody is accused on the word of one solver."""
    verdict, message = failure.mistake.verdict, failure.mistake.message
    try:
        example = _counterexample(sitting, failure)
    except Undecided as doubt:
        if doubt.status is Status.ERROR:
            raise
        return replace(report, verdict=Verdict.UNSUPPORTED, message=f"{message}, but {doubt}")
    return replace(report, verdict=verdict, message=message, counterexample=example)


def _counterexample(sitting: Sitting[P], failure: Failure[P]) -> Counterexample:
    cases, solvable, mistake = failure.batch.cases, failure.batch.solvable, failure.mistake
    kind, format = sitting.exam.kind, sitting.subject.format
    at = len(cases) - 1 if mistake.case is None else mistake.case
    confirmed = range(len(cases)) if len(cases) <= _LONGEST_SEQUENCE_TO_CONFIRM else [at]
    solutions = {each: _confirmed(kind, cases[each], solvable[each]) for each in confirmed}
    answers = ["YES\n" if each else "NO\n" for each in solvable]
    for index, solution in solutions.items():
        answers[index] = format.write_answer(cases[index], solution)
    drawn = mistake.offered if mistake.offered is not None or mistake.cells else solutions[at]
    texts = format.write(cases), "".join(answers), failure.trial.output[:_KEPT_OF_OUTPUT]
    return Counterexample(*texts, cases[at], solvable[at], drawn, mistake.cells)


def _confirmed(kind: GridProblem[P], case: P, solvable: bool) -> Solution | None:
    """A second solver's solution. Raises Undecided unless it agrees with the oracle."""
    result = kind.second_opinion(case)
    if result.answer == "UNKNOWN":
        raise Undecided(f"no second solver could confirm the answer ({result.reason})")
    if (result.answer == "YES") != solvable:
        raise Undecided(f"tempter's own solvers disagree about {result.puzzle}", Status.ERROR)
    return result.solution
