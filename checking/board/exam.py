"""The boards that a program is given, and the conventions that it may follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any

from tempter.checking.board import faults
from tempter.checking.board.kind import Boards, HoledSquares
from tempter.checking.programs.exam import Batch, Exam, Failure
from tempter.checking.programs.subjects import Subject
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import BadFormat, InputError
from tempter.puzzles.formats import FORMATS, find_format
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import Square
from tempter.puzzles.formats.labels import Labels
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import L_TROMINO

# A program that reads line by line minds how the three numbers are laid out.
_COMMON_TEMPLATES = [
    layout.replace("SIZE", size)
    for layout in (
        "SIZE {row} {col}",
        "SIZE\n{row} {col}",
        "SIZE\n{row}\n{col}",
        "{row} {col} SIZE",
        "{row} {col}\nSIZE",
        "{row}\n{col}\nSIZE",
    )
    for size in ("{side}", "{k}")
]
_CELLS_IN_A_BATCH = 100_000


@dataclass(frozen=True)
class BoardExam(Exam):
    kind: Boards
    megabytes = 128
    tiers = (8, 32, 128)

    def conventions(self, name: str | None, template: str | None) -> list[AnyFormat]:
        """A template replaces a format's input. The origin and the output stay the format's."""
        tiles = self.kind.tiles
        if name is None and tiles != L_TROMINO and not template:
            name = "region"  # The only one whose boards suit other tiles.
        if name:
            named = find_format("board", name, tiles)
            return [_with_template(named, template) if template else named]
        known = [_lenient(each) for each in FORMATS["board"]]
        squares = [each for each in known if isinstance(each, Square)]
        if template:
            return [_with_template(each, template) for each in squares]
        from_top = [each for each in squares if not each.from_bottom]
        varied = [_with_template(each, layout) for layout in _COMMON_TEMPLATES for each in from_top]
        return squares + varied + [each for each in known if each not in squares]

    def probes(self) -> list[AnyPuzzle]:
        """A hole on the diagonal shows the convention even if rows and columns are swapped."""
        holes = (4, (1, 2)), (4, (2, 0)), (4, (0, 0)), (8, (2, 5))
        return self.fitting([self.kind.square(side, hole) for side, hole in holes])

    def kind_for(self, judge: AnyFormat) -> Boards:
        return HoledSquares(self.kind.tiles) if isinstance(judge, Square) else self.kind

    def opening(self, judge: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch]]:
        kind = self.kind_for(judge)
        shapes = [(2, 2), (4, 4)] if isinstance(judge, Square) else [(2, 2), (2, 3), (3, 2), (3, 3)]
        yield (
            "tiny boards",
            self.batch(self.fitting([b for s in shapes for b in kind.every_case(*s)])),
        )
        for side in self._sides(judge)[2:]:
            boards = self._in_each_quadrant(side, rng)[: 4 if side <= 128 else 1]
            yield "growing boards", self.batch(boards)

    def balanced(self, judge: AnyFormat, rng: Random, count: int, tier: int) -> Batch:
        side = min(tier, self.side(judge))
        count = max(1, min(count, _CELLS_IN_A_BATCH // side**2))
        return self.batch(list(islice(self.kind_for(judge).random(rng, side), count)))

    def slowest(self, judge: AnyFormat, rng: Random) -> Batch:
        return self.batch(self._in_each_quadrant(self._sides(judge)[-1], rng)[-1:])

    def _sides(self, judge: AnyFormat) -> list[int]:
        return [1 << k for k in range(1, self.side(judge).bit_length())]

    def _in_each_quadrant(self, side: int, rng: Random) -> list[Board]:
        """The holes lie off the diagonal where there is room."""
        half = side // 2
        row, col = rng.sample(range(half), 2) if half > 1 else (0, 0)
        corners = (0, half), (half, 0), (0, 0), (half, half)
        return [self.kind.square(side, (top + row, left + col)) for top, left in corners]

    def likely_cause(self, subject: Subject, failure: Failure, seconds: float) -> str | None:
        if not isinstance(subject.format, Square):
            return None
        return faults.likely_cause(subject, failure, seconds)

    def faults_caught(self, files: Sequence[Sequence[Board]]) -> dict[str, bool]:
        return faults.caught_by([board for file in files for board in file])

    def understand(self, puzzle: Board, returned: Any) -> object:
        if returned is None or returned is False or isinstance(returned, Tiling):
            return returned if isinstance(returned, Tiling) else False
        parts = [list(part) for part in returned]
        if not parts or hasattr(parts[0][0], "__len__"):
            return Tiling(parts)
        if [len(row) for row in parts] != [puzzle.width] * puzzle.height:
            raise BadFormat(f"a grid of labels has {puzzle.height} rows of {puzzle.width}")
        return Labels(lenient=True).tiling(puzzle, parts)


def _lenient(judge: Any) -> AnyFormat:
    """Where no judge was named, any mark for the hole will do."""
    lenient: AnyFormat = replace(judge, labels=replace(judge.labels, lenient=True))
    return lenient


def _with_template(judge: AnyFormat, template: str) -> AnyFormat:
    template = template.replace("\\n", "\n").strip()
    words = sorted(template.split())
    if words not in (["{col}", "{row}", "{side}"], ["{col}", "{k}", "{row}"]):
        raise InputError(
            "--input-template takes {row}, {col} and {side} or {k}, with spaces between"
        )
    if not isinstance(judge, Square):
        raise InputError(f"the {judge.name} format is not three numbers: drop --input-template")
    name = f"{judge.name} with the input {template!r}, counted from {judge.origin}"
    return replace(judge, name=name, template=template, repeats=False)
