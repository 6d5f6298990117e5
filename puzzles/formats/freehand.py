"""A grid of labels as people print one when no judge tells them how.

Whatever parts cells (spaces, commas, bars, brackets, quotes) is alike, and rules are dropped. A
grid is then any run of lines that have a cell for each column, so all these are one tiling:

    [2, -1]     | 1 |   |     Board: A .     B#
    [2, 2]      +---+---+     A A            BB
                | 1 | 1 |

Text, headings and drafts may make several runs that could be the grid. The answer is the one
that comes nearest to a tiling.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import BadFormat, EndsEarly, InvalidSolution, Unclear, excerpt
from tempter.puzzles.formats.base import Output, output_of
from tempter.puzzles.formats.labels import Grid, Labels
from tempter.puzzles.formats.patches import Label
from tempter.puzzles.grid import WALL, Cell, around

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_LIST = re.compile(r"\[([^\[\]]*)\]")
_RULE = re.compile(r"[-+=_~|,;\[\]()\s\u2500-\u257f]*")
_CELL = re.compile(r"[^\s,;|\[\](){}'\"\u2500-\u257f]+")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.0*|:)?")
_UP_TO_A_COLON = re.compile(r".*[:?>=\uff1a\uff1f]")
_UP_TO_THE_NUMBERS = re.compile(r".*[^\W\d]\W*?(?=-?\d)")
_GAP = " "
"""Stands for a hole that was left blank."""
_LONGEST_SYMBOL = 4
_LINES_OF_PROMPTS = 40
_RUNS_FROM_EACH_END = 3


@dataclass(frozen=True)
class Freehand(Labels):
    """Reads lists, bars and rules, letters, and any mark or none for the hole."""

    lenient: bool = True

    def output_lines(self, text: str) -> Output:
        """Each list gets a line of its own, however it was wrapped."""
        plain = _COLOUR.sub("", text)
        if "[" in plain:
            plain = _LIST.sub(_on_its_own_line, plain)
        return Output(line for line in output_of(plain) if not _RULE.fullmatch(line))

    def read(self, board: Board, output: Output, is_alone: bool) -> Tiling | bool:
        """An answer that `is_alone` may be anywhere, and all else is passed over."""
        lines = list(output if is_alone else islice(output, board.height + _LINES_OF_PROMPTS))
        found = _grids(board, lines, is_alone)
        if "NO" in lines[: min(found, default=len(lines))]:
            _take(output, len(lines) if is_alone else lines.index("NO") + 1)
            return False
        if not found and is_alone:
            found = _on_one_line(board, lines)
        if not found:
            _take(output, len(lines))
            raise _no_grid(board, lines)
        start = self._nearest(board, found)
        _take(output, len(lines) if is_alone else start + board.height)
        return self.tiling(board, found[start])

    def drop_farewell(self, output: Output) -> None:
        """All goes, up to a line of numbers alone or of NO."""
        while output and output[0] != "NO" and not _all_numbers(_cells(output[0])):
            output.popleft()

    def grid(self, board: Board, text: str) -> Grid | None:
        """The labels that `read` would take for the answer, right or wrong."""
        found = _grids(board, list(self.output_lines(text)), is_alone=True)
        return found[self._nearest(board, found)] if found else None

    def bare_cells(self, board: Board, text: str) -> list[Cell]:
        """Where the output may mean its hole to be, whatever hole it was asked about."""
        lines, found = list(self.output_lines(text)), []
        for row in range(board.height):  # A blank hole shows only by its short row.
            other = Board.rectangle(board.height, board.width, [(row, 0)], board.tiles)
            for grid in _grids(other, lines, is_alone=True).values():
                if grid[row][0] == _GAP:
                    found += [(row, col) for col in range(board.width)]
                elif row == 0:
                    found = [*_lone_cells(grid), *found]
        return found

    def _nearest(self, board: Board, grids: dict[int, Grid]) -> int:
        """Where the grid begins that comes nearest to a tiling. Of equals, it is the last."""
        if len(grids) == 1:
            return min(grids)
        return max(grids, key=lambda start: (self._nearness(board, grids[start]), start))

    def _nearness(self, board: Board, grid: Grid) -> int:
        try:
            board.verify(self.tiling(board, grid))
        except Unclear:
            return board.area
        except InvalidSolution:
            sizes = set(map(len, board.tiles.shapes))
            uses = Counter(label for row in grid for label in row)
            return sum(count in sizes for count in uses.values())
        return board.area + 1


def _on_its_own_line(found: re.Match[str]) -> str:
    items = found[1].split()
    is_a_row = len(items) > 1 or "," in found[1]  # Some programs put each cell in brackets.
    return f"\n{' '.join(items)}\n" if is_a_row else found[0]


def _take(output: Output, count: int) -> None:
    for _ in range(count):
        output.popleft()


def _grids(board: Board, lines: Sequence[str], is_alone: bool) -> dict[int, Grid]:
    """The runs of lines that could be the answer, by the line on which each begins."""
    starts = range(len(lines) - board.height + 1)
    first = dict(islice(_runs(board, lines, starts), _RUNS_FROM_EACH_END))
    if is_alone and len(first) == _RUNS_FROM_EACH_END:
        return first | dict(islice(_runs(board, lines, starts[::-1]), _RUNS_FROM_EACH_END))
    # The next answer may follow at once, so only a heading may be passed over.
    return {start: first[start] for start in first if is_alone or start <= min(first) + 1}


def _on_one_line(board: Board, lines: Sequence[str]) -> dict[int, Grid]:
    """A grid with no line breaks. Several lines that long are the rows of a larger grid."""
    size = board.height * board.width
    long = [index for index, line in enumerate(lines) if len(_cells(line)) == size]
    if len(long) != 1:
        return {}
    labels = list(map(_label, _cells(lines[long[0]])))
    grid = [labels[begin : begin + board.width] for begin in range(0, size, board.width)]
    return {} if _is_prose(grid) else {long[0]: grid}


def _runs(board: Board, lines: Sequence[str], starts: range) -> Iterator[tuple[int, Grid]]:
    for start in starts:
        rows = []
        for index, pattern in enumerate(board.rows):
            line = lines[start + index]
            spellings = _less_a_prompt(line, len(pattern)) if index == 0 else [_cells(line)]
            row = next(filter(None, (_row(cells, pattern, index) for cells in spellings)), None)
            if row is None:
                break
            rows.append(row)
        if len(rows) == board.height and not _is_prose(rows):
            yield start, rows


def _less_a_prompt(line: str, width: int) -> Iterator[Sequence[str]]:
    """A prompt has no line break after it, so the first row may share its line."""
    if prompt := _UP_TO_A_COLON.match(line):
        yield _cells(line[prompt.end() :])
    yield _cells(line)
    if prompt := _UP_TO_THE_NUMBERS.match(line):
        yield _cells(line[prompt.end() :])[-width:]
    if not _all_numbers(_cells(line)):
        yield _cells(line)[-width:]


def _row(cells: Sequence[str], pattern: str, index: int) -> list[Label] | None:
    """The label of each column, if the cells can be the board's row `pattern`."""
    width, holes = len(pattern), pattern.count(WALL)
    if len(cells) == width + 1 and _label(cells[0]) in (index, index + 1):  # The row's number.
        cells = cells[1:]
    elif len(cells) <= holes + 1 and len(cells) != width:
        packed = "".join(cells)  # Labels of one character need nothing between them.
        cells = packed if len(packed) == width or len(cells) != width - holes else cells
    if len(cells) == width:
        return list(map(_label, cells))
    if len(cells) == width - holes:
        shown = map(_label, cells)
        return [_GAP if symbol == WALL else next(shown) for symbol in pattern]
    return None


