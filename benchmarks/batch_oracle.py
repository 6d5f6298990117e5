"""The batch oracle on 6×6 mazes with 10% walls, every T, beside the exercise's C++."""

import tempfile
from pathlib import Path
from random import Random

from benchmarks import _exercise
from benchmarks._measure import check, report, timed
from tempter.puzzles.formats import MazeFormat
from tempter.puzzles.maze import Maze
from tempter.solvers.direct import batch
from tests.solvers.direct.brute import random_maze

LAYOUTS = 100
LENGTHS = range(1, 50)


def run() -> None:
    random = Random(0)
    layouts = [random_maze(random, 6, 6, walls=0.1) for _ in range(LAYOUTS)]
    cases = [Maze(layout.rows, steps) for layout in layouts for steps in LENGTHS]
    expected, theirs = _peer(cases)
    decided, deciding = timed(lambda: batch.decide(cases), repeats=100)
    lengths, listing = timed(lambda: batch.feasible_lengths(layouts), repeats=100)
    check(decided == expected, "decide")
    check([steps in each for each in lengths for steps in LENGTHS] == expected, "feasible_lengths")
    report(f"the C++, mean of {len(cases):,} cases", theirs / len(cases) * 1e6, "µs")
    for name, seconds in ("decide", deciding), ("feasible_lengths", listing):
        report(f"{name}, a case", seconds / len(cases) * 1e6, "µs")
        report(f"{name}: faster than the C++", theirs / seconds, "×", least=10_000)


def _peer(cases: list[Maze]) -> tuple[list[bool], float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "cases.in")
        file.write_text("".join(map(MazeFormat().write_case, cases)))
        finished = _exercise.solve(file)
    return [answer == "YES" for answer in finished.output.split()], finished.seconds
