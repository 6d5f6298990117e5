"""The one interface that every solver meets, and what it returns."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, NoReturn, Protocol, TypeVar, runtime_checkable

from tempter.puzzles.errors import InvalidSolution, check_seconds, plain
from tempter.puzzles.grid import AnyPuzzle, Puzzle
from tempter.solvers import resources
from tempter.solvers.dependencies import is_users

P = TypeVar("P", bound=AnyPuzzle, contravariant=True)
S = TypeVar("S")

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""


class Status(StrEnum):
    """How a solver's run ended. Only the first two are answers."""

    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    UNKNOWN = "unknown"
    """A limit was hit, or a heuristic gave up."""
    UNSUPPORTED = "unsupported"
    ERROR = "error"


class Undecided(Exception):
    """There is no answer, and this is why. It never means NO."""

    def __init__(self, reason: str, status: Status = Status.UNKNOWN) -> None:
        super().__init__(reason)
        self.status = status

    def as_result(self, puzzle: Puzzle[S], solver: str = "", seconds: float = 0.0) -> "Result[S]":
        """The result of a solver that ended in this way."""
        # Without its traceback, which would keep the whole search alive.
        cause = self.with_traceback(None)
        return Result(puzzle, self.status, None, solver, str(self), 0.0, seconds, cause=cause)


class OutOfTime(Undecided):
    """The time limit was reached."""


class Declined(Undecided):
    """A model or a function is not made for this case. It is no fault, and no answer."""

    def __init__(self, reason: str = "it is not made for this case") -> None:
        super().__init__(reason, Status.UNSUPPORTED)


class GaveInvalid(Undecided):
    """The verifier or a decoder refused the solver's solution: a wrong answer, not a crash."""

    @classmethod
    def because(cls, fault: object) -> "GaveInvalid":
        """Return the error for a rule that was broken."""
        return cls(f"it gave an invalid solution: {fault}", Status.ERROR)


def as_undecided(error: BaseException) -> Undecided:
    """Any failure, as a reason that can cross between processes."""
    if isinstance(error, Undecided):
        return error
    if isinstance(error, InvalidSolution):
        return GaveInvalid.because(error)
    if isinstance(error, MemoryError):
        return Undecided("it ran out of memory")
    return Undecided(f"{type(error).__name__}: {error}{_place(error)}", Status.ERROR)


def _place(error: BaseException) -> str:
    """Where it was raised: the last line of the user's own code, or else the last of all."""
    from traceback import walk_tb

    frames = list(walk_tb(error.__traceback__))
    own = [(frame, line) for frame, line in frames if is_users(frame)]
    if not frames:
        return ""
    frame, line = (own or frames)[-1]
    # Code that was pickled for a worker can lose its file's name, which its module keeps.
    return f" (at {frame.f_globals.get('__file__', frame.f_code.co_filename)}:{line})"


@dataclass(frozen=True)
class Limits:
    """What one solver may spend on one case. None is no limit."""

    seconds: float | None = None
    effort: float = math.inf
    """The most conflicts or nodes of a search. Unlike time, it runs out alike on any machine."""

    def __post_init__(self) -> None:
        if self.seconds is not None:
            check_seconds("a time limit", self.seconds)

    def start(self) -> "Deadline":
        """Start the clock."""
        return Deadline(math.inf if self.seconds is None else self.seconds, self.effort)


class Deadline:
    """A running clock for a solver to poll."""

    def __init__(self, seconds: float, effort: float = math.inf) -> None:
        self._seconds, self.effort = seconds, effort
        self._polls = 0
        self._started = resources.now()

    @property
    def elapsed(self) -> float:
        """The seconds since it was started."""
        return resources.now() - self._started

    @property
    def remaining(self) -> float:
        """The seconds that are left, which are negative once the time is up."""
        return self._seconds - self.elapsed

    def check(self) -> None:
        """Raise Undecided if the time is up. A search calls it at each node, which is effort."""
        self._polls += 1
        if self._polls > self.effort:
            raise Undecided("the limit on its effort was reached")
        if resources.now() - self._started > self._seconds:
            raise self.expiry()

    def expiry(self) -> OutOfTime:
        """Return what to raise once the time is up."""
        return out_of_time(self._seconds)


def out_of_time(seconds: float | None) -> OutOfTime:
    """What to raise at a limit of this many seconds."""
    return OutOfTime(f"the time limit of {seconds:g} s was reached")


@dataclass(frozen=True, repr=False)
class Result(Generic[S]):
    """What a solver made of a puzzle. It has no truth value, since unknown is not NO."""

    puzzle: Puzzle[S]
    status: Status
    solution: S | None = None
    solver: str = ""
    reason: str = ""
    """Why there is no answer, when there is none."""
    build_seconds: float = 0.0
    solve_seconds: float = 0.0
    statistics: Mapping[str, int] = field(default_factory=dict)
    cause: Undecided | None = field(default=None, repr=False, compare=False)
    """The reason as a type, for code to act on."""

    @classmethod
    def of(cls, puzzle: Puzzle[S], solution: S | None, **statistics: int) -> "Result[S]":
        """The result of a search that ran to its end: None says that no solution exists."""
        status = Status.INFEASIBLE if solution is None else Status.FEASIBLE
        return cls(puzzle, status, solution, statistics=statistics)

    @property
    def seconds(self) -> float:
        """The time to build the model and to solve it."""
        return self.build_seconds + self.solve_seconds

    @property
    def answer(self) -> str:
        """`YES`, `NO` or `UNKNOWN`."""
        return _ANSWERS.get(self.status, "UNKNOWN")

    @property
    def is_bare_claim(self) -> bool:
        """Whether it is a YES with no solution to verify, as a plain function may give."""
        return self.status is Status.FEASIBLE and self.solution is None

    def __bool__(self) -> NoReturn:
        raise TypeError("a Result is not true or false: compare its status or its answer")

    def __repr__(self) -> str:
        return f"<Result {plain(self._caption())} for {self.puzzle!r}>"

    def __str__(self) -> str:
        from tempter.puzzles import drawing

        if not drawing.drawable(self.puzzle):
            return self._caption()
        return f"{self._caption()}\n{drawing.as_text(drawing.picture(self.puzzle, self.solution))}"

    def _repr_svg_(self) -> str | None:
        from tempter.puzzles import drawing

        if not drawing.fits_a_notebook(self.puzzle.rows):
            return None
        return drawing.as_svg([drawing.picture(self.puzzle, self.solution)], [self._caption()])

    def _caption(self) -> str:
        return f"{self.answer} ({self.solver}{': ' if self.reason else ''}{self.reason})"


_ANSWERS = {Status.FEASIBLE: "YES", Status.INFEASIBLE: "NO"}


@runtime_checkable
class Solver(Protocol[P, S]):
    """Anything that answers one kind of puzzle.

    It runs in a worker process that is killed at the time limit. One that polls its deadline
    may set `polls_deadline` to True, or to a test of the puzzle, to run in the caller's process.
    One with `solutions(puzzle, limits)` can list, and one with `count(puzzle, limits, progress)`
    counts without listing.
    """

    @property
    def name(self) -> str:
        """What tables and messages call it."""

    def declines(self, puzzle: P) -> str | None:
        """Why it cannot take this puzzle, or None if it can."""

    def solve(self, puzzle: P, limits: Limits) -> Result[S]:
        """One solution, or that there is none. Raises Undecided to give up."""


AnyResult = Result[Any]