@lru_cache(maxsize=256)
def _cells(line: str) -> Sequence[str]:
    return _CELL.findall(line)


def _label(word: str) -> Label:
    number = _WHOLE_NUMBER.fullmatch(word)
    return int(number[1]) if number else word


def _all_numbers(cells: Sequence[str]) -> bool:
    return all(map(_WHOLE_NUMBER.fullmatch, cells))


def _is_prose(rows: Grid) -> bool:
    """Words can be labels, such as the names of colours, but then most of them recur."""
    words = Counter(cell for row in rows for cell in row if isinstance(cell, str))
    once = [word for word, count in words.items() if count == 1]
    return len(once) > 1 and (len(once) >= len(rows) or max(map(len, once)) > _LONGEST_SYMBOL)


def _lone_cells(grid: Grid) -> list[Cell]:
    """The cells whose label no neighbour shares."""
    labels = {(row, col): label for row, line in enumerate(grid) for col, label in enumerate(line)}
    return [cell for cell in labels if labels[cell] not in map(labels.get, around(cell))]


def _no_grid(board: Board, lines: Sequence[str]) -> BadFormat:
    wanted = f"{board.height} rows of {board.width} labels"
    rows = [line for line in lines if _cells(line) and _all_numbers(_cells(line))]
    odd = next((line for line in rows if len(_cells(line)) != board.width), None)
    if odd:
        return BadFormat(f"the answer should be {wanted}, but has the row {excerpt(odd, 60)}")
    if rows or not lines:
        return EndsEarly(f"the output ends where row {len(rows)} of labels should be")
    return EndsEarly(f"the output ends, with {excerpt(lines[-1], 60)}, where {wanted} should be")
