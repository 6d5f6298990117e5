"""Boards with many holes, which have a tiling by construction: `auto`, with its answer verified."""

from itertools import product
from random import randrange

import tempter
from benchmarks._measure import check, report, timed
from tempter import Board
from tempter.puzzles.grid import painted
from tempter.solvers.direct.obstacles import Obstacles
from tests.covers import holed

TILES = "domino", "l-tromino", "trominoes", "tetrominoes"
SECONDS_EACH = 10
CROWDED = "X.XX", "....", "XX.X"


def run() -> None:
    seed = randrange(10**6)  # The target is for any seed.
    print(f"  seed {seed}")
    for tiles in "domino", "trominoes":
        tempter.solve(holed(tiles, 128, 0.15, seed))  # Starts a worker, and loads its solvers.

    tiled, slowest = 0, 0.0
    for tiles, side, share in product(TILES, (128, 512), (0.01, 0.15)):
        board = holed(tiles, side, share, seed)
        answer, seconds = _timed_answer(board)
        check(answer != "NO", f"{tiles}, side {side}, share {share}")
        tiled, slowest = tiled + (answer == "YES"), max(slowest, seconds)
        if tiles == "domino" and side == 512:
            _dominoes(board, answer, seconds)
    report(f"the set of 16: tiled in {SECONDS_EACH} s each", tiled, "", least=15)
    report("the set of 16: the slowest", slowest, "s")


def _dominoes(board: Board, answer: str, seconds: float) -> None:
    holes = f"{len(board.holes):,} holes"
    report(f"512×512, dominoes, {holes}: {answer}", seconds, "s", most=3)
    answer, seconds = _timed_answer(_with_a_fault(board))
    check(answer != "YES", "two cells cannot share their only neighbour")
    report(f"512×512, dominoes, {holes}: {answer}", seconds, "s", most=3)


def _with_a_fault(board: Board) -> Board:
    """A strip along the top becomes a room in which two cells share their only neighbour.

    The tiles that reached into the strip become holes, so the area and the colours still fit.
    """
    tiling = tempter.solve(board).solution
    strip = [cell for tile in tiling if tile[0][0] <= len(CROWDED) for cell in tile]
    rows = painted(board.rows, strip, "X")
    room = [row.ljust(board.width, "X") for row in CROWDED]
    faulty = board.with_rows([*room, *rows[len(room) :]])
    check(not Obstacles(faulty).exist(), "only the matching should show this NO")
    return faulty


def _timed_answer(board: Board) -> tuple[str, float]:
    return timed(lambda: tempter.solve(board, time_limit=SECONDS_EACH).answer)
