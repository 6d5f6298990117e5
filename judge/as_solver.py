"""A program behind the solver interface, for `crosscheck` and `compare`."""

from dataclasses import replace

from tempter.judge.execution.program import Program, build
from tempter.judge.feeding import Convention
from tempter.judge.subjects import ProgramSubject
from tempter.puzzles.errors import BadFormat
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided, out_of_time

_STACK_MEGABYTES = 128


class ProgramSolver(BaseSolver[AnyPuzzle, Solution]):
    """A maze program's YES comes with no path, so it is a claim and not a proof."""

    abilities = Ability.DELEGATE | Ability.CLAIM

    def __init__(self, program: Program, convention: Convention) -> None:
        self.name, self.program, self.convention = program.name, program, convention
        self.format = convention.format

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        """A program is asked only what its format can say."""
        return None if self.format.asks(puzzle) else "its judge would not ask that"

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        """Run the program on this one case, and read its answer."""
        command = replace(build(self.program).within(_STACK_MEGABYTES), by_the_clock=True)
        subject = ProgramSubject[AnyPuzzle](command, self.convention)
        done = subject.run([puzzle], limits.start().remaining)
        if done.timed_out and not self.convention.endless:
            raise out_of_time(limits.seconds)
        if done.code != 0 and not self.convention.endless:
            raise Undecided(done.ending, Status.ERROR)
        output = self.format.output_lines(done.output)
        answer = self.format.read_answer(puzzle, output)
        self.format.drop_farewell(output)
        if output or (done.flooded and not self.convention.endless):
            raise BadFormat("the output goes on after the answer")
        if answer is True:
            return Result(puzzle, Status.FEASIBLE, solve_seconds=done.wall_seconds)
        result = Result.of(puzzle, None if answer is False else answer)
        return replace(result, solve_seconds=done.wall_seconds)
