"""A formula as a value, and what our own SAT solver makes of it."""

import math
import re
from dataclasses import dataclass

from pysat.solvers import Solver

from tempter.puzzles.errors import InputError, excerpt
from tempter.solvers.engines.dimacs import first_broken, largest_variable
from tempter.solvers.interface import Deadline

Formula = tuple[tuple[int, ...], ...]
"""Clauses, each of literals as in DIMACS."""

REFERENCE = "CaDiCaL"
_CONFLICTS_BETWEEN_POLLS = 500
_LITERAL = re.compile(r"-?[0-9]{1,7}")


@dataclass(frozen=True)
class Solved:
    """A formula with its answer. A model has been checked against every clause."""

    formula: Formula
    model: frozenset[int] | None
    """The true variables, or None if it is unsatisfiable."""
    conflicts: int
    """How many the reference needed, which is our measure of hardness."""

    @property
    def assignment(self) -> list[int] | None:
        """The model as a literal for each variable."""
        if (true := self.model) is None:
            return None
        return [v if v in true else -v for v in range(1, largest_variable(self.formula) + 1)]


def solve(formula: Formula, deadline: Deadline, most_conflicts: float = math.inf) -> Solved | None:
    """Ask the reference. None if the formula is too hard for these limits."""
    if not all(formula):
        return Solved(formula, None, 0)
    with Solver(name="cadical195", bootstrap_with=formula) as solver:
        satisfiable, conflicts = None, 0
        while satisfiable is None:
            if conflicts >= most_conflicts or deadline.remaining <= 0:
                return None
            solver.conf_budget(_CONFLICTS_BETWEEN_POLLS)
            satisfiable = solver.solve_limited()
            conflicts = solver.accum_stats()["conflicts"]
        if not satisfiable:
            return Solved(formula, None, conflicts)
        model = frozenset(literal for literal in solver.get_model() if literal > 0)
    if first_broken(model, formula) is not None:
        raise AssertionError(f"{REFERENCE}'s own model breaks a clause")
    return Solved(formula, model, conflicts)


def from_dimacs(text: str, name: str) -> Formula:
    """The clauses of a DIMACS file. SATLIB ends its files with `%`."""
    literals: list[int] = []
    for number, line in enumerate(text.splitlines(), 1):
        words = line.split()
        if words == ["%"]:
            break
        if words and words[0][0] not in "cp":
            if not all(map(_LITERAL.fullmatch, words)):
                raise InputError(f"{name}:{number}: expected literals, found {excerpt(line)}")
            literals += map(int, words)
    if not literals or literals[-1]:
        raise InputError(f"{name} is empty, or its last clause does not end with 0")
    clauses, begin = [], 0
    for end in (place for place, literal in enumerate(literals) if literal == 0):
        clauses.append(tuple(literals[begin:end]))
        begin = end + 1
    return tuple(clauses)
