"""One case of a guided search: watch the solvers answer it, and hold that against a referee."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from tempter.checking.breeding import AnyCandidate, Candidate
from tempter.checking.crosscheck.findings import Disagreement
from tempter.checking.crosscheck.observing import Observation, Observed
from tempter.checking.crosscheck.panel import Ancestry, Opinion, Panel
from tempter.checking.problems.grid import AnyGridProblem
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import registry, run
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import Limits, Result

_FOR_A_REFEREE = Limits(0.1)


@dataclass(frozen=True)
class Hearing:
    """What the solvers made of one case."""

    candidate: AnyCandidate
    observations: list[Observation]
    opinions: list[Opinion]
    """Theirs, and then the referee's if they did not settle the case with a solution."""

    @property
    def answer(self) -> bool | None:
        """What they answered, if a verified solution or a second solver bears that out."""
        claims = [each.claim for each in self.opinions if each.claim is not None]
        is_proved = any(each.solution is not None for each in self.observations)
        is_borne_out = is_proved or len(claims) > 1 or self.candidate.solution is not None
        has_answered = any(each.answer != "UNKNOWN" for each in self.observations)
        return bool(claims[0]) if has_answered and is_borne_out else None

    @property
    def refusers(self) -> list[str]:
        """The models that did not take the case's known solution."""
        return [each.solver for each in self.observations if each.admits is False]


@dataclass(frozen=True)
class Court:
    """The solvers under test, and the quick ones of ours that referee them."""

    panel: Panel
    kind: AnyGridProblem
    here: bool
    """Whether the user's code runs in this process."""

    def with_a_solution(self, candidate: AnyCandidate) -> AnyCandidate:
        """The breeder's own, if the verifier takes it, or else a referee's, if there is one."""
        puzzle = candidate.puzzle
        if candidate.solution is not None:
            with suppress(InvalidSolution):
                puzzle.verify(candidate.solution)
                return candidate
        return Candidate(puzzle, _ruling(self._referees(frozenset())[0], puzzle).result.solution)

    def hear(self, candidate: AnyCandidate, limits: Limits, thorough: bool = True) -> Hearing:
        """Without `thorough`, a model that takes the known solution is not solved freely."""
        puzzle, known, panel = candidate.puzzle, candidate.solution, self.panel
        seen = [
            Observed(solver, self.kind, known, thorough, self.here).observe(puzzle, limits)
            for solver in panel.solvers
        ]
        opinions = [
            Opinion.answering(each, panel.ancestry(solver) | each.trace.lineage)
            for solver, each in zip(panel.solvers, seen, strict=True)
        ]
        claims = {opinion.claim for opinion in opinions} - {None}
        is_proved = known is not None or any(each.solution is not None for each in seen)
        if claims and not (claims == {True} and is_proved):
            taken = frozenset().union(*(opinion.ancestry for opinion in opinions))
            opinions.append(self._refereed(candidate, taken))
        return Hearing(candidate, seen, opinions)

    def disagreement(self, hearing: Hearing) -> Disagreement | None:
        """The first thing that is wrong, if anything is."""
        found = replace(self.panel, question="answers").disagreements(hearing.opinions)
        return found[0] if found else None

    def trial_of(self, found: Disagreement) -> Panel:
        """A panel on which to shrink it: the suspects, and the referee that is least akin."""
        suspects = self.panel.only(found.suspects).solvers
        taken = frozenset().union(*map(self.panel.ancestry, suspects))
        others = (each for each in self._referees(taken) if each.name not in found.suspects)
        if self.here:
            suspects = [Observed(each, self.kind, here=True) for each in suspects]
        return replace(self.panel, solvers=[*suspects, next(others)], question="answers")

    def _refereed(self, candidate: AnyCandidate, taken: Ancestry) -> Opinion:
        puzzle = candidate.puzzle
        for referee in self._referees(taken):
            ruling = _ruling(referee, puzzle)
            if ruling.claim is not None:
                break
            if candidate.solution is not None:
                built = replace(Result.of(puzzle, candidate.solution), solver="the search")
                return Opinion.answering(built)
        return ruling

    def _referees(self, taken: Ancestry) -> list[AnySolver]:
        """Those that share no code with the solvers come first."""
        every = [registry.find(self.kind.name, name) for name in self.kind.referees]
        return sorted(every, key=lambda referee: not taken.isdisjoint(referee.lineage))


@lru_cache(maxsize=4)  # The same is asked for a solution, and then for a second opinion.
def _ruling(referee: AnySolver, puzzle: AnyPuzzle) -> Opinion:
    return Opinion.answering(run.solve(referee, puzzle, _FOR_A_REFEREE), referee.lineage)
