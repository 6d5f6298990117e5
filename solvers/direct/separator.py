"""`separator`: dynamic programming for mazes that a few cuts take apart, however large they are.

Mazes with many walls, and rooms joined by doors, are of this kind. The work is in four steps:

1. `reduction` drops the dead ends, and the blocks that are not on the way to the door.
2. Its `Network` makes each run of cells without a choice into one weighted edge.
3. `decomposition` finds an order in which to merge the junctions so that no part has many exits.
4. `merging` tabulates the ways through each part, from the junctions up to the whole maze.

If exact tables would be slow, it first tries the relaxed ones. They give a bound,
and a path with loops that meets it. Most often the loops can be spliced in, which settles the maze.
"""

from collections.abc import Iterator
from random import Random

from tempter.puzzles.maze import Maze, Path
from tempter.solvers import resources
from tempter.solvers.base import Ability, BaseSolver, Bounds
from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct.decomposition import decompose
from tempter.solvers.direct.merging import Aim, Merger
from tempter.solvers.direct.polish import Polisher, join_loops
from tempter.solvers.direct.reduction import Network, ReducedGrid
from tempter.solvers.direct.rewiring import PathCover
from tempter.solvers.interface import Deadline, Limits, Result

_BYTES_PER_CELL = 4000
_WIDEST_WITH_QUICK_STEPS = 12
_QUICK_WORK = 2e6
"""What exact tables do in about a tenth of a second."""
_MOST_WORK = 1e11
"""What even relaxed tables take a few seconds for."""
_WIDEST_RELAXED = 24
_IDLE_ROUNDS = 20


class Separator(BaseSolver[Maze, Path]):
    """Exact, but it gives up at once on a wide open floor."""

    name = "separator"
    abilities = Ability.LONGEST | Ability.GIVE_UP
    dependencies = frozenset({Dependency.SEPARATORS, Dependency.REDUCTION, Dependency.STRETCHING})

    def polls_deadline(self, puzzle: Maze) -> bool:
        """Say whether the maze is so narrow that no merge takes long."""
        return min(puzzle.height, puzzle.width) <= _WIDEST_WITH_QUICK_STEPS

    def declines(self, puzzle: Maze) -> str | None:
        """Decline a maze whose network would not fit in memory."""
        return resources.memory_shortage("its network", puzzle.area * _BYTES_PER_CELL)

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        """A path of T steps, from a longer one if the tables of every length would be slow."""
        deadline, steps = limits.start(), puzzle.steps
        grid = ReducedGrid(puzzle)
        if grid.rules_out(steps):
            return Result.of(puzzle, None)
        parts = _OrderedNetwork(grid, steps, deadline)
        for path, bound in parts.relaxed_answers():
            if bound < steps:
                return Result.of(puzzle, None)
            if len(path := grid.shorten(path, steps)) == steps + 1:
                return Result.of(puzzle, grid.cells(path))
        merger = parts.merged(Aim.EVERY_LENGTH)
        if steps not in merger.lengths():
            return Result.of(puzzle, None)
        return Result.of(puzzle, grid.cells(parts.network.path(merger.corridors(steps))))

    def longest(self, maze: Maze, limits: Limits, known: Bounds) -> Iterator[Bounds]:
        """Yield what the relaxed tables say, if they are tried, and then the exact answer."""
        deadline = limits.start()
        grid = ReducedGrid(maze)
        yield grid.bounds(grid.shortest)
        parts = _OrderedNetwork(grid, grid.most_steps, deadline)
        for path, bound in parts.relaxed_answers():
            yield Bounds(grid.cells(path), bound)
        merger = parts.merged(Aim.LONGEST)
        (steps,) = merger.lengths()
        yield Bounds(grid.cells(parts.network.path(merger.corridors(steps))), steps)


def every_length(maze: Maze, deadline: Deadline) -> list[int]:
    """Each T that has a path, rising. Raises Undecided if the maze is too open."""
    grid = ReducedGrid(maze)
    if not grid.shortest:
        return []
    return _OrderedNetwork(grid, grid.most_steps, deadline).merged(Aim.EVERY_LENGTH).lengths()


class _OrderedNetwork:
    """The network of the cells that a path of at most `steps` steps can reach, and its order."""

    def __init__(self, grid: ReducedGrid, steps: int, deadline: Deadline) -> None:
        self._grid, self._deadline = grid, deadline
        from_start = dict(grid.spreading(grid.shortest[:1]))
        to_door = grid.spreading(grid.shortest[-1:])
        area = {cell for cell, distance in to_door if from_start[cell] + distance <= steps}
        self.network = Network(grid, area)
        self._order = decompose(self.network.exits.values(), deadline, _MOST_WORK)

    def merged(self, aim: Aim) -> Merger:
        return Merger(self.network, self._order, aim, self._deadline)

    def relaxed_answers(self) -> Iterator[tuple[list[int], int]]:
        """Yield longer and longer paths with the relaxed tables' bound, if those are of use."""
        order = self._order
        if not _QUICK_WORK < order.work() <= _MOST_WORK or order.width > _WIDEST_RELAXED:
            return
        merger = self.merged(Aim.BOUND)
        (bound,) = merger.lengths()
        bound, used = min(bound, self._grid.most_steps), merger.corridors(bound)
        cover = PathCover(self._grid, [self.network.corridors[n] for n in used], Random(0))
        path = join_loops(self._grid, cover, self._deadline)
        for better in Polisher(self._grid, self._deadline, bound).paths(path, _IDLE_ROUNDS):
            yield better, bound
