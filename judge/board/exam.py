"""The boards that a program is given, and the conventions that it may follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from tempter.checking.problems.board import Boards, HoledSquares
from tempter.judge.board import conventions, excuses, faults
from tempter.judge.exam import Exam, Failure, Sitting
from tempter.judge.report import Statement
from tempter.judge.subjects import Batch
from tempter.puzzles.board import Board
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import Square, TileList
from tempter.puzzles.formats.freehand import Freehand
from tempter.puzzles.judging import judge_output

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
class BoardExam(Exam[Board]):
    """Each method is described in `Exam`."""

    kind: Boards
    megabytes = 128
    tiers = (8, 32, 128)

    def conventions(self, name: str | None, template: str | None) -> list[AnyFormat]:
        return conventions.candidates(name, template, self.kind.tiles)

    def samples(self, format: AnyFormat) -> list[Board]:
        if isinstance(format, Square) and format.fixed_side:
            return self.probes(format)
        return super().samples(format)

    def probes(self, format: AnyFormat) -> list[Board]:
        if not isinstance(format, Square):
            return self.samples(format)
        return conventions.probes(format, self.side(format), self.kind.tiles)

    def endings(self, format: AnyFormat) -> list[AnyFormat]:
        return conventions.endings(format) if isinstance(format, Square) else []

    def statements(self, format: AnyFormat) -> list[Statement]:
        if isinstance(format, Square):
            return conventions.statements(format)
        return [Statement(format.name), Statement()]

    def oddities(self, format: AnyFormat) -> list[str]:
        return list(conventions.oddities(format)) if isinstance(format, Square) else []

    def shown(self, format: AnyFormat, asked: Board, output: str) -> Board | None:
        """Its hole is one that makes the tiling valid, or else the likeliest."""
        if not isinstance(format, Square) or isinstance(format, TileList):
            return None
        holes = Freehand().bare_cells(asked, output)[:_MOST_HOLES_TO_GUESS]
        boards = [self.kind.square(asked.height, hole) for hole in holes]
        valid = (each for each in boards if judge_output(format, [each], [True], output)[0])
        return next(valid, boards[0] if boards else None)

    def each_size(self, format: AnyFormat) -> list[Board]:
        sides = self._sides(format)
        modest = [side for side in sides if 4 <= side <= _LARGEST_OWN_SIDE] or sides[-1:]
        return [self.kind.square(side, (1, col)) for side in modest for col in (0, 1)]

    def excuse(self, sitting: Sitting[Board], failure: Failure[Board]) -> str | None:
        return excuses.excuse(sitting, failure)

    def kind_for(self, format: AnyFormat) -> Boards:
        if not isinstance(format, Square):
            return self.kind
        return (
            OneSide(self.kind.tiles, format.fixed_side)
            if format.fixed_side
            else HoledSquares(self.kind.tiles)
        )

    def opening(self, format: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch[Board]]]:
        kind = self.kind_for(format)
        if isinstance(kind, OneSide):
            every = kind.every_case(kind.side, kind.side) if kind.side <= _LARGEST_OWN_SIDE else []
            yield "every hole of its one side", self.batch(every)
            return
        shapes = (
            [(2, 2), (4, 4)] if isinstance(format, Square) else [(2, 2), (2, 3), (3, 2), (3, 3)]
        )
        yield (
            "tiny boards",
            self.batch(self.fitting([b for s in shapes for b in kind.every_case(*s)])),
        )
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
        fixed = format.fixed_side if isinstance(format, Square) else 0
        return [fixed] if fixed else sides

    def _in_each_quadrant(self, side: int, rng: Random) -> list[Board]:
        """The holes lie off the diagonal where there is room."""
        half = side // 2
        row, col = rng.sample(range(half), 2) if half > 1 else (0, 0)
        corners = (0, half), (half, 0), (0, 0), (half, half)
        return [self.kind.square(side, (top + row, left + col)) for top, left in corners]

    def likely_cause(self, sitting: Sitting[Board], failure: Failure[Board]) -> str | None:
        if not isinstance(sitting.subject.format, Square):
            return None
        return faults.likely_cause(sitting, failure)

    def faults_caught(self, files: Sequence[Sequence[Board]]) -> dict[str, bool]:
        return faults.caught_by([board for file in files for board in file])
