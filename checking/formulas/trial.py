"""Putting somebody's SAT solver on trial, for a budget of time.

Formulas come from ladders, whose levels are harder and harder. A level opens once the solver has
answered a few formulas of the one below, and the open levels share the time equally. So a slow
solver is tested on what it can do, a fast one meets hard formulas, and small ones, which reduce
best, never stop coming.

All of it runs in a worker, so that nothing that the solver starts can outlive us.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from tempter.checking.formulas.asking import Failure, Outcome, Reply, ask
from tempter.checking.formulas.formula import Formula, Solved, solve
from tempter.checking.formulas.making import SIDES, Maker
from tempter.checking.formulas.reducing import reduced
from tempter.checking.problems.grid import AnyGridProblem
from tempter.puzzles.errors import InputError
from tempter.solvers import worker
from tempter.solvers.base import AnySolver
from tempter.solvers.engines.dimacs import SatProgram, Unreadable, largest_variable
from tempter.solvers.engines.sat import Sat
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
    lacks_model: bool


@dataclass(frozen=True)
class Findings:
    """What was sent to one solver, up to its first failure."""

    rounds: Sequence[Round]
    failure: Failure | None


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
        program = engine.find_program() if isinstance(engine, Sat) else None
        return cls(solver.name, program, limits) if program else None

    def search(
        self,
        kind: AnyGridProblem,
        budget: float,
        seed: int,
        max_side: int | None,
        progress: Callable[[float], None],
    ) -> Findings:
        """Send it formulas of rising hardness until the budget is spent, or it fails."""
        sides = [side for side in SIDES if side <= (max_side or side)] or SIDES[:1]
        return worker.call(partial(self._search, kind, budget, seed, sides), None, progress)

    def on_formula(self, formula: Formula) -> Findings:
        """Send it just this one."""
        return worker.call(partial(self._on_formula, formula))

    def _on_formula(self, formula: Formula, _: worker.Emit) -> Findings:
        if solved := solve(formula, self.limits.start()):
            reply = ask(self.program, solved, self.limits.seconds)
        else:  # With no answer of our own, there is nothing to hold the program's against.
            reply = Reply(Solved(formula, None, 0), Outcome.UNANSWERED, "", 0.0)
        return Findings([_round(reply)], self._failure(reply))

    def _search(
        self,
        kind: AnyGridProblem,
        budget: float,
        seed: int,
        sides: Sequence[int],
        progress: worker.Emit,
    ) -> Findings:
        self._require_understood()
        # Libraries are loaded, and compiled on their first use, before the clock starts.
        next(Maker(kind, sides[0], Random(seed), Limits().start()).from_puzzles())
        clock = Limits(budget).start()
        share = max(_LEAST_SECONDS_FOR_A_FORMULA, _SHARE_FOR_A_FORMULA * budget)
        seconds = min(share, self.limits.seconds or share)
        rounds: list[Round] = []
        for solved in _schedule(kind, seed, sides, clock, rounds):
            reply = ask(self.program, solved, seconds)
            rounds.append(_round(reply))
            progress(clock.elapsed)
            if reply.is_failure:
                return Findings(rounds, self._failure(reply))
        return Findings(rounds, None)

    def _require_understood(self) -> None:
        """A solver that answers in a way of its own is not wrong, but cannot be tested."""
        try:
            self.program.solve(_GREETING, self.limits.seconds)
        except Unreadable as trouble:
            wanted = "It must print 's SATISFIABLE' and 'v' lines, or 's UNSATISFIABLE'"
            raise InputError(f"on a formula of three clauses, {trouble}. {wanted}") from None
        except Undecided:
            return  # The search will meet that too, and show it.

    def _failure(self, reply: Reply) -> Failure | None:
        if not reply.is_failure:
            return None
        smallest = reduced(self.program, reply, REDUCING.start())
        again = (ask(self.program, smallest.solved, self.limits.seconds) for _ in range(3))
        repeats = all(each.outcome is reply.outcome for each in again)
        clauses = len(reply.solved.formula)
        return Failure(self.solver, self.program.command, smallest, clauses, repeats)


@dataclass
class _Level:
    formulas: Iterator[Solved]
    above: Iterator[Iterator[Solved]]
    """The formulas of each level that is still to open."""
    answers: int = 0
    seconds: float = 0.0


def _schedule(
    kind: AnyGridProblem, seed: int, sides: Sequence[int], clock: Deadline, rounds: Sequence[Round]
) -> Iterator[Solved]:
    """The formulas to send. The caller adds to `rounds` what came of each."""
    yield from filter(None, (solve(each, Limits().start()) for each in (_GREETING, *_EDGE_CASES)))
    makers = partial(_makers, kind, seed, sides, clock)
    ladders = map(Maker.at_random, makers()), map(Maker.from_puzzles, makers())
    opened = [_Level(next(ladder), ladder) for ladder in ladders]
    while True:
        level, began = min(opened, key=lambda each: each.seconds), clock.elapsed
        if not (solved := next(level.formulas, None)):
            return
        yield solved
        level.seconds += clock.elapsed - began
        if rounds[-1].outcome is Outcome.RIGHT:
            level.answers += 1
            if level.answers == _ANSWERS_TO_RISE and (harder := next(level.above, None)):
                opened.append(_Level(harder, level.above))


def _makers(kind: AnyGridProblem, seed: int, sides: Sequence[int], clock: Deadline) -> list[Maker]:
    """Each has its own random numbers, so its formulas do not depend on the solver's speed."""
    return [Maker(kind, side, Random(f"{seed}/{side}"), clock) for side in sides]


def _round(reply: Reply) -> Round:
    formula = reply.solved.formula
    return Round(
        digest=hash(formula),
        satisfiable=reply.solved.model is not None,
        conflicts=reply.solved.conflicts,
        variables=largest_variable(formula),
        clauses=len(formula),
        outcome=reply.outcome,
        seconds=reply.seconds,
        lacks_model=reply.lacks_model,
    )
