"""Models as text for other tools: one, or a folder of them with their known answers."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tempter.api.solving import kind_name
from tempter.files import write_folder
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import as_input
from tempter.puzzles.grid import AnyPuzzle
from tempter.reports.table import Row, Table
from tempter.solvers import registry, run
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.interface import Limits, Status, Undecided
from tempter.solvers.registry import SolverLike

ANSWERS_FILE = "answers.csv"


def export(puzzle: AnyPuzzle, solver: SolverLike = "sat") -> str:
    """Write the solver's model of the puzzle as text for other tools: DIMACS, for one.

    >>> from tempter import Maze
    >>> "p cnf" in export(Maze("S./.D", steps=2))
    True
    """
    return exported(exporter(kind_name(puzzle), solver), puzzle)


def exporter(kind: str, solver: SolverLike) -> AnySolver:
    """Find the solver. Raises InputError unless it builds a model to export."""
    model = registry.find(kind, solver)
    if Ability.EXPORT not in model.abilities:
        raise InputError(f"{model.name} builds no model to export: try sat or cpsat")
    return model


def exported(model: AnySolver, puzzle: AnyPuzzle) -> str:
    """Export its model. Raises InputError if it declines, and Undecided if it fails."""
    try:
        return run.export(model, puzzle)
    except Undecided as failure:
        if failure.status is Status.UNSUPPORTED:
            raise InputError(str(failure)) from None
        raise


def export_folder(
    model: AnySolver, cases: Iterable[AnyPuzzle], folder: Path, limits: Limits
) -> list[Row]:
    """Write each case, its model, and a list of the answers, whose rows are returned.

    An answer is the puzzle's own, from `auto`, and is UNKNOWN if that takes past the limit.
    """
    rows: list[Row] = []

    def files() -> Iterator[tuple[str, str]]:
        suffix = ""
        for number, case in enumerate(cases, 1):
            text = exported(model, case)
            suffix = suffix or run.export_suffix(model, case)
            name, given = f"case-{number:04}{suffix}", f"case-{number:04}.in"
            yield from [(name, text), (given, as_input(case))]
            answer = run.solve(registry.find(case.kind, registry.AUTO), case, limits).answer
            side = max(case.height, case.width)
            rows.append({"file": name, "answer": answer, "side": side, "input": given})
        if not rows:
            raise InputError("there are no cases to export")
        yield ANSWERS_FILE, Table(rows).as_csv()

    write_folder(folder, files())
    return rows
