"""The SAT solvers themselves: python-sat's, and any program that speaks DIMACS."""

import shlex
import shutil
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from pysat.solvers import Solver

from tempter.puzzles.errors import InputError, excerpt, unknown_name
from tempter.solvers.engines import Statistics
from tempter.solvers.interface import Status, Undecided

Clauses = list[list[int]]

PYSAT_NAMES = (
    "cadical103", "cadical153", "cadical195", "cadical300", "gluecard3", "gluecard4", "glucose3",
    "glucose4", "glucose42", "kissat404", "lingeling", "maplechrono", "maplecm", "maplesat",
    "mergesat3", "minicard", "minisat22",
)  # fmt: skip


class Backend(ABC):
    def __init__(self) -> None:
        self._clauses: Clauses = []

    def add(self, clauses: Clauses) -> None:
        self._clauses += clauses

    @abstractmethod
    def solve(self, stats: Statistics) -> set[int] | None:
        """The true variables of a model, or None if there is none."""

    def close(self) -> None:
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
    """Is given a DIMACS file, and prints `s` and `v` lines as in the SAT competitions."""

    def __init__(self, command: list[str]) -> None:
        super().__init__()
        self._command = command

    def solve(self, stats: Statistics) -> set[int] | None:
        variables = max((abs(literal) for clause in self._clauses for literal in clause), default=0)
        with tempfile.NamedTemporaryFile("w", suffix=".cnf") as file:
            file.write(as_dimacs(self._clauses, variables))
            file.flush()
            done = subprocess.run(
                [*self._command, file.name], capture_output=True, text=True, errors="replace"
            )
        lines = [words for words in map(str.split, done.stdout.splitlines()) if words]
        verdict = [" ".join(words[1:]) for words in lines if words[0] == "s"]
        if verdict == ["UNSATISFIABLE"] and done.returncode in (0, 20):
            return None
        if verdict == ["SATISFIABLE"] and done.returncode in (0, 10):
            return self._checked({int(v) for words in lines if words[0] == "v" for v in words[1:]})
        if verdict == ["UNKNOWN"]:
            raise Undecided(f"{self._command[0]} said UNKNOWN")
        said = excerpt((done.stderr or done.stdout).strip()[-200:], 200)
        cause = f"gave no clear 's' line, exit code {done.returncode}: {said}"
        raise Undecided(f"{self._command[0]} {cause}", Status.ERROR)

    def _checked(self, literals: set[int]) -> set[int]:
        if not literals:
            raise Undecided(f"{self._command[0]} printed no 'v' lines", Status.ERROR)
        true = {literal for literal in literals if literal > 0}
        for clause in self._clauses:
            if not satisfies(true, clause):
                cause = f"printed a model that breaks the clause {clause[:8]}"
                raise Undecided(f"{self._command[0]} {cause}", Status.ERROR)
        return true


def find_backend(name: str) -> Callable[[], Backend]:
    if name in PYSAT_NAMES:
        return partial(PySat, name)
    try:
        command = [name] if shutil.which(name) else shlex.split(name)
    except ValueError as error:
        raise InputError(f"cannot read the engine {name!r}: {error}") from None
    if not (command and shutil.which(command[0])):
        unknown = unknown_name("engine", name, PYSAT_NAMES)
        raise InputError(f"{unknown}; or give an executable that reads DIMACS, as in engine=./mine")
    return partial(DimacsProgram, command)


def satisfies(true: set[int], clause: list[int]) -> bool:
    """A variable that the solver never saw is missing from its model, and reads as false."""
    return any((abs(literal) in true) == (literal > 0) for literal in clause)


def as_dimacs(clauses: Clauses, variables: int) -> str:
    lines = (" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)
    return f"p cnf {variables} {len(clauses)}\n" + "".join(lines)
