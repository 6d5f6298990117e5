"""SAT solving, by one of python-sat's solvers or by any program that reads DIMACS."""

import math
import shlex
import shutil
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pysat.formula import CNF
from pysat.solvers import Solver

from tempter.models.cnf import Cnf
from tempter.models.encoding import Encoding, Pins, Requirement
from tempter.puzzles.errors import InputError, unknown_name
from tempter.solvers.engines import (
    IncrementalEngine,
    IncrementalSearch,
    Label,
    Optimum,
    Part,
    Role,
    Statistics,
)
from tempter.solvers.engines.dimacs import SatProgram, as_dimacs, largest_variable
from tempter.solvers.interface import Deadline, Declined, Undecided

Clauses = list[list[int]]

PYSAT_NAMES = (
    "cadical103", "cadical153", "cadical195", "cadical300", "gluecard3", "gluecard4", "glucose3",
    "glucose4", "glucose42", "kissat404", "lingeling", "maplechrono", "maplecm", "maplesat",
    "mergesat3", "minicard", "minisat22",
)  # fmt: skip
_DEFAULT = "cadical195"
_WITHOUT_A_BUDGET = "cadical103", "kissat404", "lingeling"


@dataclass(frozen=True, kw_only=True)
class Sat(IncrementalEngine[Cnf | CNF]):
    """Solves a `Cnf`, or PySAT's own `CNF`."""

    suffix = ".cnf"
    overhead = 300
    has_literals = True
    engine: Annotated[str, f"A DIMACS program, or one of {', '.join(PYSAT_NAMES)}"] = _DEFAULT

    def __post_init__(self) -> None:
        self.find_program()

    def find_program(self) -> SatProgram | None:
        """Return the program that `engine` names, or None if that is one of python-sat's."""
        if (name := self.engine) in PYSAT_NAMES:
            return None
        try:
            command = [name] if shutil.which(name) else shlex.split(name)
        except ValueError as error:
            raise InputError(f"cannot read the engine {name!r}: {error}") from None
        if not (command and shutil.which(command[0])):
            unknown = unknown_name("engine", name, PYSAT_NAMES)
            raise InputError(
                f"{unknown}; or give an executable that reads DIMACS, as in engine=./mine"
            )
        return SatProgram(command)

    def start(
        self, encoding: Encoding[Cnf | CNF], deadline: Deadline, stats: Statistics
    ) -> "_SatSearch":
        return _SatSearch(self, encoding, deadline, stats)

    def add_cuts(self, problem: Cnf | CNF, cuts: Clauses) -> None:
        problem.clauses.extend(cuts)

    def export(self, encoding: Encoding[Cnf | CNF]) -> str:
        """DIMACS, with the meaning of each decision variable in a comment."""
        comments = "".join(f"c {literal} {fact}\n" for fact, literal in encoding.meanings.items())
        return comments + as_dimacs(_clauses(encoding.problem), _count_variables(encoding))

    def size(self, problem: Cnf | CNF) -> Mapping[Role, int]:
        return {Role.CONSTRAINT: len(problem.clauses)}

    def label(self, problem: Cnf | CNF, part: Part) -> Label:
        return Label(value=problem.clauses[part[1]])

    def pinned(
        self, encoding: Encoding[Cnf | CNF], pins: Pins, dropped: Set[Part]
    ) -> Encoding[Cnf | CNF]:
        cnf, numbered = Cnf(), enumerate(_clauses(encoding.problem))
        cnf.clauses = [clause for i, clause in numbered if (Role.CONSTRAINT, i) not in dropped]
        cnf.clauses += map(_as_clause, encoding.requirements(pins))
        return replace(encoding, problem=cnf)


class _SatSearch(IncrementalSearch):
    """Gives one solver more clauses. It never interrupts it, after which False could be wrong."""

    def __init__(
        self, engine: Sat, encoding: Encoding[Cnf | CNF], deadline: Deadline, stats: Statistics
    ) -> None:
        self._name, self._program, self._encoding = engine.engine, engine.find_program(), encoding
        self._deadline, self._stats = deadline, stats
        self._clauses = list(_clauses(encoding.problem))
        self._solver: Any = None
        self._given = 0
        stats.update(variables=_count_variables(encoding), constraints=len(self._clauses))

    def solve(self) -> Optimum | None:
        true = self._program.solve(self._clauses) if self._program else self._solve_here()
        if true is None:
            return None
        self._deadline.check()
        # A variable that the solver never saw is missing from its model, and reads as false.
        return Optimum(self._encoding.read(lambda v: (abs(v) in true) == bool(v > 0)))

    def add(self, cuts: Clauses) -> None:
        self._clauses += cuts

    def require_any(self, alternatives: Iterable[Requirement]) -> None:
        self._clauses.append([literal for each in alternatives for literal in _as_clause(each)])

    def close(self) -> None:
        if self._solver is not None:
            self._solver.delete()

    def _solve_here(self) -> set[int] | None:
        # Kissat aborts the process on a second solve, and keeps no statistics.
        is_one_shot = self._name.startswith("kissat")
        if self._solver is None or is_one_shot:
            self._solver, self._given = Solver(name=self._name), 0
            self._solver.add_clause([1, -1])
        solver, effort = self._solver, self._deadline.effort
        for clause in self._clauses[self._given :]:
            # Back ends differ on the empty clause, and all agree on a contradiction.
            for each in [clause] if clause else [[1], [-1]]:
                solver.add_clause(each)
        self._given = len(self._clauses)
        if self._name not in _WITHOUT_A_BUDGET and math.isfinite(effort):
            solver.conf_budget(max(int(effort) - self._stats.get("conflicts", 0), 1))
            satisfiable = solver.solve_limited()
        else:
            satisfiable = solver.solve()
        if not is_one_shot:
            self._stats["conflicts"] = solver.accum_stats()["conflicts"]
        if satisfiable is None:
            raise Undecided(f"{self._name} stopped without an answer")
        return {v for v in solver.get_model() if v > 0} if satisfiable else None


def _clauses(problem: Cnf | CNF) -> Clauses:
    """Return the clauses as PySAT's solvers take them, which is without NumPy's integers."""
    if isinstance(problem, Cnf):
        return problem.clauses
    if vars(problem).get("atmosts"):
        raise Declined("a CNFPlus holds more than clauses: encode its counts with CardEnc")
    return [list(map(int, clause)) for clause in problem.clauses]


def _count_variables(encoding: Encoding[Cnf | CNF]) -> int:
    cnf = encoding.problem
    if isinstance(cnf, Cnf):
        return cnf.variables
    return largest_variable([*cnf.clauses, encoding.meanings.values()])


def _as_clause(requirement: Requirement) -> list[int]:
    """Return those of the literal and its negation that meet the requirement."""
    literal, relation, value = requirement
    allowed = [truth for truth in (True, False) if relation(truth, value)]
    return [int(literal) if truth else -int(literal) for truth in allowed]
