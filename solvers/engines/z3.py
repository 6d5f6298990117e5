"""The SMT solver Z3. The user's own object does the search, with its tactics and settings."""

import gc
import math
import weakref
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import z3

from tempter.models.encoding import Encoding, Pins, Requirement
from tempter.solvers.engines import (
    OBJECTIVE,
    IncrementalEngine,
    IncrementalSearch,
    Label,
    Optimum,
    Part,
    Role,
    Statistics,
    stopped,
)
from tempter.solvers.interface import Deadline

_LONGEST_WAIT = 2**31  # Milliseconds.
_STEPS_IN_A_CONFLICT = 2000


class _Extended(NamedTuple):
    """A solver with more assertions. A copy will not do, since some solvers hide their own."""

    solver: z3.Solver
    more: Sequence[z3.BoolRef] = ()


class Z3(IncrementalEngine[z3.Solver]):
    """Solves a `Solver` or an `Optimize`. A meaning is a formula, or `(term, value)`."""

    suffix = ".smt2"
    overhead, line_cost = 4000, 20

    def start(
        self, encoding: Encoding[z3.Solver], deadline: Deadline, stats: Statistics
    ) -> "_Z3Search":
        return _Z3Search(encoding, deadline, stats)

    def add_cuts(self, problem: z3.Solver, cuts: list[Any]) -> None:
        """Add each cut: a formula, or a clause as a list of formulas."""
        for cut in cuts:
            problem.add(z3.Or(*cut, problem.ctx) if isinstance(cut, list | tuple) else cut)

    def export(self, encoding: Encoding[z3.Solver]) -> str:
        """SMT-LIB, with each fact's meaning in a comment."""
        encoding.problem.push()  # A solver for QF_FD shows no assertion before this.
        encoding.problem.pop()
        solver = _copy(encoding.problem, {OBJECTIVE})
        true = encoding.requirements(dict.fromkeys(encoding.meanings, True))
        comments = (
            f"; {fact}: {' '.join(_formula(solver, each).sexpr().split())}\n"
            for fact, each in zip(encoding.meanings, true, strict=True)
        )
        return f"{''.join(comments)}{solver.sexpr()}(check-sat)\n"

    def size(self, problem: z3.Solver) -> Mapping[Role, int]:
        return {
            Role.CONSTRAINT: len(problem.assertions()),
            Role.OBJECTIVE: self.has_objective(problem),
        }

    def has_objective(self, problem: z3.Solver) -> bool:
        solver = _as_extended(problem).solver
        return isinstance(solver, z3.Optimize) and len(solver.objectives()) > 0

    def label(self, problem: z3.Solver, part: Part) -> Label:
        return Label() if part[0] is Role.OBJECTIVE else _assertions(problem)[part[1]]

    def pinned(
        self, encoding: Encoding[z3.Solver], pins: Pins, dropped: Set[Part]
    ) -> Encoding[z3.Solver]:
        solver, more = _as_extended(encoding.problem)
        if any(role is Role.CONSTRAINT for role, _ in dropped):
            solver = _copy(solver, dropped)
        formulas = (_formula(solver, each) for each in encoding.requirements(pins))
        return replace(encoding, problem=_Extended(solver, [*more, *formulas]))


class _Z3Search(IncrementalSearch):
    """Adds to the user's solver within a scope, which is opened late since it slows Z3."""

    def __init__(
        self, encoding: Encoding[z3.Solver], deadline: Deadline, stats: Statistics
    ) -> None:
        self._deadline, self._stats = deadline, stats
        # Z3 itself must compare a term with its value, which may be signed, or another term.
        meanings = {
            k: t[0] == t[1] if isinstance(t, tuple) else t for k, t in encoding.meanings.items()
        }
        self._as_formulas = replace(encoding, meanings=meanings)
        self._solver, more = _as_extended(encoding.problem)
        self._has_scope = False
        if isinstance(self._solver, z3.Optimize):
            self._solver.set(priority="lex")  # Else `unsat` may mean that a Pareto front ended.
        stats["constraints"] = len(self._solver.assertions())
        if more:
            self.add([z3.And(*more, self._solver.ctx)])

    def solve(self) -> Optimum | None:
        solver, deadline = self._solver, self._deadline
        deadline.check()
        if math.isfinite(deadline.remaining):
            solver.set(timeout=min(max(math.ceil(deadline.remaining * 1000), 1), _LONGEST_WAIT))
        if math.isfinite(deadline.effort):
            solver.set(rlimit=int(deadline.effort) * _STEPS_IN_A_CONFLICT)
        answer = solver.check()
        effort = dict(iter(solver.statistics()))
        self._stats["conflicts"] = effort.get("conflicts", 0) + effort.get("sat conflicts", 0)
        if answer == z3.unknown:
            raise stopped("Z3", deadline, solver.reason_unknown())
        if answer == z3.unsat:
            return None
        model = solver.model()
        facts = self._as_formulas.read(lambda term: _value(model, term))
        goals = list(solver.objectives()) if isinstance(solver, z3.Optimize) else []
        if not goals:
            return Optimum(facts)
        if z3.is_app_of(goals[0], z3.Z3_OP_UMINUS) or z3.is_app_of(goals[0], z3.Z3_OP_BNEG):
            return Optimum(facts, -float(_value(model, goals[0].arg(0))), sign=-1)  # A maximum.
        return Optimum(facts, float(_value(model, goals[0])))

    def add(self, cuts: list[Any]) -> None:
        if not self._has_scope:
            self._solver.push()
            self._has_scope = True
        Z3().add_cuts(self._solver, cuts)

    def require_any(self, alternatives: Iterable[Requirement]) -> None:
        self.add([[_formula(self._solver, each) for each in alternatives]])

    def close(self) -> None:
        if self._has_scope:
            self._solver.pop()


