"""What people write around the cases: titles, the number of cases, and labels such as `Case 2:`."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from tempter.puzzles.errors import excerpt
from tempter.puzzles.formats.lines import Line, Lines, is_title, whole_numbers

P = TypeVar("P")

_MOVING_AI_HEADER = "type octile"


class Count(NamedTuple):
    """The number of cases that a file announces, and the line on which it does."""

    line: int
    cases: int


def skip_opening(lines: Lines, k_comes_first: bool) -> Count | None:
    """Take all that stands above the first case. Raises InputError if there is no case.

    In some formats `k_comes_first`: a case itself begins with a line of one number.
    """
    _skip_titles(lines)
    if not _is_at_count(lines, k_comes_first):
        return None
    line, [cases] = lines.numbers("the number of cases", 1)
    _skip_titles(lines)
    return Count(line, cases)


def is_at_case(lines: Lines) -> bool:
    """Whether anything follows, after taking the label that the next case may have."""
    while (line := lines.peek()) and _is_label(line.text):
        lines.take("a label")
    return line is not None


def counted(cases: Iterator[P], announced: Count | None, lines: Lines) -> Iterator[P]:
    """All the cases, and then a note if they were not as many as announced."""
    found = 0
    for case in cases:
        found += 1
        yield case
    if announced and announced.cases != found:
        given = f"the number of cases is given as {announced.cases:,}"
        lines.note(announced.line, f"{given}, but the input has {found:,}")


def _skip_titles(lines: Lines) -> None:
    first = lines.peek()
    if first is None:
        raise lines.error(1, "the input has no cases: it is empty")
    if first.text == _MOVING_AI_HEADER:
        advice = "write a header and rows of S, D, X and . for a maze, or of . and X for a board"
        raise lines.error(first.number, f"this is a MovingAI map, which is not read: {advice}")
    skipped = 0
    while (line := lines.peek()) and is_title(line.text):
        lines.take("a title")
        skipped += 1
    if line is None:
        cause = f"no line from {excerpt(first.text)} on is a case's header, such as '4 4 5'"
        raise lines.error(first.number, f"the input has no cases: {cause}")
    if skipped:
        extent = f", down to line {line.number - 1}" if skipped > 1 else ""
        lines.note(first.number, f"skipped the title {excerpt(first.text)}{extent}")


def _is_at_count(lines: Lines, k_comes_first: bool) -> bool:
    """A lone number is the count, unless it and the next line read as `k` and then `row col`."""
    if _how_many_numbers(lines.peek()) != 1 or lines.peek(1) is None:
        return False
    if _how_many_numbers(lines.peek(1)) != 2:
        return True
    if k_comes_first:
        return False
    # Two numbers are a region's header if a row follows them.
    third = lines.peek(2)
    return third is not None and _how_many_numbers(third) == 0


def _how_many_numbers(line: Line | None) -> int:
    return len(whole_numbers(line.text)) if line else 0


def _is_label(text: str) -> bool:
    """It has one number: a stray row or answer has none, and a mistyped case has more."""
    return bool(re.fullmatch(r"\D*\d+\D*", text)) and is_title(text)
