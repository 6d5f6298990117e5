"""Why a board program failed: a known fault, or a board beyond what it prints or we can read."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from tempter.judge.execution.running import ProgramRun
from tempter.judge.plan import ProgramSession
from tempter.judge.runs import FailedRun
from tempter.puzzles.board import Board
from tempter.puzzles.errors import BadFormat, InvalidSolution, Unclear, WrongHole, excerpt
from tempter.puzzles.formats.boards import Square
from tempter.puzzles.formats.lenient import LenientLabels
from tempter.puzzles.grid import transposed
from tempter.puzzles.judging import Verdict, judge_output

_WORD = re.compile(r"[^\W\d_]+|\.\.\.")
_LINES_OF_A_GRID_AND_PROMPTS = 12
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


def caught_by(files: Sequence[Sequence[Board]]) -> dict[str, bool]:
    """Return, for each known fault, whether a board of these files exposes it."""
    boards = [board for file in files for board in file]
    caught = {cause: any(map(exposes, boards)) for cause, exposes in _EXPOSED_BY.items()}
    quadrants = {
        (2 * row >= board.height, 2 * col >= board.width)
        for board in boards
        for row, col in board.holes
        if board.height >= 4
    }
    return caught | {"the case of one quadrant is wrong": len(quadrants) == 4}


def likely_cause(session: ProgramSession[Board], failure: FailedRun[Board]) -> str | None:
    """Return a known fault that further runs bear out, or else where its failures begin."""
    if not isinstance(session.format, Square):
        return None
    if len(failure.cases) > 1:
        if failure.mistake.verdict is Verdict.BAD_FORMAT:
            holds_one_grid = _is_right(session, failure.cases[0], failure.output)
            return "it reads one case only" if holds_one_grid else None
        return "state is kept between cases: the last one is answered rightly when it is alone"
    side = failure.cases[0].height
    runs = {board: session.judge([board]) for board in _probes(side)}
    if all(_is_right(session, b.with_rows(transposed(b.rows)), runs[b].run.output) for b in runs):
        return _SWAPPED
    if not all(judged.mistake for judged in runs.values()):
        return _by_quarter(session, side) if side <= _LARGEST_SIDE_BY_QUARTER else None
    if side <= 4:
        return _in_the_pattern(session)
    smaller = list(filter(session.format.asks, _probes(side // 2)))
    if not smaller or any(session.judge([board]).mistake for board in smaller):
        return None
    limit = f"it is right up to side {side // 2} and wrong from {side}"
    fault = _of_size(session, failure.judged.run, side)
    return f"{fault}: {limit}" if fault else limit


def _of_size(session: ProgramSession[Board], done: ProgramRun, side: int) -> str | None:
    """Return what breaks a program at this side, if its output or its source shows that."""
    lines = [re.findall(r"\d+", line) for line in done.output.splitlines()]
    rows = [numbers for numbers in lines if len(numbers) > 2]
    if len(rows) == 2 * (side.bit_length() - 1) == len(rows[-1]):
        return _DOUBLED
    if any(side // 2 <= length < side for length in _array_lengths(session.program.source)):
        return _FIXED_ARRAY
    widest = max((len(number) for numbers in rows for number in numbers), default=0)
    if widest >= 2 * len(str(side * side // 3)) and not done.signalled:
        return _RUN_TOGETHER
    return None


def _array_lengths(source: str) -> Iterator[int]:
    """Yield the constant lengths of the two-dimensional arrays that a source declares."""
    named = dict(re.findall(r"\b([A-Za-z_]\w*)(?:\s*=\s*|[ \t]+)(\d+)\b", source))
    for declared in _ARRAY.findall(source):
        lengths = (named.get(word, word) for word in declared)
        yield from (int(length) for length in lengths if length.isdecimal())


def _by_quarter(session: ProgramSession[Board], side: int) -> str | None:
    """Return which quarters are wrong, if the one that holds the hole decides the outcome."""
    half, outcomes = side // 2, defaultdict(set)
    for row, col in product(range(side), repeat=2):
        if side <= 4 or (row + 3 * col) % 4 == 0:
            judged = session.judge([Board.rectangle(side, side, [(row, col)])])
            outcomes[_QUARTERS[2 * (row // half) + col // half]].add(judged.mistake is None)
    right = [quarter for quarter in _QUARTERS if outcomes[quarter] == {True}]
    wrong = [quarter for quarter in _QUARTERS if quarter not in right]
    if not (right and wrong):
        return None
    if len(right) == 1:
        place = f"right with the hole in the {right[0]} quarter, and fails with it in each other"
    else:
        place = f"wrong only with the hole in the {' or '.join(wrong)} quarter"
    return f"the case of a quarter is wrong: at side {side} it is {place}"


def _in_the_pattern(session: ProgramSession[Board]) -> str | None:
    """Return a fault of the recursion that shows at side 4, with the hole in a corner."""
    board, labels = Board.rectangle(4, 4, [(0, 0)]), LenientLabels()
    if not session.format.asks(board):
        return None
    grid = labels.grid(board, session.judge([board]).run.output)
    if grid is None:
        return None
    centre = {grid[row][col] for row, col in _CENTRE}
    around = {grid[row][col] for row, col in board.cells() if (row, col) not in _CENTRE}
    if len(centre) == len(around) == 1 and centre != around:
        return "the recursion stops too soon: it lays the centre tile, and none on the 2 x 2 boards"
    if all(grid[row][col] == grid[row ^ 1][col ^ 1] for row, col in _CENTRE):
        return None  # Each quarter has one label, so nothing shows that a centre tile is meant.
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


def _is_right(session: ProgramSession[Board], board: Board, output: str) -> bool:
    return judge_output(session.format, [board], [True], output)[1] is None


def why_inconclusive(session: ProgramSession[Board], failure: FailedRun[Board]) -> str | None:
    """Return why the failure is no fault, if it is none. Under a judge's format it always is."""
    format, board, mistake = session.format, failure.cases[-1], failure.mistake
    if isinstance(mistake.error, Unclear):
        return f"{mistake.message}, so its output does not show the tiling"
    is_lenient = isinstance(format, Square) and isinstance(format.labels, LenientLabels)
    if not is_lenient or len(failure.cases) > 1:
        return None
    if isinstance(mistake.error, WrongHole):
        return _shared_mark(session, board, failure.output)
    if mistake.verdict not in (Verdict.BAD_FORMAT, Verdict.CRASH):
        return None
    # What it prints for a board that it gets right tells a refusal from its usual prompts.
    others = (session.judge([b]) for b in session.plan.probes(format) if b.height != board.height)
    usual = next((judged.run.output for judged in others if not judged.mistake), None)
    if usual is None:
        return None
    known, lines = set(_WORD.findall(usual)), failure.output.splitlines()
    news = [line for line in lines if not known.issuperset(_WORD.findall(line))]
    _, alone = judge_output(format.one_case_a_run(), [board], [True], failure.output)
    if news and alone and isinstance(alone.error, BadFormat) and "Exception" not in failure.output:
        return f"it prints {excerpt(news[0].strip(), 80)}, and no whole grid"
    if failure.judged.run.flooded and usual.count("\n") > _LINES_OF_A_GRID_AND_PROMPTS:
        return "it prints its steps, and they are more than we read"
    return None


def _shared_mark(session: ProgramSession[Board], board: Board, output: str) -> str | None:
    """Return the reason, if it marks every hole alike and here a tile has that label too."""
    runs = {probe: session.judge([probe]) for probe in session.plan.probes(session.format)}
    marks = set()
    for each, text in (board, output), *((probe, runs[probe].run.output) for probe in runs):
        grid, [(row, col)] = LenientLabels().grid(each, text), each.holes
        marks.add(grid[row][col] if grid else None)
    if len(marks) == 1 and not all(judged.mistake for judged in runs.values()):
        return f"it marks the hole with {marks.pop()}, which is also the label of a tile beside it"
    return None
