"""The SAT solvers themselves: python-sat's, and any program that speaks DIMACS."""

import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from pysat.solvers import Solver

from tempter.puzzles.errors import InputError, unknown_name
from tempter.solvers.engines import Statistics
from tempter.solvers.engines.dimacs import SatProgram
from tempter.solvers.interface import Undecided

Clauses = list[list[int]]

PYSAT_NAMES = (
    "cadical103", "cadical153", "cadical195", "cadical300", "gluecard3", "gluecard4", "glucose3",
    "glucose4", "glucose42", "kissat404", "lingeling", "maplechrono", "maplecm", "maplesat",
    "mergesat3", "minicard", "minisat22",
)  # fmt: skip


class Backend(ABC):
    """Holds a formula that grows, and solves it as often as it is asked."""

    def __init__(self) -> None:
        self._clauses: Clauses = []

    def add(self, clauses: Clauses) -> None:
        """Add clauses to the formula."""
        self._clauses += clauses

    @abstractmethod
    def solve(self, stats: Statistics) -> set[int] | None:
        """The true variables of a model, or None if there is none."""

    def close(self) -> None:
        """Free its memory."""
        self._clauses.clear()


class PySat(Backend):
    """Never interrupted, since a solve after an interrupt can say False for a true formula."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._solver: Solver | None = None
        self._given = 0

    def solve(self, stats: Statistics) -> set[int] | None:
        # Kissat aborts the process on a second solve, and keeps no statistics.
        one_shot = self._name.startswith("kissat")
        if self._solver is None or one_shot:
            self._solver, self._given = Solver(name=self._name), 0
            self._solver.add_clause([1, -1])
        for clause in self._clauses[self._given :]:
            self._add_to(self._solver, clause)
        self._given = len(self._clauses)
        satisfiable = self._solver.solve()
        if not one_shot:
            stats["conflicts"] = self._solver.accum_stats()["conflicts"]
        if satisfiable is None:
            raise Undecided(f"{self._name} stopped without an answer")
        return {v for v in self._solver.get_model() if v > 0} if satisfiable else None

    @staticmethod
    def _add_to(solver: Solver, clause: list[int]) -> None:
        """Back ends differ on the empty clause, and all agree on a contradiction."""
        for each in [clause] if clause else [[1], [-1]]:
            solver.add_clause(each)

    def close(self) -> None:
        if self._solver is not None:
            self._solver.delete()


class DimacsProgram(Backend):
    """A program, which is given the whole formula afresh each time."""

    def __init__(self, program: SatProgram) -> None:
        super().__init__()
        self._program = program

    def solve(self, stats: Statistics) -> set[int] | None:
        return self._program.solve(self._clauses)


def find_backend(name: str) -> Callable[[], Backend]:
    """What makes the back end that `engine=` names."""
    program = find_program(name)
    return partial(DimacsProgram, program) if program else partial(PySat, name)


def find_program(name: str) -> SatProgram | None:
    """The program that `engine=` names, or None if that is one of python-sat's."""
    if name in PYSAT_NAMES:
        return None
    try:
        command = [name] if shutil.which(name) else shlex.split(name)
    except ValueError as error:
        raise InputError(f"cannot read the engine {name!r}: {error}") from None
    if not (command and shutil.which(command[0])):
        unknown = unknown_name("engine", name, PYSAT_NAMES)
        raise InputError(f"{unknown}; or give an executable that reads DIMACS, as in engine=./mine")
    return SatProgram(command)
