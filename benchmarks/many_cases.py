"""Memory over a long file: `tempter solve maze` on a thousand cases, and on a million."""

import tempfile
from pathlib import Path
from random import Random

from benchmarks._measure import TEMPTER, Finished, check, process, report
from tempter.puzzles.formats import MazeFormat
from tempter.puzzles.maze import Maze
from tempter.solvers.direct import batch
from tests.solvers.direct.brute import random_rows


def run() -> None:
    few, many = _solve(1_000), _solve(1_000_000)
    report("a million 4×4 cases", many.seconds, "s")
    report("peak memory on a thousand", few.megabytes, "MB")
    report("peak memory on a million", many.megabytes, "MB", most=round(few.megabytes) + 2)


def _solve(count: int) -> Finished:
    random = Random(0)
    mazes = [Maze(random_rows(random, 4, 4, 0.2, "SD"), 1 + case % 15) for case in range(count)]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "cases.in")).write_text("".join(map(MazeFormat().write_case, mazes)))
        finished = process([*TEMPTER, "solve", "maze", file])
    answers = [answer == "YES" for answer in finished.output.split()]
    check(answers == batch.decide(mazes), f"{count:,} answers")
    return finished
