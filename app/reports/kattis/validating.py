"""What the validators of a Kattis package share. This file is copied into the package.

A judge has no tempter, and may have only an old Python. So these files use the standard library
of Python 3.8 and nothing else, and a test holds their verdicts against `tempter verify`.
"""

from __future__ import annotations

import json
import sys
from collections import deque
from pathlib import Path
from typing import Any, Callable

RIGHT, WRONG = 42, 43


class Rejected(Exception):
    """What is wrong with an input or an output."""


def require(condition: bool, fault: str) -> None:
    """Reject with this message unless the condition holds."""
    if not condition:
        raise Rejected(fault)


def rules() -> Any:
    """Return the problem's bounds and format, from the file beside this one."""
    return json.loads(Path(__file__).with_name("rules.json").read_text())


def main(check_input: Callable[[str], None], check_output: Callable[..., None]) -> int:
    """Act as `input < INPUT`, or as `output INPUT ANSWER FEEDBACK_DIR < OUTPUT`."""
    role, *files = sys.argv[1:]
    data = sys.stdin.buffer.read()
    code, message = RIGHT, "right"
    try:
        if role == "input":
            check_input(data.decode("ascii", "replace"))
        else:
            given, answer = (Path(file).read_text() for file in files[:2])
            check_output(given, answer, _lines(data))
    except Rejected as fault:
        code, message = WRONG, str(fault)
    if role == "output":
        Path(files[2], "judgemessage.txt").write_text(message + "\n", "utf-8")
    elif code == WRONG:
        print(message, file=sys.stderr)
    return code


def _lines(output: bytes) -> deque[str]:
    text = output.decode(json.detect_encoding(output), "replace")
    return deque(filter(None, map(str.strip, text.splitlines())))
