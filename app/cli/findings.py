"""What every counterexample gets: a saved file, and the reason for a NO."""

import hashlib
from pathlib import Path

from tempter.cli.console import note
from tempter.files import write_file
from tempter.proofs.explanation import explain
from tempter.puzzles.drawing import Picture
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.reports.verdicts import fits_a_screen
from tempter.solvers.interface import Limits

_EXPLAINING = Limits(3)


def keep(folder: Path, kind: str, text: str, suffix: str = ".in") -> Path | None:
    """Save a failing input under a name of its own, so that none overwrites another."""
    return save(folder / f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:8]}{suffix}", text)


def save(file: Path, text: str) -> Path | None:
    """A finding is still worth showing if it cannot be saved, so that gives only a note."""
    try:
        write_file(file, text)
    except InputError as error:
        note(f"{error}; choose another folder with --out")
        return None
    return file


def why_no(puzzle: AnyPuzzle) -> tuple[str, Picture | None]:
    """The reason for a NO, and its drawing if that would fit on a screen."""
    why = explain(puzzle, _EXPLAINING)
    return why.text, why.picture if fits_a_screen(puzzle) else None
