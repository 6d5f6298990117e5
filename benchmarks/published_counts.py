"""The published counts that are too large for the tests."""

from collections import Counter
from collections.abc import Callable, Mapping

from benchmarks._measure import check, report, timed
from benchmarks._path_counters import frontier
from tempter.puzzles.board import Board
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import registry
from tempter.solvers.interface import Limits
from tests import published
from tests.solvers.direct.brute import corner_to_corner


def run() -> None:
    _count(Board("."))  # Loads the solver.
    # `path_counts` does side 16.
    all_paths = {side: paths for side, paths in published.CORNER_PATHS.items() if side < 16}
    longest = published.LONGEST_CORNER_PATHS | published.HAMILTONIAN_CORNER_PATHS
    _reproduce("all paths", all_paths, frontier, first=12)
    _reproduce("longest paths", longest, _longest_paths, first=12)
    _reproduce("L-tromino tilings", published.SQUARE_TILINGS, _square_tilings, first=10)
    _reproduce("domino tilings", published.DOMINO_TILINGS, _domino_tilings, first=16)


def _reproduce(
    what: str, table: Mapping[int, int], count: Callable[[int], int], first: int
) -> None:
    for side in sorted(side for side in table if side >= first):
        found, seconds = timed(lambda side=side: count(side))
        check(found == table[side], f"{what} of {side}×{side}")
        report(f"{what} of {side}×{side}", seconds, "s")


def _longest_paths(side: int) -> int:
    return _count(corner_to_corner(side, side, side * side - 2 + side % 2))


def _square_tilings(side: int) -> int:
    """Summed over every position of one hole, if 3 does not divide the side."""
    if side % 3 == 0:
        return _count(Board.rectangle(side, side))
    from_edge = [min(place, side - 1 - place) for place in range(side)]
    alike = Counter((min(row, col), max(row, col)) for row in from_edge for col in from_edge)
    return sum(ways * _count(Board.rectangle(side, side, [hole])) for hole, ways in alike.items())


def _domino_tilings(side: int) -> int:
    return _count(Board.rectangle(side, side, tiles="domino"))


def _count(puzzle: AnyPuzzle) -> int:
    return registry.find(puzzle.kind, "frontier").count(puzzle, Limits(), lambda share: None)
