"""The report on a program, as text, as a table row and as JSON, and the page of a class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from tempter.judge.report import FailingInput, Report
from tempter.puzzles import drawing
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.drawing import Picture, picture
from tempter.puzzles.errors import plain
from tempter.puzzles.formats.lenient import LenientLabels
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict
from tempter.reports.table import Row, Table, render

_LARGEST_DRAWN, _LARGEST_UNDER_A_CRASH = 32 * 32, 10 * 10
_LONGEST_LABEL = 6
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
    """Return whether it is small enough to draw."""
    return puzzle.height * puzzle.width <= _LARGEST_DRAWN


def draw(example: FailingInput, verdict: Verdict) -> Picture | None:
    """Draw the case at fault with its solution, if it fits. A wrong tiling keeps its own labels."""
    board, tiling = example.puzzle, example.drawn
    # A right tiling is the evidence against a wrong answer, but says little about a crash.
    most = _LARGEST_DRAWN if verdict is Verdict.WRONG_ANSWER else _LARGEST_UNDER_A_CRASH
    if board.height * board.width > most:
        return None
    drawn = picture(board, tiling, example.cells)
    if not (isinstance(board, Board) and isinstance(tiling, Tiling) and example.cells):
        return drawn
    rows = enumerate(LenientLabels().grid(board, example.actual) or ())
    printed = {(r, c): plain(str(label)) for r, row in rows for c, label in enumerate(row)}
    is_its_grid = all(len(set(map(printed.get, tile))) == 1 for tile in tiling)
    labels = {cell: printed.get(cell, "o") if is_its_grid else "o" for cell in drawn.labels}
    return replace(drawn, labels={cell: text[:_LONGEST_LABEL] for cell, text in labels.items()})


def as_text(report: Report, followup: Followup, colour: bool = False) -> str:
    """Return the whole report, for a terminal."""
    parts = [plain("\n".join(_head(report, followup)))]
    if followup.picture:
        parts.append(f"\n{drawing.as_text(followup.picture, colour)}\n")
    return "\n".join([*parts, *map(plain, _tail(report, followup))])


def _head(report: Report, followup: Followup) -> Iterator[str]:
    yield f"{report.program}: {report.verdict}"
    yield from filter(None, [report.message])
    if report.convention:
        yield f"Format: {report.convention}"
    yield from (f"Adjusted in our copy: {each}" for each in report.adjustments)
    if example := report.counterexample:
        yield quoted("\nInput", example.input)
        if set(example.expected.split()) <= {"YES", "NO"}:
            yield quoted("Expected", example.expected)
        elif followup.picture:
            yield quoted("Expected (any valid one will do)", example.expected)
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
            case = " / ".join(slowest.input.splitlines())[:_LONGEST_LINE]
            yield f"Slowest case: {slowest.seconds:.3f} s, on {case}"
    yield from (f"Warning: {warning}" for warning in report.warnings)
    if followup.file:
        yield f"Saved as: {followup.file}\nReplay with: {followup.replay}"


def quoted(title: str, text: str) -> str:
    """Return somebody's text under a title, indented so that it cannot pass for ours."""
    lines = text.splitlines() or ["(nothing)"]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES:,} more lines"]
    shown = (f"    {line[:_LONGEST_LINE]}" for line in lines)
    return "\n".join([f"{title}:", *shown])


def as_row(report: Report) -> Row:
    """Return one line of the table of a class."""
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
    if cause := _short_cause(report):
        return f"likely: {cause}" if report.likely_cause else cause
    lines = report.message.splitlines() or [""]
    errors = [line for line in lines if "error" in line.lower()]
    return (errors if errors and report.verdict is Verdict.BUILD_ERROR else lines)[0]


def _short_cause(report: Report) -> str | None:
    is_unsupported = report.verdict is Verdict.UNSUPPORTED
    return report.message.partition(":")[0] if is_unsupported else report.cause


def as_full_row(report: Report, followup: Followup) -> Row:
    """Return one line of the spreadsheet. New columns go last, where they disturb no formula."""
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


def summarise(reports: Sequence[Report], expected: int) -> str:
    """Return how many programs got each verdict, and how many of those `expected` got none."""
    counts = Counter(report.verdict for report in reports)
    split = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    rest = f" Interrupted, with {expected - len(reports)} more not checked."
    return f"Programs: {len(reports)}, of which {split}.{rest if len(reports) < expected else ''}"


def as_page(kind: str, entries: Sequence[tuple[Report, Followup]], summary: str) -> str:
    """Return the page of a class. The commonest fault comes first, and programs with none last."""
    places: dict[tuple[Verdict, str | None], list[int]] = {}
    for place, (report, _) in enumerate(entries):
        places.setdefault((report.verdict, _short_cause(report)), []).append(place)

    def rank(key: tuple[Verdict, str | None]) -> tuple[bool, bool, bool, int]:
        return (
            key[0] is Verdict.ACCEPTED,
            key[0] is Verdict.UNSUPPORTED,
            not key[1],
            -len(places[key]),
        )

    return render(
        "check.html",
        kind=kind,
        date=date.today(),
        summary=summary,
        table=Table([as_row(report) for report, _ in entries]),
        groups=[(*key, places[key]) for key in sorted(places, key=rank)],
        entries=[(r, f, f.picture and drawing.as_svg([f.picture])) for r, f in entries],
    )


def as_record(report: Report, followup: Followup) -> dict[str, object]:
    """Return one line of JSON."""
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
