"""`tempter prove`."""

import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from tempter.cli import options, outputs
from tempter.cli.answers import Answers
from tempter.cli.console import Exit, note, progress
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.solvers import registry
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import Limits


@click.command("prove", cls=outputs.Writing)
@options.cases_input
@click.option(
    "--out",
    type=outputs.FOLDER,
    required=True,
    help="A new or empty folder, or an earlier run's to replace.",
)
@options.solver(registry.AUTO)
@options.time_limit()
@options.as_json
@click.option("--longest", is_flag=True, help="Ignore T, and certify a maze's longest length.")
def command(
    out: Path, solver: str, limits: Limits, as_json: bool, longest: bool, **source: Any
) -> Exit:
    """Answer the cases in FILE, or on standard input, and write a certificate for each.

    An answer is printed only once its certificate has passed an audit.

    \b
    Examples:
      tempter prove maze examples/maze.in --out certificates
      tempter prove maze examples/maze.in --longest --out certificates
      tempter audit certificates
    """
    if longest and source["kind"] != Maze.kind:
        raise InputError("--longest is for mazes: a board has no path")
    chosen = registry.find(source["kind"], solver)
    # `kill` and `timeout` then leave the folder as tidy as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    with options.open_cases(**source) as (judge_format, cases):
        if not (first := list(islice(cases, 1))):
            raise InputError("the input has no cases")
        answers = Answers(judge_format, as_json)
        kinds = _prove_all(chosen, chain(first, cases), limits, longest, out, answers)
    tally = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
    note(f"certificates in {out}: {tally}")
    return answers.code


def _prove_all(
    solver: AnySolver,
    cases: Iterable[AnyPuzzle],
    limits: Limits,
    longest: bool,
    out: Path,
    answers: Answers,
) -> Counter[str]:
    """Certify and print each answer, and return how often each kind of evidence was used."""
    from tempter.proofs.prove import Proved, prove, prove_longest
    from tempter.proofs.storing import Folder

    certify: Callable[..., Proved[Any]] = prove_longest if longest else prove
    print_answer = answers.print_longest if longest else answers.print
    kinds = Counter[str]()
    with Folder(out) as folder:
        if folder.replaces_a_set:
            note(f"the earlier certificates in {out} are replaced only if this run finishes")
        for number, puzzle in enumerate(cases, 1):
            with progress(f"Proving case {number}"):
                proved = certify(solver, puzzle, limits, folder)
            kind = proved.accepted.certificate.evidence if proved.accepted else None
            case = str(proved.case) if proved.case else None
            print_answer(number, proved.result, evidence=kind, certificate=case)
            kinds[kind or "undecided"] += 1
    return kinds
