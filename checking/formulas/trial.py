"""Putting somebody's SAT solver on trial, for a budget of time.

Formulas come in levels, by the side of their puzzles. A level opens once the solver has answered a
few of the one below, and the open levels share the time equally. So a slow solver is tested on what
it can do, a fast one meets hard formulas, and small ones, which reduce best, never stop coming.

All of it runs in a worker, so that nothing that the solver starts can outlive us.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from tempter.checking.formulas import making
from tempter.checking.formulas.asking import Failure, Outcome, Reply, ask
from tempter.checking.formulas.formula import Formula, Solved, solve
from tempter.checking.formulas.reducing import reduced
from tempter.checking.kind import AnyKind
from tempter.puzzles.errors import InputError
from tempter.solvers import worker
from tempter.solvers.base import AnySolver
from tempter.solvers.engines.dimacs import NoModel, SatProgram, Unreadable, largest_variable
from tempter.solvers.engines.sat import Sat
from tempter.solvers.engines.sat_backends import find_program
from tempter.solvers.interface import Deadline, Limits, Undecided
from tempter.solvers.model_solver import ModelSolver

REDUCING = Limits(20)

_ANSWERS_TO_RISE = 6
_LEAST_SECONDS_FOR_A_FORMULA = 2.0
_SHARE_FOR_A_FORMULA = 0.1
_GREETING = (1, 2), (-1, 2), (-1, -2)
_EDGE_CASES = ((1,),), ((1,), (-1,)), ((2, -2), (-3, -3)), ((1, 2), (1, -2), (-1, 2), (-1, -2))


class Round(NamedTuple):
    """One formula that was sent, without the formula."""

    digest: int
    satisfiable: bool
    conflicts: int
    variables: int
    clauses: int
    outcome: Outcome
    seconds: float


@dataclass(frozen=True)
class Findings:
    """What was sent to one solver, up to its first failure."""

    rounds: Sequence[Round]
    failure: Failure | None
    is_stuck: bool
    """Whether it left even a small formula unanswered, for which hardness is no excuse."""


@dataclass(frozen=True)
class Trial:
    """A solver whose engine is a program."""

    solver: str
    program: SatProgram
    limits: Limits

    @classmethod
    def of(cls, solver: AnySolver, limits: Limits) -> "Trial | None":
        """None if its engine is one of ours."""
        engine = solver.engine if isinstance(solver, ModelSolver) else None
        program = find_program(engine.engine) if isinstance(engine, Sat) else None
        return program and cls(solver.name, program, limits)

    def search(
        self,
        kind: AnyKind,
        budget: float,
        seed: int,
        max_side: int | None,
        progress: Callable[[float], None],
    ) -> Findings:
        """Send it formulas of rising hardness until the budget is spent, or it fails."""
        sides = [side for side in making.SIDES if side <= max(max_side or side, making.SIDES[0])]
        return worker.call(partial(self._search, kind, budget, seed, sides), None, progress)

    def on_formula(self, formula: Formula) -> Findings:
        """Send it just this one."""
        return worker.call(partial(self._on_formula, formula))

    def _on_formula(self, formula: Formula, _: worker.Emit) -> Findings:
        if solved := solve(formula, self.limits.start()):
            reply = ask(self.program, solved, self.limits.seconds)
        else:  # With no answer of our own, there is nothing to hold the program's against.
            reply = Reply(Solved(formula, None, 0), Outcome.UNANSWERED, "", 0.0)
        return Findings([_round(reply)], self._failure(reply), reply.outcome is Outcome.UNANSWERED)

    def _search(
        self, kind: AnyKind, budget: float, seed: int, sides: Sequence[int], progress: worker.Emit
    ) -> Findings:
        self._require_understood()
        next(making.formulas(kind, sides[0], Random(seed), Limits().start()))  # Loads libraries.
        clock = Limits(budget).start()
        share = max(_LEAST_SECONDS_FOR_A_FORMULA, _SHARE_FOR_A_FORMULA * budget)
        seconds = min(share, self.limits.seconds or share)
        rounds, is_stuck = list[Round](), False
        for level, solved in _schedule(kind, seed, sides, clock, rounds):
            reply = ask(self.program, solved, seconds)
            rounds.append(_round(reply))
            is_stuck |= level == 0 and reply.outcome is Outcome.UNANSWERED
            progress(clock.elapsed)
            if reply.is_failure:
                return Findings(rounds, self._failure(reply), is_stuck)
        return Findings(rounds, None, is_stuck)

    def _require_understood(self) -> None:
        """A solver that answers in a way of its own is not wrong, but cannot be tested."""
        try:
            self.program.solve(_GREETING, self.limits.seconds)
        except (NoModel, Unreadable) as trouble:
            wanted = "It must print 's SATISFIABLE' and 'v' lines, or 's UNSATISFIABLE'"
            raise InputError(f"on a formula of three clauses, {trouble}. {wanted}") from None
        except Undecided:
            return  # The search will meet that too, and show it.

    def _failure(self, reply: Reply) -> Failure | None:
        if not reply.is_failure:
            return None
        smallest = reduced(self.program, reply, REDUCING.start())
        repeats = ask(self.program, smallest.solved, self.limits.seconds).outcome is reply.outcome
        clauses = len(reply.solved.formula)
        return Failure(self.solver, self.program.command, smallest, clauses, repeats)


@dataclass
class _Level:
    formulas: Iterator[Solved]
    answers: int = 0
    seconds: float = 0.0


def _schedule(
    kind: AnyKind, seed: int, sides: Sequence[int], clock: Deadline, rounds: Sequence[Round]
) -> Iterator[tuple[int, Solved]]:
    """Each formula with its level. The caller adds to `rounds` what came of it."""
    for formula in _GREETING, *_EDGE_CASES:
        if clock.remaining > 0 and (solved := solve(formula, clock)):
            yield 0, solved
    levels = [_Level(making.formulas(kind, n, Random(f"{seed}/{n}"), clock)) for n in sides]
    opened = 1
    while True:
        number = min(range(opened), key=lambda each: levels[each].seconds)
        level, began = levels[number], clock.elapsed
        if not (solved := next(level.formulas, None)):
            return
        yield number, solved
        level.seconds += clock.elapsed - began
        level.answers += rounds[-1].outcome is Outcome.RIGHT
        if opened < len(levels) and levels[opened - 1].answers >= _ANSWERS_TO_RISE:
            opened += 1


def _round(reply: Reply) -> Round:
    solved, formula = reply.solved, reply.solved.formula
    size = largest_variable(formula), len(formula)
    satisfiable = solved.model is not None
    return Round(hash(formula), satisfiable, solved.conflicts, *size, reply.outcome, reply.seconds)
