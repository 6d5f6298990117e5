"""`polish`: finds paths that are the longest, or nearly, in mazes too open for an exact solver.

It starts from the path of `stretch`, and takes two kinds of step in turn. Neither loses ground.

- Near: redraw the path in the best way inside a window round an unvisited cell.
- Far: take in two unvisited cells of opposite colours, however far apart, by the alternating
  routes of a flow (`rewiring`). That sheds loops, which are then merged back in.

A *window* is a patch of the floor. Outside it the path must keep to its old steps, which makes
those a few long corridors. So the network is narrow however open the maze is, and dynamic
programming finds the best of all the ways to redraw the path inside the window.

Like `stretch`, it says NO only where a bound proves it.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct.decomposition import TooWide, decompose
from tempter.solvers.direct.merging import Aim, Merger
from tempter.solvers.direct.reduction import Network, ReducedGrid
from tempter.solvers.direct.rewiring import PathCover
from tempter.solvers.direct.stretch import Stretch, stretch
from tempter.solvers.interface import Deadline

_FIRST_WINDOW, _LEAST_WINDOW = 100, 16
_PAIRS_TO_TRY = 12
_CELLS_PER_IDLE_ROUND = 4
"""It gives up after a round without gain for each so many cells of the maze."""
_MOST_WORK = 5e5
"""About a fiftieth of a second."""
_CELLS_ROUND_A_LOOP = 60, 30
_CELLS_OF_A_LOOP = 16


class Polish(Stretch):
    """A slower heuristic than `stretch`, which gets much closer to the longest path."""

    name = "polish"
    dependencies = frozenset({Dependency.SEPARATORS, Dependency.REDUCTION, Dependency.STRETCHING})

    def paths(
        self, grid: ReducedGrid, goal: int | None, deadline: Deadline, known: list[int]
    ) -> Iterator[list[int]]:
        """Yield better and better paths, from the known one if that is no shortest path."""
        path = known
        if len(path) <= len(grid.shortest):
            for path in stretch(grid, goal or grid.most_steps, deadline, idle_rounds=2):
                yield path
        yield from Polisher(grid, deadline, goal).paths(path)


class Polisher:
    """Brings a path nearer to `goal` steps, or without a goal makes it longer."""

    def __init__(self, grid: ReducedGrid, deadline: Deadline, goal: int | None) -> None:
        self._grid, self._deadline, self._goal = grid, deadline, goal
        self._random = Random(0)
        self._window = _FIRST_WINDOW
        self._cells = sum(grid.usable)

    def paths(self, path: list[int], idle_rounds: int | None = None) -> Iterator[list[int]]:
        """Yield this path and each better one, until so many rounds in a row gain nothing."""
        yield path
        idle, most_idle = 0, idle_rounds or self._cells // _CELLS_PER_IDLE_ROUND
        while idle <= most_idle and self._miss(path):
            before = self._miss(path)
            for step in self._near, self._far:
                self._deadline.check()
                path = min(step(path), path, key=self._miss)  # A tie moves the gaps about.
            idle += 1
            if self._miss(path) < before:
                idle = 0
                yield path

    def _miss(self, path: list[int]) -> int:
        return abs((self._goal or self._grid.most_steps) + 1 - len(path))

    def _near(self, path: list[int]) -> list[int]:
        """Redraw the path in a window, which grows until it is too wide to be quick."""
        kinds = self._unvisited_by_colour(PathCover(self._grid, [path], self._random))
        centre = self._random.choice(self._random.choice(kinds or [path]))
        try:
            path = redraw(self._grid, [path], [centre], self._window, self._deadline, self._goal)
        except TooWide:
            self._window = max(self._window * 4 // 5, _LEAST_WINDOW)
        else:
            self._window = min(self._window * 21 // 20 + 1, self._cells)
        return path

    def _far(self, path: list[int]) -> list[int]:
        cover = PathCover(self._grid, [path], self._random)
        kinds = self._unvisited_by_colour(cover)
        for _ in range(_PAIRS_TO_TRY if len(kinds) == 2 else 0):
            cell, partner = self._random.sample([self._random.choice(kind) for kind in kinds], 2)
            if cover.take_in(cell, self._cells, partner):
                return join_loops(self._grid, cover, self._deadline)
        return path

    def _unvisited_by_colour(self, cover: PathCover) -> list[list[int]]:
        """Group the unvisited cells by colour, since a gain takes one of each."""
        kinds: tuple[list[int], list[int]] = [], []
        for cell in cover.unvisited():
            kinds[self._grid.colour(cell)].append(cell)
        return [kind for kind in kinds if kind]


def redraw(
    grid: ReducedGrid,
    routes: list[list[int]],
    centre: Iterable[int],
    size: int,
    deadline: Deadline,
    goal: int | None = None,
) -> list[int]:
    """Find the longest path, or the nearest to `goal` steps, along the routes and in a window.

    The window is the `size` cells nearest to the centre. Raises TooWide if that is too many.
    """
    window = {cell for cell, _ in islice(grid.spreading(centre), size)}
    network = Network(grid, window, routes)
    order = decompose(network.exits.values(), deadline, _MOST_WORK)
    if order.work() > _MOST_WORK:
        raise TooWide
    merger = Merger(network, order, Aim.LONGEST if goal is None else Aim.EVERY_LENGTH, deadline)
    steps = min(merger.lengths(), key=lambda length: abs(length - (goal or 0)))
    return network.path(merger.corridors(steps))


def join_loops(grid: ReducedGrid, cover: PathCover, deadline: Deadline) -> list[int]:
    """Return one path with as many as possible of the cells of a path and its loops."""
    cover.splice_loops()
    path, loops = cover.path(), cover.loops()
    for loop in loops:
        for size in _CELLS_ROUND_A_LOOP:
            try:
                path = redraw(grid, [path, loop], loop[:_CELLS_OF_A_LOOP], size, deadline)
            except TooWide:
                continue
            break
    return path
