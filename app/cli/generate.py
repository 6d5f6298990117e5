"""`tempter generate`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, tee
from pathlib import Path
from random import Random
from typing import Any, BinaryIO

import click

from tempter.checking.problems import find_problem
from tempter.checking.problems.grid import AnyGridProblem
from tempter.cli import campaigns, options, outputs
from tempter.cli.console import note, write, write_json
from tempter.files import require_empty, write_file, write_folder
from tempter.judge.checker import plan_for
from tempter.judge.plan import TestPlan
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format, general_format
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle, around
from tempter.puzzles.tiles import TileSet
from tempter.reports import packages

_OPENING = 1 << 22
_ROWS_TO_LOOK_AT = 200


def _holds_answers(stream: BinaryIO) -> bool:
    """Say whether a file begins as answers do: with YES and NO, lists of tiles, or grids of labels.

    Cases and users' data are lines of numbers too, so these must have the form of a tiling.
    """
    text = (stream.read(_OPENING) + stream.readline(_OPENING)).decode(errors="replace")
    if not re.fullmatch(r"(?:YES\n|NO\n|[-0-9 \n])*+", text):
        return False
    first = text.strip().partition("\n\n")[0].split("\n")
    fills_a_square = (3 * len(first) + 1).bit_count() == 1 or len(text) >= _OPENING
    if fills_a_square and all(re.fullmatch(r"[1-9]\d* [1-9]\d* [1-4]", tile) for tile in first):
        return True
    rows = [re.findall(r"\d+|-1", line) for line in text.splitlines()[: _ROWS_TO_LOOK_AT + 1]]
    labels = {(r, c): label for r, row in enumerate(rows) for c, label in enumerate(row)}
    tiled = [at for at in labels if labels[at] not in ("0", "-1") and at[0] < _ROWS_TO_LOOK_AT]
    return all(labels[at] in map(labels.get, around(at)) for at in tiled)


@click.command("generate", cls=outputs.Writing)
@options.puzzle
@campaigns.generating
@options.format_name
@options.tiles
@click.option(
    "--answers",
    type=outputs.OutputPath("answers", _holds_answers),
    help="Write the answers to this file.",
)
@options.as_json
@click.option("--pack", type=outputs.FOLDER, help="Write a small, strong suite here.")
@click.option(
    "--layout",
    type=click.Choice(list(packages.LAYOUTS)),
    help="The suite as test files for oj, or as a Kattis package.  [default: oj]",
)
def command(
    kind: str,
    format_name: str | None,
    tiles: TileSet | None,
    answers: Path | None,
    as_json: bool,
    pack: Path | None,
    layout: str | None,
    **given: Any,
) -> None:
    """Print seeded cases that favour boundaries, or write a whole test package.

    With no other source, there are 20 random cases.

    \b
    Examples:
      tempter generate maze --family tight --sizes 4-6 --seed 1
      tempter generate maze --random 100 --seed 1 --answers cases.out > cases.in
      tempter generate board --format luogu --pack tromino --layout kattis
    """
    wanted = campaigns.Wanted(**given)
    if pack and (wanted.names_a_source or answers or as_json):
        raise InputError("--pack makes its own cases and answers: it takes --seed and --max-side")
    if layout and not pack:
        raise InputError("--layout only means something with --pack")
    plan = plan_for(find_problem(kind, tiles), wanted.max_side)
    if format_name is None and (wanted.family or wanted.exhaustive):
        judge = general_format(kind, tiles)
    else:
        judge = find_format(kind, format_name or plan.formats(None, None)[0].name, tiles)
    if pack:
        _write_suite(plan, judge, campaigns.chosen_seed(wanted.seed), pack, layout or "oj")
    else:
        cases = wanted.cases(kind, judge.name, tiles)
        _print(plan.kind, judge, _checked(plan.kind, judge, cases), answers, as_json)


def _write_suite(
    plan: TestPlan[AnyPuzzle], judge: AnyFormat, seed: int, pack: Path, layout: str
) -> None:
    require_empty(pack)
    campaigns.announce(seed)
    suite = plan.suite(judge, Random(seed))
    tests = {
        name: (judge.write(cases), judge.separator.join(_answers(plan.kind, judge, cases)))
        for name, cases in suite.items()
    }
    problem = packages.Exercise(plan.kind.name, judge, plan.side(judge), tests)
    write_folder(pack, packages.LAYOUTS[layout](problem))
    note(f"wrote {len(suite)} tests with {sum(map(len, suite.values())):,} cases to {pack}")


def _checked(
    kind: AnyGridProblem, judge: AnyFormat, cases: Iterator[AnyPuzzle]
) -> Iterator[AnyPuzzle]:
    """Pass the cases on. Refuse if there are none, and note if they have tiles of their own."""
    if (first := next(cases, None)) is None:
        raise InputError(f"no such case fits the {judge.name} format")
    if kind.like(first) != kind:
        note(f"the family has its own tiles: read it with --tiles {kind.tiles_name(first)}")
    return chain([first], cases)


def _print(
    kind: AnyGridProblem,
    judge: AnyFormat,
    cases: Iterable[AnyPuzzle],
    answers: Path | None,
    as_json: bool,
) -> None:
    cases, to_solve = tee(cases) if answers or as_json else (cases, iter(()))
    solved: Iterable[str] = _answers(kind, judge, to_solve)
    if answers:
        solved = list(solved)  # The JSON needs them too.
        write_file(answers, judge.separator.join(solved))
    if as_json:
        for case, answer in zip(cases, solved, strict=True):
            write_json({"input": judge.write([case]), "answer": answer})
    else:
        for case in cases:
            write(judge.write_case(case))
        write(judge.terminator)


def _answers(kind: AnyGridProblem, judge: AnyFormat, cases: Iterable[AnyPuzzle]) -> Iterator[str]:
    return (judge.write_answer(case, kind.solved(case).solution) for case in cases)
