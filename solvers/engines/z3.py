"""The SMT solver Z3. The user's own object does the search, with its tactics and settings."""

import math
from collections.abc import Hashable, Iterator, Mapping, Set
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import z3

from tempter.models.encoding import Encoding, Facts
from tempter.solvers.engines import Engine, Label, Part, Pins, Role, Statistics
from tempter.solvers.interface import Deadline, Undecided

_LONGEST_WAIT = 2**31  # Milliseconds.


class Z3(Engine[z3.Solver]):
    """Solves a `Solver` or an `Optimize`. A meaning is a formula, or `(term, value)`."""

    suffix = ".smt2"

    def first(
        self, encoding: Encoding[z3.Solver], deadline: Deadline, stats: Statistics
    ) -> Facts | None:
        solver = _searcher(encoding.problem)
        stats["constraints"] = len(solver.assertions())
        model = _model(solver, deadline)
        effort = dict(iter(solver.statistics()))
        stats["conflicts"] = effort.get("conflicts", 0) + effort.get("sat conflicts", 0)
        return None if model is None else _true_facts(encoding, model)

    def every(self, encoding: Encoding[z3.Solver], deadline: Deadline) -> Iterator[Facts]:
        """After each solution, demand that some fact differs from it."""
        solver = _searcher(encoding.problem)
        formulas = {fact: _formula(solver, term) for fact, term in encoding.meanings.items()}
        negations = {fact: z3.Not(formula) for fact, formula in formulas.items()}
        solver.push()
        try:
            while (model := _model(solver, deadline)) is not None:
                facts = _true_facts(encoding, model)
                yield facts
                changes = formulas | {fact: negations[fact] for fact in facts}
                solver.add(z3.Or(*changes.values(), solver.ctx))
        finally:
            solver.pop()

    def export(self, encoding: Encoding[z3.Solver]) -> str:
        """SMT-LIB, with each fact's meaning in a comment."""
        solver = _copy(encoding.problem, frozenset())
        comments = (
            f"; {fact}: {' '.join(_formula(solver, term).sexpr().split())}\n"
            for fact, term in encoding.meanings.items()
        )
        return f"{''.join(comments)}{solver.sexpr()}(check-sat)\n"

    def size(self, problem: z3.Solver) -> Mapping[Role, int]:
        return {Role.CONSTRAINT: len(problem.assertions())}

    def label(self, problem: z3.Solver, part: Part) -> Label:
        formula, name = _assertions(problem)[part[1]]
        return Label(name, value=formula)

    def pinned(
        self, encoding: Encoding[z3.Solver], pins: Pins, dropped: Set[Part]
    ) -> Encoding[z3.Solver]:
        solver = _copy(encoding.problem, dropped)
        for fact, holds in pins.items():
            formula = _formula(solver, encoding.meanings[fact])
            _assert(solver, formula if holds else z3.Not(formula))
        return replace(encoding, problem=solver)


class _Assertion(NamedTuple):
    formula: z3.BoolRef
    name: str = ""


def _searcher(problem: z3.Solver) -> z3.Solver:
    if isinstance(problem, z3.Optimize):
        problem.set(priority="lex")  # Else `unsat` may only mean that a Pareto front has ended.
    return problem


def _copy(problem: z3.Solver, dropped: Set[Part]) -> z3.Solver:
    solver = z3.Solver(ctx=problem.ctx)
    for index, (formula, _) in enumerate(_assertions(problem)):
        if (Role.CONSTRAINT, index) not in dropped:
            _assert(solver, formula)
    return solver


def _assert(solver: z3.Solver, formula: z3.BoolRef) -> None:
    """As `solver.add`, whose checks take ten times as long as the call itself."""
    z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, formula.as_ast())


@lru_cache(maxsize=1)  # Blame copies one problem many times.
def _assertions(problem: z3.Solver) -> list[_Assertion]:
    """Z3 lists `assert_and_track(f, name)` as `name => f`, which a copy could satisfy without f."""
    return [
        _Assertion(each.arg(1), str(each.arg(0)))
        if z3.is_implies(each) and _is_tracked(problem, each.arg(0))
        else _Assertion(each)
        for each in problem.assertions()
    ]


def _is_tracked(problem: z3.Solver, name: z3.BoolRef) -> bool:
    """Z3 does not list the names, but it refuses to track under one of them twice."""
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


def _model(solver: z3.Solver, deadline: Deadline) -> z3.ModelRef | None:
    deadline.check()
    if math.isfinite(deadline.remaining):
        solver.set(timeout=min(max(math.ceil(deadline.remaining * 1000), 1), _LONGEST_WAIT))
    answer = solver.check()
    if answer == z3.unknown:
        deadline.check()
        raise Undecided(f"Z3 stopped without an answer: {solver.reason_unknown()}")
    return solver.model() if answer == z3.sat else None


def _formula(solver: z3.Solver, meaning: Any) -> z3.BoolRef:
    formula = meaning[0] == meaning[1] if isinstance(meaning, tuple) else meaning
    return formula if z3.is_expr(formula) else z3.BoolVal(formula, solver.ctx)


def _true_facts(encoding: Encoding[z3.Solver], model: z3.ModelRef) -> Facts:
    def holds(fact: Hashable) -> bool:
        # Without completion, a variable that no constraint mentions is neither true nor false.
        formula = _formula(encoding.problem, encoding.meanings[fact])
        return bool(model.eval(formula, model_completion=True))

    return tuple(filter(holds, encoding.meanings))
