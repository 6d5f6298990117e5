"""What every judge's format can do."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any, Generic, Self, TypeVar

from tempter.puzzles.errors import EndsEarly, InputError, excerpt
from tempter.puzzles.formats.lines import Lines
from tempter.puzzles.grid import WALL, AnyPuzzle, Rows, check_row, check_size

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

_AS_CELLS = str.maketrans("#", WALL, ",;")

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
        """One case, as a program is given it."""

    @abstractmethod
    def write_answer(self, puzzle: P, solution: S | None) -> str:
        """The judge's output for a solution, or for there being none."""

    @abstractmethod
    def read_answer(self, puzzle: P, output: Output) -> S | bool:
        """Take one answer off the output: a solution, or a bare YES or NO. Raises BadFormat."""

    def write_listed(self, puzzle: P, solution: S, position: int) -> str:
        """One solution in a list of them. It has no blank line, since that parts the cases."""
        return f"# solution {position}\n" + self.write_answer(puzzle, solution)

    def output_lines(self, text: str) -> Output:
        """An output, ready for `read_answer`."""
        return output_of(text)

    def freehand(self, from_program: bool = False) -> Self:
        """The same input, with answers read however they are laid out, if there is a choice."""
        return self

    def drop_farewell(self, output: Output) -> None:
        """Take off whatever may follow the last answer. By default nothing may."""
        return

    def answer_size(self, puzzles: Sequence[P]) -> int:
        """At most how many words answer one of these."""
        return 1

    def asks(self, puzzle: P) -> bool:
        """Whether the judge's statement allows this case, however large it is."""
        return min(puzzle.height, puzzle.width) >= 2

    def one_case_a_run(self) -> Self:
        """The same format, for a program that answers its first case and stops."""
        single = copy(self)
        vars(single)["repeats"] = False  # Some formats are frozen.
        return single

    def write(self, puzzles: Iterable[P]) -> str:
        """A whole input file with these cases."""
        return "".join(map(self.write_case, puzzles)) + self.terminator


AnyFormat = Format[Any, Any]


def output_of(text: str) -> Output:
    """A program's output as its lines, without blank ones or the spaces round them."""
    return deque(filter(None, map(str.strip, text.splitlines())))


def next_line(output: Output, wanted: str) -> str:
    """Take the next line. `wanted` says what it should be, in case there is none."""
    if not output:
        raise EndsEarly(f"the output ends where {wanted} should be")
    return output.popleft()


def read_rows(lines: Lines, header: int, height: int, width: int, symbols: str) -> Rows:
    """The grid that the header on line `header` announced."""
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
