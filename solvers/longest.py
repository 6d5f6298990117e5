"""A maze's longest path: gathers the paths and the bounds that solvers find, until two meet."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event, Lock

from tempter.audit.reasons import AnyReason
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze, Path
from tempter.solvers import run
from tempter.solvers.auto import AutoMaze
from tempter.solvers.base import AnySolver, Bounds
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
    proof: AnyReason | None = field(default=None, compare=False)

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


def find_longest(solver: AnySolver, maze: Maze, limits: Limits) -> Longest:
    """Find the longest path, whatever the maze's T. A limit keeps what was found by then."""
    return LongestSearch(solver, maze, limits).run()


class LongestSearch:
    """Keeps the best that any solver has found. Solvers in several threads may add to it."""

    def __init__(self, solver: AnySolver, maze: Maze, limits: Limits) -> None:
        self._solver, self._maze, self._limits = solver, maze, limits
        self._known = Bounds(bound=maze.area)
        self._finder = self._prover = ""
        self._seconds, self._clock = 0.0, limits.start()
        self._lock = Lock()
        self.watch: Callable[[Bounds], None] = lambda _: None
        """Is told of each gain."""

    def run(self) -> Longest:
        """Search until a path meets a bound, or the solver ends."""
        solver, maze, limits = self._solver, self._maze, self._limits
        if isinstance(solver, AutoMaze):
            plan = solver.plan_for_longest(maze)
            return self._result(solver.follow(plan, maze, limits, self._attempt))
        return self._result(self._attempt(solver, maze, limits, None))

    def interrupted(self) -> Longest:
        """Return what `run` had found when Ctrl-C ended it."""
        failure = Undecided("it was interrupted")
        return self._result(failure.as_result(self._maze, self._solver.name, self._clock.elapsed))

    def _attempt(
        self, solver: AnySolver, maze: AnyPuzzle, limits: Limits, stop: Event | None
    ) -> AnyResult:
        """Run one solver. Its result is an answer if the path and the bound have met by its end."""

        def listen(news: tuple[Bounds, float]) -> None:
            self._learn(solver.name, *news)
            if stop and self._known.is_closed:
                stop.set()

        ending = run.search_longest(solver, maze, limits, self._known, listen, stop)
        with self._lock:
            if not self._known.is_closed:
                return ending
            status = Status.FEASIBLE if self._known.path else Status.INFEASIBLE
            names = "+".join(dict.fromkeys(filter(None, (self._finder, self._prover))))
            return Result(maze, status, solver=names, solve_seconds=self._seconds)

    def _result(self, ending: AnyResult) -> Longest:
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
            self.watch(self._known)
