"""The board as five judges write it."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from tempter.puzzles.board import SYMBOLS, Board, Tile, Tiling
from tempter.puzzles.errors import BadFormat, InputError, excerpt
from tempter.puzzles.formats.base import (
    Format,
    Output,
    by_column,
    is_at_case,
    is_at_drawing,
    read_rows,
)
from tempter.puzzles.formats.labels import Labels, after_prompt, numbers, says_no
from tempter.puzzles.formats.lenient import LenientLabels
from tempter.puzzles.grid import FLOOR, MAX_SIDE, WALL, Cell, check_row, check_size
from tempter.puzzles.text import Lines
from tempter.puzzles.tiles import L_TROMINO, TileSet

_WORDS_IN_A_PROMPT = 16
_MOST_DIGITS = 19
_MAX_POWER = MAX_SIDE.bit_length() - 1


@dataclass(frozen=True, kw_only=True)
class BoardFormat(Format[Board, Tiling]):
    """What the board's formats share. The methods of `Format` are described there."""

    name: str = field()
    max_side: int = 128
    labels: Labels = field(default_factory=Labels)
    tiles: TileSet = L_TROMINO
    """No judge's input names the tiles, so the format supplies them."""

    @abstractmethod
    def read_case(self, lines: Lines) -> Board:
        """Take one case off the lines."""

    def read(self, lines: Lines) -> Iterator[Board]:
        while lines.peek() if self.is_verbatim else is_at_case(lines):
            yield self.read_case(lines)

    def write_answer(self, puzzle: Board, solution: Tiling | None) -> str:
        return "NO\n" if solution is None else self.labels.write(puzzle, solution)

    def read_answer(self, puzzle: Board, output: Output) -> Tiling | bool:
        return self.labels.read(puzzle, output, is_alone=not self.repeats)

    def output_lines(self, text: str) -> Output:
        return self.labels.output_lines(text)

    def lenient(self, from_program: bool = False) -> Self:
        hole, padded = self.labels.hole, self.labels.padded
        return replace(self, labels=LenientLabels(hole, padded=padded, from_program=from_program))

    def answer_size(self, puzzles: Sequence[Board]) -> int:
        return max(puzzle.height * puzzle.width for puzzle in puzzles) + _WORDS_IN_A_PROMPT

    def drop_farewell(self, output: Output) -> None:
        self.labels.drop_farewell(output)


