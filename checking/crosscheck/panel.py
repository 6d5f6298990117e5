"""Asking several solvers about one puzzle, and finding who is wrong. There is no vote."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from tempter.checking.kind import AnyKind
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import registry, run
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.interface import (
    AnyResult,
    GaveInvalid,
    Limits,
    Result,
    Status,
    Undecided,
)
from tempter.solvers.registry import SolverLike

Question = Literal["answers", "solutions", "counts"]

MOST_SOLUTIONS = 20_000
_SIDE_FOR_LISTING = 4
_ABLE = {"solutions": Ability.LIST, "counts": Ability.LIST | Ability.COUNT}


class Opinion(NamedTuple):
    result: AnyResult
    claim: Hashable = None
    """What must be equal between solvers. None, from one that has no answer, equals nothing."""


@dataclass(frozen=True)
class Disagreement:
    """A puzzle on which the `suspects` are wrong, or crashed."""

    puzzle: AnyPuzzle
    suspects: tuple[str, ...]
    message: str
    solution: Any = None
    """A verified solution that shows it, if there is one."""
    crash: bool = False
    results: tuple[AnyResult, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Panel:
    solvers: Sequence[AnySolver]
    limits: Limits
    question: Question = "answers"
    chosen: bool = True
    """Whether the user named these solvers, and so wants an answer from each."""

    def ask(self, puzzle: AnyPuzzle) -> list[Opinion]:
        opinion = _OPINIONS[self.question]
        return [opinion(solver, puzzle, self.limits) for solver in self.solvers]

    def accepts(self, puzzle: AnyPuzzle) -> bool:
        return not self.chosen or not any(solver.declines(puzzle) for solver in self.solvers)

    def only(self, names: Collection[str]) -> "Panel":
        return replace(self, solvers=[solver for solver in self.solvers if solver.name in names])

    def is_conclusive(self, opinions: Sequence[Opinion]) -> bool:
        """Whether all who should have answered did, and an answer was compared with another."""
        answered = 0
        for solver, (result, claim) in zip(self.solvers, opinions, strict=True):
            answered += claim is not None
            excused = result.status is Status.UNSUPPORTED or Ability.GIVE_UP in solver.abilities
            if claim is None and (self.chosen or not excused):
                return False
        return answered >= min(2, len(self.solvers))

    def disagreements(self, opinions: Sequence[Opinion]) -> list[Disagreement]:
        results = tuple(result for result, _ in opinions)
        found = [_failure(result) for result in results if result.status is Status.ERROR]
        answered = [opinion for opinion in opinions if opinion.claim is not None]
        if len({opinion.claim for opinion in answered}) > 1:
            found.append(_CONFLICTS[self.question](answered))
        return [replace(each, results=results) for each in found]


def convene(
    kind: AnyKind,
    given: Sequence[SolverLike],
    limits: Limits,
    question: Question = "answers",
    may_be_alone: bool = False,
) -> Panel:
    """With no solver given, all that apply. A lone one is checked against the reference."""
    if not given:
        names = (name for name in registry.names(kind.name) if name != registry.AUTO)
        every = (registry.find(kind.name, name) for name in names)
        able = [each for each in every if question == "answers" or each.abilities & _ABLE[question]]
        return Panel(able, limits, question, chosen=False)
    solvers = [registry.find(kind.name, each) for each in given]
    if len(solvers) == 1 and not may_be_alone:
        uses_reference = solvers[0].name.startswith(("backtrack", registry.AUTO))
        solvers.append(registry.find(kind.name, "sat" if uses_reference else "backtrack"))
    names_given = [each.name for each in solvers]
    if twice := [name for name in names_given if names_given.count(name) > 1]:
        raise InputError(f"two solvers are called {twice[0]}: each needs a name of its own")
    return Panel(solvers, limits, question)


def default_side(kind: AnyKind, question: Question) -> int:
    """Listing every solution is only quick on small puzzles."""
    return kind.default_side if question == "answers" else _SIDE_FOR_LISTING


def _answer(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits) -> Opinion:
    result = run.solve(solver, puzzle, limits)
    if result.solver != solver.name:  # Tables are by the solver that was asked, `auto` included.
        result = replace(result, solver=solver.name)
    return Opinion(result, _CLAIMS.get(result.status))


def _solution_set(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits) -> frozenset[Any]:
    listed = list(run.solutions(solver, puzzle, limits, MOST_SOLUTIONS + 1))
    if len(listed) > MOST_SOLUTIONS:
        raise Undecided(f"there are more than {MOST_SOLUTIONS:,} solutions to compare")
    distinct = frozenset(listed)
    if len(distinct) < len(listed):
        raise GaveInvalid.because("it listed one twice")
    return distinct


Asker = Callable[[AnySolver, AnyPuzzle, Limits], Any]


def _as_opinion(ask: Asker) -> Asker:
    def opinion(solver: AnySolver, puzzle: AnyPuzzle, limits: Limits) -> Opinion:
        clock = limits.start()
        try:
            claim = ask(solver, puzzle, limits)
        except Undecided as failure:
            return Opinion(failure.as_result(puzzle, solver.name, clock.elapsed))
        status = Status.FEASIBLE if claim else Status.INFEASIBLE
        return Opinion(Result(puzzle, status, None, solver.name, "", 0.0, clock.elapsed), claim)

    return opinion


def _failure(result: AnyResult) -> Disagreement:
    crash = not isinstance(result.cause, GaveInvalid)
    message = f"{result.solver}: {result.reason}"
    return Disagreement(result.puzzle, (result.solver,), message, crash=crash)


def _conflicting_answers(opinions: Sequence[Opinion]) -> Disagreement:
    yes = [result for result, claim in opinions if claim]
    no = [result for result, claim in opinions if not claim]
    witness = next((result for result in yes if result.solution is not None), None)
    if witness is None:
        message = f"YES from {_names(yes)} with nothing to verify, but NO from {_names(no)}"
        return Disagreement(no[0].puzzle, tuple(result.solver for result in yes), message)
    message = f"NO from {_names(no)}, but {witness.solver} found a solution, and it is verified"
    return Disagreement(witness.puzzle, tuple(r.solver for r in no), message, witness.solution)


def _conflicting_solutions(opinions: Sequence[Opinion]) -> Disagreement:
    sets: list[Any] = [claim for _, claim in opinions]
    every = frozenset().union(*sets)
    short = [(result, own) for (result, _), own in zip(opinions, sets, strict=True) if own != every]
    message = "; ".join(
        f"{result.solver} misses {len(every - own):,} of {len(every):,} verified solutions"
        for result, own in short
    )
    missed = min(every - short[0][1], key=sorted)
    return Disagreement(short[0][0].puzzle, tuple(r.solver for r, _ in short), message, missed)


def _conflicting_counts(opinions: Sequence[Opinion]) -> Disagreement:
    """A count proves nothing, so all who gave one are suspects."""
    message = ", ".join(f"{result.solver} counts {claim}" for result, claim in opinions)
    return Disagreement(opinions[0].result.puzzle, tuple(r.solver for r, _ in opinions), message)


def _names(results: Sequence[AnyResult]) -> str:
    return ", ".join(result.solver for result in results)


_CLAIMS = {Status.FEASIBLE: True, Status.INFEASIBLE: False}
_OPINIONS: dict[Question, Asker] = {
    "answers": _answer,
    "solutions": _as_opinion(_solution_set),
    "counts": _as_opinion(run.count),
}
_CONFLICTS = {
    "answers": _conflicting_answers,
    "solutions": _conflicting_solutions,
    "counts": _conflicting_counts,
}
