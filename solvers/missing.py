"""Modelling systems that tempter can use but does not need, and what stands in for one."""

from collections.abc import Iterator
from contextlib import contextmanager

from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import AnyResult, Limits, Status, Undecided

_EXTRA = "`pip install '.[bridges]'` in your clone of tempter"
INSTALL = {"clingo": _EXTRA, "cpmpy": _EXTRA, "z3": _EXTRA, "minizinc": "`apt install minizinc`"}
"""How to install each, by the name of its module or program."""


class NotInstalled(Undecided):
    """A model needs a system that this machine lacks, which is no fault of the model's."""

    @classmethod
    def of(cls, system: str) -> "NotInstalled":
        """With the command that installs it."""
        return cls(f"{system} is not installed: run {INSTALL[system]}", Status.UNSUPPORTED)


@contextmanager
def noticing_absence() -> Iterator[None]:
    """Raise NotInstalled in place of the failure to import one of these systems."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name in INSTALL:
            raise NotInstalled.of(error.name) from None
        raise


class Absent(BaseSolver[AnyPuzzle, Solution]):
    """Declines every puzzle, so that the other solvers of a comparison still run."""

    abilities = Ability.LIST | Ability.EXPORT

    def __init__(self, name: str, absence: NotInstalled) -> None:
        self.name, self.reason = name, str(absence)

    def declines(self, puzzle: AnyPuzzle) -> str:
        return self.reason

    def solve(self, puzzle: AnyPuzzle, limits: Limits) -> AnyResult:
        raise NotInstalled(self.reason, Status.UNSUPPORTED)
