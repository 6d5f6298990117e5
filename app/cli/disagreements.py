"""Saving and showing the counterexamples of a cross-check."""

import base64
import io
import json
import pickle
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from tempter.checking.campaigns.fingerprints import is_file
from tempter.checking.problem import Candidate, Problem, Record
from tempter.checking.problems.grid import GridProblem
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.report import Crosscheck
from tempter.cli import campaigns, options
from tempter.cli.console import Exit, draw, note, say, wants_colour, write
from tempter.files import read_text
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError, plain
from tempter.puzzles.tiles import L_TROMINO, TILE_NAMES
from tempter.reports.verdicts import quoted
from tempter.solvers import registry
from tempter.solvers.plugins import MODULE_PREFIX

_MOST_CLAUSES_SHOWN = 30


def exit_code(report: Crosscheck) -> Exit:
    """Return the worst of what it found, once any shard that crashed has been mentioned."""
    for crash in report.crashes:
        note(crash)
    codes = [
        Exit.FAULT if each.is_crash else Exit.WRONG
        for each in (*report.disagreements, *report.formulas)
    ]
    return Exit.worst(
        [*codes, *[Exit.FAULT] * bool(report.crashes), *[Exit.INCONCLUSIVE] * report.is_doubtful]
    )


@dataclass(frozen=True)
class Presenter:
    """Saves each finding, shows it unless the output is for a machine, and describes it as JSON."""

    kind: str
    out: Path
    commands: Sequence[str]
    repeat: Callable[..., str]
    quiet: bool
    search: str | None
    """The command that repeats the whole search, if it was one."""

    def present(self, found: Counterexample, heading: str = "") -> Record:
        """Return the finding's JSON."""
        problem, text = found.problem, found.describe_cases()
        is_grid = isinstance(problem, GridProblem)
        is_formula = problem.is_built_in and not is_grid
        if is_grid:
            file = campaigns.save_case(self.out, self.kind, text)
        elif is_formula:
            file = campaigns.save_case(self.out, "formula", text, ".cnf")
        else:
            file = campaigns.save_case(self.out, type(problem).__name__, _as_saved(found), ".json")
        replay = self._replay(found, file or "FILE")
        record: Record = {
            "suspects": found.suspects,
            "message": found.message,
            "input": text,
            "file": file and str(file),
            "replay": replay,
        }
        record |= self._describe_formula(found, file) if is_formula else _describe_evidence(found)
        if self.quiet:
            note(f"{found.message}. Repeat with: {replay}")
        else:
            wrong = "Wrong answer:" if is_formula else "Disagreement:"
            say(f"\n{heading or ('Crash:' if found.is_crash else wrong)} {found.message}")
            (_show_formula if is_formula else _show_case)(found, record)
            say(f"Repeat with: {replay}")
            if file and is_grid and found.suspects[0].startswith("sat:"):
                flags = {"solver": found.suspects[0], **self._tiles(found)}
                say(f"Its formula: {campaigns.command_line('export', self.kind, file, **flags)}")
        if not is_formula:
            record["formula"] = found.formula and self.present(found.formula)
        return record

    def _replay(self, found: Counterexample, file: Path | str) -> str:
        if self.search and not found.repeats_alone:
            return self.search
        names = found.solvers if isinstance(found.problem, GridProblem) else found.suspects
        return self.repeat(
            self.kind,
            file,
            solver=[name for name in names if name not in self.commands],
            cmd=[name for name in names if name in self.commands],
            **self._tiles(found),
            solutions=found.question == "solutions",
            counts=found.question == "counts",
            up_to_symmetry=found.up_to_symmetry,
        )

    def _tiles(self, found: Counterexample) -> dict[str, Any]:
        """Return the options that give a board its tiles. Those that a search made up are saved."""
        is_board = found.problem.is_built_in and isinstance(found.case, Board)
        if not is_board or (tiles := found.case.tiles) == L_TROMINO:
            return {}
        if tiles.name in TILE_NAMES or is_file(tiles.name):
            return options.tile_options(tiles)
        labels = (f"P{n} x{piece.copies or ' any'}" for n, piece in enumerate(tiles.pieces, 1))
        drawings = (piece.drawing.replace("/", "\n") for piece in tiles.pieces)
        text = "\n".join(map("{}\n{}\n".format, labels, drawings))
        return {
            "tiles": campaigns.save_case(self.out, "pieces", text, ".txt") or "FILE",
            **tiles.options,
        }

    def _describe_formula(self, found: Counterexample, file: Path | None) -> Record:
        model = found.case.assignment if found.fault is Fault.WRONG_NO else None
        text = model and " ".join(map(str, ["v", *model, 0]))
        model_file = text and file and campaigns.save(file.with_suffix(".model"), f"{text}\n")
        program = registry.find(self.kind, found.suspects[0]).engine.find_program()  # type: ignore[attr-defined]
        command = shlex.join([*program.command, str(file or "FILE.cnf")])
        return {
            "command": command,
            "clauses": len(found.case.clauses),
            "model": model,
            "model_file": model_file and str(model_file),
        }


