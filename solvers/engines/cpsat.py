"""OR-Tools' CP-SAT. It runs in a worker, which is what makes Ctrl-C and time limits hold."""

import math
import operator
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from numbers import Real
from queue import Queue
from typing import Annotated, Any

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback
from ortools.sat.python.cp_model_helper import ConstraintProto

from tempter.models.encoding import Encoding, Facts, Pins, Requirement
from tempter.puzzles.errors import InputError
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
    distinct,
    stopped,
)
from tempter.solvers.interface import Deadline, Status, Undecided

_NO_CONSTRAINT = ConstraintProto()
_CONFLICTS_IN_A_UNIT_OF_WORK = 10_000
"""CP-SAT counts work too, which bounds a search that is slow for other reasons than conflicts."""


@dataclass(frozen=True, kw_only=True)
class CpSat(IncrementalEngine[CpModel]):
    """Solves a `CpModel`."""

    suffix = ".pb.txt"
    seed: Annotated[int, "CP-SAT's random seed"] = 1
    workers: Annotated[int, "Search threads; listing solutions always takes one"] = 1
    presolve: Annotated[bool, "Simplify the model before the search"] = True
    lp: Annotated[int, "The linear relaxation: 0 none, 1 of linear constraints, 2 of all"] = 1

    def __post_init__(self) -> None:
        if not (1 <= self.workers <= 1000 and 0 <= self.seed < 2**31 and 0 <= self.lp <= 2):
            raise InputError("workers runs from 1 to 1000, seed from 0 to 2^31 - 1, and lp to 2")

    def start(
        self, encoding: Encoding[CpModel], deadline: Deadline, stats: Statistics
    ) -> "CpSatSearch":
        return CpSatSearch(self, encoding, deadline, stats)

    def add_cuts(self, problem: CpModel, cuts: list[Any]) -> None:
        """Add each cut: a linear constraint, or a clause as a list of literals."""
        for cut in cuts:
            if isinstance(cut, Iterable):
                problem.add_bool_or(cut)
            else:
                problem.add(cut)

    def every(self, encoding: Encoding[CpModel], deadline: Deadline) -> Iterator[Facts]:
        """Yield each solution. Without cuts, use CP-SAT's own enumeration, which is far faster."""
        if encoding.cuts:
            yield from super().every(encoding, deadline)
            return
        solver = self.new_solver(deadline)
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1  # Several miss and repeat solutions, yet say OPTIMAL.
        # With an objective, only the solutions that improve on it are listed.
        search = _Enumeration(solver, self.pinned(encoding, {}, {OBJECTIVE}))
        yield from distinct(search.found())  # A helper that is left free repeats each solution.
        _require_finished(search.status, encoding.problem, deadline)

    def export(self, encoding: Encoding[CpModel]) -> str:
        """The model in protobuf's text format, each Boolean named by its meaning."""
        for fact, literal in encoding.meanings.items():
            if isinstance(literal, cp_model.IntVar):
                literal.name = str(fact)
        return str(encoding.problem.proto)

    def size(self, problem: CpModel) -> Mapping[Role, int]:
        proto = problem.proto
        return {
            Role.CONSTRAINT: len(proto.constraints),
            Role.DOMAIN: len(proto.variables),
            Role.OBJECTIVE: problem.has_objective(),
        }

    def label(self, problem: CpModel, part: Part) -> Label:
        role, index = part
        if role is Role.CONSTRAINT:
            return Label(problem.proto.constraints[index].name)
        if role is Role.OBJECTIVE:
            return Label()
        variable = problem.proto.variables[index]
        return Label(variable.name, is_plain=list(variable.domain) == [0, 1])

    def pinned(
        self, encoding: Encoding[CpModel], pins: Pins, dropped: Set[Part]
    ) -> Encoding[CpModel]:
        model = _Clone(encoding.problem)
        for role, index in dropped:
            if role is Role.CONSTRAINT:
                _drop(model, index)
            elif role is Role.OBJECTIVE:
                model.clear_objective()  # type: ignore[no-untyped-call]
        literals = []
        for term, relation, value in encoding.requirements(pins):
            if _is_literal(term) and relation(0, value) != relation(1, value):
                literals.append(term if relation(1, value) else ~term)
            else:
                model.add(_constraint(term, relation, value))
        model.add_bool_and(literals)
        _widen(model, [index for role, index in dropped if role is Role.DOMAIN])
        return replace(encoding, problem=model)

    def new_solver(self, deadline: Deadline) -> CpSolver:
        """Return a solver with these options and limits."""
        deadline.check()
        solver = CpSolver()
        solver.parameters.random_seed = self.seed
        solver.parameters.num_workers = self.workers
        solver.parameters.cp_model_presolve = self.presolve
        solver.parameters.linearization_level = self.lp
        solver.parameters.catch_sigint_signal = False
        solver.parameters.max_time_in_seconds = max(deadline.remaining, 0)
        if math.isfinite(deadline.effort):
            solver.parameters.max_number_of_conflicts = int(deadline.effort)
            work = deadline.effort / _CONFLICTS_IN_A_UNIT_OF_WORK
            solver.parameters.max_deterministic_time = work
        return solver


