"""What every judge's format can do, and what people write around the cases in any of them.

That is a title, the number of cases, and labels such as `Case 2:`.
"""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any, Generic, Self, TypeVar

from tempter.puzzles.errors import BadFormat, InputError, excerpt
from tempter.puzzles.grid import WALL, AnyPuzzle, Rows, check_row, check_size
from tempter.puzzles.text import Line, Lines, is_title, whole_numbers

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

_MOVING_AI_HEADER = "type octile"
_AS_CELLS = str.maketrans("#", WALL, ",;")
_ALIKE = str.maketrans("1Xx#", "0000")

Output = deque[str]
"""The lines of an output that are still to be read: stripped, and none blank."""


class Format(ABC, Generic[P, S]):
    """How one judge writes cases, and how it wants them answered."""

    name: str
    terminator = ""
    separator = ""
    """What stands between two answers."""
    repeats = True
    """Whether the judge gives a program several cases in one run."""
    max_side: int
    """The largest side that the judge asks about."""

    @property
    def is_verbatim(self) -> bool:
        """Whether a case's own lines could pass for titles or labels, so that none is skipped."""
        return False

    @property
    def opens_with_one_number(self) -> bool:
        """Whether a case's first line looks like one that gives the number of cases."""
        return False

    @abstractmethod
    def read(self, lines: Lines) -> Iterator[P]:
        """Yield each case as soon as its last line is in."""

    @abstractmethod
    def write_case(self, puzzle: P) -> str:
        """Write one case, as a program is given it."""

    @abstractmethod
    def write_answer(self, puzzle: P, solution: S | None) -> str:
        """Write the judge's output for a solution, or for there being none."""

    @abstractmethod
    def read_answer(self, puzzle: P, output: Output) -> S | bool:
        """Take one answer off the output: a solution, or a bare YES or NO. Raises BadFormat."""

    def write_listed(self, puzzle: P, solution: S, position: int) -> str:
        """Write one solution of a list. It has no blank line, since that parts the cases."""
        return f"# solution {position}\n" + self.write_answer(puzzle, solution)

    def output_lines(self, text: str) -> Output:
        """Split an output into lines for `read_answer`."""
        return output_of(text)

    def lenient(self, from_program: bool = False) -> Self:
        """Return the same format, but reading answers however they are laid out.

        `from_program` says that other answers by the same author will show how it counts tiles.
        """
        return self

    def drop_farewell(self, output: Output) -> None:
        """Take off whatever may follow the last answer. By default nothing may."""
        return

    def answer_size(self, puzzles: Sequence[P]) -> int:
        """Bound the number of words that answer one of these."""
        return 1

    def asks(self, puzzle: P) -> bool:
        """Say whether the judge's statement allows this case, however large it is."""
        return min(puzzle.height, puzzle.width) >= 2

    def one_case_a_run(self) -> Self:
        """Return the same format, for a program that answers its first case and stops."""
        single = copy(self)
        vars(single)["repeats"] = False  # Some formats are frozen.
        return single

    def write(self, puzzles: Iterable[P]) -> str:
        """Write a whole input file with these cases."""
        return "".join(map(self.write_case, puzzles)) + self.terminator


AnyFormat = Format[Any, Any]


def output_of(text: str) -> Output:
    """Split a program's output into lines, without blank ones or the spaces round them."""
    return deque(filter(None, map(str.strip, text.splitlines())))


def next_line(output: Output, wanted: str) -> str:
    """Take the next line. `wanted` says what it should be, in case there is none."""
    if not output:
        raise BadFormat(f"the output ends where {wanted} should be")
    return output.popleft()


def read_rows(lines: Lines, header: int, height: int, width: int, symbols: str) -> Rows:
    """Read the grid that the header on line `header` announced."""
    with lines.blaming(header):
        check_size(height, width)
    rows = []
    for index in range(1, height + 1):
        number, text = lines.take(f"row {index} of {height}")
        row = "".join(text.split()).upper().translate(_AS_CELLS)
        try:
            check_row(row, width, symbols)
        except InputError as error:
            where = f"row {index} of {height}, {excerpt(text)}"
            raise lines.error(number, f"{where}: {error}") from None
        rows.append(row)
    return tuple(rows)


