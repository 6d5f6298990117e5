"""`tempter demo`."""

import click

from tempter.api.solving import solve
from tempter.api.testing import crosscheck
from tempter.checking.problems import find_problem
from tempter.cli import disagreements
from tempter.cli.console import Exit, draw, progress, say
from tempter.cli.crosscheck import print_summary
from tempter.puzzles.drawing import picture
from tempter.puzzles.formats import find_format
from tempter.puzzles.grid import AnyPuzzle

_CASES = 150
_SEED = 1
_TOUR = {
    "maze": ("Is there a path from S to D of exactly T steps, using no cell twice?", "backtrack"),
    "board": ("Cover the board, all but its hole, with L-trominoes.", "recursive"),
}


@click.command("demo")
def command() -> Exit:
    """Solve the samples with a model and with the reference, then cross-check the solvers.

    \b
    Example:
      tempter demo
    """
    codes = []
    for kind, (question, reference) in _TOUR.items():
        say(f"== The {kind}: {question}\n")
        codes += [_show_sample(sample, reference) for sample in find_problem(kind).samples()]
        codes.append(_crosscheck(kind))
    say("Next, test a model or a program of your own:")
    say("    tempter crosscheck maze --budget 10 --solver model.py:encode")
    say("    tempter check maze solution.cpp")
    return Exit.worst(codes)


def _show_sample(sample: AnyPuzzle, reference: str) -> Exit:
    say(find_format(sample.kind).write_case(sample))
    results = [solve(sample, solver, time_limit=10) for solver in ("cpsat", reference)]
    for result in results:
        say(f"{result.solver}: {result.answer} in {result.seconds * 1000:.1f} ms {result.reason}")
    say()
    if solution := results[0].solution:
        draw(picture(sample, solution))
    differ = {result.answer for result in results} == {"YES", "NO"}
    return Exit.worst([*(Exit.of(result.status) for result in results), *[Exit.WRONG] * differ])


def _crosscheck(kind: str) -> Exit:
    names = "cpsat", "sat", "backtrack"
    solvers = " ".join(f"--solver {name}" for name in names)
    say(f"$ tempter crosscheck {kind} --random {_CASES} --seed {_SEED} {solvers}\n")
    with progress("Solving", _CASES, "cases") as advance:
        report = crosscheck(
            kind, names, random=_CASES, seed=_SEED, progress=lambda done, _: advance(done)
        )
    print_summary(report)
    say()
    return disagreements.exit_code(report)
