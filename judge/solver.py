"""A program behind the solver interface, for `crosscheck` and `compare`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tempter.checking.problems.grid import AnyGridProblem
from tempter.judge.checker import Checker, plan_for
from tempter.judge.execution.program import Program, confine
from tempter.judge.execution.submissions import find_programs
from tempter.judge.plan import ProgramSession
from tempter.judge.report import FormatOptions
from tempter.puzzles.errors import BadFormat, InputError
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.puzzles.text import Notify
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided, out_of_time

_MEGABYTES = 128


class ProgramSolver(BaseSolver[AnyPuzzle, Solution]):
    """A program as a solver. A maze program's YES has no path, so it is only a claim."""

    abilities = Ability.DELEGATE | Ability.CLAIM

    def __init__(self, session: ProgramSession[AnyPuzzle]) -> None:
        self.name, self.format = session.program.name, session.format
        self.files, self.session = list(session.program.helpers), session

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        """Decline what its format cannot say."""
        return None if self.format.asks(puzzle) else "its judge would not ask that"

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        """Run the program on this one case, and read its answer."""
        session, is_endless = self.session, self.session.convention.endless
        done = session.run([puzzle], limits.start().remaining, by_the_clock=True)
        if not done.ended_well and (obstacle := session.obstacle(done)):
            raise Undecided(str(obstacle), Status.UNSUPPORTED)
        if done.timed_out and not is_endless:
            raise out_of_time(limits.seconds)
        if done.code != 0 and not is_endless:
            raise Undecided(session.describe_ending(done), Status.ERROR)
        output = self.format.output_lines(done.output)
        answer = self.format.read_answer(puzzle, output)
        self.format.drop_farewell(output)
        if output or (done.flooded and not is_endless):
            raise BadFormat("the output goes on after the answer")
        if answer is True:
            return Result(puzzle, Status.FEASIBLE, solve_seconds=done.wall_seconds)
        result = Result.of(puzzle, None if answer is False else answer)
        return replace(result, solve_seconds=done.wall_seconds)


def program_solvers(
    problem: AnyGridProblem,
    files: Sequence[str],
    commands: Sequence[str],
    *,
    format: str | None = None,
    template: str | None = None,
    sandbox: bool | None = None,
    notify: Notify,
) -> list[ProgramSolver]:
    """Build the programs in these files, and then these command lines, and return them as solvers.

    `sandbox` is the user's choice, or None for the default. Raises InputError if one cannot be run.
    """
    programs = [each for file in files for each in find_programs([Path(file)], False)[0]]
    programs += map(Program.from_command, commands)
    if not programs:
        return []
    checker = Checker.with_options(
        plan_for(problem), FormatOptions(format, template), megabytes=_MEGABYTES
    )
    confined = confine(programs, sandbox, may_go_without=True, notify=notify)
    return [_as_solver(checker, program, notify) for program in confined]


def _as_solver(checker: Checker[AnyPuzzle], program: Program, notify: Notify) -> ProgramSolver:
    if re.search(rb"\bEncoding\(|def declines\b", program.content):
        raise InputError(f"say which solver in the file is meant, as in {program.name}:NAME")
    session, report = checker.prepare(program)
    if session is None:
        hint = f". If it holds a model, name that, as in {program.name}:NAME"
        cause = f"{report.message}{hint}" if b"tempter" in program.content else report.message
        raise InputError(f"{program.name}: {report.verdict}: {cause}")
    for remark in filter(None, [report.convention, *report.adjustments]):
        notify(f"{program.name}: {remark}")
    return ProgramSolver(session)
