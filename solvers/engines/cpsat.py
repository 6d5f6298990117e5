"""OR-Tools' CP-SAT. It runs in a worker, which is what makes Ctrl-C and time limits hold."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from queue import Queue
from typing import Annotated, Any

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback
from ortools.sat.python.cp_model_helper import ConstraintProto

from tempter.models.encoding import Encoding, Facts
from tempter.puzzles.errors import InputError
from tempter.solvers.engines import WIDENING, Engine, Label, Part, Pins, Role, Statistics
from tempter.solvers.interface import Deadline, Status, Undecided

_NO_CONSTRAINT = ConstraintProto()


@dataclass(frozen=True, kw_only=True)
class CpSat(Engine[CpModel]):
    """Solves a `CpModel`."""

    suffix = ".pb.txt"
    seed: Annotated[int, "CP-SAT's random seed"] = 1
    workers: Annotated[int, "Search threads; listing solutions always takes one"] = 1
    presolve: Annotated[bool, "Simplify the model before the search"] = True
    lp: Annotated[int, "The linear relaxation: 0 none, 1 of linear constraints, 2 of all"] = 1

    def __post_init__(self) -> None:
        if not (1 <= self.workers <= 1000 and 0 <= self.seed < 2**31 and 0 <= self.lp <= 2):
            raise InputError("workers runs from 1 to 1000, seed from 0 to 2^31 - 1, and lp to 2")

    def first(
        self, encoding: Encoding[CpModel], deadline: Deadline, stats: Statistics
    ) -> Facts | None:
        model, solver = encoding.problem, self._solver(deadline)
        stats.update(variables=len(model.proto.variables), constraints=len(model.proto.constraints))
        status = solver.solve(model)
        stats["conflicts"] = solver.num_conflicts
        # Every status is truthy, and values are junk unless there is a solution.
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return _true_facts(encoding, solver.value)
        _require_finished(status, model, deadline)
        return None

    def every(self, encoding: Encoding[CpModel], deadline: Deadline) -> Iterator[Facts]:
        solver = self._solver(deadline)
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1  # Several miss and repeat solutions, yet say OPTIMAL.
        model = encoding.problem.clone()
        # With an objective, only the solutions that improve on it are listed.
        model.clear_objective()  # type: ignore[no-untyped-call]
        search = _Enumeration(solver, replace(encoding, problem=model))
        seen: set[Facts] = set()  # A helper variable that is left free repeats each solution.
        for facts in search.found():
            if facts not in seen:
                seen.add(facts)
                yield facts
        _require_finished(search.status, encoding.problem, deadline)

    def export(self, encoding: Encoding[CpModel]) -> str:
        """The model in protobuf's text format, each Boolean named by its meaning."""
        for fact, literal in encoding.meanings.items():
            if isinstance(literal, cp_model.IntVar):
                literal.name = str(fact)
        return str(encoding.problem.proto)

    def size(self, problem: CpModel) -> Mapping[Role, int]:
        proto = problem.proto
        return {Role.CONSTRAINT: len(proto.constraints), Role.DOMAIN: len(proto.variables)}

    def label(self, problem: CpModel, part: Part) -> Label:
        role, index = part
        if role is Role.CONSTRAINT:
            return Label(problem.proto.constraints[index].name)
        variable = problem.proto.variables[index]
        return Label(variable.name, is_plain=list(variable.domain) == [0, 1])

    def pinned(
        self, encoding: Encoding[CpModel], pins: Pins, dropped: Set[Part]
    ) -> Encoding[CpModel]:
        model = encoding.problem.clone()
        model.clear_objective()  # type: ignore[no-untyped-call]
        for role, index in dropped:
            if role is Role.CONSTRAINT:
                _drop(model, index)
        literals = []
        for fact, holds in pins.items():
            term = encoding.meanings[fact]
            variable, value = term if isinstance(term, tuple) else (term, 1)
            if isinstance(term, cp_model.IntVar) and term.is_boolean:
                literals.append(term if holds else ~term)
            else:
                model.add(variable == value if holds else variable != value)
        model.add_bool_and(literals)
        _widen(model, [index for role, index in dropped if role is Role.DOMAIN])
        return replace(encoding, problem=model)

    def _solver(self, deadline: Deadline) -> CpSolver:
        deadline.check()
        solver = CpSolver()
        solver.parameters.random_seed = self.seed
        solver.parameters.num_workers = self.workers
        solver.parameters.cp_model_presolve = self.presolve
        solver.parameters.linearization_level = self.lp
        solver.parameters.catch_sigint_signal = False
        solver.parameters.max_time_in_seconds = max(deadline.remaining, 0)
        return solver


def _true_facts(encoding: Encoding[CpModel], value: Callable[[Any], int]) -> Facts:
    return tuple(
        fact
        for fact, term in encoding.meanings.items()
        if (value(term[0]) == term[1] if isinstance(term, tuple) else value(term))
    )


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
        deadline.check()
        raise Undecided("CP-SAT stopped at its time or memory limit")


class _Enumeration(CpSolverSolutionCallback):
    """Turns CP-SAT's callbacks into an iterator, by solving in a thread."""

    def __init__(self, solver: CpSolver, encoding: Encoding[CpModel]) -> None:
        super().__init__()
        self.status: object = cp_model.UNKNOWN
        self._solver, self._encoding = solver, encoding
        self._queue: Queue[Facts | None] = Queue(maxsize=256)

    def on_solution_callback(self) -> None:
        self._queue.put(_true_facts(self._encoding, self.value))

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
