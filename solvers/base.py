"""What a solver can do, as declared by the base class of them all.

A user's solver need not subclass this: `adapting.py` wraps it in one that does.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence, Set
from enum import Flag, auto
from typing import Any, Generic, TypeVar

from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.bounds import Bounds
from tempter.solvers.interface import Limits, Progress, Result, Status, Undecided
from tempter.solvers.lineage import Lineages

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")


class Ability(Flag):
    """What a solver can do besides answering, and how it has to be run."""

    LIST = auto()
    COUNT = auto()
    COUNT_ANY_LENGTH = auto()
    COUNT_BY_LENGTH = auto()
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


class BaseSolver(ABC, Generic[P, S]):
    """A solver overrides the method of each ability that it declares, and declines the rest."""

    name = ""
    abilities = Ability(0)
    lineage: Lineages = frozenset()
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

    def count_any_length(self, maze: P, limits: Limits, progress: Progress) -> int:
        """The number of a maze's paths, whatever its T."""
        raise self.inability(Ability.COUNT_ANY_LENGTH)

    def count_by_length(self, maze: P, limits: Limits, progress: Progress) -> dict[int, int]:
        """The number of a maze's paths for each T that has one."""
        raise self.inability(Ability.COUNT_BY_LENGTH)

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
