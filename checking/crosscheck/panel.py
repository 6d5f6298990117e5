"""Asking several solvers about one puzzle, and finding who is wrong. There is no vote."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tempter.checking.crosscheck.findings import Disagreement, Fault, Question
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.puzzles.symmetry import canonical
from tempter.solvers import registry, run
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.interface import AnyResult, GaveInvalid, Limits, Result, Status, Undecided

Ancestry = frozenset[Hashable]
"""The code on which a solver's answers rest: our lineages, and the user's own functions."""

MOST_SOLUTIONS = 20_000
_CLAIMS = {Status.FEASIBLE: True, Status.INFEASIBLE: False}
_TIME_FOR_A_WITNESS = 2.0


class Opinion(NamedTuple):
    """What one solver holds about one puzzle."""

    result: AnyResult
    claim: bool | int | frozenset[Solution] | None = None
    """What must be equal between solvers. None, from one that has no answer, equals nothing."""
    ancestry: Ancestry = frozenset()

    @classmethod
    def answering(cls, result: AnyResult, ancestry: Ancestry = frozenset()) -> "Opinion":
        """The opinion that the answer is this result's YES or NO."""
        return cls(result, _CLAIMS.get(result.status), ancestry)


@dataclass(frozen=True)
class Panel:
    """Solvers, and the question on which they have to agree."""

    solvers: Sequence[AnySolver]
    limits: Limits
    question: Question = "answers"
    chosen: bool = True
    """Whether the user named these solvers, and so wants an answer from each."""
    up_to_symmetry: bool = False
    ancestries: Mapping[str, Ancestry] = field(default_factory=dict)
    """For each of the user's solvers, what its code leads to."""
    partner: str | None = None
    """The solver that was added for a lone one to meet."""
    witness: str | None = None
    """The solver that was added because the others share code. It need not answer."""

    def ask(self, puzzle: AnyPuzzle) -> list[Opinion]:
        """Each solver's opinion, in order."""
        return [self.opinion(solver, puzzle) for solver in self.solvers]

    def opinion(self, solver: AnySolver, puzzle: AnyPuzzle) -> Opinion:
        """One solver's answer to the panel's question."""
        limits, ancestry = self.limits, self.ancestry(solver)
        if solver.name == self.witness:
            limits = Limits(min(limits.start().remaining, _TIME_FOR_A_WITNESS))
        if self.question == "answers":
            result = run.solve(solver, puzzle, limits)
            delegate = registry.built_in(puzzle.kind).get(result.solver)
            if delegate and result.solver != solver.name and not solver.home:
                ancestry = self.ancestry(registry.find(puzzle.kind, delegate.name))
            # Tables are by the solver that was asked, `auto` included.
            return Opinion.answering(replace(result, solver=solver.name), ancestry)
        clock = limits.start()
        try:
            claim = self._listed_or_counted(solver, puzzle, limits)
        except Undecided as failure:
            return Opinion(failure.as_result(puzzle, solver.name, clock.elapsed))
        status = Status.FEASIBLE if claim else Status.INFEASIBLE
        result = Result(puzzle, status, None, solver.name, "", 0.0, clock.elapsed)
        return Opinion(result, claim, ancestry)

    def ancestry(self, solver: AnySolver) -> Ancestry:
        """What a solver of ours declares, or what the code of a user's leads to."""
        return self.ancestries.get(solver.name, solver.lineage)

    def accepts(self, puzzle: AnyPuzzle) -> bool:
        """Whether every solver that has to answer takes this puzzle."""
        needed = (each for each in self.solvers if self.chosen and each.name != self.witness)
        return not any(solver.declines(puzzle) for solver in needed)

    def only(self, names: Collection[str | None]) -> "Panel":
        """The same question, for some of the solvers."""
        return replace(self, solvers=[solver for solver in self.solvers if solver.name in names])

    def is_conclusive(self, opinions: Sequence[Opinion]) -> bool:
        """Whether all who should have answered did, and an answer was compared with another."""
        answered = 0
        for solver, (result, claim, _) in zip(self.solvers, opinions, strict=True):
            answered += claim is not None
            excused = result.status is Status.UNSUPPORTED or Ability.GIVE_UP in solver.abilities
            if claim is None and solver.name != self.witness and (self.chosen or not excused):
                return False
        return answered >= min(2, len(self.solvers))

    def disagreements(self, opinions: Sequence[Opinion]) -> list[Disagreement]:
        """Each crash or invalid solution, and any conflict between the claims."""
        results = tuple(opinion.result for opinion in opinions)
        found = [_failure(result) for result in results if result.status is Status.ERROR]
        answered = [opinion for opinion in opinions if opinion.claim is not None]
        if len({opinion.claim for opinion in answered}) > 1:
            things = "classes of solutions" if self.up_to_symmetry else "solutions"
            found.append(_CONFLICTS[self.question](answered, things))
        return [
            replace(
                each, results=results, question=self.question, up_to_symmetry=self.up_to_symmetry
            )
            for each in found
        ]

    def _listed_or_counted(
        self, solver: AnySolver, puzzle: AnyPuzzle, limits: Limits
    ) -> int | frozenset[Solution]:
        if self.question == "counts" and not self.up_to_symmetry:
            return run.count(solver, puzzle, limits)
        listed = list(run.solutions(solver, puzzle, limits, MOST_SOLUTIONS + 1))
        if len(listed) > MOST_SOLUTIONS:
            raise Undecided(f"there are more than {MOST_SOLUTIONS:,} solutions to compare")
        distinct = frozenset(listed)
        if len(distinct) < len(listed):
            raise GaveInvalid.because("it listed one twice")
        if self.up_to_symmetry:
            distinct = frozenset(canonical(puzzle, solution) for solution in distinct)
        return len(distinct) if self.question == "counts" else distinct


