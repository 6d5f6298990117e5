"""`tempter generate`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

import click

from tempter.checking.kind import AnyKind
from tempter.checking.kinds import find_kind
from tempter.checking.programs.suite import strong_suite
from tempter.cli import campaigns, options, outputs
from tempter.cli.console import note, write, write_json
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import TileSet
from tempter.reports import packages
from tempter.writing import require_empty, write_file, write_folder


@click.command("generate", cls=outputs.Writing)
@options.puzzle
@click.option("--random", type=options.number, metavar="N", help="How many cases.  [default: 20]")
@options.seed
@campaigns.max_side
@options.format_name
@options.tiles
@click.option("--answers", type=outputs.FILE, help="Write the answers to this file.")
@options.as_json
@click.option("--pack", type=outputs.FOLDER, help="Write a small, strong suite here.")
@click.option(
    "--layout",
    type=click.Choice(list(packages.LAYOUTS)),
    help="The suite as test files for oj, or as a Kattis package.  [default: oj]",
)
def command(
    kind: str,
    random: int | None,
    seed: int | None,
    max_side: int | None,
    format_name: str | None,
    tiles: TileSet | None,
    answers: Path | None,
    as_json: bool,
    pack: Path | None,
    layout: str | None,
) -> None:
    """Print seeded cases that favour boundaries, or write a whole test package.

    \b
    Examples:
      tempter generate maze --random 100 --seed 1 --answers cases.out > cases.in
      tempter generate board --format luogu --pack tromino --layout kattis
    """
    if (pack and (random or answers or as_json)) or (layout and not pack):
        raise InputError("--pack goes with --layout, and not with --random, --answers or --json")
    exam = find_kind(kind, tiles).exam(max_side)
    judge = find_format(kind, format_name or exam.conventions(None, None)[0].name, tiles)
    seed = campaigns.chosen_seed(seed)
    campaigns.announce(seed)
    if pack:
        require_empty(pack)
        suite = strong_suite(exam, judge, seed)
        tests = {
            name: (judge.write(cases), judge.separator.join(_answers(exam.kind, judge, cases)))
            for name, cases in suite.items()
        }
        problem = packages.Problem(kind, judge, exam.side(judge), tests)
        write_folder(pack, packages.LAYOUTS[layout or "oj"](problem))
        note(f"wrote {len(suite)} tests with {sum(map(len, suite.values())):,} cases to {pack}")
        return
    side = max_side or exam.kind.default_side
    cases = list(islice(exam.kind_for(judge).random(Random(seed), side), random or 20))
    solved: Iterable[str] = _answers(exam.kind, judge, cases)
    if answers:
        solved = list(solved)  # The JSON needs them too.
        write_file(answers, judge.separator.join(solved))
    if as_json:
        for case, answer in zip(cases, solved, strict=True):
            write_json({"input": judge.write([case]), "answer": answer})
    else:
        write(judge.write(cases))


def _answers(kind: AnyKind, judge: AnyFormat, cases: Iterable[AnyPuzzle]) -> Iterator[str]:
    return (judge.write_answer(case, kind.solved(case).solution) for case in cases)
