"""The input and output validators of a Kattis package. This file is copied into the package."""

import sys
from pathlib import Path

from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format, lines_of
from tempter.puzzles.formats.base import AnyFormat, output_of
from tempter.puzzles.judging import judge_output

RIGHT, WRONG = 42, 43


def validate_input(judge: AnyFormat, max_side: int) -> int:
    """Strict: the file is exactly what its cases are written as."""
    data = sys.stdin.buffer.read()
    try:
        cases = list(judge.read(lines_of(data)))
    except InputError as error:
        print(error, file=sys.stderr)
        return WRONG
    allowed = all(judge.asks(case) and max(case.height, case.width) <= max_side for case in cases)
    counted = len(cases) == 1 or (judge.repeats and len(cases) > 1)
    return RIGHT if allowed and counted and judge.write(cases).encode() == data else WRONG


def validate_output(judge: AnyFormat, given: Path, answers: Path, feedback: Path) -> int:
    cases = list(judge.read(lines_of(given.read_bytes())))
    expected = output_of(answers.read_text())
    solvable = [judge.read_answer(case, expected) is not False for case in cases]
    text = sys.stdin.buffer.read().decode(errors="replace")
    _, mistake = judge_output(judge, cases, solvable, text)
    (feedback / "judgemessage.txt").write_text(f"{mistake or 'right'}\n", "utf-8")
    return WRONG if mistake else RIGHT


if __name__ == "__main__":
    role, kind, name, side, *files = sys.argv[1:]
    if role == "input":
        sys.exit(validate_input(find_format(kind, name), int(side)))
    sys.exit(validate_output(find_format(kind, name), *map(Path, files[:3])))
