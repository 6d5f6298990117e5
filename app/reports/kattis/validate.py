"""The input and output validator of a Kattis package, into which this file is copied.

A judge has no tempter, and may have only an old Python. So this uses the standard library of
Python 3.8 and nothing else, and a test holds its verdicts against `tempter verify`.
"""

from __future__ import annotations

import json
import re
import sys
from collections import defaultdict, deque
from itertools import islice, takewhile
from pathlib import Path
from typing import Iterator, List, Tuple

Cell = Tuple[int, int]
Tile = List[Cell]

RIGHT, WRONG = 42, 43
RULES = json.loads(Path(__file__).with_name("rules.json").read_text())
"""The exercise, with its bounds and its format."""
_HEADER = re.compile(r"([1-9][0-9]{0,8}) ([1-9][0-9]{0,8}) ([1-9][0-9]{0,8})")
_NUMBER = re.compile(r"-?[0-9]{1,4000}")
_ONLY_NUMBERS = re.compile(r"[-0-9\s]*[0-9]")


class Rejected(Exception):
    """What is wrong with an input or an output."""


def require(condition: bool, fault: str) -> None:
    """Reject with this message unless the condition holds."""
    if not condition:
        raise Rejected(fault)


def main(role: str, *files: str) -> int:
    """Act as `input < INPUT`, or as `output INPUT ANSWER FEEDBACK_DIR < OUTPUT`."""
    data, is_maze = sys.stdin.buffer.read(), RULES["kind"] == "maze"
    code, message = RIGHT, "right"
    try:
        if role == "input":
            (check_mazes if is_maze else check_boards)(data.decode("ascii", "replace"))
        else:
            text = data.decode(json.detect_encoding(data), "replace")
            output = deque(filter(None, map(str.strip, text.splitlines())))
            if is_maze:
                check_answers(Path(files[1]).read_text(), output)
            else:
                check_tilings(Path(files[0]).read_text(), output)
            require(not output, "the output goes on after the last answer")
    except Rejected as fault:
        code, message = WRONG, str(fault)
    if role == "output":
        Path(files[2], "judgemessage.txt").write_text(message + "\n", "utf-8")
    elif code == WRONG:
        print(message, file=sys.stderr)
    return code


def check_mazes(text: str) -> None:
    """Reject an input with a space more or less than the statement says."""
    require(text.endswith("\n0 0 0\n"), "the input must have a case, and end with 0 0 0")
    lines = deque(text.split("\n")[:-2])
    while lines:
        header = _HEADER.fullmatch(lines.popleft())
        if not header:
            raise Rejected("a case must begin with N M T")
        height, width, steps = map(int, header.groups())
        require(all(2 <= n <= RULES["max_side"] for n in (height, width)), "N or M is out of range")
        require(steps <= RULES["max_steps"], "T is out of range")
        require(len(lines) >= height, "a row is missing")
        rows = [lines.popleft() for _ in range(height)]
        require(all(len(row) == width for row in rows), "a row has the wrong length")
        others = sorted(symbol for row in rows for symbol in row if symbol not in ".X")
        require(others == ["D", "S"], "a maze has one S, one D, and otherwise dots and X")


def check_answers(answer: str, output: deque[str]) -> None:
    """Reject an output unless each line is the YES or NO of the answer file."""
    for case, right in enumerate(answer.split(), 1):
        require(bool(output), f"case {case}: the output ends where YES or NO should be")
        said = output.popleft()
        require(said == right, f"case {case}: it says {said[:40]!r}, and the answer is {right}")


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


def check_boards(text: str) -> None:
    """Reject an input with a space more or less than the statement says."""
    cases = list(boards(text))
    require(len(cases) == 1 or (RULES["repeats"] and len(cases) > 1), "too few or too many cases")
    for side, hole in cases:
        require(2 <= side <= RULES["max_side"] and side & (side - 1) == 0, "a side is not allowed")
        require(min(hole) >= 0 and max(hole) < side, "a hole is off the board")


def check_tilings(given: str, output: deque[str]) -> None:
    """Reject an output unless it covers each board. Prompts are passed over."""
    for case, (side, hole) in enumerate(boards(given), 1):
        try:
            read = _listed_tiles if RULES["lists_tiles"] else _labelled_tiles
            _check_cover(side, hole, read(side, hole, output))
        except Rejected as fault:
            raise Rejected(f"case {case}: {fault}") from None
    if "no_text_after" not in sys.argv:  # A flag in problem.yaml, since judges expect it.
        _drop_prompts(output, sys.maxsize)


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
    sys.exit(main(*sys.argv[1:]))
