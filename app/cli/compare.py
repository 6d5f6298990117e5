"""`tempter compare`."""

from pathlib import Path
from typing import Any

import click

from tempter.api import testing
from tempter.checking.search.report import LOSS
from tempter.cli import campaigns, disagreements, outputs
from tempter.cli.console import Exit, note, say, write, write_json
from tempter.cli.crosscheck import CommandLine, arguments
from tempter.files import write_file
from tempter.reports import comparison
from tempter.reports.table import Table


@click.command("compare", cls=outputs.Writing)
@arguments
@campaigns.csv
@campaigns.html
@click.option("--svg", type=outputs.PAGE, help="Write the cactus plot.")
def command(as_csv: bool, html: Path | None, svg: Path | None, **given: Any) -> Exit:
    """Measure solvers side by side, cross-checking them on the way.

    --json and --csv give a row for each solver on each case.

    \b
    Examples:
      tempter compare maze --family tight --sizes 4-6 --solver cpsat --solver sat
      tempter compare board --family mutilated --sizes 4,6,8 --html compare.html
    """
    line = CommandLine(**given)
    campaigns.require_one_output(line.as_json, as_csv)
    measured = line.run(testing.compare)
    if line.as_json:
        for row in measured.rows:
            write_json(row)
    elif as_csv:
        write(Table(measured.rows).without("input").as_csv())  # So that a row is one line.
    else:
        from tempter.reports.terminal import print_table

        table = Table(measured.totals)  # In two halves, to fit a terminal.
        print_table(table.only("solver", "variables", "constraints", "effort", "build", "solve"))
        say()
        print_table(
            table.only("solver", "solved", "timed out", "YES", "YES time", "NO", "NO time", "PAR-2")
        )
        say(f"\n{measured.report.summary}\n{comparison.LEGEND}")
    presenter = line.presenter(line.as_json or as_csv)
    for found in measured.report.disagreements:
        presenter.present(found)
    for found in measured.report.lost:
        presenter.present(found, LOSS)
    if html:
        write_file(html, measured.page())
        note(f"wrote {html}")
    if svg:
        write_file(svg, measured.plots()["cactus"].as_svg())
    return disagreements.exit_code(measured.report)
