"""`tempter export`."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import click

from tempter.api.exporting import ANSWERS_FILE, export_folder, exported, exporter
from tempter.cli import campaigns, options, outputs
from tempter.cli.console import Exit, note, write
from tempter.files import write_file
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import TileSet
from tempter.solvers import run
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import Limits, Undecided

_COMMENTS = {
    ".cnf": "c", ".pb.txt": "#", ".dlx": "|", ".mps": "*", ".smt2": ";", ".mzn": "%", ".lp": "%"
}  # fmt: skip


def _signed(text: str, suffix: str) -> str:
    """Put a checksum above a model, by which it is known later to be ours and unedited."""
    checksum = sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
    return f"{_COMMENTS[suffix]} tempter export {checksum}\n{text}" if suffix in _COMMENTS else text


def _is_signed(stream: BinaryIO) -> bool:
    line = re.fullmatch(rb". tempter export (\w{16})\n", stream.readline(64))
    return line is not None and sha256(stream.read()).hexdigest().startswith(line[1].decode())


@click.command("export", cls=outputs.Writing)
@options.cases_input
@options.solver("sat")
@click.option("--case", type=options.number, metavar="N", help="Which case.  [default: 1]")
@click.option("--all", "every", is_flag=True, help="Every case of FILE, into the folder --out.")
@campaigns.generating
@options.time_limit(10)
@click.option(
    "--out",
    type=outputs.OutputPath("an unedited export", _is_signed, dir_okay=True, allow_dash=True),
    help="A file instead of standard output, or for many cases a new folder.",
)
def command(
    kind: str,
    file: str | None,
    format_name: str | None,
    tiles: TileSet | None,
    solver: str,
    case: int | None,
    every: bool,
    limits: Limits,
    out: Path | None,
    **given: Any,
) -> Exit:
    """Write a case's model: DIMACS for sat, protobuf text for cpsat, Knuth's text for dlx.

    Generated cases, or --all of a file's, go into a folder, with a list of their answers.

    \b
    Examples:
      tempter export maze examples/maze.in --case 2 --solver sat --out maze.cnf
      tempter export maze --family tight --sizes 4-6 --seed 1 --out formulas
    """
    wanted, model = campaigns.Wanted(**given), exporter(kind, solver)
    if file and wanted.names_a_source:
        raise InputError("give only one of FILE, --random, --exhaustive and --family")
    if not wanted.names_a_source and (wanted.seed is not None or wanted.max_side):
        raise InputError("--seed and --max-side only mean something for generated cases")
    if every and case:
        raise InputError("give only one of --all and --case")
    is_many = not case and (every or wanted.names_a_source or bool(out and out.is_dir()))
    if is_many and not out:
        raise InputError("many cases need a folder: give --out FOLDER, or choose one with --case")
    try:
        with (
            nullcontext((None, wanted.cases(kind, format_name, tiles)))
            if wanted.names_a_source
            else options.open_cases(kind, file, format_name, tiles)
        ) as (_, cases):
            if is_many and out:
                return _export_all(model, cases, out, limits)
            puzzle = _chosen(cases, case, may_look_ahead=bool(file))
        text = exported(model, puzzle)
        if out:
            write_file(out, _signed(text, run.export_suffix(model, puzzle)))
        else:
            write(text)
    except Undecided as failure:
        note(f"{model.name}: {failure.status}: {failure}")
        return Exit.of(failure.status)
    return Exit.OK


def _chosen(cases: Iterator[AnyPuzzle], case: int | None, may_look_ahead: bool) -> AnyPuzzle:
    puzzle = next(islice(cases, (case or 1) - 1, None), None)
    if puzzle is None:
        raise InputError(f"the input has no case {case or 1}")
    if case is None and may_look_ahead and next(cases, None):
        note("exporting the first case; choose another with --case, or take --all")
    return puzzle


def _export_all(model: AnySolver, cases: Iterator[AnyPuzzle], out: Path, limits: Limits) -> Exit:
    answers = Counter(row["answer"] for row in export_folder(model, cases, out, limits))
    tally = ", ".join(f"{count:,} {answer}" for answer, count in answers.most_common())
    note(f"wrote the models to {out}, and their answers to {out / ANSWERS_FILE}: {tally}")
    return Exit.INCONCLUSIVE if answers["UNKNOWN"] else Exit.OK
