"""What the commands that test share: their options, and how a finding is saved and repeated."""

import hashlib
import secrets
import shlex
import sys
from pathlib import Path

import click

from tempter.cli import outputs
from tempter.cli.console import note
from tempter.files import write_file
from tempter.puzzles.drawing import Picture
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle
from tempter.solvers.interface import Limits

_SECONDS_TO_EXPLAIN = 3

jobs = click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Local processes.")
cluster = click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
journal = click.option(
    "--journal",
    type=outputs.JOURNAL,
    help="Record progress here; the same command then resumes.",
)
exhaustive = click.option("--exhaustive", metavar="RxC", help="Every case up to this size.")
max_side = click.option(
    "--max-side", type=click.IntRange(2, MAX_SIDE), metavar="N", help="The largest generated side."
)
cmd = click.option(
    "--cmd", "commands", multiple=True, metavar="COMMAND", help="A program, as a command line."
)
sandbox = click.option(
    "--sandbox/--no-sandbox",
    default=None,
    help="Keep programs from your files and the network.  [default: all but --cmd]",
)
input_template = click.option(
    "--input-template",
    "template",
    metavar="TEXT",
    help="A board program's input, such as '{side} {row} {col}' or '{k}\\n{col} {row}'.",
)
out = click.option(
    "--out",
    type=outputs.FOLDER,
    default="tempter-failures",
    show_default=True,
    help="Where failing inputs are saved.",
)
csv = click.option("--csv", "as_csv", is_flag=True, help="Print the rows as CSV.")
html = click.option("--html", type=outputs.PAGE, help="Write a self-contained page.")


def chosen_seed(seed: int | None, journal: Path | None = None) -> int:
    """Return the seed, or a new one. With a journal, one command must mean the same cases."""
    return seed if seed is not None else 0 if journal else secrets.randbelow(10**6)


def announce(seed: int) -> None:
    """Note the command that is running, with its seed spelt out."""
    words = sys.argv[1:]
    seeded = any(word.partition("=")[0] == "--seed" for word in words)
    note(f"seed {seed}; repeat with: {command_line(*words, seed=None if seeded else seed)}")


def command_line(*words: object, **flags: object) -> str:
    """Return a command to paste. A flag that is None or False is left out, and a list repeats."""
    line = ["tempter", *map(str, words)]
    for name, value in flags.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None and each is not False:
                line += ["--" + name.replace("_", "-"), *([] if each is True else [str(each)])]
    return shlex.join(line)


def require_one_output(as_json: bool, as_csv: bool) -> None:
    """Refuse two formats that would both go to standard output."""
    if as_json and as_csv:
        raise InputError("--json and --csv both print to standard output: give only one")


def save_case(folder: Path, kind: str, text: str, suffix: str = ".in") -> Path | None:
    """Save a failing input under a name of its own, so that none overwrites another."""
    return save(folder / f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:8]}{suffix}", text)


def save(file: Path, text: str) -> Path | None:
    """Write the file, or note why not: a finding is worth showing even if it cannot be saved."""
    try:
        write_file(file, text)
    except InputError as error:
        note(f"{error}; choose another folder with --out")
        return None
    return file


def explain_no(puzzle: AnyPuzzle) -> tuple[str, Picture | None]:
    """Return the reason for a NO, and its drawing if that would fit on a screen."""
    from tempter.proofs.explanation import explain
    from tempter.reports.verdicts import fits_a_screen

    why = explain(puzzle, Limits(_SECONDS_TO_EXPLAIN))
    return why.text, why.picture if fits_a_screen(puzzle) else None
