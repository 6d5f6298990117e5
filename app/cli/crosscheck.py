"""`tempter crosscheck`."""

from typing import Any

import click

from tempter.checking.crosscheck.findings import Question
from tempter.checking.crosscheck.report import LOSS, Crosscheck
from tempter.checking.search.sources import Exhaustive, Source
from tempter.cli import contest, disagreements, formulas, outputs
from tempter.cli.console import Exit, say, write_json
from tempter.puzzles.errors import InputError
from tempter.reports.table import Table

_TOTALS = (
    "cases",
    "distinct",
    "yes",
    "no",
    "unknown",
    "disputed",
    "crashes",
    "shared",
    "notes",
    "shortfall",
)


@click.command("crosscheck", cls=outputs.Writing)
@contest.arguments
@click.option(
    "--budget",
    type=click.FloatRange(0, 10**6, min_open=True),
    metavar="SECONDS",
    help="Search for a disagreement this long, guided by your code.",
)
@click.option("--solutions", is_flag=True, help="Compare whole sets of solutions.")
@click.option("--counts", is_flag=True, help="Compare the numbers of solutions.")
@click.option(
    "--up-to-symmetry",
    is_flag=True,
    help="Compare solutions, taking those that a symmetry exchanges as one.",
)
def command(budget: float | None, solutions: bool, counts: bool, **given: Any) -> Exit:
    """Run solvers against each other, shrink a case on which they differ, and name the line.

    Every solution is verified. A solver of yours meets one that shares no code with it.

    \b
    Examples:
      tempter crosscheck maze --budget 10 --solver examples/own_model.py:encode
      tempter crosscheck maze --budget 30 --solver sat:engine=./my_sat_solver
      tempter crosscheck maze --random 200 --seed 1
      tempter crosscheck board examples/regions.in --solver dlx --solver sat --solutions
      tempter crosscheck maze --exhaustive 3x3 --solver sat --jobs 2 --journal run.db
    """
    if solutions and counts:
        raise InputError("--solutions compares the counts too: give only one of the two")
    lists = solutions or given["up_to_symmetry"]
    question: Question = "counts" if counts else "solutions" if lists else "answers"
    match = contest.Contest(question=question, **given)
    report, source = _run(match, budget)
    if not match.as_json:
        print_summary(report, source)
    found = [disagreements.present(match, each, match.as_json) for each in report.disagreements]
    found += [formulas.present(match, each, match.as_json) for each in report.formulas]
    lost = [disagreements.present(match, each, match.as_json, LOSS) for each in report.lost]
    if match.as_json:
        totals = {name: vars(report)[name] for name in _TOTALS}
        lists_of = {"solvers": _table(report).rows, "disagreements": found, "lost": lost}
        lists_of["hardness"] = report.hardness
        write_json(totals | lists_of | {"uncovered": [each._asdict() for each in report.uncovered]})
    return disagreements.exit_code(report)


def _run(match: contest.Contest, budget: float | None) -> tuple[Crosscheck, Source | None]:
    if budget:
        return match.search(budget), None
    if match.file and match.file.lower().endswith(".cnf"):
        return match.on_formula(match.file), None
    return match.run()


def print_summary(report: Crosscheck, source: Source | None) -> None:
    """The table of solvers, the totals, and what they mean."""
    from tempter.reports.terminal import print_table

    print_table(_table(report))
    if report.hardness:
        say()
        print_table(Table(report.hardness))
    say(f"\n{report.summary}")
    if isinstance(source, Exhaustive) and not report.crashes:
        skipped = source.total - report.cases
        copies = f", {skipped:,} of them as symmetric copies of one that was run" if skipped else ""
        say(f"Covered {source.describe()}{copies}.")
    for conclusion in report.conclusions():
        say(conclusion)


def _table(report: Crosscheck) -> Table:
    columns = {"yes": "feasible", "no": "infeasible", "unknown": "unknown"}
    columns |= {"declined": "unsupported", "errors": "error"}
    return Table(
        [
            {"solver": name}
            | {column: amounts.get(status, 0) for column, status in columns.items()}
            | {"seconds": round(float(amounts.get("seconds", 0)), 3)}
            for name, amounts in report.solvers.items()
        ]
    )
