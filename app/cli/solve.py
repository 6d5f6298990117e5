"""`tempter solve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tempter.cli import options, outputs
from tempter.cli.answers import Answers
from tempter.cli.console import Exit, draw, note, progress, write
from tempter.puzzles.drawing import picture
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.solvers import registry, run
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided

if TYPE_CHECKING:
    from tempter.solvers.longest import Longest

R = TypeVar("R", bound=AnyResult)


@click.command("solve", cls=outputs.Writing)
@options.cases_input
@options.solver(registry.AUTO)
@options.time_limit()
@options.as_json
@click.option("--show", is_flag=True, help="Draw each case in the terminal.")
@click.option("--svg", type=outputs.PAGE, help="Draw the cases into this file.")
@click.option("--explain", is_flag=True, help="Say why the answer is NO.")
@click.option("--all", "every", is_flag=True, help="List every solution.")
@click.option("--limit", type=options.number, metavar="N", help="With --all, stop after N.")
@click.option("--up-to-symmetry", is_flag=True, help="With --all, skip turned and flipped copies.")
@click.option("--longest", is_flag=True, help="Ignore T, and print a maze's longest length.")
def command(
    solver: str,
    limits: Limits,
    as_json: bool,
    show: bool,
    svg: Path | None,
    explain: bool,
    every: bool,
    limit: int | None,
    up_to_symmetry: bool,
    longest: bool,
    **source: Any,
) -> Exit:
    """Answer the cases in FILE, or on standard input, as the judge wants.

    A case that hits a limit prints UNKNOWN, never NO.

    \b
    Examples:
      tempter solve maze examples/maze.in --show --explain
      tempter solve maze examples/maze.in --longest --time-limit 10
      tempter solve board examples/board.in --solver cpsat --svg tiling.svg
    """
    if limit and not every:
        raise InputError("--limit only means something with --all")
    if up_to_symmetry and not every:
        raise InputError("--up-to-symmetry only means something with --all")
    if every and explain:
        raise InputError("--explain does not go with --all: run them one after the other")
    if longest and (every or explain):
        raise InputError(f"--longest does not go with {'--all' if every else '--explain'}")
    if longest and source["kind"] != Maze.kind:
        raise InputError("--longest is for mazes: a board has no path")
    if every and solver == registry.AUTO:
        solver = registry.for_listing(source["kind"], solver)
        note(f"auto used {solver}")
    chosen = registry.find(source["kind"], solver)
    announced = {chosen.name}

    def announce(case: int, result: R) -> R:
        if result.solver not in announced:
            announced.add(result.solver)
            note(f"{chosen.name} used {result.solver}, first on case {case}")
        return result

    with options.open_cases(**source) as (judge_format, cases):
        answers = Answers(judge_format, as_json, show, svg)
        try:
            for case, puzzle in enumerate(cases, 1):
                if every:
                    _list_solutions(chosen, case, puzzle, limits, limit, up_to_symmetry, answers)
                elif longest and isinstance(puzzle, Maze):
                    found = _find_longest(chosen, case, puzzle, limits, answers)
                    answers.print_longest(case, announce(case, found))
                else:
                    result = announce(case, _solve(chosen, case, puzzle, limits))
                    _print(case, result, limits, answers, explain)
        finally:
            answers.finish()
    return answers.code


def _solve(solver: AnySolver, case: int, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
    with progress(f"Solving case {case}"):
        return run.solve(solver, puzzle, limits)


def _find_longest(
    solver: AnySolver, case: int, maze: Maze, limits: Limits, answers: Answers
) -> "Longest":
    """Find the longest path. On Ctrl-C, print the best path and bound so far."""
    from tempter.solvers.longest import LongestSearch

    search = LongestSearch(solver, maze, limits)
    try:
        with progress(f"Solving case {case}") as advance:
            search.watch = lambda best: advance(0, f": {max(best.steps, 0)} to {best.bound} steps")
            return search.run()
    except KeyboardInterrupt:
        answers.print_longest(case, search.interrupted())
        raise


def _print(case: int, result: AnyResult, limits: Limits, answers: Answers, explain: bool) -> None:
    if not (explain and result.status is Status.INFEASIBLE):
        answers.print(case, result)
        return

    from tempter.proofs import explanation

    with progress(f"Explaining case {case}"):
        why = explanation.explain(result.puzzle, limits)
    if why.refutation is not None:
        answers.fault(case, f"{result.solver} said NO, but there is a verified solution")
        result = why.refutation
    answers.print(case, result, explanation=why.text)
    if not answers.as_json:
        write(why.text + "\n")
        if why.picture and not (answers.show and why.picture == picture(result.puzzle, None)):
            draw(why.picture)


def _list_solutions(
    solver: AnySolver,
    case: int,
    puzzle: AnyPuzzle,
    limits: Limits,
    most: int | None,
    up_to_symmetry: bool,
    answers: Answers,
) -> None:
    if case > 1 and not answers.as_json:
        write("\n")
    clock, found, ending = limits.start(), 0, "finished: that is all of them"
    try:
        # One more than is wanted shows whether the list is whole.
        solutions = run.solutions(solver, puzzle, limits, most and most + 1, up_to_symmetry)
        while True:
            with progress(f"Solving case {case}: {found:,} found"):
                solution = next(solutions, None)
            if solution is None:
                break
            if found == most:
                ending = "not finished: there are more"
                continue
            found += 1
            result = Result(puzzle, Status.FEASIBLE, solution, solver.name, "", 0.0, clock.elapsed)
            answers.print_listed(case, result, found)
        if not found:
            answers.print_listed(case, Result(puzzle, Status.INFEASIBLE, solver=solver.name), 1)
    except Undecided as failure:
        ending = "not finished: there may be more"
        cut_short = Result(puzzle, failure.status, None, solver.name, str(failure))
        answers.print_listed(case, cut_short, found + 1)
    noun = "solution" if found == 1 else "solutions"
    note(f"case {case}: {found:,} {noun}; {ending}")
