"""The list of formats, with the maze's only one, and reading cases in any of them."""

from collections.abc import Iterator
from dataclasses import replace
from io import StringIO
from typing import Any

from tempter.puzzles.errors import BadFormat, InputError, excerpt, unknown_name
from tempter.puzzles.formats import base
from tempter.puzzles.formats.base import AnyFormat, Format, Output
from tempter.puzzles.formats.boards import BOARD_FORMATS
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import SYMBOLS, Maze, Path
from tempter.puzzles.text import Line, Lines, Notify, whole_numbers
from tempter.puzzles.tiles import TileSet


class MazeFormat(Format[Maze, Path]):
    """As HDU 1010 and ZOJ 2110 write it: `ROWS COLUMNS T` and the grid, answered by YES or NO."""

    name = "judge"
    terminator = "0 0 0\n"
    max_side = 6

    def read(self, lines: Lines) -> Iterator[Maze]:
        while base.is_at_case(lines):
            header, (height, width, steps) = lines.numbers("a header 'ROWS COLUMNS T'", 3)
            if height == width == steps == 0:
                # A terminal or an open pipe would keep us waiting for a line that never comes.
                if lines.is_file and (extra := lines.peek()):
                    lines.note(extra.number, "ignored from here on, since '0 0 0' ends the input")
                return
            rows = base.read_rows(lines, header, height, width, SYMBOLS)
            with lines.blaming(header):
                maze = Maze(rows, steps)
            yield maze

    def write_case(self, puzzle: Maze) -> str:
        rows = puzzle.rows
        return f"{len(rows)} {len(rows[0])} {puzzle.steps}\n" + "\n".join(rows) + "\n"

    def write_answer(self, puzzle: Maze, solution: Path | None) -> str:
        return "NO\n" if solution is None else "YES\n"

    def write_listed(self, puzzle: Maze, solution: Path, position: int) -> str:
        return " ".join(f"{row},{col}" for row, col in solution) + "\n"

    def read_answer(self, puzzle: Maze, output: Output) -> bool:
        line = base.next_line(output, "YES or NO")
        if line not in ("YES", "NO"):
            raise BadFormat(f"expected YES or NO alone on a line, found {excerpt(line)}")
        return line == "YES"


FORMATS: dict[str, tuple[AnyFormat, ...]] = {"maze": (MazeFormat(),), "board": BOARD_FORMATS}
"""For each puzzle: first its default format, and last one that holds any case."""


def find_format(kind: str, name: str | None = None, tiles: TileSet | None = None) -> AnyFormat:
    """Return the format of this name, or the puzzle's default, for cases with these tiles."""
    if kind not in FORMATS:
        raise unknown_name("puzzle", kind, FORMATS)
    known: dict[str, Any] = {each.name: each for each in FORMATS[kind]}
    if name is not None and name not in known:
        raise unknown_name(f"{kind} format", name, known)
    found = known[name or FORMATS[kind][0].name]
    if tiles and not hasattr(found, "tiles"):
        raise InputError(f"a {kind} has no tiles to choose or to limit")
    chosen: AnyFormat = replace(found, tiles=tiles) if tiles else found
    return chosen


def general_format(kind: str, tiles: TileSet | None = None) -> AnyFormat:
    """Return the format that holds any case of this puzzle."""
    return find_format(kind, FORMATS[kind][-1].name, tiles)


def as_input(*puzzles: AnyPuzzle) -> str:
    """Write a whole input file with these cases."""
    return general_format(puzzles[0].kind).write(puzzles)


def read_cases(
    lines: Lines, kind: str, name: str | None = None, tiles: TileSet | None = None
) -> tuple[AnyFormat, Iterator[Any]]:
    """Return the file's format and its cases. A region is recognised, whatever was named."""
    chosen = find_format(kind, name, tiles)
    announced = base.skip_opening(lines, chosen.opens_with_one_number)
    header = lines.peek()
    is_drawn = not chosen.opens_with_one_number and base.is_at_drawing(lines)
    if is_drawn or (header and len(whole_numbers(header.text)) == 2):
        chosen = general_format(kind, tiles)
    return chosen, _counted(chosen, lines, announced)


def read_cases_in(judge: AnyFormat, lines: Lines) -> Iterator[Any]:
    """Read the file's cases, in this format and no other."""
    if judge.is_verbatim:
        return judge.read(lines)
    return _counted(judge, lines, base.skip_opening(lines, judge.opens_with_one_number))


def _counted(judge: AnyFormat, lines: Lines, announced: Line | None) -> Iterator[Any]:
    """Yield all the cases, and then note if they were not as many as the line announced."""
    found = 0
    for case in judge.read(lines):
        found += 1
        yield case
    if announced and int(announced.text) != found:
        given = f"the number of cases is given as {int(announced.text):,}"
        lines.note(announced.number, f"{given}, but the input has {found:,}")


def lines_of(text: str, name: str = "<text>", notify: Notify = lambda note: None) -> Lines:
    """Return the lines of a whole text."""
    return Lines(StringIO(text, newline=None), name, notify)
