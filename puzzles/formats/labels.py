"""A tiling written as a grid of labels, the cells of a tile sharing one."""

import re
from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import BadFormat, InvalidSolution, excerpt
from tempter.puzzles.formats.base import Output, next_line
from tempter.puzzles.grid import Cell

_NUMBER = re.compile(r"-?[0-9]{1,4000}")
_SYMBOL = re.compile(r"(?<!\S)[#*@Xx](?!\S)")
_LINES_OF_PROMPTS = 8
_ALL_NUMBERS = re.compile(r"[-0-9\s]*[0-9]")


@dataclass(frozen=True)
class Labels:
    hole: int = 0
    lenient: bool = False
    """Whether a hole may show 0, -1, a symbol, or any number that no tile has."""
    padded: bool = False
    """Whether each label is printed as `%-2d `."""

    def write(self, board: Board, tiling: Tiling) -> str:
        grid = [array("i", [self.hole]) * board.width for _ in board.rows]
        for label, tile in enumerate(tiling, 1):
            for row, col in tile:
                grid[row][col] = label
        pattern = "%-2d " * board.width if self.padded else " ".join(["%d"] * board.width)
        return "".join(pattern % tuple(row) + "\n" for row in grid)

    def number_the_holes(self, board: Board, output: Output) -> None:
        """Turn a symbol that stands for a hole into -1."""
        for index in range(min(len(output), board.height + _LINES_OF_PROMPTS) * self.lenient):
            output[index] = _SYMBOL.sub("-1", output[index])

    def read(self, board: Board, output: Output) -> Tiling:
        _drop_prompt_on_row(board, output)
        grid = [numbers(output, board.width, f"row {row} of labels") for row in range(board.height)]
        return self.tiling(board, grid)

    def tiling(self, board: Board, grid: list[list[int]]) -> Tiling:
        tiles: dict[int, list[Cell]] = defaultdict(list)
        for row, col in board.cells():
            tiles[grid[row][col]].append((row, col))
        for row, col in board.holes:
            mark = grid[row][col]
            if mark != self.hole and not (self.lenient and (mark in (0, -1) or mark not in tiles)):
                wrong = f"shows {mark} instead of {self.hole}"
                raise InvalidSolution(f"the hole {(row, col)} {wrong}", [(row, col)])
            # The hole's mark on open cells says that they are bare, unless tiles count from 0.
            if mark in tiles and not (self.lenient and sorted(tiles) == list(range(len(tiles)))):
                raise InvalidSolution(
                    f"no tile covers {tiles[mark][0]}: it shows {mark}, as the hole does",
                    tiles[mark],
                )
        return Tiling(tiles[label] for label in sorted(tiles))


def numbers(output: Output, count: int, wanted: str) -> list[int]:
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
    """The line without the prompt that it may begin with."""
    return line if _ALL_NUMBERS.fullmatch(line) else " ".join(_numbers_at_end(line)[-count:])


def _drop_prompt_on_row(board: Board, output: Output) -> None:
    """A prompt that ends in numbers is the first row, unless the grid is whole without it."""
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
