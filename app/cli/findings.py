"""Showing a counterexample: its input, a drawing, the saved file and how to repeat it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from tempter import wiring
from tempter.cli.console import draw, note, save, say
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle, Cell
from tempter.puzzles.picture import Picture, picture
from tempter.solvers.interface import Limits

_EXPLAINING = Limits(3)
_LARGEST_DRAWN = 32 * 32
_MOST_LINES = 24


def keep(folder: Path, kind: str, text: str) -> Path | None:
    """Save a failing input under a name of its own, so that none overwrites another."""
    file = folder / f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.in"
    try:
        save(file, text)
    except InputError as error:
        note(f"{error}; choose another folder with --out")
        return None
    return file


def illustrate(
    puzzle: AnyPuzzle, solution: object, is_no: bool, marked: Iterable[Cell] = ()
) -> tuple[str | None, Picture | None]:
    """Why the answer is NO, if it is, and a drawing if one would fit on a screen."""
    why = wiring.explanation(puzzle, _EXPLAINING) if is_no else None
    drawn = (why and not marked and why.picture) or None
    if puzzle.height * puzzle.width > _LARGEST_DRAWN:
        return why and why.text, None
    return why and why.text, drawn or picture(puzzle, solution, marked)


def show_text(title: str, text: str) -> None:
    lines = text.splitlines() or ["(nothing)"]
    more = [f"... and {len(lines) - _MOST_LINES:,} more lines"] * (len(lines) > _MOST_LINES)
    say(f"{title}:")
    for line in lines[:_MOST_LINES] + more:
        say(f"    {line[:200]}")


def show_picture(why: str | None, drawn: Picture | None) -> None:
    if why:
        say(f"Why NO: {why}")
    if drawn:
        say()
        draw(drawn)
