"""Large boards: the judge's largest as a whole process, and scattered holes beside exact cover."""

import tempfile
from pathlib import Path
from random import Random

from benchmarks._measure import TEMPTER, Finished, check, process, report, timed
from tempter.puzzles.board import Board
from tempter.solvers import registry
from tempter.solvers import run as running
from tempter.solvers.interface import Limits

PEER_SECONDS = 20


def run() -> None:
    smaller, largest = _luogu(9), _luogu(10)
    report("luogu, k = 10", largest.seconds, "s", most=3)
    report("luogu, k = 10: peak memory", largest.megabytes, "MB", most=300)
    growth = largest.seconds / smaller.seconds
    report("luogu: time for 4 times the cells of k = 9", growth, "×", most=4.5)

    _answer("auto", _scattered(16, holes=4))  # Starts a worker.
    for side, holes, target in (256, 64, 5), (1024, 1024, 60):
        board = _scattered(side, holes)
        answer, seconds = timed(lambda board=board: _answer("auto", board))
        check(answer == "YES", f"{side}×{side}")
        report(f"{side}×{side} with {holes:,} holes, verified", seconds, "s", most=target)
    for peer in "dlx", "cpsat":
        _plain_exact_cover(peer, _scattered(256, 64))


def _luogu(k: int) -> Finished:
    with tempfile.TemporaryDirectory() as folder:
        (case := Path(folder, "case.in")).write_text(f"{k}\n300 77\n")
        command = [*TEMPTER, "solve", "board", "--format", "luogu", case]
        finished = min((process(command) for _ in range(3)), key=lambda each: each.seconds)
    covered = {(300, 77)}
    for line in finished.output.splitlines():
        row, col, missing = map(int, line.split())
        down, across = (1 if missing > 2 else -1), (-1 if missing % 2 else 1)
        covered |= {(row, col), (row + down, col), (row, col + across)}
    whole = len(covered) == 4**k == 3 * finished.output.count("\n") + 1
    check(whole and all(1 <= each <= 2**k for cell in covered for each in cell), f"luogu, k = {k}")
    return finished


def _plain_exact_cover(name: str, board: Board) -> None:
    answer, seconds = timed(lambda: _answer(name, board, PEER_SECONDS))
    check(answer != "NO", f"{name} on a board that has a tiling")
    report(f"{board.height}×{board.width}, {name}: {answer} after", seconds, "s")


def _scattered(side: int, holes: int) -> Board:
    cells = Random(0).sample(range(side * side), holes)
    return Board.rectangle(side, side, [divmod(cell, side) for cell in cells])


def _answer(name: str, board: Board, seconds: float | None = None) -> str:
    return running.solve(registry.find("board", name), board, Limits(seconds)).answer
