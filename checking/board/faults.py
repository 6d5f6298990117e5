"""Known faults of programs that tile a square with one hole."""

from collections.abc import Callable, Sequence

from tempter.checking.programs.exam import Failure, Sitting
from tempter.checking.programs.subjects import Trial
from tempter.puzzles.board import Board
from tempter.puzzles.grid import transposed
from tempter.puzzles.judging import Verdict, judge_output

_SWAPPED = "rows and columns are swapped"
_DOUBLED = "it takes 2k for 2^k"
_RUN_TOGETHER = "labels run together once they fill their width"
_FIXED_ARRAY = "an array of fixed size is too small"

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
    """A known fault that the program behaves as if it had, if there is one."""
    if len(failure.batch.cases) > 1:
        if failure.mistake.verdict is Verdict.BAD_FORMAT:
            return "it reads one case only"
        return "state is kept between cases: the last one is answered rightly when it is alone"
    side = failure.batch.cases[0].height
    trials = {board: sitting.trial([board]) for board in _probes(side)}
    if all(_is_right(sitting, b.with_rows(transposed(b.rows)), t) for b, t in trials.items()):
        return _SWAPPED
    smaller = (sitting.trial([board]) for board in _probes(side // 2))
    if side < 8 or any(t.mistake for t in smaller) or not all(t.mistake for t in trials.values()):
        return None
    limit = f"it is right up to side {side // 2} and wrong from {side}"
    lines = [line.split() for line in failure.trial.output.splitlines()]
    rows = [words for words in lines if words and words[0].lstrip("-").isdecimal()]
    if len(rows) == 2 * (side.bit_length() - 1):
        return f"{_DOUBLED}: {limit}"
    if len(rows) == side and max(len(word) for words in rows for word in words) > len(str(side**2)):
        return f"{_RUN_TOGETHER}: {limit}"
    return f"{_FIXED_ARRAY}: {limit}" if side >= 16 else limit


def _probes(side: int) -> list[Board]:
    last, half = side - 1, side // 2
    holes = {(0, last), (last, 0), (0, half), (half, 0), (half - 1, half), (last, half), (0, 0)}
    legal = [hole for hole in sorted(holes) if min(hole) >= 0]
    return [Board.rectangle(side, side, [hole]) for hole in (legal if side <= 128 else legal[1:2])]


def _is_right(sitting: Sitting[Board], board: Board, trial: Trial) -> bool:
    return judge_output(sitting.subject.format, [board], [True], trial.output)[1] is None
