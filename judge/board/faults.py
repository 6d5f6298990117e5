"""Known faults of programs that tile a square with one hole."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from tempter.judge.exam import Failure, Sitting
from tempter.judge.subjects import Trial
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.formats.freehand import Freehand
from tempter.puzzles.grid import transposed
from tempter.puzzles.judging import Verdict, judge_output

_SWAPPED = "rows and columns are swapped"
_DOUBLED = "it takes 2k for 2^k"
_RUN_TOGETHER = "labels run together once they fill their width"
_FIXED_ARRAY = "an array of fixed size is too small"

_QUARTERS = "top left", "top right", "bottom left", "bottom right"
_LARGEST_SIDE_BY_QUARTER = 8
_CENTRE = (1, 2), (2, 1), (2, 2)
_ARRAY = re.compile(r"(?:\b(?:int|long|short|char|bool)\b[\w\s,=]*)\[(\w+)\]\s*\[(\w+)\]")

_EXPOSED_BY: dict[str, Callable[[Board], bool]] = {
    _SWAPPED: lambda board: board.rows != transposed(board.rows),
    _DOUBLED: lambda board: board.height >= 8,
    _RUN_TOGETHER: lambda board: board.area >= 3 * 100,
    _FIXED_ARRAY: lambda board: board.height >= 128,
}


def caught_by(boards: Sequence[Board]) -> dict[str, bool]:
    """For each known fault, whether one of these boards exposes it."""
    caught = {cause: any(map(exposes, boards)) for cause, exposes in _EXPOSED_BY.items()}
    quadrants = {
        (2 * row >= board.height, 2 * col >= board.width)
        for board in boards
        for row, col in board.holes
        if board.height >= 4
    }
    return caught | {"the case of one quadrant is wrong": len(quadrants) == 4}


def likely_cause(sitting: Sitting[Board], failure: Failure[Board]) -> str | None:
    """A known fault that further trials bear out, or else where its failures begin."""
    if len(failure.batch) > 1:
        if failure.mistake.verdict is Verdict.BAD_FORMAT:
            holds_one_grid = _is_right(sitting, failure.batch.cases[0], failure.trial)
            return "it reads one case only" if holds_one_grid else None
        return "state is kept between cases: the last one is answered rightly when it is alone"
    side = failure.batch.cases[0].height
    trials = {board: sitting.trial([board]) for board in _probes(side)}
    if all(_is_right(sitting, b.with_rows(transposed(b.rows)), t) for b, t in trials.items()):
        return _SWAPPED
    if not all(trial.mistake for trial in trials.values()):
        return _by_quarter(sitting, side) if side <= _LARGEST_SIDE_BY_QUARTER else None
    if side <= 4:
        return _in_the_pattern(sitting)
    smaller = list(filter(sitting.subject.format.asks, _probes(side // 2)))
    if not smaller or any(sitting.trial([board]).mistake for board in smaller):
        return None
    limit = f"it is right up to side {side // 2} and wrong from {side}"
    fault = _of_size(sitting, failure.trial, side)
    return f"{fault}: {limit}" if fault else limit


def _of_size(sitting: Sitting[Board], trial: Trial, side: int) -> str | None:
    """What breaks a program at this side, if its output or its source shows that."""
    lines = [re.findall(r"\d+", line) for line in trial.output.splitlines()]
    rows = [numbers for numbers in lines if len(numbers) > 2]
    if len(rows) == 2 * (side.bit_length() - 1) == len(rows[-1]):
        return _DOUBLED
    if any(side // 2 <= length < side for length in _array_lengths(sitting.source)):
        return _FIXED_ARRAY
    widest = max((len(number) for numbers in rows for number in numbers), default=0)
    if widest >= 2 * len(str(side * side // 3)) and not trial.signalled:
        return _RUN_TOGETHER
    return None


def _array_lengths(source: str) -> Iterator[int]:
    """The constant lengths of the two-dimensional arrays that a source declares."""
    named = dict(re.findall(r"\b([A-Za-z_]\w*)(?:\s*=\s*|[ \t]+)(\d+)\b", source))
    for declared in _ARRAY.findall(source):
        lengths = (named.get(word, word) for word in declared)
        yield from (int(length) for length in lengths if length.isdecimal())


def _by_quarter(sitting: Sitting[Board], side: int) -> str | None:
    """Whether the quarter that holds the hole decides if the answer is right."""
    half, outcomes = side // 2, defaultdict(set)
    for row, col in product(range(side), repeat=2):
        if side <= 4 or (row + 3 * col) % 4 == 0:
            trial = sitting.trial([Board.rectangle(side, side, [(row, col)])])
            outcomes[_QUARTERS[2 * (row // half) + col // half]].add(trial.mistake is None)
    right = [quarter for quarter in _QUARTERS if outcomes[quarter] == {True}]
    wrong = [quarter for quarter in _QUARTERS if quarter not in right]
    if not (right and wrong):
        return None
    if len(right) == 1:
        place = (
            f"right with the hole in the {right[0]} quarter, and fails with it in each other one"
        )
    else:
        place = f"wrong only with the hole in the {' or '.join(wrong)} quarter"
    return f"the case of a quarter is wrong: at side {side} it is {place}"


def _in_the_pattern(sitting: Sitting[Board]) -> str | None:
    """Faults of the recursion that show on a board of side 4, whose hole is in a corner."""
    board, labels = Board.rectangle(4, 4, [(0, 0)]), Freehand()
    if not sitting.subject.format.asks(board):
        return None
    grid = labels.grid(board, sitting.trial([board]).output)
    if grid is None:
        return None
    centre = {grid[row][col] for row, col in _CENTRE}
    around = {grid[row][col] for row, col in board.cells() if (row, col) not in _CENTRE}
    if len(centre) == len(around) == 1 and centre != around:
        return "the recursion stops too soon: it lays the centre tile, and none on the 2 x 2 boards"
    mended = [list(row) for row in grid]
    for row, col in _CENTRE:
        mended[row][col] = "centre"
    try:
        board.verify(labels.tiling(board, mended))
    except InvalidSolution:
        return None
    if len(centre) > 1:
        how = "as when a shared counter moves on during the recursive calls"
        return f"the centre tile's cells get different labels, {how}"
    return "the centre tile is never written" if centre <= {0, -1} else None


def _probes(side: int) -> list[Board]:
    last, half = side - 1, side // 2
    holes = {(0, last), (last, 0), (0, half), (half, 0), (half - 1, half), (last, half), (0, 0)}
    legal = [hole for hole in sorted(holes) if min(hole) >= 0]
    return [Board.rectangle(side, side, [hole]) for hole in (legal if side <= 128 else legal[1:2])]


def _is_right(sitting: Sitting[Board], board: Board, trial: Trial) -> bool:
    return judge_output(sitting.subject.format, [board], [True], trial.output)[1] is None
