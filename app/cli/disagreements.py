"""Showing what a contest between solvers found."""

from pathlib import Path

from tempter.checking.crosscheck.contest import Crosscheck
from tempter.checking.crosscheck.panel import Disagreement
from tempter.cli import findings, options
from tempter.cli.campaigns import command_line
from tempter.cli.console import Exit, draw, note, say
from tempter.cli.contest import DEFAULT_LIMITS, Contest
from tempter.puzzles.formats import as_input
from tempter.puzzles.picture import picture
from tempter.puzzles.tiles import L_TROMINO
from tempter.reports.verdicts import fits_a_screen, quoted


def present(match: Contest, found: Disagreement, quiet: bool) -> dict[str, object]:
    """Save a disagreement, show it unless the output is for a machine, and describe it."""
    text = as_input(found.puzzle)
    file = findings.keep(match.out, match.kind, text)
    replay = _replay(match, found, file or "FILE")
    if quiet:
        note(f"{found.message}. Repeat with: {replay}")
    else:
        say(f"\n{'Crash' if found.crash else 'Disagreement'}: {found.message}")
        say(quoted("Input", text))
        _illustrate(found)
        if file:
            say(f"Saved as: {file}")
        say(f"Repeat with: {replay}")
        suspect = found.suspects[0]
        if file and suspect.startswith("sat:"):
            export = command_line("export", match.kind, file, solver=suspect, **_tiles(found))
            say(f"Its formula: {export}")
    saved = {"input": text, "file": file and str(file), "replay": replay}
    return {"suspects": found.suspects, "message": found.message, **saved}


def exit_code(report: Crosscheck) -> Exit:
    for crash in report.crashes:
        note(crash)
    codes = [Exit.FAULT if found.crash else Exit.WRONG for found in report.disagreements]
    codes += [Exit.FAULT] * bool(report.crashes) + [Exit.INCONCLUSIVE] * bool(report.unknown)
    return Exit.worst(codes)


def _illustrate(found: Disagreement) -> None:
    solution = found.solution or next((r.solution for r in found.results if r.solution), None)
    answers = {result.answer for result in found.results if result.solver not in found.suspects}
    drawn = None
    if answers == {"NO"} and not found.crash:
        why, drawn = findings.why_no(found.puzzle)
        say(f"Why NO: {why}")
    if fits_a_screen(found.puzzle):
        say()
        draw(drawn or picture(found.puzzle, solution))


def _replay(match: Contest, found: Disagreement, file: Path | str) -> str:
    names = [result.solver for result in found.results] or found.suspects
    return command_line(
        "crosscheck",
        match.kind,
        file,
        solver=[name for name in names if name not in match.commands],
        cmd=[name for name in names if name in match.commands],
        format=match.format_name,
        input_template=match.template,
        **_tiles(found),
        time_limit=None if match.limits == DEFAULT_LIMITS else match.limits.seconds,
        solutions=match.question == "solutions",
        counts=match.question == "counts",
    )


def _tiles(found: Disagreement) -> dict[str, str | int | None]:
    tiles = getattr(found.puzzle, "tiles", L_TROMINO)
    return options.tile_options(None if tiles == L_TROMINO else tiles)
