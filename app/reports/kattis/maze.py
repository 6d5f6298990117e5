"""The input and output validator of the maze. This file is copied into a Kattis package."""

from __future__ import annotations

import re
import sys
from collections import deque

from validating import Rejected, main, require, rules

_HEADER = re.compile(r"([1-9][0-9]{0,8}) ([1-9][0-9]{0,8}) ([1-9][0-9]{0,8})")


def check_input(text: str) -> None:
    """Reject an input with a space more or less than the statement says."""
    max_side, max_steps = rules()["max_side"], rules()["max_steps"]
    require(text.endswith("\n0 0 0\n"), "the input must have a case, and end with 0 0 0")
    lines = deque(text.split("\n")[:-2])
    while lines:
        header = _HEADER.fullmatch(lines.popleft())
        if not header:
            raise Rejected("a case must begin with N M T")
        height, width, steps = map(int, header.groups())
        require(
            min(height, width) >= 2 and max(height, width) <= max_side, "N or M is out of range"
        )
        require(steps <= max_steps, "T is out of range")
        require(len(lines) >= height, "a row is missing")
        rows = [lines.popleft() for _ in range(height)]
        require(all(len(row) == width for row in rows), "a row has the wrong length")
        others = sorted(symbol for row in rows for symbol in row if symbol not in ".X")
        require(others == ["D", "S"], "a maze has one S, one D, and otherwise dots and X")


def check_output(given: str, answer: str, output: deque[str]) -> None:
    """Reject an output unless each line is the YES or NO of the answer file."""
    for case, right in enumerate(answer.split(), 1):
        require(bool(output), f"case {case}: the output ends where YES or NO should be")
        said = output.popleft()
        require(said == right, f"case {case}: it says {said[:40]!r}, and the answer is {right}")
    require(not output, "the output goes on after the last answer")


if __name__ == "__main__":
    sys.exit(main(check_input, check_output))
