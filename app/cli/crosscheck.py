"""`tempter crosscheck`."""

from typing import Any

import click

from tempter.checking.cases.sources import Exhaustive, Source
from tempter.checking.crosscheck.contest import Crosscheck
from tempter.checking.crosscheck.panel import Question
from tempter.cli import contest, disagreements, outputs
from tempter.cli.console import Exit, say, write_json
from tempter.puzzles.errors import InputError
from tempter.reports.table import Table

_TOTALS = "cases", "distinct", "yes", "no", "unknown", "disputed", "crashes"


@click.command("crosscheck", cls=outputs.Writing)
@contest.arguments
@click.option("--solutions", is_flag=True, help="Compare whole sets of solutions.")
@click.option("--counts", is_flag=True, help="Compare the numbers of solutions.")
def command(solutions: bool, counts: bool, **given: Any) -> Exit:
    """Run solvers against each other, and shrink any case on which they differ.

    Every solution is verified. A lone solver is checked against the reference.

    \b
    Examples:
      tempter crosscheck maze --random 200 --seed 1
      tempter crosscheck board examples/regions.in --solver dlx --solver sat --solutions
      tempter crosscheck maze --exhaustive 3x3 --solver sat --jobs 2 --journal run.db
    """
    if solutions and counts:
        raise InputError("--solutions compares the counts too: give only one of the two")
    question: Question = "solutions" if solutions else "counts" if counts else "answers"
    match = contest.Contest(question=question, **given)
    report, source = match.run()
    if not match.as_json:
        print_summary(report, source)
    found = [
        disagreements.present(match, each, quiet=match.as_json) for each in report.disagreements
    ]
    if match.as_json:
        totals = {name: getattr(report, name) for name in _TOTALS}
        write_json(totals | {"solvers": _table(report).rows, "disagreements": found})
    return disagreements.exit_code(report)


def print_summary(report: Crosscheck, source: Source) -> None:
    from tempter.reports.terminal import print_table

    print_table(_table(report))
    say(f"\n{report.summary}")
    if isinstance(source, Exhaustive) and not report.crashes:
        skipped = source.total - report.cases
        copies = f", {skipped:,} of them as symmetric copies of one that was run" * bool(skipped)
        say(f"Covered {source.describe()}{copies}.")
    if report.ok:
        say("All answers agree.")
    elif not report.disputed:
        say("No disagreement, but not every case was answered by every solver.")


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
