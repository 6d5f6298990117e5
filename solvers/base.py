"""What a solver can do, as declared by the base class of them all.

A user's solver need not subclass this: `adapting.py` wraps it in one that does.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.puzzles.maze import MAX_STEPS, Path
from tempter.solvers.dependencies import Dependencies
from tempter.solvers.interface import AnyResult, Limits, Progress, Result, Status, Undecided

if TYPE_CHECKING:
    from tempter.audit.bound import LengthBound

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

Counts = dict[int, int]
"""How many solutions there are of each length, or under `ALL` if lengths are not told apart."""
ALL = 0

_EXTRA = "`pip install '.[bridges]'` in your clone of tempter"
INSTALL = {"clingo": _EXTRA, "cpmpy": _EXTRA, "z3": _EXTRA, "minizinc": "`apt install minizinc`"}
"""How to install each modelling system that is optional, by the name of its module or program."""


class Ability(Flag):
    """What a solver can do besides answering, and how it has to be run."""

    LIST = auto()
    COUNT = auto()
    COUNT_PATHS = auto()
    """It counts a maze's paths whatever its T."""
    EXPORT = auto()
    LONGEST = auto()
    """It looks for a maze's longest path."""
    POLL_DEADLINE = auto()
    """It stops by itself at the time limit, so it needs no process that can be killed."""
    DELEGATE = auto()
    """It only runs others, under limits of their own."""
    GIVE_UP = auto()
    """It is a heuristic, which may say unknown with time to spare."""
    CLAIM = auto()
    """Its YES may come without a solution."""
    LIMIT_COPIES = auto()
    """It honours a board's `rules`: limited copies, `use_all` and `gaps`."""


@dataclass(frozen=True)
class Bounds:
    """The longest path has from `steps` to `bound` steps. The default knows nothing.

    >>> (Bounds([(0, 0), (0, 1)], bound=3) & Bounds(bound=1)).is_closed
    True
    """

    path: Path = ()
    bound: int = MAX_STEPS
    proof: "LengthBound | None" = None
    """Of the bound, if the audit has checked one."""

    @property
    def steps(self) -> int:
        """The length of the path, and -1 without one."""
        return len(self.path) - 1

    @property
    def is_closed(self) -> bool:
        """Whether the path is the longest, or there is sure to be none."""
        return self.steps >= self.bound

    def __and__(self, other: "Bounds") -> "Bounds":
        lower = min(self, other, key=lambda each: (each.bound, each.proof is None))
        return Bounds(max(self.path, other.path, key=len), lower.bound, lower.proof)


NO_PATH = Bounds(bound=-1)


class BaseSolver(ABC, Generic[P, S]):
    """A solver overrides the method of each ability that it declares, and declines the rest."""

    name = ""
    abilities = Ability(0)
    dependencies: Dependencies = frozenset()
    home = ""
    """For a user's solver, the top-level module that defines it. Ours have none."""
    words: Set[str] = frozenset()
    """For a model that is text, the names in it. They tell which rules it reads."""
    files: Sequence[str] = ()
    """For a program, its files other than the one that names it."""

    @abstractmethod
    def solve(self, puzzle: P, limits: Limits) -> Result[S]:
        """One solution, or that there is none. Raises Undecided to give up."""

    def declines(self, puzzle: P) -> str | None:
        """Why it cannot take this puzzle, or None if it can."""
        if puzzle.rules and Ability.LIMIT_COPIES not in self.abilities:
            return f"it cannot {puzzle.rules[-1].task}"
        return None

    def polls_deadline(self, puzzle: P) -> bool:
        """Whether it looks at the clock often enough on this puzzle."""
        return Ability.POLL_DEADLINE in self.abilities

    def solutions(self, puzzle: P, limits: Limits) -> Iterator[S]:
        """Yield every solution once. Raise Undecided rather than end early."""
        raise self.inability(Ability.LIST)

    def count(self, puzzle: P, limits: Limits, progress: Progress) -> int:
        """The number of solutions, found without listing them."""
        raise self.inability(Ability.COUNT)

    def count_paths(self, maze: P, limits: Limits, progress: Progress, by_length: bool) -> Counts:
        """The number of a maze's paths whatever its T, in all or for each length that has one."""
        raise self.inability(Ability.COUNT_PATHS)

    def longest(self, maze: P, limits: Limits, known: Bounds) -> Iterator[Bounds]:
        """Yield paths and bounds as it finds them, whatever T is. Raises Undecided to give up.

        It is not resumed once they meet, counting those that are `known`.
        """
        raise self.inability(Ability.LONGEST)

    def export(self, puzzle: P) -> str:
        """Its model of the puzzle, as text that other tools read."""
        raise self.inability(Ability.EXPORT)

    def export_suffix(self, puzzle: P) -> str:
        """How the name of a file that holds this model ends."""
        return ".txt"

    def inability(self, lacking: Ability) -> Undecided:
        """What to raise when it is asked for something that it cannot do."""
        tasks = {
            Ability.LIST: "list solutions",
            Ability.EXPORT: "export a model",
            Ability.LONGEST: "find a longest path: try auto, separator or mip",
        }
        task = tasks.get(lacking, "count that: try frontier")
        return Undecided(f"{self.name} cannot {task}", Status.UNSUPPORTED)


AnySolver = BaseSolver[Any, Any]


class NotInstalled(Undecided):
    """A model needs a system that this machine lacks, which is no fault of the model's."""

    @classmethod
    def of(cls, system: str) -> "NotInstalled":
        """Return the error for a system, with the command that installs it."""
        return cls(f"{system} is not installed: run {INSTALL[system]}", Status.UNSUPPORTED)


@contextmanager
def noticing_absence() -> Iterator[None]:
    """Raise NotInstalled in place of the failure to import an optional system."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name in INSTALL:
            raise NotInstalled.of(error.name) from None
        raise


class Absent(BaseSolver[AnyPuzzle, Solution]):
    """Stands in for a model whose system is not installed, so that the other solvers still run."""

    abilities = Ability.LIST | Ability.EXPORT

    def __init__(self, name: str, absence: NotInstalled) -> None:
        self.name, self.reason = name, str(absence)

    def declines(self, puzzle: AnyPuzzle) -> str:
        return self.reason

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        raise NotInstalled(self.reason, Status.UNSUPPORTED)
