"""The options of a long run: where its cases come from, where it runs, and how it resumes."""

import secrets
import shlex
import sys
from pathlib import Path

import click

from tempter.cli import outputs
from tempter.cli.console import note
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import MAX_SIDE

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
    """With a journal, the same command must mean the same cases."""
    return seed if seed is not None else 0 if journal else secrets.randbelow(10**6)


def announce(seed: int) -> None:
    """Note the command that is running, with its seed spelt out."""
    words = sys.argv[1:]
    seeded = any(word.partition("=")[0] == "--seed" for word in words)
    note(f"seed {seed}; repeat with: {command_line(*words, seed=None if seeded else seed)}")


def command_line(*words: object, **flags: object) -> str:
    """A command to paste. A flag that is None or False is left out, and a list repeats it."""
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
