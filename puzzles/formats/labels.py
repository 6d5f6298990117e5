"""A tiling written as a grid of labels, the cells of a tile sharing one."""

import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import BadFormat, Unfinished, WrongHole, excerpt
from tempter.puzzles.formats.base import Output, next_line, output_of
from tempter.puzzles.formats.patches import (
    Label,
    by_orientation,
    can_cut,
    is_reused,
    patches_of,
    refuse_merged,
)
from tempter.puzzles.grid import MAX_SIDE, Cell, around
from tempter.puzzles.tiles import Shape, shape_of

Grid = Sequence[Sequence[Label]]

_NUMBER = re.compile(r"-?[0-9]{1,4000}")
_ALL_NUMBERS = re.compile(r"[-0-9\s]*[0-9]")
_BLANKS: tuple[Label, ...] = (0, -1, ".", "_", "-", "?", "None", "null")
"""What programs fill a board with before they lay tiles on it."""


@dataclass(frozen=True)
class Labels:
    """Rows of numbers, as a judge wants them. Lines of text may come before and after."""

    hole: int = 0
    lenient: bool = False
    """Whether a hole may show any mark, and tiles that do not touch may share a label."""
    padded: bool = False
    """Whether each label is printed as `%-2d `."""
    from_program: bool = True
    """Whether other grids by its author will be seen, so that a doubtful one may be trusted."""

    def write(self, board: Board, tiling: Tiling) -> str:
        """Return the grid, with the tiles numbered from 1."""
        grid = [array("i", [self.hole]) * board.width for _ in board.rows]
        for label, tile in enumerate(tiling, 1):
            for row, col in tile:
                grid[row][col] = label
        pattern = "%-2d " * board.width if self.padded else " ".join(["%d"] * board.width)
        return "".join(pattern % tuple(row) + "\n" for row in grid)

    def output_lines(self, text: str) -> Output:
        """Return an output, ready for `read`."""
        return output_of(text)

    def read(self, board: Board, output: Output, is_alone: bool) -> Tiling | bool:
        """Take one grid, or NO, off the output. `is_alone` says that no other answer follows."""
        if says_no(output, board.width):
            return False
        _drop_prompt_on_row(board, output)
        grid = [numbers(output, board.width, f"row {row} of labels") for row in range(board.height)]
        return self.tiling(board, grid)

    def drop_farewell(self, output: Output) -> None:
        """Take off the text that follows the last grid."""
        drop_prompts(output, MAX_SIDE)

    def tiling(self, board: Board, grid: Grid) -> Tiling:
        """Return the tiles that the labels show, which are still to be verified."""
        cells: dict[Label, list[Cell]] = defaultdict(list)
        for row, col in board.cells():
            cells[grid[row][col]].append((row, col))
        if board.tiles.gaps and board.area != board.tiles.most_area:
            # One blank marks the bare cells. Tiles may count from 0, so that is the last choice.
            cells.pop(next(filter(cells.__contains__, reversed(_BLANKS)), 0), None)
        shapes = set(board.tiles.shapes)
        patches = {label: patches_of(each, shapes) for label, each in cells.items() if self.lenient}
        reuses = any(is_reused(patches[each], shapes) for each in patches if each not in _BLANKS)
        marks = {hole: grid[hole[0]][hole[1]] for hole in board.holes}
        for hole, mark in marks.items():
            if not self._may_mark(hole, mark, cells.get(mark, []), reuses):
                raise WrongHole(f"the hole {hole} shows {mark} instead of {self.hole}", [hole])
        for blank in filter(cells.__contains__, _BLANKS):
            is_mark = blank in marks.values()
            if not self._is_a_label(blank, is_mark, cells, shapes, reuses):
                shown = f"it shows {blank}" + (", as the hole does" if is_mark else "")
                raise Unfinished(f"no tile covers {cells[blank][0]}: {shown}", cells[blank])
        if not self.lenient:
            return Tiling(cells[label] for label in sorted(cells))
        trusts_names = self.from_program or all(isinstance(label, str) for label in cells)
        if trusts_names and (oriented := by_orientation(cells, shapes)):
            return oriented
        refuse_merged(patches, shapes)
        tiles = (
            patches[label] if reuses else [cells[label]] for label in sorted(cells, key=_order)
        )
        return Tiling(tile for each in tiles for tile in each)

    def _may_mark(self, hole: Cell, mark: Label, others: Sequence[Cell], reuses: bool) -> bool:
        """Return whether the hole may show this mark, which the open cells `others` show too."""
        if not self.lenient:
            return mark == self.hole
        if mark in _BLANKS or not others:
            return True
        if mark in ("X", "x"):
            return True  # A tile takes it too, once the letters have come that far.
        return (reuses or self.from_program) and not set(around(hole)).intersection(others)

    def _is_a_label(
        self,
        blank: Label,
        is_mark: bool,
        cells: Mapping[Label, list[Cell]],
        shapes: set[Shape],
        reuses: bool,
    ) -> bool:
        """Return whether the cells that show a blank are tiles, as when tiles count from 0."""
        if not self.lenient:
            return not is_mark and shape_of(cells[blank]) in shapes
        if isinstance(blank, str):
            return len(blank) == 1 and {chr(ord(blank) - 1), chr(ord(blank) + 1)} <= cells.keys()
        if reuses and blank == 0:
            return all(can_cut(each, shapes) for each in patches_of(cells[blank], shapes))
        in_turn = cells.keys() == set(range(len(cells))) if blank == 0 else -2 in cells
        return in_turn and shape_of(cells[blank]) in shapes and (self.from_program or not is_mark)


def _order(label: Label) -> tuple[bool, Label]:
    return isinstance(label, str), label


def says_no(output: Output, count: int) -> bool:
    """Take the next answer if it is NO, and say so. Any other begins with `count` numbers."""
    drop_prompts(output, count)
    return bool(output) and output[0] == "NO" and bool(output.popleft())


def numbers(output: Output, count: int, wanted: str) -> list[int]:
    """Take a line of `count` numbers. Raises BadFormat, which says what was `wanted`."""
    line = next_line(output, wanted)
    words = line.split()
    if len(words) != count or not all(map(_NUMBER.fullmatch, words)):
        raise BadFormat(f"{wanted} should be {count} numbers, but is {excerpt(line, 60)}")
    return list(map(int, words))


def drop_prompts(output: Output, count: int) -> None:
    """Skip the lines of text before an answer whose first line is `count` numbers, or NO."""
    while output and output[0] != "NO" and not _ALL_NUMBERS.fullmatch(output[0]):
        tail = _numbers_at_end(output[0])
        if len(tail) >= count:
            return
        output.popleft()


def after_prompt(line: str, count: int) -> str:
    """Return the line without the prompt that it may begin with."""
    return line if _ALL_NUMBERS.fullmatch(line) else " ".join(_numbers_at_end(line)[-count:])


def _drop_prompt_on_row(board: Board, output: Output) -> None:
    """Drop prompts. Numbers that end one are the first row, unless the grid is whole without."""
    while output and not _ALL_NUMBERS.fullmatch(output[0]):
        prompt = output.popleft()
        below = [bool(_ALL_NUMBERS.fullmatch(line)) for line in islice(output, board.height + 1)]
        run = [*below, False].index(False)
        if run >= board.height - 1 and run != board.height:
            output.appendleft(after_prompt(prompt, board.width))
        else:
            drop_prompts(output, board.width)


def _numbers_at_end(line: str) -> list[str]:
    tail = line[len(line.rstrip("0123456789- \t")) :].split()
    return [word for word in tail if _NUMBER.fullmatch(word)]
