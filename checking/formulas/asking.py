"""Giving one formula to somebody's SAT solver, and judging what it says."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tempter.checking.formulas.formula import REFERENCE, Solved
from tempter.solvers.engines.dimacs import NoModel, SatProgram, as_dimacs
from tempter.solvers.interface import GaveInvalid, Limits, Status, Undecided


class Outcome(Enum):
    """What came of one formula."""

    RIGHT = auto()
    UNANSWERED = auto()
    """It hit a limit, ours or its own. That is no fault."""
    FALSE_UNSAT = auto()
    FALSE_SAT = auto()
    """Only from a solver that prints no model. Any other is caught by its model."""
    BAD_MODEL = auto()
    CRASH = auto()


@dataclass(frozen=True)
class Reply:
    """A solver's outcome on a formula, and for any but RIGHT, the reason in words."""

    solved: Solved
    outcome: Outcome
    message: str
    seconds: float
    lacks_model: bool = False

    @property
    def is_failure(self) -> bool:
        """Whether the solver is at fault."""
        return self.outcome not in (Outcome.RIGHT, Outcome.UNANSWERED)


@dataclass(frozen=True)
class Failure:
    """A formula on which a SAT program is wrong, or crashes."""

    solver: str
    command: Sequence[str]
    reply: Reply
    """To the reduced formula."""
    clauses_at_first: int
    repeats: bool
    """Whether it failed each time, when it was given that formula a few times more."""

    @property
    def message(self) -> str:
        """What it did wrong."""
        return self.reply.message + ("" if self.repeats else " (it does not happen every time)")

    def __str__(self) -> str:
        return f"{self.message}\n{as_dimacs(self.reply.solved.formula)}"


def ask(program: SatProgram, solved: Solved, seconds: float | None) -> Reply:
    """Run it, and hold its model against the clauses, or its bare verdict against ours."""
    clock = Limits(seconds).start()
    outcome, message = Outcome.RIGHT, ""
    try:
        if program.solve(solved.formula, seconds) is None and solved.model is not None:
            outcome = Outcome.FALSE_UNSAT
            message = f"{program.name} said UNSATISFIABLE, but the formula has a model"
    except NoModel:
        if solved.model is None:
            outcome = Outcome.FALSE_SAT
            message = f"{program.name} said SATISFIABLE, but {REFERENCE} refutes the formula"
        return Reply(solved, outcome, message, clock.elapsed, lacks_model=True)
    except GaveInvalid as fault:
        outcome, message = Outcome.BAD_MODEL, str(fault)
    except Undecided as failure:
        outcome = Outcome.CRASH if failure.status is Status.ERROR else Outcome.UNANSWERED
        message = str(failure)
    return Reply(solved, outcome, message, clock.elapsed)
