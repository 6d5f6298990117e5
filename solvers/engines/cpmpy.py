"""CPMpy. It translates a model for CP-SAT, its default solver, and our engine for that goes on.

So a time-out is never read from CPMpy's `solve()`, which is False both for that and for NO.
"""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import cpmpy
from cpmpy.expressions.core import Comparison, Expression
from cpmpy.expressions.utils import flatlist, is_int
from cpmpy.expressions.variables import _BoolVarImpl, _IntVarImpl
from cpmpy.solvers.ortools import CPM_ortools
from cpmpy.transformations.get_variables import get_variables
from ortools.sat.python.cp_model import CpModel

from tempter.models.encoding import Encoding, Facts, Pins, Requirement
from tempter.models.variables import VariableEncoding
from tempter.solvers.engines import (
    OBJECTIVE,
    WIDENING,
    IncrementalEngine,
    IncrementalSearch,
    Label,
    Optimum,
    Part,
    Role,
    Statistics,
)
from tempter.solvers.engines.cpsat import CpSat
from tempter.solvers.interface import Deadline


class Cpmpy(IncrementalEngine[cpmpy.Model]):
    """Solves a CPMpy `Model`. A meaning is a Boolean expression, or `(variable, value)`."""

    suffix = CpSat.suffix
    overhead, line_cost = 2000, 4

    def start(
        self, encoding: Encoding[cpmpy.Model], deadline: Deadline, stats: Statistics
    ) -> "_CpmpySearch":
        return _CpmpySearch(encoding, deadline, stats)

    def add_cuts(self, problem: cpmpy.Model, cuts: list[Any]) -> None:
        """Add each cut: a constraint, or a clause as a list of Boolean expressions."""
        problem.add([cpmpy.any(cut) if isinstance(cut, list | tuple) else cut for cut in cuts])

    def every(self, encoding: Encoding[cpmpy.Model], deadline: Deadline) -> Iterator[Facts]:
        if encoding.cuts:
            return super().every(encoding, deadline)
        return CpSat().every(_translate(encoding)[0], deadline)

    def export(self, encoding: Encoding[cpmpy.Model]) -> str:
        """Return the CP-SAT model that CPMpy makes, since it has no text format of its own."""
        return CpSat().export(_translate(encoding)[0])

    def size(self, problem: cpmpy.Model) -> Mapping[Role, int]:
        parts = _parts(problem).updated()
        return {
            Role.CONSTRAINT: len(parts.constraints),
            Role.DOMAIN: len(parts.integers),
            Role.OBJECTIVE: self.has_objective(problem),
        }

    def has_objective(self, problem: cpmpy.Model) -> bool:
        return problem.objective_ is not None

    def label(self, problem: cpmpy.Model, part: Part) -> Label:
        role, index = part
        parts = _parts(problem).updated()
        if role is Role.CONSTRAINT:
            constraint = parts.constraints[index]  # A bare variable was made on some other line.
            return Label(value=None if isinstance(constraint, _BoolVarImpl) else constraint)
        if role is Role.OBJECTIVE:
            return Label()
        variable = parts.integers[index]
        return Label("" if re.fullmatch(r"IV\d+", variable.name) else variable.name, value=variable)

    def pinned(
        self, encoding: Encoding[cpmpy.Model], pins: Pins, dropped: Set[Part]
    ) -> Encoding[cpmpy.Model]:
        parts, meanings = _parts(encoding.problem).updated(), encoding.meanings
        goal = None if OBJECTIVE in dropped else encoding.problem.objective_
        numbered = enumerate(parts.constraints)
        kept = [each for index, each in numbered if (Role.CONSTRAINT, index) not in dropped]
        wide = [parts.integers[index] for role, index in dropped if role is Role.DOMAIN]
        if wide:  # A variable holds its own bounds, so all that mentions it must be copied.
            kept, meanings, wide, goal = deepcopy((kept, meanings, wide, goal))
        for variable in wide:
            variable.lb, variable.ub = variable.lb - WIDENING, variable.ub + WIDENING
        copy = replace(encoding, problem=cpmpy.Model(kept), meanings=meanings)
        copy.problem.add(list(map(_constraint, copy.requirements(pins))))
        if goal is not None:
            copy.problem.objective(goal, encoding.problem.objective_is_min)
        return copy


class _CpmpySearch(IncrementalSearch):
    """A search of one CP-SAT model, to which CPMpy's translator adds the new constraints."""

    def __init__(
        self, encoding: Encoding[cpmpy.Model], deadline: Deadline, stats: Statistics
    ) -> None:
        translated, self._translator = _translate(encoding)
        self._search = CpSat().start(translated, deadline, stats)

    def solve(self) -> Optimum | None:
        return self._search.solve()

    def add(self, cuts: list[Any]) -> None:
        Cpmpy().add_cuts(self._translator, cuts)

    def require_any(self, alternatives: Iterable[Requirement]) -> None:
        self.add([list(map(_constraint, alternatives))])


class _Parts:
    """A model's constraints, out of their nested lists, and the integer variables in them."""

    def __init__(self, model: cpmpy.Model) -> None:
        self.constraints: list[Expression] = []
        self.integers: list[_IntVarImpl] = []
        self._model, self._read = model, 0
        self._names: set[str] = set()

    def updated(self) -> Self:
        """Take in what the model has gained. It is asked after every line of an encoder."""
        gained = flatlist(self._model.constraints[self._read :])
        self._read = len(self._model.constraints)
        self.constraints += gained
        for variable in get_variables(gained):
            if not variable.is_bool() and variable.name not in self._names:
                self._names.add(variable.name)
                self.integers.append(variable)
        return self


_parts = lru_cache(maxsize=4)(_Parts)


def _translate(encoding: Encoding[cpmpy.Model]) -> tuple[Encoding[CpModel], CPM_ortools]:
    translator = CPM_ortools(encoding.problem)
    meanings = encoding.meanings
    if not isinstance(encoding, VariableEncoding):  # A fact `x == 3` needs no variable of its own.
        meanings = {k: tuple(t.args) if _is_equation(t) else t for k, t in meanings.items()}
    meanings = {fact: _term(translator, term) for fact, term in meanings.items()}
    translated: Encoding[Any] = replace(encoding, problem=translator.ort_model, meanings=meanings)
    return translated, translator


def _is_equation(meaning: object) -> bool:
    return isinstance(meaning, Comparison) and meaning.name == "=="


def _term(translator: CPM_ortools, meaning: Any) -> Any:
    """Return the meaning in CP-SAT's terms. Only a compound one costs a new variable."""
    if isinstance(meaning, tuple):
        if is_int(meaning[1]):
            return _term(translator, meaning[0]), int(meaning[1])
        meaning = meaning[0] == meaning[1]
    if not isinstance(meaning, Expression):
        return int(meaning)
    if not isinstance(meaning, _IntVarImpl):
        value = cpmpy.boolvar() if meaning.is_bool() else cpmpy.intvar(*meaning.get_bounds())
        translator.add(value == meaning)
        meaning = value
    return translator.solver_var(meaning)


def _constraint(requirement: Requirement) -> Any:
    term, relation, value = requirement
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not (is_int(value) or isinstance(value, Expression)):
        return cpmpy.BoolVal(relation is operator.ne)
    compares_a_boolean = isinstance(term, _BoolVarImpl) and is_int(value)
    if compares_a_boolean and relation(0, value) != relation(1, value):
        return term if relation(1, value) else ~term
    holds = relation(term, int(value) if is_int(value) else value)
    return holds if isinstance(holds, Expression) else cpmpy.BoolVal(bool(holds))
