"""`auto` on large.in beside `cpsat-circuit`, and on huge.in. Every path is verified."""

from benchmarks._measure import check, report, timed
from tempter.puzzles.maze import Maze
from tempter.solvers import registry
from tempter.solvers import run as running
from tempter.solvers.interface import Limits
from tests.solvers.direct.brute import corner_to_corner, known_mazes

SECONDS = 10
"""The limit on each case. One that hits it counts as this long, which flatters the peer."""


def run() -> None:
    for name in "frontier", "cpsat-circuit":  # Load them, and start a worker.
        _solve(name, corner_to_corner(12, 12, 22))
    ours, theirs = _seconds("auto", "large"), _seconds("cpsat-circuit", "large")
    report("large.in: faster than cpsat-circuit", theirs / ours, "×", least=5)
    _seconds("auto", "huge", most=45)


def _seconds(name: str, file: str, most: float | None = None) -> float:
    times, unanswered, has_targets = [], 0, name == "auto"
    for maze, feasible in known_mazes(file):
        answer, seconds = timed(lambda maze=maze: _solve(name, maze))
        check(answer != ("NO" if feasible else "YES"), f"{name} on {maze}")
        times.append(seconds)
        unanswered += answer == "UNKNOWN"
    what = f"{file}.in, {name}"
    report(f"{what}: unanswered in {SECONDS} s", unanswered, "", most=0 if has_targets else None)
    report(f"{what}: the slowest case", max(times), "s", most=SECONDS if has_targets else None)
    report(f"{what}: all {len(times)}", sum(times), "s", most=most)
    return sum(times)


def _solve(name: str, maze: Maze) -> str:
    return running.solve(registry.find("maze", name), maze, Limits(SECONDS)).answer