def renew_context() -> None:
    """Let Z3 make a new global context, unless a term of the old one is still held somewhere.

    Z3 numbers the terms of a context, and which solution it finds depends on those numbers.
    """
    if (shared := vars(z3.z3))["_main_ctx"]:
        _assertions.cache_clear()
        old = weakref.ref(shared["_main_ctx"])
        shared["_main_ctx"] = None
        if old():
            gc.collect()
        shared["_main_ctx"] = old()


def _as_extended(problem: z3.Solver) -> _Extended:
    return problem if isinstance(problem, _Extended) else _Extended(problem)


def _copy(problem: z3.Solver, dropped: Set[Part]) -> z3.Solver:
    """Return a new solver without these parts."""
    keeps_goal = Z3().has_objective(problem) and OBJECTIVE not in dropped
    solver = (z3.Optimize if keeps_goal else z3.Solver)(ctx=problem.ctx)
    numbered = enumerate(_assertions(problem))
    solver.add([each.value for i, each in numbered if (Role.CONSTRAINT, i) not in dropped])
    if keeps_goal:
        solver.minimize(problem.objectives()[0])
    return solver


@lru_cache(maxsize=1)  # Blame copies one problem many times.
def _assertions(problem: z3.Solver) -> list[Label]:
    """List the assertions. One that is tracked is f, though Z3 shows it as `name => f`."""
    return [
        Label(str(each.arg(0)), value=each.arg(1))
        if z3.is_implies(each) and _is_tracked(problem, each.arg(0))
        else Label(value=each)
        for each in problem.assertions()
    ]


def _is_tracked(problem: z3.Solver, name: z3.BoolRef) -> bool:
    """Say whether an assertion is tracked by this name, which Z3 then refuses to use again."""
    if not z3.is_const(name):
        return False
    problem.push()
    try:
        problem.assert_and_track(z3.BoolVal(True, problem.ctx), name)
    except z3.Z3Exception:
        return True
    finally:
        problem.pop()
    return False


def _formula(solver: z3.Solver, requirement: Requirement) -> z3.BoolRef:
    term, relation, value = requirement
    if z3.is_bool(term) and not z3.is_expr(value):
        allowed = [truth for truth in (True, False) if relation(truth, value)]
        if len(allowed) == 1:
            return term if allowed[0] else z3.Not(term)
        return z3.BoolVal(bool(allowed), solver.ctx)
    if isinstance(value, str) and isinstance(term, z3.DatatypeRef):
        members = map(term.sort().constructor, range(term.sort().num_constructors()))
        value = next(each() for each in members if each.name() == value)
    formula = relation(term, int(value) if isinstance(value, bool) else value)
    return formula if z3.is_expr(formula) else z3.BoolVal(formula, solver.ctx)


def _value(model: z3.ModelRef, term: Any) -> Any:
    """Return a term's value in Python. A member of an enumeration is its name."""
    if not z3.is_expr(term):
        return term
    # Without completion, a variable that no constraint mentions has no value.
    value = model.eval(term, model_completion=True)
    if z3.is_bool(value):
        return z3.is_true(value)
    if z3.is_int_value(value) or z3.is_bv_value(value):
        return value.as_long()
    return value.as_fraction() if z3.is_rational_value(value) else str(value)
