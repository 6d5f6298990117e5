"""`separator` and `mip` against the references on small mazes, and against each other on large."""

from collections.abc import Iterator
from itertools import product
from random import Random

from benchmarks._hard_mazes import hard_maze
from benchmarks._measure import check, report
from tempter import Limits, Maze, Status, longest, solve
from tempter.checking.problems import find_problem
from tempter.solvers import registry
from tempter.solvers.direct.reduction import ReducedGrid
from tests.solvers.direct.brute import paths_by_length, random_maze

EXACT = "frontier", "separator", "mip"
SECONDS = 60
LARGE = (0.1, 16), (0.1, 24), (0.2, 20), (0.2, 24), (0.3, 24), (0.4, 40), ("rooms", 23)


def run() -> None:
    _small()
    random = Random(0)
    _middling(random)
    _large(random)


def _layouts() -> Iterator[Maze]:
    """Every layout up to 3×4, but only one of those that symmetry makes alike."""
    kind = find_problem("maze")
    for shape in (1, 4), (2, 2), (2, 3), (2, 4), (3, 3), (3, 4):
        for index in range(kind.count_layouts(*shape)):
            rows = kind.layout(*shape, index)
            if rows == min(alike for alike in kind.equivalents(rows) if len(alike) == len(rows)):
                yield Maze(rows, 0)


def _small() -> None:
    """Compare with brute force. `mip` is slow, so it gets only mazes without side rooms."""
    separator, mip = (registry.find("maze", name) for name in ("separator", "mip"))
    cases = {separator: 0, mip: 0}
    for layout in _layouts():
        lengths = paths_by_length(layout)
        is_lean = sum(ReducedGrid(layout).usable) == layout.area
        for steps, solver in product(range(1, layout.area + 1), cases):
            if solver is separator or (is_lean and (steps - min(lengths)) % 2 == 0):
                path = solver.solve(maze := Maze(layout.rows, steps), Limits()).solution
                check((path is not None) == (steps in lengths), f"{solver.name} on {maze.rows}")
                if path:
                    maze.verify(path)
                cases[solver] += 1
    for solver, count in cases.items():
        report(f"{solver.name} agrees with brute force up to 3×4", count, "cases")


def _middling(random: Random, count: int = 60) -> None:
    for _ in range(count):
        sides = random.randint(5, 10), random.randint(5, 10)
        maze = random_maze(random, *sides, walls=random.uniform(0, 0.35))
        ours, theirs = (longest(maze, name, time_limit=SECONDS) for name in EXACT[1:])
        check((ours.status, ours.steps) == (theirs.status, theirs.steps), f"{maze.rows}")
        for steps in range(max((ours.steps or 0) - 2, 0), (ours.steps or 0) + 5, 2):
            asked = Maze(maze.rows, steps)
            answers = {solve(asked, name, time_limit=SECONDS).answer for name in EXACT}
            check(len(answers) == 1, f"{maze.rows} at T = {steps}")
    report("both agree with frontier, up to 10×10", count, "mazes")


def _large(random: Random) -> None:
    finished = 0
    for (walls, side), corners in product(LARGE, (True, False)):
        maze = hard_maze(random, walls, side, corners)
        ours, theirs = (longest(maze, name, time_limit=5) for name in EXACT[1:])
        check((theirs.steps or 0) <= ours.bound and ours.steps <= theirs.bound, f"{maze.rows}")
        finished += ours.status is theirs.status is Status.FEASIBLE
    report(f"both finish, and agree, of {2 * len(LARGE)} large mazes", finished, "mazes")
