"""Checking a program that chooses its own cases, on those that it shows."""

from dataclasses import replace

from tempter.checking.problems.grid import P
from tempter.judge.exam import Failure, Sitting
from tempter.judge.explaining import accused
from tempter.judge.report import Remedy, Report
from tempter.puzzles.errors import Unclear
from tempter.puzzles.judging import Verdict, judge_output

_COVERED = "cases of its own choosing"


def report_on_own_cases(sitting: Sitting[P], blank: Report) -> Report:
    """An invalid answer is wrong whoever chose the case. Valid ones prove too little to accept."""
    exam, format = sitting.exam, sitting.subject.format.one_case_a_run()
    valid: set[P] = set()
    invalid: list[Failure[P]] = []
    for asked in exam.each_size(format):
        trial = sitting.trial([asked])
        if shown := exam.shown(format, asked, trial.output):
            batch = exam.batch([shown])
            _, mistake = judge_output(format, batch.cases, batch.solvable, trial.output)
            if mistake is None:
                valid.add(shown)
            elif mistake.verdict is Verdict.WRONG_ANSWER and not isinstance(mistake.error, Unclear):
                invalid.append(Failure(batch, mistake, trial))
    count = len(valid)
    report = replace(blank, covered={_COVERED: count}, yes=count, distinct=count)
    # A hole that is written into the program may lie off the smaller boards.
    least = min((case.height for case in valid), default=0)
    if counting := [each for each in invalid if each.batch.cases[0].height >= least]:
        warning = "it chooses its own case, so it was judged on the one that it shows"
        return accused(sitting, counting[0], replace(report, warnings=[*report.warnings, warning]))
    message = f"it chooses its own case, so it cannot be tested: {_how_little(valid)}"
    return replace(report, verdict=Verdict.UNSUPPORTED, message=message, remedy=Remedy.CONVENTION)


def _how_little(valid: set[P]) -> str:
    sides = ", ".join(map(str, sorted({case.height for case in valid})))
    if not valid:
        return "its labels do not show which cells make a tile"
    if len(valid) == 1:
        return f"its one tiling, of side {sides}, is valid"
    return f"the {len(valid)} tilings that it showed, of side {sides}, are valid"
