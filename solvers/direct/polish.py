"""`polish`: finds paths that are the longest, or nearly, in mazes too open for an exact solver.

It starts from the path of `stretch`, and takes two kinds of step in turn. Neither loses ground.

- Near: redraw the path in the best way inside a window round a stray cell (`windows`).
- Far: take in two strays of opposite colours, however far apart, by the alternating routes of a
  flow (`rewiring`). That sheds loops, which are then merged back in.

Like `stretch`, it says NO only where a bound proves it.
"""

from collections.abc import Iterator
from random import Random

from tempter.puzzles.maze import Maze, Path
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.bounds import Bounds
from tempter.solvers.direct.decomposition import TooWide
from tempter.solvers.direct.passages import Passages
from tempter.solvers.direct.rewiring import Web
from tempter.solvers.direct.stretch import stretched, stuck_at
from tempter.solvers.direct.windows import mended, redrawn
from tempter.solvers.interface import Deadline, Limits, Result
from tempter.solvers.lineage import Lineage

_FIRST_WINDOW, _LEAST_WINDOW = 100, 16
_PAIRS_TO_TRY = 12
_CELLS_PER_IDLE_ROUND = 4
"""It gives up after a round without gain for each so many cells of the maze."""


class Polish(BaseSolver[Maze, Path]):
    """A slower heuristic than `stretch`, which gets much closer to the longest path."""

    name = "polish"
    abilities = Ability.GIVE_UP | Ability.POLL_DEADLINE | Ability.LONGEST
    lineage = frozenset({Lineage.SEPARATORS, Lineage.PASSAGES, Lineage.STRETCHING})

    def solve(self, puzzle: Maze, limits: Limits) -> Result[Path]:
        """A path of T steps, unless it gets stuck on another length."""
        deadline = limits.start()
        passages = Passages(puzzle)
        if passages.rules_out(puzzle.steps):
            return Result.of(puzzle, None)
        *_, start = stretched(passages, puzzle.steps, deadline, idle_rounds=2)
        for path in Polisher(passages, deadline, puzzle.steps).paths(start):
            if len(path) == puzzle.steps + 1:
                return Result.of(puzzle, passages.cells(path))
        raise stuck_at(path)

    def longest(self, maze: Maze, limits: Limits, known: Bounds) -> Iterator[Bounds]:
        """Longer and longer paths, from the known one if that is more than a shortest path."""
        deadline = limits.start()
        passages = Passages(maze)
        yield passages.bounds(passages.shortest)
        path = passages.numbers(known.path)
        if len(path) <= len(passages.shortest):
            for path in stretched(passages, passages.most_steps, deadline, idle_rounds=2):
                yield passages.bounds(path)
        for better in Polisher(passages, deadline, None).paths(path):
            yield passages.bounds(better)
        raise stuck_at(better)


class Polisher:
    """Brings a path nearer to `goal` steps, or without a goal makes it longer."""

    def __init__(self, passages: Passages, deadline: Deadline, goal: int | None) -> None:
        self._passages, self._deadline, self._goal = passages, deadline, goal
        self._random = Random(0)
        self._window = _FIRST_WINDOW
        self._cells = sum(passages.usable)

    def paths(self, path: list[int], idle_rounds: int | None = None) -> Iterator[list[int]]:
        """This path, and each that is better, until so many rounds in a row have gained nothing."""
        yield path
        idle, patience = 0, idle_rounds or self._cells // _CELLS_PER_IDLE_ROUND
        while idle <= patience and self._miss(path):
            before = self._miss(path)
            for step in self._near, self._far:
                self._deadline.check()
                path = min(step(path), path, key=self._miss)  # A tie moves the strays about.
            idle += 1
            if self._miss(path) < before:
                idle = 0
                yield path

    def _miss(self, path: list[int]) -> int:
        return abs((self._goal or self._passages.most_steps) + 1 - len(path))

    def _near(self, path: list[int]) -> list[int]:
        """The window grows until it is too wide to be quick, and then shrinks."""
        kinds = self._strays_by_colour(Web(self._passages, [path], self._random))
        centre = self._random.choice(self._random.choice(kinds or [path]))
        try:
            path = redrawn(
                self._passages, [path], [centre], self._window, self._deadline, self._goal
            )
        except TooWide:
            self._window = max(self._window * 4 // 5, _LEAST_WINDOW)
        else:
            self._window = min(self._window * 21 // 20 + 1, self._cells)
        return path

    def _far(self, path: list[int]) -> list[int]:
        web = Web(self._passages, [path], self._random)
        kinds = self._strays_by_colour(web)
        for _ in range(_PAIRS_TO_TRY if len(kinds) == 2 else 0):
            stray, partner = self._random.sample([self._random.choice(kind) for kind in kinds], 2)
            if web.take_in(stray, self._cells, partner):
                return mended(self._passages, web, self._deadline)
        return path

    def _strays_by_colour(self, web: Web) -> list[list[int]]:
        """A gain takes a stray of each colour, so those of the scarcer one matter the most."""
        kinds: tuple[list[int], list[int]] = [], []
        for stray in web.strays():
            kinds[self._passages.colour(stray)].append(stray)
        return [kind for kind in kinds if kind]
