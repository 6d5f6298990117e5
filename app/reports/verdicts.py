"""The report on a program, as text, as a table row and as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tempter.checking.programs.report import Counterexample, Report
from tempter.puzzles import drawing
from tempter.puzzles.errors import plain
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict
from tempter.puzzles.picture import Picture, picture
from tempter.reports.table import Row

_LARGEST_DRAWN = 32 * 32
_MOST_LINES = 24


@dataclass(frozen=True)
class Followup:
    """What is added to a counterexample once it is found."""

    why_no: str | None = None
    picture: Picture | None = None
    file: Path | None = None
    replay: str | None = None


def fits_a_screen(puzzle: AnyPuzzle) -> bool:
    return puzzle.height * puzzle.width <= _LARGEST_DRAWN


def drawn(example: Counterexample) -> Picture | None:
    if not fits_a_screen(example.puzzle):
        return None
    return picture(example.puzzle, example.drawn, example.cells)


def as_text(report: Report, followup: Followup | None = None, colour: bool = False) -> str:
    followup = followup or Followup()
    parts = [plain("\n".join(_head(report, followup)))]
    if shown := followup.picture or (report.counterexample and drawn(report.counterexample)):
        parts.append(f"\n{drawing.as_text(shown, colour)}\n")
    parts += map(plain, _tail(report, followup))
    return "\n".join(parts)


def _head(report: Report, followup: Followup) -> Iterator[str]:
    yield f"{report.program}: {report.verdict}"
    yield from filter(None, [report.message])
    if report.convention:
        yield f"Format: {report.convention}"
    yield from (f"Adjusted in our copy: {each}" for each in report.adjustments)
    if example := report.counterexample:
        yield quoted("\nInput", example.input)
        yield quoted(
            "Expected" + " (any valid one will do)" * example.is_one_of_many, example.expected
        )
        yield quoted("Actual", example.actual)
    if followup.why_no:
        yield f"Why NO: {followup.why_no}"


def _tail(report: Report, followup: Followup) -> Iterator[str]:
    if report.likely_cause:
        yield f"Likely cause: {report.likely_cause}"
    if report.verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW, Verdict.TOO_MUCH_MEMORY):
        yield f"Answered rightly: {report.coverage}"
    yield from (f"Warning: {warning}" for warning in report.warnings)
    if followup.file:
        yield f"Saved as: {followup.file}\nReplay with: {followup.replay}"


def quoted(title: str, text: str) -> str:
    """Somebody's text under a title, indented so that it cannot pass for ours."""
    lines = text.splitlines() or ["(nothing)"]
    more = [f"... and {len(lines) - _MOST_LINES:,} more lines"] * (len(lines) > _MOST_LINES)
    return "\n".join([f"{title}:", *(f"    {line[:200]}" for line in lines[:_MOST_LINES] + more)])


def as_row(report: Report) -> Row:
    lines = report.message.splitlines()
    headline = next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")
    return {
        "program": report.program,
        "verdict": str(report.verdict),
        "cases": report.cases,
        "warnings": len(report.warnings),
        "finding": f"likely: {report.likely_cause}" if report.likely_cause else headline,
    }


def as_full_row(report: Report, followup: Followup) -> Row:
    record = as_record(report, followup)
    example = report.counterexample
    return {
        **{
            name: record[name]
            for name in ("program", "verdict", "cases", "message", "likely_cause")
        },
        "warnings": "; ".join(report.warnings),
        "adjustments": "; ".join(report.adjustments),
        **{
            name: example and getattr(example, name)[:2000]
            for name in ("input", "expected", "actual")
        },
        "replay": followup.replay,
    }


def as_record(report: Report, followup: Followup) -> dict[str, object]:
    example = report.counterexample
    return {
        "program": report.program,
        "verdict": str(report.verdict),
        "message": report.message,
        "format": report.convention or None,
        "adjustments": list(report.adjustments),
        "warnings": list(report.warnings),
        "cases": report.cases,
        "distinct": report.distinct,
        "yes": report.yes,
        "no": report.cases - report.yes,
        "covered": report.covered,
        "likely_cause": report.likely_cause,
        "counterexample": example
        and {
            "input": example.input,
            "expected": example.expected,
            "actual": example.actual,
            "explanation": followup.why_no,
            "file": followup.file and str(followup.file),
            "replay": followup.replay,
        },
    }