class CpSatSearch(IncrementalSearch):
    """Solves a growing copy of the model afresh each time, since CP-SAT keeps nothing."""

    def __init__(
        self, engine: CpSat, encoding: Encoding[CpModel], deadline: Deadline, stats: Statistics
    ) -> None:
        self._engine, self._encoding = engine, encoding
        self._deadline, self._stats = deadline, stats
        self._model = encoding.problem
        proto = self._model.proto
        stats.update(variables=len(proto.variables), constraints=len(proto.constraints))

    def solve(self) -> Optimum | None:
        solver, model = self._engine.new_solver(self._deadline), self._model
        status = solver.solve(model)
        self._stats["conflicts"] = self._stats.get("conflicts", 0) + solver.num_conflicts
        # Every status is truthy, and values are junk unless there is a solution.
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            _require_finished(status, model, self._deadline)
            return None
        facts = self._encoding.read(solver.value)
        if not model.has_objective():
            return Optimum(facts)
        sign = -1 if _maximises(model) else 1
        return Optimum(facts, sign * solver.objective_value, status == cp_model.OPTIMAL, sign)

    def add(self, cuts: list[Any]) -> None:
        self._engine.add_cuts(self._own_model(), cuts)

    def require_any(self, alternatives: Iterable[Requirement]) -> None:
        model, chosen = self._own_model(), []
        for each in alternatives:
            chosen.append(model.new_bool_var(""))
            model.add(_constraint(*each)).only_enforce_if(chosen[-1])
        model.add_bool_or(chosen)

    def _own_model(self) -> CpModel:
        if self._model is self._encoding.problem:
            self._model = _Clone(self._model)
        return self._model


class _Clone(CpModel):
    """A clone without the methods' old names, which take longer to add than a small solve."""

    def __init__(self, original: CpModel) -> None:
        super().__init__()
        self.proto.copy_from(original.proto)
        self.rebuild_constant_map()

    def _add_pre_pep8_methods(self) -> None:
        pass


def _is_literal(term: object) -> bool:
    return isinstance(term, cp_model.IntVar) and term.is_boolean


def _constraint(term: Any, relation: Any, value: Any) -> Any:
    """Return `relation(term, value)`. A term is never equal to what is not a whole number."""
    if isinstance(value, Real) and value % 1 == 0:
        return relation(term, math.floor(value))
    return relation is operator.ne


def _maximises(model: CpModel) -> bool:
    if model.proto.has_floating_point_objective():
        return bool(model.proto.floating_point_objective.maximize)
    return bool(model.proto.objective.scaling_factor < 0)


def _drop(model: CpModel, index: int) -> None:
    """Leave a constraint out. Others refer to an interval, so that is made absent instead."""
    constraint = model.proto.constraints[index]
    if constraint.has_interval():
        constraint.enforcement_literal.clear()
        constraint.enforcement_literal.append(model.new_constant(0).index)
    else:
        constraint.copy_from(_NO_CONSTRAINT)


def _widen(model: CpModel, variables: list[int]) -> None:
    """Give each variable room on both sides. One that is used as a literal stays a Boolean."""
    if not variables:
        return
    used = map(int, re.findall(r"literals?: (-?\d+)", str(model.proto)))
    booleans = {max(literal, ~literal) for literal in used}
    for index in variables:
        domain = model.proto.variables[index].domain
        low, high = min(domain) - WIDENING, max(domain) + WIDENING
        domain.clear()
        domain.extend((0, 1) if index in booleans else (low, high))


def _require_finished(status: object, model: CpModel, deadline: Deadline) -> None:
    if status == cp_model.MODEL_INVALID:
        raise Undecided(f"CP-SAT refused the model: {model.validate()}", Status.ERROR)
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise stopped("CP-SAT", deadline)


class _Enumeration(CpSolverSolutionCallback):
    """Turns CP-SAT's callbacks into an iterator, by solving in a thread."""

    def __init__(self, solver: CpSolver, encoding: Encoding[CpModel]) -> None:
        super().__init__()
        self.status: object = cp_model.UNKNOWN
        self._solver, self._encoding = solver, encoding
        self._queue: Queue[Facts | None] = Queue(maxsize=256)

    def on_solution_callback(self) -> None:
        self._queue.put(self._encoding.read(self.value))

    def found(self) -> Iterator[Facts]:
        thread = threading.Thread(target=self._search, daemon=True)
        thread.start()
        try:
            while (facts := self._queue.get()) is not None:
                yield facts
        finally:
            while thread.is_alive():
                self._solver.stop_search()
                while not self._queue.empty():
                    self._queue.get()
                thread.join(0.001)

    def _search(self) -> None:
        try:
            self.status = self._solver.solve(self._encoding.problem, self)
        finally:
            self._queue.put(None)
