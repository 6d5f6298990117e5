"""The boards that a program is given, and the conventions that it may follow."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from tempter.checking.board import faults
from tempter.checking.board.kind import Boards, HoledSquares
from tempter.checking.programs.exam import Exam, Failure, Sitting
from tempter.checking.programs.subjects import Batch
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.errors import BadFormat, InputError
from tempter.puzzles.formats import find_format
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import BOARD_FORMATS, BoardFormat, Square
from tempter.puzzles.formats.labels import Labels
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
class BoardExam(Exam[Board]):
    """Each method is described in `Exam`."""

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
        known = [_lenient(each) for each in BOARD_FORMATS]
        squares = [each for each in known if isinstance(each, Square)]
        if template:
            return [_with_template(each, template) for each in squares]
        from_top = [each for each in squares if not each.from_bottom]
        varied = [_with_template(each, layout) for layout in _COMMON_TEMPLATES for each in from_top]
        return [*squares, *varied, *(each for each in known if each not in squares)]

    def probes(self) -> list[Board]:
        """A hole on the diagonal shows the convention even if rows and columns are swapped."""
        holes = (4, (1, 2)), (4, (2, 0)), (4, (0, 0)), (8, (2, 5))
        return self.fitting([self.kind.square(side, hole) for side, hole in holes])

    def kind_for(self, format: AnyFormat) -> Boards:
        return HoledSquares(self.kind.tiles) if isinstance(format, Square) else self.kind

    def opening(self, format: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch[Board]]]:
        kind = self.kind_for(format)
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
        return [1 << k for k in range(1, self.side(format).bit_length())]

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

    def understand(self, puzzle: Board, returned: object) -> Tiling | bool:
        if returned is None or returned is False or isinstance(returned, Tiling):
            return returned if isinstance(returned, Tiling) else False
        if not isinstance(returned, Iterable):
            raise BadFormat("return a grid of labels, a list of tiles, or None")
        parts = [list(part) for part in returned]
        if not parts or isinstance(parts[0][0], Sized):
            return Tiling(parts)
        if [len(row) for row in parts] != [puzzle.width] * puzzle.height:
            raise BadFormat(f"a grid of labels has {puzzle.height} rows of {puzzle.width}")
        return Labels(lenient=True).tiling(puzzle, parts)


def _lenient(format: BoardFormat) -> BoardFormat:
    """Where no judge was named, any mark for the hole will do."""
    return replace(format, labels=replace(format.labels, lenient=True))


def _with_template(format: AnyFormat, template: str) -> AnyFormat:
    template = template.replace("\\n", "\n").strip()
    words = sorted(template.split())
    if words not in (["{col}", "{row}", "{side}"], ["{col}", "{k}", "{row}"]):
        raise InputError(
            "an input template takes {row}, {col} and {side} or {k}, with spaces between"
        )
    if not isinstance(format, Square):
        raise InputError(f"the {format.name} format is not three numbers, so it takes no template")
    name = f"{format.name} with the input {template!r}, counted from {format.origin}"
    return replace(format, name=name, template=template, repeats=False)
