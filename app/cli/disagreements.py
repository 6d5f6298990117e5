"""Showing what a contest between solvers found."""

from dataclasses import asdict
from pathlib import Path

from tempter.checking.crosscheck.engines import formula_behind
from tempter.checking.crosscheck.findings import Disagreement
from tempter.checking.crosscheck.report import Crosscheck
from tempter.checking.formulas.asking import Outcome
from tempter.cli import findings, formulas, options
from tempter.cli.campaigns import command_line
from tempter.cli.console import Exit, draw, note, say
from tempter.cli.contest import DEFAULT_LIMITS, Contest
from tempter.puzzles.board import Board
from tempter.puzzles.drawing import Picture, as_text
from tempter.puzzles.formats import as_input
from tempter.puzzles.tiles import L_TROMINO
from tempter.reports.verdicts import quoted


def present(
    match: Contest, found: Disagreement, quiet: bool, heading: str = ""
) -> dict[str, object]:
    """Save a disagreement, show it unless the output is for a machine, and describe it."""
    text = as_input(found.puzzle)
    file = findings.keep(match.out, match.kind, text)
    replay = _replay(match, found, file or "FILE")
    if quiet:
        note(f"{found.message}. Repeat with: {replay}")
    else:
        heading = heading or ("Crash:" if found.crash else "Disagreement:")
        say(f"\n{heading} {found.message}")
        say(quoted("Input", text))
        _illustrate(found)
        if found.blame:
            say(f"{found.accusation()}\n")
        if file:
            say(f"Saved as: {file}")
        say(f"Repeat with: {replay}")
        suspect = found.suspects[0]
        if file and suspect.startswith("sat:"):
            export = command_line("export", match.kind, file, solver=suspect, **_tiles(found))
            say(f"Its formula: {export}")
    saved = {"input": text, "file": file and str(file), "replay": replay}
    failure = formula_behind(found, match.limits)
    evidence = {**_evidence(found), "formula": failure and formulas.present(match, failure, quiet)}
    return {"suspects": found.suspects, "message": found.message, **saved, **evidence}


def _evidence(found: Disagreement) -> dict[str, object]:
    blame = [{**asdict(each), "source": each.source} for each in found.blame]
    evidence: dict[str, object] = {"blame": blame, "solution": None, "assignment": None}
    if found.solution is not None:
        parts = {found.puzzle.solution_name: list(found.solution)}
        evidence["solution"] = {"solver": found.witness, **parts}
    if wrong := found.assignment:
        drawing = wrong.picture and as_text(wrong.picture)
        told = {"solver": wrong.solver, "rule": wrong.rule, "facts": wrong.facts}
        evidence["assignment"] = {**told, "drawing": drawing}
    return evidence


def exit_code(report: Crosscheck) -> Exit:
    """The worst of what it found, once any shard that crashed has been mentioned."""
    for crash in report.crashes:
        note(crash)
    codes = [Exit.FAULT if found.crash else Exit.WRONG for found in report.disagreements]
    outcomes = [each.reply.outcome for each in report.formulas]
    codes += [Exit.FAULT if each is Outcome.CRASH else Exit.WRONG for each in outcomes]
    if report.crashes:
        codes.append(Exit.FAULT)
    if report.unknown:
        codes.append(Exit.INCONCLUSIVE)
    return Exit.worst(codes)


def _illustrate(found: Disagreement) -> None:
    drawings: list[tuple[str, Picture | None]] = list(found.drawings())
    answers = {result.answer for result in found.results if result.solver not in found.suspects}
    if answers == {"NO"} and not found.crash:
        why, drawn = findings.why_no(found.puzzle)
        drawings.append((f"Why NO: {why}", drawn))
    for caption, drawing in drawings:
        say(f"\n{caption}")
        if drawing:
            draw(drawing)


def _replay(match: Contest, found: Disagreement, file: Path | str) -> str:
    names = [result.solver for result in found.results] or found.suspects
    return command_line(
        "crosscheck",
        match.kind,
        file,
        solver=[name for name in names if name not in match.commands],
        cmd=[name for name in names if name in match.commands],
        sandbox=bool(match.sandbox),
        no_sandbox=match.sandbox is False,
        format=match.format_name,
        input_template=match.template,
        **_tiles(found),
        time_limit=None if match.limits == DEFAULT_LIMITS else match.limits.seconds,
        solutions=found.question == "solutions",
        counts=found.question == "counts",
        up_to_symmetry=found.up_to_symmetry,
    )


def _tiles(found: Disagreement) -> dict[str, str | int | None]:
    tiles = found.puzzle.tiles if isinstance(found.puzzle, Board) else L_TROMINO
    return options.tile_options(None if tiles == L_TROMINO else tiles)