def _describe_evidence(found: Counterexample) -> Record:
    blame = [{**asdict(each), "source": each.source} for each in found.blame]
    evidence: Record = {"blame": blame, "solution": None, "assignment": None}
    if found.solution is not None:
        is_grid = isinstance(found.problem, GridProblem)
        parts = (
            {found.case.solution_name: list(found.solution)}
            if is_grid
            else {"values": _as_json(found.solution)}
        )
        evidence["solution"] = {"solver": found.reference, **parts}
    if wrong := found.assignment:
        drawing = wrong.figure and wrong.figure.as_text()
        evidence["assignment"] = {
            "solver": wrong.solver,
            "rule": wrong.rule,
            "facts": wrong.facts,
            "drawing": drawing,
        }
    return evidence


def _as_json(solution: Any) -> Any:
    """Return a solution with text in place of whatever JSON cannot hold."""
    if isinstance(solution, dict):
        return {str(key): _as_json(each) for key, each in solution.items()}
    if isinstance(solution, set | frozenset):
        return _as_json(sorted(solution, key=repr))
    if isinstance(solution, list | tuple):
        return list(map(_as_json, solution))
    return solution if isinstance(solution, int | float | str | None) else repr(solution)


def _show_case(found: Counterexample, record: Record) -> None:
    say(quoted("Input", record["input"]))
    for caption, figure in found.figures():
        say(f"\n{caption}")
        text = figure.as_text(wants_colour(sys.stdout))
        write(f"{text if found.problem.is_built_in else plain(text)}\n\n")
    if found.is_unsolvable and not found.is_crash and isinstance(found.problem, GridProblem):
        why, drawn = campaigns.explain_no(found.case)
        say(f"\nWhy NO: {why}")
        if drawn:
            draw(drawn)
    if found.blame:
        say(f"{found.describe_blame()}\n")
    if record["file"]:
        say(f"Saved as: {record['file']}")


def _show_formula(found: Counterexample, record: Record) -> None:
    say(
        f"Clauses: {len(found.first_found.clauses):,} at first, "
        f"and {record['clauses']:,} once reduced."
    )
    if record["clauses"] <= _MOST_CLAUSES_SHOWN:
        say(quoted("Formula", record["input"]))
    for _, figure in found.figures():
        say(f"A model, checked against every clause: {figure.as_text()}")
    if record["file"]:
        model = f", and the model as {record['model_file']}" if record["model_file"] else ""
        say(f"Saved as: {record['file']}{model}")
    say(f"Run it with: {record['command']}")


def _as_saved(found: Counterexample) -> str:
    """Return the cases of a user's problem, to read and to load.

    A class from the user's file goes by its name alone, so that it still loads once that is mended.
    """

    class FindingPickler(pickle.Pickler):
        def persistent_id(self, part: object) -> str | None:
            is_theirs = callable(part) and str(getattr(part, "__module__", "")).startswith(
                MODULE_PREFIX
            )
            return getattr(part, "__qualname__", None) if is_theirs else None

    buffer = io.BytesIO()
    FindingPickler(buffer).dump(
        [(each.case, each.hint) for each in (*found.earlier, found.candidate)]
    )
    saved = {
        "cases": found.describe_cases().splitlines(),
        "pickle": base64.b64encode(buffer.getvalue()).decode(),
    }
    return json.dumps(saved, indent=1) + "\n"


def read_saved(file: str, problem: Problem) -> list[Candidate]:
    """Return the cases that a finding was saved with."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> object:
            return attrgetter(name)(sys.modules[type(problem).__module__])

    text = read_text(file)
    try:
        pairs = Unpickler(io.BytesIO(base64.b64decode(json.loads(text)["pickle"]))).load()
        return [Candidate(case, hint) for case, hint in pairs]
    except Exception as error:
        raise InputError(
            f"{file} is no saved finding of this problem: {type(error).__name__}: {error}"
        ) from None
