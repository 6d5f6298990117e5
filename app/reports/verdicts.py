"""The report on a program, as text, as a table row and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from tempter.judge.report import Counterexample, Report
from tempter.puzzles import drawing
from tempter.puzzles.drawing import Picture
from tempter.puzzles.errors import plain
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict
from tempter.puzzles.picture import picture
from tempter.reports.table import Row

_LARGEST_DRAWN = 32 * 32
_MOST_LINES = 24
_LONGEST_LINE = 200
_LONGEST_CELL = 2000


@dataclass(frozen=True)
class Followup:
    """What is added to a counterexample once it is found."""

    why_no: str | None = None
    picture: Picture | None = None
    file: Path | None = None
    replay: str | None = None


def fits_a_screen(puzzle: AnyPuzzle) -> bool:
    """Whether it is small enough to draw."""
    return puzzle.height * puzzle.width <= _LARGEST_DRAWN


def drawn(example: Counterexample) -> Picture | None:
    """The case at fault with its solution, unless it is too large to draw."""
    if not fits_a_screen(example.puzzle):
        return None
    return picture(example.puzzle, example.drawn, example.cells)


def as_text(report: Report, followup: Followup | None = None, colour: bool = False) -> str:
    """The whole report, for a terminal."""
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
        title = "Expected (any valid one will do)" if example.is_one_of_many else "Expected"
        yield quoted(title, example.expected)
        yield quoted("Actual", example.actual)
    if followup.why_no:
        yield f"Why NO: {followup.why_no}"


def _tail(report: Report, followup: Followup) -> Iterator[str]:
    if report.likely_cause:
        yield f"Likely cause: {report.likely_cause}"
    if report.site:
        yield f"Fault: {report.site.kind}"
    if place := report.location:
        yield quoted(f"At {place.file}, line {place.line}", place.source)
    if report.verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW, Verdict.TOO_MUCH_MEMORY):
        yield f"Answered rightly: {report.coverage}"
        if slowest := report.slowest:
            yield f"Slowest case: {slowest.seconds:.3f} s, on {on_one_line(slowest.input)}"
    yield from (f"Warning: {warning}" for warning in report.warnings)
    if followup.file:
        yield f"Saved as: {followup.file}\nReplay with: {followup.replay}"


def quoted(title: str, text: str) -> str:
    """Somebody's text under a title, indented so that it cannot pass for ours."""
    lines = text.splitlines() or ["(nothing)"]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES:,} more lines"]
    shown = (f"    {line[:_LONGEST_LINE]}" for line in lines)
    return "\n".join([f"{title}:", *shown])


def on_one_line(text: str) -> str:
    """An input with a slash for each line break."""
    return " / ".join(text.splitlines())[:_LONGEST_LINE]


def as_row(report: Report) -> Row:
    """One line of the table of a class."""
    place = report.location
    where = f", at {Path(place.file).name}:{place.line}" if place else ""
    return {
        "program": report.program,
        "verdict": str(report.verdict),
        "cases": report.cases,
        "slowest (s)": report.slowest and report.slowest.seconds,
        "warnings": len(report.warnings),
        "finding": _finding(report) + where,
    }


def _finding(report: Report) -> str:
    if report.cause:
        return f"likely: {report.cause}" if report.likely_cause else report.cause
    lines = report.message.splitlines() or [""]
    if report.verdict is Verdict.BUILD_ERROR:
        return next((line for line in lines if "error" in line.lower()), lines[0])
    return lines[0].removesuffix(":")


def as_full_row(report: Report, followup: Followup) -> Row:
    """One line of the spreadsheet. New columns go at the end, where they disturb no formula."""
    example, place = report.counterexample, report.location
    return {
        "program": report.program,
        "verdict": str(report.verdict),
        "cases": report.cases,
        "message": report.message,
        "likely_cause": report.cause,
        "warnings": "; ".join(report.warnings),
        "adjustments": "; ".join(report.adjustments),
        "input": example and example.input[:_LONGEST_CELL],
        "expected": example and example.expected[:_LONGEST_CELL],
        "actual": example and example.actual[:_LONGEST_CELL],
        "replay": followup.replay,
        "file": place and place.file,
        "line": place and place.line,
        "source": place and place.source[:_LONGEST_CELL],
        "slowest_seconds": _slowest_seconds(report),
    }


def _slowest_seconds(report: Report) -> float | None:
    return round(report.slowest.seconds, 4) if report.slowest else None


@dataclass(frozen=True)
class Group:
    """The programs that have one verdict for one cause, by their places in the class."""

    verdict: Verdict
    cause: str | None
    members: Sequence[int]


def by_cause(reports: Sequence[Report]) -> list[Group]:
    """The commonest fault comes first, and the programs with none come last."""
    members: dict[tuple[Verdict, str | None], list[int]] = {}
    for place, report in enumerate(reports):
        members.setdefault((report.verdict, report.cause), []).append(place)

    def rank(group: Group) -> tuple[bool, bool, bool, int]:
        faultless = group.verdict is Verdict.ACCEPTED, group.verdict is Verdict.UNSUPPORTED
        return *faultless, group.cause is None, -len(group.members)

    return sorted((Group(*key, places) for key, places in members.items()), key=rank)


def as_record(report: Report, followup: Followup) -> dict[str, object]:
    """One line of JSON."""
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
        "likely_cause": report.cause,
        "location": report.location and asdict(report.location),
        "slowest_seconds": _slowest_seconds(report),
        "slowest_input": report.slowest and report.slowest.input,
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
