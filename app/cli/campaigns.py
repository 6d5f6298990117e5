"""What the commands on many cases share: where those come from, and how a run is repeated."""

import hashlib
import re
import secrets
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from tempter.api.cases import generate
from tempter.checking.problems.enumerating import parse_shape
from tempter.cli import options, outputs
from tempter.cli.console import note
from tempter.files import write_file
from tempter.puzzles.drawing import Picture
from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle
from tempter.puzzles.tiles import TileSet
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


def _sides(text: str) -> list[int]:
    sides: list[int] = []
    for part in text.split(","):
        ends = [int(end) for end in re.findall(r"\d{1,4}", part)]
        is_range = re.fullmatch(r"\s*\d{1,4}\s*(-\s*\d{1,4}\s*)?", part)
        if not (is_range and 2 <= ends[0] <= ends[-1] <= MAX_SIDE):
            wanted = f"sides from 2 to {MAX_SIDE}, as 4-8 or 4,8,16"
            raise ValueError(f"it takes {wanted}, not {excerpt(text)}")
        sides += range(ends[0], ends[-1] + 1)
    return sides


generating = options.together(
    click.option("--random", type=options.number, metavar="N", help="Generate N cases."),
    options.seed,
    max_side,
    exhaustive,
    click.option(
        "--family",
        metavar="NAME",
        help="Cases that grow: open, tight or gaps (maze); deficient or mutilated (board).",
    ),
    click.option(
        "--sizes", type=_sides, metavar="LIST", help="The family's sides, as 4-8 or 4,8,16."
    ),
)


@dataclass
class Wanted:
    """The options that `generating` gives."""

    random: int | None
    seed: int | None
    max_side: int | None
    exhaustive: str | None
    family: str | None
    sizes: Sequence[int] | None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.random, self.exhaustive, self.family))) > 1:
            raise InputError("give only one of --random, --exhaustive and --family")
        if self.sizes and not self.family:
            raise InputError("--sizes only means something with --family")

    @property
    def names_a_source(self) -> bool:
        """Whether the user asked for generated cases."""
        return bool(self.random or self.exhaustive or self.family)

    def cases(
        self, kind: str, format_name: str | None, tiles: TileSet | None
    ) -> Iterator[AnyPuzzle]:
        """Generate the cases, after a note of the seed that repeats them."""
        seed = chosen_seed(self.seed)
        cases = generate(
            kind,
            random=self.random,
            family=self.family,
            exhaustive=parse_shape(self.exhaustive) if self.exhaustive else None,
            seed=seed,
            max_side=self.max_side,
            sizes=self.sizes,
            format=format_name,
            tiles=tiles,
        )
        if not self.exhaustive:
            announce(seed)
        return cases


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
