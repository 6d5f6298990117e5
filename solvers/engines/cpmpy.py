"""CPMpy. It translates a model for CP-SAT, its default solver, and our engine for that goes on.

So a time-out is never read from CPMpy's `solve()`, which is False both for that and for NO.
"""

import re
from collections.abc import Iterator, Mapping, Set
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

from tempter.models.encoding import Encoding, Facts
from tempter.solvers.engines import WIDENING, Engine, Label, Part, Pins, Role, Statistics
from tempter.solvers.engines.cpsat import CpSat
from tempter.solvers.interface import Deadline


class Cpmpy(Engine[cpmpy.Model]):
    """Solves a CPMpy `Model`. A meaning is a Boolean expression, or `(variable, value)`."""

    suffix = CpSat.suffix

    def first(
        self, encoding: Encoding[cpmpy.Model], deadline: Deadline, stats: Statistics
    ) -> Facts | None:
        return CpSat().first(_translated(encoding), deadline, stats)

    def every(self, encoding: Encoding[cpmpy.Model], deadline: Deadline) -> Iterator[Facts]:
        return CpSat().every(_translated(encoding), deadline)

    def export(self, encoding: Encoding[cpmpy.Model]) -> str:
        """CPMpy has no text format of its own, so this is the CP-SAT model that it makes."""
        return CpSat().export(_translated(encoding))

    def size(self, problem: cpmpy.Model) -> Mapping[Role, int]:
        parts = _parts(problem).updated()
        return {Role.CONSTRAINT: len(parts.constraints), Role.DOMAIN: len(parts.integers)}

    def label(self, problem: cpmpy.Model, part: Part) -> Label:
        role, index = part
        parts = _parts(problem).updated()
        if role is Role.CONSTRAINT:
            constraint = parts.constraints[index]  # A bare variable was made on some other line.
            return Label(value=None if isinstance(constraint, _BoolVarImpl) else constraint)
        variable = parts.integers[index]
        return Label("" if re.fullmatch(r"IV\d+", variable.name) else variable.name, value=variable)

    def pinned(
        self, encoding: Encoding[cpmpy.Model], pins: Pins, dropped: Set[Part]
    ) -> Encoding[cpmpy.Model]:
        parts, meanings = _parts(encoding.problem).updated(), encoding.meanings
        numbered = enumerate(parts.constraints)
        kept = [each for index, each in numbered if (Role.CONSTRAINT, index) not in dropped]
        wide = [parts.integers[index] for role, index in dropped if role is Role.DOMAIN]
        if wide:  # A variable holds its own bounds, so all that mentions it must be copied.
            kept, meanings, wide = deepcopy((kept, meanings, wide))
        for variable in wide:
            variable.lb, variable.ub = variable.lb - WIDENING, variable.ub + WIDENING
        model = cpmpy.Model(kept)
        for fact, holds in pins.items():
            condition = _condition(meanings[fact])
            model.add(condition if holds else ~condition)
        return replace(encoding, problem=model, meanings=meanings)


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


def _translated(encoding: Encoding[cpmpy.Model]) -> Encoding[CpModel]:
    """Without the objective, since any solution will do."""
    translator = CPM_ortools()
    translator.add(encoding.problem.constraints)
    meanings = {fact: _term(translator, term) for fact, term in encoding.meanings.items()}
    return Encoding(translator.ort_model, meanings, encoding.decode)


def _term(translator: CPM_ortools, meaning: Any) -> Any:
    """The meaning in CP-SAT's terms. Only a compound one costs a new variable."""
    if isinstance(meaning, Comparison) and meaning.name == "==":
        meaning = tuple(meaning.args)
    if isinstance(meaning, _BoolVarImpl):
        return translator.solver_var(meaning)
    if isinstance(meaning, tuple) and isinstance(meaning[0], _IntVarImpl) and is_int(meaning[1]):
        return translator.solver_var(meaning[0]), int(meaning[1])
    holds = cpmpy.boolvar()
    translator.add(holds == _condition(meaning))
    return translator.solver_var(holds)


def _condition(meaning: Any) -> Any:
    condition = meaning[0] == meaning[1] if isinstance(meaning, tuple) else meaning
    if not isinstance(condition, Expression):
        return cpmpy.BoolVal(bool(condition))
    return condition if condition.is_bool() else condition != 0
