"""A tiling written as a grid of labels, the cells of a tile sharing one."""

import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import gcd

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import BadFormat, Unclear, Unfinished, WrongHole, excerpt
from tempter.puzzles.formats.base import Output, next_line, output_of
from tempter.puzzles.grid import MAX_SIDE, Cell, around
from tempter.puzzles.tiles import Shape, joined_parts, laid_from, shape_of

Label = int | str
Grid = Sequence[Sequence[Label]]
Patch = list[Cell]
"""Cells that show one label and are joined, in reading order."""

_MOST_CELLS_TO_CUT, _MOST_CUTS = 48, 500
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
        patches = {label: _patches_of(cells[label], shapes) for label in cells if self.lenient}
        reuses = any(_is_reused(patches[each], shapes) for each in patches if each not in _BLANKS)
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
        if trusts_names and (oriented := _by_orientation(cells, shapes)):
            return oriented
        _refuse_merged(patches, shapes)
        labels = sorted(cells, key=lambda label: (isinstance(label, str), label))
        if reuses:
            return Tiling(patch for label in labels for patch in patches[label])
        return Tiling(cells[label] for label in labels)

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
            return all(_can_cut(each, shapes) for each in _patches_of(cells[blank], shapes))
        in_turn = cells.keys() == set(range(len(cells))) if blank == 0 else -2 in cells
        return in_turn and shape_of(cells[blank]) in shapes and (self.from_program or not is_mark)


def _patches_of(cells: list[Cell], shapes: set[Shape]) -> list[Patch]:
    """Return the cells of one label, parted where they do not touch."""
    return [cells] if shape_of(cells) in shapes else joined_parts(cells)


def _is_reused(patches: Sequence[Patch], shapes: set[Shape]) -> bool:
    """Return whether one label's patches are several, and each could be whole tiles."""
    return len(patches) > 1 and all(_can_cut(patch, shapes) for patch in patches)


def _by_orientation(cells: Mapping[Label, list[Cell]], shapes: set[Shape]) -> Tiling | None:
    """Return the tiling, if each label names one way to turn a tile, as UL and LR do."""
    if not 1 < len(cells) <= len(shapes):
        return None
    unused, tiles = set(shapes), []
    for labelled in cells.values():
        shape = next((each for each in unused if _copies(each, labelled)), None)
        if shape is None:
            return None
        unused.remove(shape)
        tiles += _copies(shape, labelled)
    return Tiling(tiles)


def _copies(shape: Shape, cells: Sequence[Cell]) -> list[set[Cell]]:
    """Return the cells as unturned copies of the shape, or nothing if they are not."""
    left, tiles = set(cells), []
    for first in filter(left.__contains__, cells):
        tiles.append(set(laid_from(first, shape)))
        if not tiles[-1] <= left:
            return []
        left -= tiles[-1]
    return tiles


def _refuse_merged(patches: Mapping[Label, Sequence[Patch]], shapes: set[Shape]) -> None:
    """Raise Unclear if all that is amiss could be tiles that touch and share a label."""
    odd = [(label, p) for label in patches for p in patches[label] if shape_of(p) not in shapes]
    # One number everywhere is a counter that is stuck. One symbol only says "covered".
    is_meant = len(patches) > 1 or all(isinstance(label, str) for label in patches)
    if odd and is_meant and all(_can_cut(patch, shapes) for _, patch in odd):
        label, patch = odd[0]
        raise Unclear(f"tiles that touch share the label {label}, from {patch[0]} on", patch)


def _can_cut(patch: Sequence[Cell], shapes: set[Shape]) -> bool:
    """Return whether whole tiles make up the patch. A large or hard one goes by its area."""
    if len(patch) % gcd(*map(len, shapes)):
        return False
    if len(patch) > _MOST_CELLS_TO_CUT:
        return True
    rests = [set(patch)]
    for _ in range(_MOST_CUTS):
        rest = rests.pop()
        if not rest:
            return True
        first = min(rest)
        tiles = (set(laid_from(first, shape)) for shape in shapes)
        rests += (rest - tile for tile in tiles if tile <= rest)
        if not rests:
            return False
    return True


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
        if len(_numbers_at_end(output[0])) >= count:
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
