"""`tempter export`."""

from itertools import islice
from pathlib import Path
from typing import Any

import click

from tempter.cli import options, outputs
from tempter.cli.console import note, write
from tempter.puzzles.errors import InputError
from tempter.solvers import registry, run
from tempter.solvers.base import Ability
from tempter.writing import write_file


@click.command("export", cls=outputs.Writing)
@options.cases_input
@options.solver("sat")
@click.option("--case", type=options.number, metavar="N", help="Which case.  [default: 1]")
@click.option(
    "--out", type=outputs.FILE_OR_STANDARD_OUTPUT, help="Write here instead of standard output."
)
def command(solver: str, case: int | None, out: Path | None, **source: Any) -> None:
    """Write one case's model: DIMACS for sat, protobuf text for cpsat, Knuth's text for dlx.

    \b
    Example:
      tempter export maze examples/maze.in --case 2 --solver sat --out maze.cnf
    """
    model = registry.find(source["kind"], solver)
    if Ability.EXPORT not in model.abilities:
        raise InputError(f"{solver} builds no model to export: try sat or cpsat")
    with options.open_cases(**source) as (_, cases):
        puzzle = next(islice(cases, (case or 1) - 1, None), None)
        if puzzle is None:
            raise InputError(f"the input has no case {case or 1}")
        if case is None and source["file"] and next(cases, None):
            note("exporting the first case; choose another with --case")
    if reason := model.declines(puzzle):
        raise InputError(reason)
    text = run.export(model, puzzle)
    if out:
        write_file(out, text)
    else:
        write(text)