@dataclass(frozen=True, kw_only=True)
class Region(BoardFormat):
    """`ROWS COLUMNS`, then rows of `.` and `X`. Or no headers, and blank lines between boards."""

    def read(self, lines: Lines) -> Iterator[Board]:
        if not (is_at_case(lines) and is_at_drawing(lines)):
            yield from super().read(lines)
        while is_at_case(lines):
            yield self._read_drawing(lines)

    def read_case(self, lines: Lines) -> Board:
        header, (height, width) = lines.numbers("a header 'ROWS COLUMNS'", 2)
        with lines.blaming(header):
            check_size(height, width)
        drawn = [line.text for line in filter(None, map(lines.peek_indented, range(height)))]
        if all(row.count("#") == width for row in drawn) and len(drawn) == height:
            lines.note(header, "this board has no open cell: # is a hole, and . a cell to cover")
        elif len(drawn) == height and (cell := _cell_mark(drawn)):
            fits = all(len(row) <= width and not re.search("[,;\t]", row) for row in drawn)
            return self._read_marks(lines, drawn if fits else by_column(drawn), width, cell)
        return Board(read_rows(lines, header, height, width, SYMBOLS), self.tiles)

    def _read_drawing(self, lines: Lines) -> Board:
        """Read the rows up to the next blank line."""
        first, drawn = (lines.peek() or lines.take("a row")).number, list[str]()
        while (line := lines.peek_indented(len(drawn))) and line.number == first + len(drawn):
            drawn.append(line.text)
            if len(drawn) > MAX_SIDE:
                raise lines.error(first, f"the board has more than {MAX_SIDE} rows")
        if line and len(drawn) == 1:
            lines.note(first, "took this row as a whole board, since a blank line follows it")
        if cell := _cell_mark(drawn):
            rows = by_column(drawn)
            return self._read_marks(lines, rows, max(map(len, rows)), cell)
        if any("#" in row for row in drawn):
            lines.note(first, "took # as a hole, and . as a cell to cover")
        width = len(re.sub(r"[,;\s]", "", drawn[0]))
        return Board(read_rows(lines, first, len(drawn), width, SYMBOLS), self.tiles)

    def _read_marks(self, lines: Lines, rows: list[str], width: int, cell: str) -> Board:
        """Take these rows, in which this mark is a cell, unless the other could be as well."""
        first, *_ = (lines.take("a row").number for _ in rows)
        rows = [row.ljust(width) for row in rows] if cell == "#" else rows
        rim = "".join([rows[0], rows[-1], *(row[0] + row[-1] for row in rows)])
        marks = set("".join(rows))
        if marks >= {"0", "1"} or (marks == {"#", " "} and " " not in rim):
            both = "0 or 1" if cell != "#" else "# or a space"
            advice = "write . for a cell to cover, and X for a hole"
            raise lines.error(first, f"it is unclear whether {both} is a cell: {advice}")
        symbols = str.maketrans(dict.fromkeys(" " if cell == "#" else "Xx#", WALL) | {cell: FLOOR})
        with lines.blaming(first):
            grid = tuple(row.translate(symbols) for row in rows)
            check_row(grid[0], width, SYMBOLS)
            return Board(grid, self.tiles)

    def write_case(self, puzzle: Board) -> str:
        return f"{puzzle.height} {puzzle.width}\n" + "\n".join(puzzle.rows) + "\n"


@dataclass(frozen=True, kw_only=True)
class Square(BoardFormat):
    """A square with one hole, given by three numbers in the order of `template`."""

    template: str
    """The input, with `{side}` or `{k}` (the side is 2^k), `{row}`, `{col}` and fixed words."""
    fixed_side: int = 0
    """The only side, if the input does not give it."""
    origin: int = 0
    from_bottom: bool = False
    repeats: bool = False

    @property
    def opens_with_one_number(self) -> bool:
        return len(self.template.splitlines()[0].split()) == 1

    @property
    def is_verbatim(self) -> bool:
        return not re.fullmatch(r"\s*{\w+}\s+{\w+}[ \t]+{\w+}\s*", self.template)

    def asks(self, puzzle: Board) -> bool:
        side = puzzle.height
        if self.fixed_side not in (0, side):
            return False
        return side.bit_count() == 1 and puzzle.width == side > 1 and puzzle.area == side * side - 1

    def write_case(self, puzzle: Board) -> str:
        side, (row, col) = puzzle.height, puzzle.holes[0]
        row = side - 1 - row if self.from_bottom else row
        values = {"row": row + self.origin, "col": col + self.origin}
        return self.template.format(side=side, k=side.bit_length() - 1, **values) + "\n"

    def read_case(self, lines: Lines) -> Board:
        if self.is_verbatim:
            return self._read_words(lines)
        names = [word.strip("{}") for word in self.template.split()]
        wanted = f"'{' '.join(names).upper()}' (in the {self.name} format, which is one of several)"
        on_first_line = len(self.template.splitlines()[0].split())
        number, values = lines.numbers(wanted, on_first_line, len(names))
        if missing := names[len(values) :]:
            number, more = lines.numbers(f"'{' '.join(missing).upper()}'", len(missing))
            values += more
        with lines.blaming(number):
            return self._board(**dict(zip(names, values, strict=True)))

    def _read_words(self, lines: Lines) -> Board:
        """Take a case whose template is more than three numbers. Fixed words may be left out."""
        wanted = repr(self.template)
        values = {"side": self.fixed_side, "row": self.origin, "col": self.origin}
        number = 1
        for layout in self.template.splitlines():
            fields, line = template_words(layout), lines.peek()
            if "{" not in layout and not (line and template_words(line.text) == fields):
                continue
            number, text = lines.take(wanted)
            words = template_words(text)
            given = {f.strip("{}"): w for f, w in zip(fields, words, strict=False) if "{" in f}
            if len(words) != len(fields) or not all(w.isdecimal() for w in given.values()):
                raise lines.error(number, f"expected {layout!r}, found {excerpt(text)}")
            values |= {name: int(word[:_MOST_DIGITS]) for name, word in given.items()}
        with lines.blaming(number):
            return self._board(**values)

    def _board(self, row: int, col: int, side: int = 0, k: int | None = None) -> Board:
        if k is not None and not 0 <= k <= _MAX_POWER:
            raise InputError(f"k is {k}, but it runs from 0 to {_MAX_POWER}: a side of {MAX_SIDE}")
        side = side if k is None else 2**k
        check_size(side, side)
        last = side - 1 + self.origin
        if not (self.origin <= row <= last and self.origin <= col <= last):
            raise InputError(
                f"the hole at row {row}, column {col} is off the board: "
                f"in the {self.name} format they run from {self.origin} to {last}"
            )
        hole = (last - row if self.from_bottom else row - self.origin, col - self.origin)
        return Board.rectangle(side, side, [hole], self.tiles)