def is_inbred(opinions: Sequence[Opinion]) -> bool:
    """Whether all who answered share some code, so that one bug could explain their agreement."""
    ancestries = [opinion.ancestry for opinion in opinions if opinion.claim is not None]
    return len(ancestries) > 1 and bool(frozenset.intersection(*ancestries))


def _failure(result: AnyResult) -> Disagreement:
    fault = Fault.INVALID_SOLUTION if isinstance(result.cause, GaveInvalid) else Fault.CRASH
    return Disagreement(result.puzzle, (result.solver,), f"{result.solver}: {result.reason}", fault)


def _conflicting_answers(opinions: Sequence[Opinion], _: str) -> Disagreement:
    """One verified solution outweighs any number of NOs. A bare YES does not."""
    yes = [opinion.result for opinion in opinions if opinion.claim]
    no = [opinion.result for opinion in opinions if not opinion.claim]
    finder = next((result for result in yes if result.solution is not None), None)
    said_yes, said_no = (tuple(result.solver for result in each) for each in (yes, no))
    if finder is None:
        message = f"YES from {', '.join(said_yes)} with nothing to verify, but NO from "
        return Disagreement(no[0].puzzle, said_yes, message + ", ".join(said_no), Fault.WRONG_YES)
    message = (
        f"NO from {', '.join(said_no)}, but {finder.solver} found a solution, and it is verified"
    )
    return Disagreement(
        finder.puzzle, said_no, message, Fault.WRONG_NO, finder.solution, finder.solver
    )


def _conflicting_solutions(opinions: Sequence[Opinion], things: str) -> Disagreement:
    """Every listed solution is verified, so whoever lacks one is wrong."""
    sets = {result.solver: claim for result, claim, _ in opinions if isinstance(claim, frozenset)}
    every = frozenset[Solution]().union(*sets.values())
    lacking = {name: every - own for name, own in sets.items() if own != every}
    message = "; ".join(
        f"{name} misses {len(lost):,} of {len(every):,} verified {things}"
        for name, lost in lacking.items()
    )
    missed = min(next(iter(lacking.values())), key=lambda solution: sorted(map(str, solution)))
    finder = next(name for name, own in sets.items() if missed in own)
    puzzle = opinions[0].result.puzzle
    return Disagreement(puzzle, tuple(lacking), message, Fault.MISSED_SOLUTION, missed, finder)


def _conflicting_counts(opinions: Sequence[Opinion], _: str) -> Disagreement:
    """A count proves nothing, so all who gave one are suspects."""
    counts = {result.solver: claim for result, claim, _ in opinions}
    message = ", ".join(f"{name} counts {count}" for name, count in counts.items())
    return Disagreement(opinions[0].result.puzzle, tuple(counts), message, Fault.WRONG_COUNT)


_CONFLICTS = {
    "answers": _conflicting_answers,
    "solutions": _conflicting_solutions,
    "counts": _conflicting_counts,
}
