"""The input and output validator of the board. This file is copied into a Kattis package."""

from __future__ import annotations

import re
import sys
from collections import defaultdict, deque
from itertools import islice, takewhile
from typing import Iterator, List, Tuple

from validating import Rejected, main, require, rules

Cell = Tuple[int, int]
Tile = List[Cell]

RULES = rules()
_NUMBER = re.compile(r"-?[0-9]{1,4000}")
_ONLY_NUMBERS = re.compile(r"[-0-9\s]*[0-9]")


def boards(text: str) -> Iterator[tuple[int, Cell]]:
    """Yield each side, and its hole counted from 0 at the top left. The layout must be exact."""
    pattern = re.compile(re.sub(r"{(\w+)}", r"(?P<\1>0|[1-9][0-9]{0,3})", RULES["template"]) + "\n")
    position = 0
    while position < len(text):
        match = pattern.match(text, position)
        if not match:
            raise Rejected(f"a case must be written as {RULES['template']!r}")
        position = match.end()
        values = {name: int(value) for name, value in match.groupdict().items()}
        side = 2 ** values["k"] if "k" in values else values["side"]
        row, col = values["row"] - RULES["origin"], values["col"] - RULES["origin"]
        yield side, (side - 1 - row if RULES["from_bottom"] else row, col)


def check_input(text: str) -> None:
    """Reject an input with a space more or less than the statement says."""
    cases = list(boards(text))
    require(len(cases) == 1 or (RULES["repeats"] and len(cases) > 1), "too few or too many cases")
    for side, hole in cases:
        require(2 <= side <= RULES["max_side"] and side & (side - 1) == 0, "a side is not allowed")
        require(min(hole) >= 0 and max(hole) < side, "a hole is off the board")


def check_output(given: str, answer: str, output: deque[str]) -> None:
    """Reject an output unless it covers each board. Prompts are passed over."""
    for case, (side, hole) in enumerate(boards(given), 1):
        try:
            read = _listed_tiles if RULES["lists_tiles"] else _labelled_tiles
            _check_cover(side, hole, read(side, hole, output))
        except Rejected as fault:
            raise Rejected(f"case {case}: {fault}") from None
    if "no_text_after" not in sys.argv:  # A flag in problem.yaml, since judges expect it.
        _drop_prompts(output, sys.maxsize)
    require(not output, "the output goes on after the last answer")


def _check_cover(side: int, hole: Cell, tiles: Iterator[Tile]) -> None:
    covered = [bytearray(side) for _ in range(side)]
    covered[hole[0]][hole[1]] = True
    for tile in tiles:
        rows, cols = {row for row, _ in tile}, {col for _, col in tile}
        if len(tile) != 3 or max(rows) - min(rows) != 1 or max(cols) - min(cols) != 1:
            raise Rejected(f"the tile on {tile[:4]} has the wrong shape")
        for row, col in tile:
            if not (0 <= row < side and 0 <= col < side) or covered[row][col]:
                raise Rejected(f"{(row, col)} is covered twice, a hole, or off the board")
            covered[row][col] = True
    require(all(map(all, covered)), "a cell is left bare")


def _labelled_tiles(side: int, hole: Cell, output: deque[str]) -> Iterator[Tile]:
    _drop_prompts(output, side)
    while output and _is_prompt(output[0]):  # It ends in numbers, which may be the first row.
        row_in_prompt = _numbers_at_end(output.popleft())[-side:]
        below = len(list(takewhile(_ONLY_NUMBERS.fullmatch, islice(output, side + 1))))
        if below in (side - 1, side + 1):
            output.appendleft(" ".join(row_in_prompt))
        _drop_prompts(output, side)
    tiles = defaultdict(list)
    for row in range(side):
        for col, label in enumerate(_numbers(output, side)):
            tiles[label].append((row, col))
    mark = RULES["hole"]
    require(tiles.pop(mark, None) == [hole], f"the hole, and no other cell, must show {mark}")
    return iter(tiles.values())


def _listed_tiles(side: int, hole: Cell, output: deque[str]) -> Iterator[Tile]:
    _drop_prompts(output, 3)
    if output and _is_prompt(output[0]):
        output[0] = " ".join(_numbers_at_end(output[0])[-3:])
    for _ in range(side * side // 3):
        row, col, lacks = _numbers(output, 3)
        require(1 <= lacks <= 4, "a tile's third number is from 1 to 4")
        down, across = (1 if lacks > 2 else -1), (-1 if lacks % 2 else 1)
        yield [(row - 1, col - 1), (row - 1 + down, col - 1), (row - 1, col - 1 + across)]


def _numbers(output: deque[str], count: int) -> list[int]:
    require(bool(output), "the output ends too soon")
    line = output.popleft()
    words = line.split()
    if len(words) != count or not all(map(_NUMBER.fullmatch, words)):
        raise Rejected(f"expected {count} numbers, found {line[:60]!r}")
    return list(map(int, words))


def _is_prompt(line: str) -> bool:
    return line != "NO" and not _ONLY_NUMBERS.fullmatch(line)


def _drop_prompts(output: deque[str], count: int) -> None:
    """Drop the prompts up to the first line that ends in `count` numbers."""
    while output and _is_prompt(output[0]) and len(_numbers_at_end(output[0])) < count:
        output.popleft()


def _numbers_at_end(line: str) -> list[str]:
    tail = line[len(line.rstrip("0123456789- \t")) :].split()
    return list(filter(_NUMBER.fullmatch, tail))


if __name__ == "__main__":
    sys.exit(main(check_input, check_output))
