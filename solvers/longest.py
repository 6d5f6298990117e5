"""A maze's longest path: gathers the paths and the bounds that solvers find, until two meet."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event, Lock

from tempter.audit.bound import LengthBound
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze, Path
from tempter.solvers import run
from tempter.solvers.auto_maze import AutoMaze
from tempter.solvers.base import AnySolver
from tempter.solvers.bounds import Bounds
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided, as_undecided


@dataclass(frozen=True, repr=False)
class Longest(Result[Path]):
    """A result whose `solution` is the longest path found, even when the status is `unknown`.

    `feasible` says that no path is longer, and `infeasible` that there is no path at all.
    """

    steps: int | None = None
    """The length of that path."""
    bound: int | None = None
    """No path has more steps."""
    proof: LengthBound | None = field(default=None, compare=False)

    @property
    def certified(self) -> bool:
        """Whether the bound has a proof in whole numbers, which the audit has checked."""
        return self.proof is not None

    @property
    def findings(self) -> str:
        """What is known of the longest length, in words."""
        if self.bound is None:
            return "there is no path" if self.status is Status.INFEASIBLE else "nothing is known"
        if self.steps == self.bound:
            return f"the longest path has {self.steps} steps"
        least = "at most" if self.steps is None else f"from {self.steps} to"
        return f"the longest path has {least} {self.bound} steps"

    def _caption(self) -> str:
        return f"{super()._caption()}: {self.findings}"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search, with what had been found by then."""

    def __init__(self, result: Longest) -> None:
        super().__init__()
        self.result = result


def find_longest(
    solver: AnySolver, maze: Maze, limits: Limits, watch: Callable[[Bounds], None] | None = None
) -> Longest:
    """Find the longest path, whatever the maze's T, and tell `watch` of each gain on the way.

    The path is verified. A limit keeps what was found by then, and so does Ctrl-C: it raises
    Interrupted.
    """
    best, clock = _BestSoFar(maze, watch), limits.start()
    try:
        if isinstance(solver, AutoMaze):
            ending = solver.follow(solver.plan_for_longest(maze), maze, limits, best.attempt)
        else:
            ending = best.attempt(solver, maze, limits, None)
    except KeyboardInterrupt:
        ending = Undecided("it was interrupted").as_result(maze, solver.name, clock.elapsed)
        raise Interrupted(best.result(ending)) from None
    return best.result(ending)


class _BestSoFar:
    """The best that any solver has found so far. Solvers in several threads may add to it."""

    def __init__(self, maze: Maze, watch: Callable[[Bounds], None] | None) -> None:
        self._maze, self._watch = maze, watch
        self._known = Bounds(bound=maze.area)
        self._finder = self._prover = ""
        self._seconds = 0.0
        self._lock = Lock()

    def attempt(
        self, solver: AnySolver, maze: AnyPuzzle, limits: Limits, stop: Event | None
    ) -> AnyResult:
        """Run one solver. Its result is an answer if the path and the bound have met by its end."""

        def listen(news: tuple[Bounds, float]) -> None:
            self._learn(solver.name, *news)
            if stop and self._known.is_closed:
                stop.set()

        ending = run.narrow(solver, maze, limits, self._known, listen, stop)
        with self._lock:
            if not self._known.is_closed:
                return ending
            status = Status.FEASIBLE if self._known.path else Status.INFEASIBLE
            names = "+".join(dict.fromkeys(filter(None, (self._finder, self._prover))))
            return Result(maze, status, solver=names, solve_seconds=self._seconds)

    def result(self, ending: AnyResult) -> Longest:
        """Return what is known, or an error if the best path is none or refutes the bound."""
        try:
            return self._verified(ending)
        except InvalidSolution as fault:
            return Longest(**vars(as_undecided(fault).as_result(self._maze, ending.solver)))

    def _verified(self, ending: AnyResult) -> Longest:
        maze, known = self._maze, self._known
        result = Longest(**vars(ending))
        if known.path:
            maze = Maze(maze.rows, known.steps)
            maze.verify(path := maze.as_solution(known.path))
            result = replace(result, puzzle=maze, solution=path, steps=known.steps)
        if known.steps > known.bound:
            claim = f"{self._prover} ruled out more than {known.bound}"
            raise InvalidSolution(f"there is a path of {known.steps} steps, but {claim}")
        if result.status in (Status.FEASIBLE, Status.UNKNOWN):
            result = replace(result, bound=min(known.bound, maze.area - 1), proof=known.proof)
        return result

    def _learn(self, name: str, found: Bounds, seconds: float) -> None:
        with self._lock:
            if found.steps > self._known.steps:
                self._finder, self._seconds = name, seconds
            if found.bound < self._known.bound:
                self._prover, self._seconds = name, seconds
            self._known &= found
            if self._watch:
                self._watch(self._known)