@dataclass(frozen=True, kw_only=True)
class TileList(Square):
    """Answers with `row col c` for each tile: its corner, and the cell that its box lacks."""

    separator = "\n"

    def __post_init__(self) -> None:
        if self.tiles != L_TROMINO:
            raise InputError(f"the {self.name} format can only write L-trominoes, with no limit")

    def lenient(self, from_program: bool = False) -> Self:
        return self

    def write_answer(self, puzzle: Board, solution: Tiling | None) -> str:
        return "NO\n" if solution is None else "".join(map(_write_tile, solution))

    def read_answer(self, puzzle: Board, output: Output) -> Tiling | bool:
        if says_no(output, 3):
            return False
        if output and puzzle.area:
            output[0] = after_prompt(output[0], 3) or output[0]
        count = puzzle.area // 3
        rows = (numbers(output, 3, f"tile {n} of {count}") for n in range(1, count + 1))
        return Tiling(_read_tile(*row) for row in rows)


def _cell_mark(rows: Sequence[str]) -> str | None:
    """Return what stands for a cell in a board that has no `.`: a digit, or `#` among spaces."""
    marks = set("".join(rows)) - set(",; \t")
    if marks == {"#"}:
        return "#"
    return min(marks & {"0", "1"}, default=None) if marks <= set("01Xx#") else None


def template_words(text: str) -> list[str]:
    """Return the words of a template, or of an input that follows it."""
    return text.replace(",", " ").split()


def _write_tile(tile: Tile) -> str:
    first, second, third = tile
    if first[0] == second[0]:
        (row, col), missing = (first, 4) if third[1] == first[1] else (second, 3)
    else:
        (row, col), missing = (second, 2) if second[1] == first[1] else (third, 1)
    return f"{row + 1} {col + 1} {missing}\n"


def _read_tile(row: int, col: int, missing: int) -> list[Cell]:
    if not (1 <= missing <= 4 and abs(row) <= MAX_SIDE and abs(col) <= MAX_SIDE):
        raise BadFormat("a tile is a row and a column of the board, then a number from 1 to 4")
    down, across = (1 if missing > 2 else -1), (-1 if missing % 2 else 1)
    return [(row - 1, col - 1), (row - 1 + down, col - 1), (row - 1, col - 1 + across)]


BOARD_FORMATS = (
    Square(name="seed", template="{row} {col} {side}", labels=Labels(padded=True), repeats=True),
    TileList(name="luogu", template="{k}\n{row} {col}", origin=1, max_side=1024),
    Square(
        name="baekjoon",
        template="{k}\n{col} {row}",
        origin=1,
        from_bottom=True,
        labels=Labels(hole=-1),
    ),
    Square(name="textbook", template="{k}\n{row} {col}", origin=1),
    Region(name="region", max_side=8),
)
