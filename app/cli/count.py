"""`tempter count`."""

import sys
from typing import Any

import click

from tempter.cli import options
from tempter.cli.console import Exit, note, progress, write, write_json
from tempter.puzzles.errors import InputError
from tempter.solvers import registry, run
from tempter.solvers.base import ALL
from tempter.solvers.interface import Limits, Undecided


@click.command("count")
@options.cases_input
@options.solver(registry.COUNTER)
@options.time_limit()
@options.as_json
@click.option("--any-length", is_flag=True, help="Count a maze's paths whatever its T.")
@click.option("--by-length", is_flag=True, help="Print 'T count' for each length with a path.")
@click.option("--up-to-symmetry", is_flag=True, help="Count a solution and its images as one.")
def command(
    solver: str,
    limits: Limits,
    as_json: bool,
    any_length: bool,
    by_length: bool,
    up_to_symmetry: bool,
    **source: Any,
) -> Exit:
    """Print the exact number of solutions of each case.

    \b
    Examples:
      tempter count maze examples/maze.in --by-length
      tempter count board examples/regions.in --tiles trominoes
      tempter count board examples/6x10.in --tiles pentominoes --copies 1 --up-to-symmetry
    """
    if any_length and by_length:
        raise InputError("give only one of --any-length and --by-length")
    if (any_length or by_length) and source["kind"] != "maze":
        raise InputError("only a maze has lengths: drop --any-length and --by-length")
    by: run.CountBy = "any length" if any_length else "length" if by_length else "T"
    counter = registry.find(source["kind"], registry.for_counting(solver))
    sys.set_int_max_str_digits(0)  # A count may have more digits than Python prints by default.
    codes = set()
    with options.open_cases(**source) as (_, cases):
        for case, puzzle in enumerate(cases, 1):
            counted, status = None, "counted"
            try:
                with progress(f"Counting case {case}", 1) as advance:
                    counts = run.count(counter, puzzle, limits, advance, by, up_to_symmetry)
                counted = counts if by_length else counts[ALL]
            except Undecided as failure:
                status = failure.status
                codes.add(Exit.of(status))
                note(f"case {case}: {counter.name}: {status}: {failure}")
            if as_json:
                write_json({"status": status, "solver": counter.name, "count": counted})
            else:
                gap = "\n" if by_length and case > 1 else ""
                write(gap + _as_text(counted))
    return Exit.worst(codes)


def _as_text(counted: int | dict[int, int] | None) -> str:
    if isinstance(counted, dict):
        return "".join(f"{steps} {count}\n" for steps, count in sorted(counted.items()))
    return "UNKNOWN\n" if counted is None else f"{counted}\n"
