"""The boards that a program is given, and the formats that it might follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from random import Random

from tempter.checking.problems.board import Boards, HoledSquares
from tempter.judge import board_causes
from tempter.judge.plan import TestPlan
from tempter.judge.report import FormatOptions
from tempter.judge.runs import Batch
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import BOARD_FORMATS, Square, TileList, template_words
from tempter.puzzles.formats.lenient import LenientLabels
from tempter.puzzles.judging import judge_output
from tempter.puzzles.tiles import L_TROMINO

# The likeliest first. A program that reads line by line minds where the lines break.
_LAYOUTS = (
    "SIZE A B", "SIZE\nA B", "SIZE\nA\nB", "A B SIZE", "A B\nSIZE", "A\nB\nSIZE", "A B", "A\nB",
    # After the number of cases, or the first choice of a menu.
    "1\nSIZE\nA B", "1\nSIZE\nA\nB", "yes\nSIZE\nA\nB",
    "SIZE\nSIZE\nA\nB", "SIZE SIZE\nA B",
    "SIZE\nA,B", "SIZE,A,B", "A,B\nSIZE", "A,B,SIZE", "A,B",
    "SIZE",
)  # fmt: skip
_ENDINGS = "0", "n", "N", "-1", "q", "no", "0 0 0", "0\n0\n0"
_FIXED_SIDES = 8, 4, 16, 32, 64, 128
_JUDGES = [each for each in BOARD_FORMATS if isinstance(each, Square)]
_SEED, _LUOGU, _BAEKJOON, _TEXTBOOK = _JUDGES
_ORIGINS = _TEXTBOOK, _SEED, _BAEKJOON, replace(_BAEKJOON, origin=0)

_PROBES = (4, 1, 2), (8, 2, 5), (4, 3, 1), (4, 2, 2)
"""A side, and the two numbers of a hole. Counted from 0 or from 1, they are on the board."""
_probe = lru_cache(Boards.square)  # Hundreds of formats share a few.
_CELLS_IN_A_BATCH = 100_000
_LARGEST_OWN_SIDE = 16
_MOST_HOLES_TO_GUESS = 64


@dataclass(frozen=True)
class OneSide(HoledSquares):
    """The boards for a program whose side is fixed."""

    side: int = 8

    def random(self, rng: Random, max_side: int) -> Iterator[Board]:
        while True:
            yield self.square(self.side, (rng.randrange(self.side), rng.randrange(self.side)))

    def count_layouts(self, height: int, width: int) -> int:
        return height * width if height == width == self.side else 0


@dataclass(frozen=True)
class BoardPlan(TestPlan[Board]):
    """The plan for a board program. Each method is described in `TestPlan`."""

    kind: Boards
    megabytes = 128
    tiers = (8, 32, 128)
    likely_cause = staticmethod(board_causes.likely_cause)
    why_inconclusive = staticmethod(board_causes.why_inconclusive)
    faults_caught = staticmethod(board_causes.caught_by)

    def formats(self, name: str | None, template: str | None) -> list[AnyFormat]:
        # A template replaces a format's input. The origin and the output stay the format's.
        tiles, template = self.kind.tiles, _checked(template) if template else None
        if name is None and tiles != L_TROMINO and not template:
            return [find_format("board", "region", tiles).lenient(from_program=True)]
        if name:
            named = find_format("board", name, tiles)
            return [_stated(named, template) if template else named]
        if template:
            found = list(_meanings(template))
        else:
            found = [*_JUDGES, *(each for text in _templates() for each in _meanings(text))]
        others = [] if template else [each for each in BOARD_FORMATS if each not in _JUDGES]
        return [each.lenient(from_program=True) for each in (*found, *others)]

    def samples(self, format: AnyFormat) -> list[Board]:
        return self.probes(format) if _fixed_side(format) else super().samples(format)

    def probes(self, format: AnyFormat) -> list[Board]:
        # Formats with one layout are given the same numbers, whatever they take them to mean.
        if not isinstance(format, Square):
            return self.samples(format)
        most, fixed = self.side(format), format.fixed_side
        numbers = [(fixed or side, first, second) for side, first, second in _PROBES]
        fitting = [(side, two) for side, *two in numbers if max(two) < side <= most]
        holes = [(side, _hole(format, side, *two)) for side, two in fitting]
        smallest = [(0, 1)] if holes else [(0, 0), (1, 0), (0, 1)]
        holes += [(fixed or 2, hole) for hole in smallest if fixed <= most]
        return [_probe(self.kind, side, hole) for side, hole in holes]

    def endings(self, format: AnyFormat) -> list[AnyFormat]:
        if not isinstance(format, Square):
            return []
        judge, side = _judge_of(format) or _ORIGINS[-1], format.fixed_side
        ended = (_following(judge, f"{format.template}\n{word}", side) for word in _ENDINGS)
        return [replace(each, labels=format.labels) for each in ended]

    def options_for(self, format: AnyFormat) -> list[FormatOptions]:
        if not isinstance(format, Square):
            return [FormatOptions(format.name), FormatOptions()]
        template, judge = format.template.replace("\n", "\\n"), _judge_of(format)
        loosest = FormatOptions(template=template)
        if judge is None or format.fixed_side:
            return [loosest]
        is_the_judges = (judge.template, judge.repeats) == (format.template, format.repeats)
        return [FormatOptions(judge.name, None if is_the_judges else template), loosest]

    def warnings(self, format: AnyFormat) -> list[str]:
        found = []
        if isinstance(format, Square) and _is_column_first(format) and not format.from_bottom:
            found += ["it reads the column before the row: if it is not meant to, they are swapped"]
        if side := _fixed_side(format):
            found += [f"its side is always {side}, so it was tested on no other size"]
        return found

    def case_shown(self, format: AnyFormat, asked: Board, output: str) -> Board | None:
        """Return the board whose hole makes the tiling valid, or else the likeliest."""
        if not isinstance(format, Square) or isinstance(format, TileList):
            return None
        holes = LenientLabels().bare_cells(asked, output)[:_MOST_HOLES_TO_GUESS]
        boards = [self.kind.square(asked.height, hole) for hole in holes]
        valid = (each for each in boards if judge_output(format, [each], [True], output)[0])
        return next(valid, boards[0] if boards else None)

    def each_size(self, format: AnyFormat) -> list[Board]:
        sides = self._sides(format)
        modest = [side for side in sides if 4 <= side <= _LARGEST_OWN_SIDE] or sides[-1:]
        return [self.kind.square(side, (1, col)) for side in modest for col in (0, 1)]

    def kind_for(self, format: AnyFormat) -> Boards:
        if not isinstance(format, Square):
            return self.kind
        tiles, side = self.kind.tiles, format.fixed_side
        return OneSide(tiles, side) if side else HoledSquares(tiles)

    def opening(self, format: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch[Board]]]:
        kind = self.kind_for(format)
        if isinstance(kind, OneSide):
            every = kind.every_case(kind.side, kind.side) if kind.side <= _LARGEST_OWN_SIDE else []
            yield "every hole of its one side", self.batch(every)
            return
        others = [(4, 4)] if isinstance(format, Square) else [(2, 3), (3, 2), (3, 3)]
        tiny = [board for shape in [(2, 2), *others] for board in kind.every_case(*shape)]
        yield "tiny boards", self.batch(self.fitting(tiny))
        for side in self._sides(format)[2:]:
            boards = self._in_each_quadrant(side, rng)[: 4 if side <= 128 else 1]
            yield "growing boards", self.batch(boards)

    def balanced(self, format: AnyFormat, rng: Random, count: int, tier: int) -> Batch[Board]:
        side = min(tier, self.side(format))
        count = max(1, min(count, _CELLS_IN_A_BATCH // side**2))
        return self.batch(list(islice(self.kind_for(format).random(rng, side), count)))

    def slowest(self, format: AnyFormat, rng: Random) -> Batch[Board]:
        return self.batch(self._in_each_quadrant(self._sides(format)[-1], rng)[-1:])

    def _sides(self, format: AnyFormat) -> list[int]:
        sides = [1 << k for k in range(1, self.side(format).bit_length())]
        return [fixed] if (fixed := _fixed_side(format)) else sides

    def _in_each_quadrant(self, side: int, rng: Random) -> list[Board]:
        """Return a board with its hole in each quadrant, off the diagonal where there is room."""
        half = side // 2
        row, col = rng.sample(range(half), 2) if half > 1 else (0, 0)
        corners = (0, half), (half, 0), (0, 0), (half, half)
        return [self.kind.square(side, (top + row, left + col)) for top, left in corners]


def _templates() -> Iterator[str]:
    for layout in _LAYOUTS:
        for size in ("{side}", "{k}") if "SIZE" in layout else ("",):
            for first, second in ("{row}", "{col}"), ("{col}", "{row}"):
                yield layout.replace("SIZE", size).replace("A", first).replace("B", second)


def _meanings(template: str) -> Iterator[Square]:
    """Yield a format for each origin and output, and for each side if the input has none."""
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
        raise InputError("a template takes {row}, {col} and {side} or {k}, with spaces between")
    return template


def _judge_of(format: Square) -> Square | None:
    """Return the judge's format that counts and answers in the same way."""
    for judge in _JUDGES:
        counts_alike = (judge.origin, judge.from_bottom) == (format.origin, format.from_bottom)
        if counts_alike and isinstance(judge, TileList) == isinstance(format, TileList):
            return judge
    return None


def _fixed_side(format: AnyFormat) -> int:
    return format.fixed_side if isinstance(format, Square) else 0


def _is_column_first(format: Square) -> bool:
    return format.template.find("{col}") < format.template.find("{row}")


def _hole(format: Square, side: int, first: int, second: int) -> tuple[int, int]:
    row, col = (second, first) if _is_column_first(format) else (first, second)
    row, col = row - format.origin, col - format.origin
    return side - 1 - row if format.from_bottom else row, col
