"""The formats that a board program might follow: how its numbers lie, and what they mean."""

from collections.abc import Iterator
from dataclasses import replace

from tempter.judge.report import Statement
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import BOARD_FORMATS, Square, TileList, template_words
from tempter.puzzles.tiles import L_TROMINO, TileSet

# The likeliest first. A program that reads line by line minds where the lines break.
_LAYOUTS = (
    "SIZE A B",
    "SIZE\nA B",
    "SIZE\nA\nB",
    "A B SIZE",
    "A B\nSIZE",
    "A\nB\nSIZE",
    "A B",
    "A\nB",
    "1\nSIZE\nA B",  # After the number of cases, or the first choice of a menu.
    "1\nSIZE\nA\nB",
    "yes\nSIZE\nA\nB",
    "SIZE\nSIZE\nA\nB",
    "SIZE SIZE\nA B",
    "SIZE\nA,B",
    "SIZE,A,B",
    "A,B\nSIZE",
    "A,B,SIZE",
    "A,B",
    "SIZE",
)
_ENDINGS = "0", "n", "N", "-1", "q", "no", "0 0 0", "0\n0\n0"
_FIXED_SIDES = 8, 4, 16, 32, 64, 128
_JUDGES = [each for each in BOARD_FORMATS if isinstance(each, Square)]
_SEED, _LUOGU, _BAEKJOON, _TEXTBOOK = _JUDGES
_ORIGINS = _TEXTBOOK, _SEED, _BAEKJOON, replace(_BAEKJOON, origin=0)

_PROBES = (4, 1, 2), (8, 2, 5), (4, 3, 1), (4, 2, 2)
"""A side, and the two numbers of a hole. Counted from 0 or from 1, they are on the board."""


def candidates(name: str | None, template: str | None, tiles: TileSet) -> list[AnyFormat]:
    """A template replaces a format's input. The origin and the output stay the format's."""
    template = _checked(template) if template else None
    if name is None and tiles != L_TROMINO and not template:
        return [find_format("board", "region", tiles).freehand(from_program=True)]
    if name:
        named = find_format("board", name, tiles)
        return [_stated(named, template) if template else named]
    if template:
        found = list(_meanings(template))
    else:
        found = [*_JUDGES, *(each for text in _templates() for each in _meanings(text))]
    others = [] if template else [each for each in BOARD_FORMATS if each not in _JUDGES]
    return [each.freehand(from_program=True) for each in (*found, *others)]


def _templates() -> Iterator[str]:
    for layout in _LAYOUTS:
        for size in ("{side}", "{k}") if "SIZE" in layout else ("",):
            for first, second in ("{row}", "{col}"), ("{col}", "{row}"):
                yield layout.replace("SIZE", size).replace("A", first).replace("B", second)


def _meanings(template: str) -> Iterator[Square]:
    """Where rows are counted from, the side if the input has none, and what the output is."""
    has_size = "{side}" in template or "{k}" in template
    for side in [0] if has_size else _FIXED_SIDES:
        for judge in _ORIGINS:
            yield _following(judge, template, side)
    if has_size and "{row}" in template:
        yield _following(_LUOGU, template)


def _following(judge: Square, template: str, fixed_side: int = 0) -> Square:
    side = f" and a side of {fixed_side}" if fixed_side else ""
    corner = " at the bottom left" if judge.from_bottom else ""
    name = f"{judge.name} with the input {template!r}{side}, counted from {judge.origin}{corner}"
    most = fixed_side or judge.max_side
    return replace(
        judge, name=name, template=template, repeats=False, fixed_side=fixed_side, max_side=most
    )


def _stated(format: AnyFormat, template: str) -> Square:
    if not isinstance(format, Square):
        raise InputError(f"the {format.name} format is not three numbers, so it takes no template")
    if "{side}" not in template and "{k}" not in template:
        raise InputError("with a format, an input template needs {side} or {k}")
    return _following(format, template)


def _checked(template: str) -> str:
    template = template.replace("\\n", "\n").strip()
    fields = {word for word in template_words(template) if "{" in word or "}" in word}
    if fields - {"{side}", "{k}"} != {"{row}", "{col}"} or len(fields) > 3:
        raise InputError(
            "an input template takes {row}, {col} and {side} or {k}, with spaces between"
        )
    return template


def endings(format: Square) -> list[AnyFormat]:
    """The format with each line after the case that may end a program's loop."""
    judge = _judge_of(format) or _ORIGINS[-1]
    ended = (
        _following(judge, f"{format.template}\n{word}", format.fixed_side) for word in _ENDINGS
    )
    return [replace(each, labels=format.labels) for each in ended]


def _judge_of(format: Square) -> Square | None:
    """The judge's format that counts and answers in the same way."""
    for judge in _JUDGES:
        counts_alike = (judge.origin, judge.from_bottom) == (format.origin, format.from_bottom)
        if counts_alike and isinstance(judge, TileList) == isinstance(format, TileList):
            return judge
    return None


def statements(format: Square) -> list[Statement]:
    """With a judge's name if there is one that fits, and then by the template alone."""
    template, judge = format.template.replace("\n", "\\n"), _judge_of(format)
    if judge is None or format.fixed_side:
        return [Statement(template=template)]
    is_the_judges = (judge.template, judge.repeats) == (format.template, format.repeats)
    return [
        Statement(judge.name, None if is_the_judges else template),
        Statement(template=template),
    ]


def oddities(format: Square) -> Iterator[str]:
    """What a teacher should know about a program that follows this format."""
    column, row = format.template.find("{col}"), format.template.find("{row}")
    if column < row and not format.from_bottom:
        yield "it reads the column before the row: if it is not meant to, they are swapped"
    if side := format.fixed_side:
        yield f"its side is always {side}, so it was tested on no other size"


def probes(format: Square, most: int, tiles: TileSet) -> list[Board]:
    """Formats with one layout are given the same numbers, whatever they take them to mean."""
    sides = (format.fixed_side or side for side, _, _ in _PROBES)
    boards = [
        Board.rectangle(side, side, [_hole(format, side, first, second)], tiles)
        for side, (_, first, second) in zip(sides, _PROBES, strict=True)
        if max(first, second) < side <= most
    ]
    last = format.fixed_side or 2
    smallest = [(0, 1)] if boards else [(0, 0), (1, 0), (0, 1)]
    return boards + [
        Board.rectangle(last, last, [hole], tiles) for hole in smallest if last <= most
    ]


def _hole(format: Square, side: int, first: int, second: int) -> tuple[int, int]:
    column_first = format.template.find("{col}") < format.template.find("{row}")
    row, col = (second, first) if column_first else (first, second)
    row, col = row - format.origin, col - format.origin
    return side - 1 - row if format.from_bottom else row, col
