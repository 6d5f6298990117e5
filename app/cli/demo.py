"""`tempter demo`."""

import click

from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.crosscheck.contest import Crosschecker
from tempter.checking.crosscheck.convening import convene
from tempter.checking.crosscheck.panel import Panel
from tempter.checking.problems.lookup import find_problem
from tempter.checking.search.sources import Generated
from tempter.cli import disagreements
from tempter.cli.console import Exit, draw, progress, say
from tempter.cli.crosscheck import print_summary
from tempter.puzzles.formats import find_format
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.picture import picture
from tempter.solvers.interface import Limits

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
        panel = convene(find_problem(kind), ["cpsat", reference], Limits(10))
        codes += [_show_sample(panel, sample) for sample in find_problem(kind).samples()]
        codes.append(_crosscheck(kind))
    say("Next, test a model or a program of your own:")
    say("    tempter crosscheck maze --budget 10 --solver model.py:encode")
    say("    tempter check maze solution.cpp")
    return Exit.worst(codes)


def _show_sample(panel: Panel, sample: AnyPuzzle) -> Exit:
    say(find_format(sample.kind).write_case(sample))
    opinions = panel.ask(sample)
    for result, *_ in opinions:
        say(f"{result.solver}: {result.answer} in {result.seconds * 1000:.1f} ms {result.reason}")
    say()
    if solution := opinions[0].result.solution:
        draw(picture(sample, solution))
    codes = [Exit.of(result.status) for result, *_ in opinions]
    return Exit.worst([*codes, *(Exit.WRONG for _ in panel.disagreements(opinions))])


def _crosscheck(kind: str) -> Exit:
    names = "cpsat", "sat", "backtrack"
    solvers = " ".join(f"--solver {name}" for name in names)
    say(f"$ tempter crosscheck {kind} --random {_CASES} --seed {_SEED} {solvers}\n")
    cases = find_problem(kind)
    source = Generated(cases, _CASES, _SEED, cases.default_side)
    checker = Crosschecker(convene(find_problem(kind), names, Limits(10)), cases, source)
    with progress("Solving", _CASES, "cases") as advance:
        report = checker.run(Campaign(), {}, advance)
    print_summary(report, source)
    say()
    return disagreements.exit_code(report)
