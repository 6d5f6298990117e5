"""The maze as HDU 1010 and ZOJ 2110 write it."""

from collections.abc import Iterator

from tempter.puzzles.errors import BadFormat, excerpt
from tempter.puzzles.formats.base import Format, Output, is_at_case, next_line, read_rows
from tempter.puzzles.maze import SYMBOLS, Maze, Path
from tempter.puzzles.text import Lines


class MazeFormat(Format[Maze, Path]):
    """The judge's format: `ROWS COLUMNS T` and the grid for each case, and YES or NO for each."""

    name = "judge"
    terminator = "0 0 0\n"
    max_side = 6

    def read(self, lines: Lines) -> Iterator[Maze]:
        while is_at_case(lines):
            header, (height, width, steps) = lines.numbers("a header 'ROWS COLUMNS T'", 3)
            if height == width == steps == 0:
                # A terminal or an open pipe would keep us waiting for a line that never comes.
                if lines.is_file and (extra := lines.peek()):
                    lines.note(extra.number, "ignored from here on, since '0 0 0' ends the input")
                return
            rows = read_rows(lines, header, height, width, SYMBOLS)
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
        line = next_line(output, "YES or NO")
        if line not in ("YES", "NO"):
            raise BadFormat(f"expected YES or NO alone on a line, found {excerpt(line)}")
        return line == "YES"