def by_column(rows: Sequence[str]) -> list[str]:
    """Return a drawing with one character for each column, however its cells were parted.

    >>> by_column(["#,#", ",#"]) == by_column(["  # #", "    #"]) == ["##", " #"]
    True
    """
    table = [[cell.strip() or " " for cell in re.split(r"[,;\t]", row)] for row in rows]
    if max(map(len, table)) > 1 and all(len(cell) == 1 for row in table for cell in row):
        return list(map("".join, table))
    margin = min(len(row) - len(row.lstrip()) for row in rows)
    rows = [row[margin:] for row in rows]
    return rows if any(row[1::2].strip() for row in rows) else [row[::2] for row in rows]


def is_at_drawing(lines: Lines) -> bool:
    """Say whether the next line is a row of a board, and so no header."""
    if (first := lines.peek()) is None or re.fullmatch(r"[.#Xx,;\s]+", first.text):
        return first is not None
    # Rows of 0 and 1 are alike in their layout, as a header and the line below it are not.
    is_binary = re.fullmatch(r"[01Xx#]{2,}|[01Xx#]([,;\s]+[01Xx#])+", first.text)
    second = lines.peek(1) if is_binary and whole_numbers(first.text) != [0, 0, 1] else None
    return second is not None and first.text.translate(_ALIKE) == second.text.translate(_ALIKE)


def skip_opening(lines: Lines, k_comes_first: bool) -> Line | None:
    """Take all that stands above the first case, and return the line that counts them, if any.

    In some formats `k_comes_first`: a case itself begins with a line of one number.
    """
    _skip_titles(lines)
    if (not k_comes_first and is_at_drawing(lines)) or not _is_at_count(lines, k_comes_first):
        return None
    count = lines.take("the number of cases")
    _skip_titles(lines)
    return count


def is_at_case(lines: Lines) -> bool:
    """Take the label that the next case may have, and say whether anything follows."""
    while (line := lines.peek()) and _is_label(line.text):
        lines.take("a label")
    return line is not None


def _skip_titles(lines: Lines) -> None:
    first = lines.peek()
    if first is None:
        raise lines.error(1, "the input has no cases: it is empty")
    if first.text == _MOVING_AI_HEADER:
        advice = "write a header and rows of S, D, X and . for a maze, or of . and X for a board"
        raise lines.error(first.number, f"this is a MovingAI map, which is not read: {advice}")
    skipped = 0
    while (line := lines.peek()) and is_title(line.text):
        lines.take("a title")
        skipped += 1
        row, other_marks = lines.peek(), set(line.text.upper()) - set(".X#,; \t")
        if row and row.number == line.number + 1 and len(other_marks) < 3 and is_at_drawing(lines):
            cause = "could be a title or a row: draw . for a cell and X for a hole"
            raise lines.error(line.number, f"{excerpt(line.text)} {cause}")
    if line is None:
        cause = f"no line from {excerpt(first.text)} on is a case's header, such as '4 4 5'"
        raise lines.error(first.number, f"the input has no cases: {cause}")
    if skipped:
        extent = f", down to line {line.number - 1}" if skipped > 1 else ""
        lines.note(first.number, f"skipped the title {excerpt(first.text)}{extent}")


def _is_at_count(lines: Lines, k_comes_first: bool) -> bool:
    """Say whether a lone number is next that is not the `k` above a line `row col`."""
    if _how_many_numbers(lines.peek()) != 1 or lines.peek(1) is None:
        return False
    if _how_many_numbers(lines.peek(1)) != 2:
        return True
    if k_comes_first:
        return False
    # Two numbers are a region's header if a row follows them.
    third = lines.peek(2)
    return third is not None and _how_many_numbers(third) == 0


def _how_many_numbers(line: Line | None) -> int:
    return len(whole_numbers(line.text)) if line else 0


def _is_label(text: str) -> bool:
    """Say whether it is a heading with one number. A row has none, and a mistyped case more."""
    return bool(re.fullmatch(r"\D*\d+\D*", text)) and is_title(text)
