"""`python -m benchmarks._path_counters COUNTER SIDE REPEATS`: the least CPU time, and a count.

Each count has a process to itself, so that its peak memory can be measured.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

from tempter.solvers import registry
from tempter.solvers.base import ALL, Counts
from tempter.solvers.interface import Limits
from tests.solvers.direct.brute import corner_to_corner


def frontier(side: int) -> int:
    return _count(side, by_length=False)[ALL]


def frontier_by_length(side: int) -> int:
    """It finds the counts for every length, and gives one of them to be checked."""
    return _count(side, by_length=True)[_typical_length(side)]


def graphillion(side: int) -> int:
    return _graph_set(side).paths(0, side * side - 1).len()


def graphillion_one_length(side: int) -> int:
    ends = [0, side * side - 1]
    degrees = {cell: 1 if cell in ends else range(0, 3, 2) for cell in range(side * side)}
    paths = _graph_set(side).graphs(
        vertex_groups=[ends],
        degree_constraints=degrees,
        no_loop=True,
        num_edges=_typical_length(side),
    )
    return paths.len()


def _typical_length(side: int) -> int:
    """About the commonest length of a path."""
    return 2 * round(0.37 * side * side)


def _count(side: int, by_length: bool) -> Counts:
    count = registry.find("maze", "frontier").count_paths
    return count(corner_to_corner(side, side), Limits(), lambda share: None, by_length)


def _graph_set(side: int) -> Any:
    from graphillion import GraphSet

    cells = range(side * side)
    right = [(cell, cell + 1) for cell in cells if (cell + 1) % side]
    down = [(cell, cell + side) for cell in cells[:-side]]
    GraphSet.set_universe(sorted(right + down), traversal="as-is")
    return GraphSet


def _timed(counter: Callable[[int], int], side: int) -> tuple[float, int]:
    began = time.process_time()
    paths = counter(side)
    return time.process_time() - began, paths


if __name__ == "__main__":
    counter, side, repeats = globals()[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])
    counter(4)  # Loads its code.
    print(*min(_timed(counter, side) for _ in range(repeats)))
