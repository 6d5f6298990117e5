"""A grid of labels as people print one when no judge tells them how.

Whatever parts cells (spaces, commas, bars, brackets, quotes) is alike, and rules are dropped. A
grid is then any run of lines that have a cell for each column, so all these are one tiling:

    [2, -1]     | 1 |   |     Board: A .     B#
    [2, 2]      +---+---+     A A            BB
                | 1 | 1 |

Text, headings and drafts may make several runs that could be the grid. The answer is the one
that comes nearest to a tiling. In place of a grid, each tile's cells may be listed.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import BadFormat, InvalidSolution, Unclear, excerpt
from tempter.puzzles.formats.base import Output, output_of
from tempter.puzzles.formats.labels import Grid, Label, Labels
from tempter.puzzles.grid import WALL, Cell, around

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_LIST = re.compile(r"\[([^\[\]]*)\]")
_RULE = re.compile(r"[-+=_~|,;\[\]()\s\u2500-\u257f]*")
_CELL = re.compile(r"[^\s,;|\[\](){}'\"\u2500-\u257f]+")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.0*|:)?")
_UP_TO_A_COLON = re.compile(r".*[:?>=\uff1a\uff1f]")
_UP_TO_THE_NUMBERS = re.compile(r".*[^\W\d]\W*?(?=-?\d)")
_PAIR = re.compile(r"[(\[{]\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*[)\]}]")
_COORDINATE = re.compile(r"-?[0-9]{1,9}")
_FULL_WIDTH = str.maketrans("\uff08\uff09\uff3b\uff3d\uff0c", "()[],")
_GAP = " "
"""Stands for a hole that was left blank."""
_LONGEST_SYMBOL = 4
_LINES_OF_PROMPTS = 40
_RUNS_FROM_EACH_END = 3


@dataclass(frozen=True)
class LenientLabels(Labels):
    """Reads lists, bars and rules, letters, and any mark or none for the hole."""

    lenient: bool = True

    def output_lines(self, text: str) -> Output:
        """Return the lines, less rules and colours. Each list gets one, however it was wrapped."""
        plain = _COLOUR.sub("", text).translate(_FULL_WIDTH)
        if "[" in plain:
            plain = _LIST.sub(_on_its_own_line, plain)
        return Output(line for line in output_of(plain) if not _RULE.fullmatch(line))

    def read(self, board: Board, output: Output, is_alone: bool) -> Tiling | bool:
        """Take one answer off the output. One that `is_alone` may be anywhere in it."""
        lines = list(output if is_alone else islice(output, board.height + _LINES_OF_PROMPTS))
        found = _grids(board, lines, is_alone)
        if not found or board.width <= 2 * max(map(len, board.tiles.shapes)) + 1:
            # On a narrow board, the lines of a list can pass for a grid.
            listed, used = _read_list(board, output, is_alone)
            rivals = (at for at in found if at not in used and self._nearness(board, found[at]))
            if used and (not found or (_is_valid(board, listed) and next(rivals, None) is None)):
                _take(output, len(output) if is_alone else max(used) + 1)
                return listed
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
        """Take off all up to a line of numbers alone, or of NO."""
        while output and output[0] != "NO" and not _all_numbers(_cells(output[0])):
            output.popleft()

    def grid(self, board: Board, text: str) -> Grid | None:
        """Return the labels that `read` would take for the answer, right or wrong."""
        found = _grids(board, list(self.output_lines(text)), is_alone=True)
        return found[self._nearest(board, found)] if found else None

    def bare_cells(self, board: Board, text: str) -> list[Cell]:
        """Return where the output may mean its hole to be, whatever hole it was asked about."""
        lines, found = list(self.output_lines(text)), []
        for row in range(board.height):  # A blank hole shows only by its short row.
            other = Board.rectangle(board.height, board.width, [(row, 0)], board.tiles)
            for grid in _grids(other, lines, is_alone=True).values():
                if grid[row][0] == _GAP:
                    found += [(row, col) for col in range(board.width)]
                elif row == 0:
                    found = [*_lone_cells(grid), *found]
        whole = Board.rectangle(board.height, board.width, [], board.tiles)
        listed = {cell for tile in _read_list(whole, lines, is_alone=True)[0] for cell in tile}
        return [cell for cell in whole.cells() if listed and cell not in listed] + found

    def _nearest(self, board: Board, grids: dict[int, Grid]) -> int:
        """Return where the grid begins that comes nearest to a tiling, or the last of equals."""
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
    """Return the runs of lines that could be the answer, by the line on which each begins."""
    starts = range(len(lines) - board.height + 1)
    first = dict(islice(_runs(board, lines, starts), _RUNS_FROM_EACH_END))
    if is_alone and len(first) == _RUNS_FROM_EACH_END:
        return first | dict(islice(_runs(board, lines, starts[::-1]), _RUNS_FROM_EACH_END))
    # The next answer may follow at once, so only a heading may be passed over.
    return {start: first[start] for start in first if is_alone or start <= min(first) + 1}


def _read_list(board: Board, lines: Iterable[str], is_alone: bool) -> tuple[Tiling, set[int]]:
    """Return the tiles whose cells are listed, and the lines that list them, or else none.

    They count from 0 or from 1, whichever puts more of them on the board. Other numbers may look
    like a list, so its cells must reach at least half of what is to be covered.
    """
    sizes = set(map(len, board.tiles.shapes))
    area = min(board.area, board.tiles.most_area or board.area)
    by_line: dict[int, list[Cell]] = {}
    count = 0
    for index, line in enumerate(lines):
        cells = _listed_cells(line, sizes)
        is_other_answer = line == "NO" or (not cells and _all_numbers(_cells(line)))
        if not is_alone and (count >= area or is_other_answer):
            break
        if cells:
            by_line[index], count = cells, count + len(cells)
    tiles = list(by_line.values())
    if len(sizes) == 1:  # Then a line may have several tiles, or each cell may have a line.
        [size] = sizes
        flat = [cell for tile in [each for each in tiles if each[1:]] or tiles for cell in tile]
        tiles = [flat[begin : begin + size] for begin in range(0, len(flat), size)]
    wanted = set(board.cells()) if tiles else set()
    reach = [sum((r - o, c - o) in wanted for tile in tiles for r, c in tile) for o in (0, 1)]
    if not tiles or 2 * max(reach) < area:
        return Tiling([]), set()
    origin = reach.index(max(reach))
    return Tiling([(r - origin, c - origin) for r, c in tile] for tile in tiles), set(by_line)


def _listed_cells(line: str, sizes: set[int]) -> list[Cell]:
    """Return the cells of whole tiles that a line lists, or the one cell that is all of it."""
    words = [word for pair in _PAIR.findall(line) for word in pair]
    if not words:
        words = list(_cells(re.split("[:?>=]", line)[-1]))
        words = words[len(words) % 2 :]  # An odd one is the tile's number.
    if not all(map(_COORDINATE.fullmatch, words)):
        return []
    count, is_paired = len(words) // 2, bool(_PAIR.search(line))
    is_one_cell = count == 1 and "," in line and len(_cells(line)) == 2
    are_several = is_paired and len(sizes) == 1 and count % min(sizes) == 0
    numbers = list(map(int, words)) if count in sizes or is_one_cell or are_several else []
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _is_valid(board: Board, tiling: Tiling) -> bool:
    try:
        board.verify(tiling)
    except InvalidSolution:
        return False
    return True


def _on_one_line(board: Board, lines: Sequence[str]) -> dict[int, Grid]:
    """Return a grid with no line breaks. Several lines that long are rows of a larger grid."""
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
    """Yield the ways to read the first row, which may share its line with a prompt."""
    if prompt := _UP_TO_A_COLON.match(line):
        yield _cells(line[prompt.end() :])
    yield _cells(line)
    if prompt := _UP_TO_THE_NUMBERS.match(line):
        yield _cells(line[prompt.end() :])[-width:]
    if not _all_numbers(_cells(line)):
        yield _cells(line)[-width:]


def _row(cells: Sequence[str], pattern: str, index: int) -> list[Label] | None:
    """Return the label of each column, if the cells can be the board's row `pattern`."""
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
    """Return whether it is text. Words can be labels, as colours are, but then they recur."""
    words = Counter(cell for row in rows for cell in row if isinstance(cell, str))
    once = [word for word, count in words.items() if count == 1]
    return len(once) > 1 and (len(once) >= len(rows) or max(map(len, once)) > _LONGEST_SYMBOL)


def _lone_cells(grid: Grid) -> list[Cell]:
    """Return the cells whose label no neighbour shares."""
    labels = {(row, col): label for row, line in enumerate(grid) for col, label in enumerate(line)}
    return [cell for cell in labels if labels[cell] not in map(labels.get, around(cell))]


def _no_grid(board: Board, lines: Sequence[str]) -> BadFormat:
    wanted = f"{board.height} rows of {board.width} labels"
    rows = [line for line in lines if _cells(line) and _all_numbers(_cells(line))]
    odd = next((line for line in rows if len(_cells(line)) != board.width), None)
    if odd:
        return BadFormat(f"the answer should be {wanted}, but has the row {excerpt(odd, 60)}")
    if rows or not lines:
        return BadFormat(f"the output ends where row {len(rows)} of labels should be")
    return BadFormat(f"the output ends, with {excerpt(lines[-1], 60)}, where {wanted} should be")
