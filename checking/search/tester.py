"""Testing solvers on one case: who is asked, and who is wrong. There is no vote."""

import math
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from tempter.checking.problem import Candidate, Problem, ProblemError
from tempter.checking.search.answers import Answer, Attempt, Probe
from tempter.checking.search.counterexample import Counterexample
from tempter.checking.search.faults import find_faults, find_loss
from tempter.checking.search.runner import Steps
from tempter.checking.search.verifier import Verifier
from tempter.models.variables import ShapeMismatch, align, freeze
from tempter.puzzles.errors import InvalidSolution
from tempter.solvers import registry, run
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.interface import Limits, OutOfTime, Result, Status, Undecided, out_of_time

Code = frozenset[Hashable]
"""The code on which a solver's answers rest: our own modules, and the user's own functions."""

GENERATOR = "the search"
"""Who found a solution that a case was built around."""
_SECONDS_FOR_A_THIRD_OPINION = 2.0
_MOST_REFERENCES = 3
_has_run: set[str] = set()
"""The solvers that have run in this process, and so have loaded their libraries."""


class Outcome(NamedTuple):
    """What came of one case."""

    candidate: Candidate
    verdict: Literal["yes", "no", "unknown", "disputed"]
    answers: Sequence[Answer]
    """Those of the solvers under test."""
    reference: Answer | None
    found: Sequence[Counterexample]
    loss: Counterexample | None
    shares_code: bool
    """Whether one bug could explain why all who answered agree."""
    effort: int


@dataclass(frozen=True)
class Tester:
    """Solvers under test, and those that they are held against."""

    problem: Problem
    solvers: Sequence[AnySolver]
    references: Sequence[AnySolver]
    """Asked in turn until one answers."""
    limits: Limits
    are_chosen: bool = True
    """Whether the user named the solvers, and so wants an answer from each."""
    is_searching: bool = False
    """A search asks a reference only if it needs to, and takes a verified solution as enough."""
    notes_files: bool = False
    """Whether to record what the user's code opens, which slows that code."""
    tiny_limits: Limits | None = None
    code: Mapping[str, Code] = field(default_factory=dict)
    """For each of the user's solvers, what it was seen to run."""
    memory: dict[int, tuple[Verifier, Answer | None]] | None = None
    """If given, it keeps the reference's work on each case, for cases that come again."""

    @property
    def homes(self) -> set[str]:
        """The packages of the user's code, which are none if every solver is ours or a program."""
        return {each.home for each in (*self.solvers, *self.references) if each.home}

    def find_all_references(self) -> list[AnySolver]:
        """Return its own references, and then the problem's."""
        return [*self.references, *self.problem.find_references()]

    def code_of(self, solver: AnySolver) -> Code:
        """Return what a solver of ours declares, or what a user's was seen to run."""
        return self.code.get(solver.name, solver.dependencies)

    def accepts(self, case: Any) -> bool:
        """Return whether every solver that has to answer takes this case."""
        needed = [*self.solvers, *self.references[: len(self.solvers) == 1]]
        return not (self.are_chosen and any(solver.declines(case) for solver in needed))

    def test(self, candidate: Candidate, probe: Probe, steps: Steps) -> Outcome:
        """Put the case to the solvers, and find who is wrong."""
        problem = self.problem
        verifier, trusted, known = self._prepare(candidate, probe, steps)
        needs_its_answer = not problem.is_built_in and problem.defines("reference")
        if needs_its_answer and trusted and trusted.claim is None and not trusted.is_model:
            return Outcome(candidate, "unknown", [], trusted, [], None, False, trusted.effort)
        near_miss = None if known and known[0] is candidate.hint else candidate.hint
        pinned = () if trusted and trusted.cost is not None else known[: probe.pins]
        answers = [
            self._ask(each, candidate, verifier, probe, steps, pinned, near_miss)
            for each in self.solvers
        ]
        codes = [self._code_behind(*each) for each in zip(self.solvers, answers, strict=True)]
        claims = {each.claim for each in answers} - {None}
        has_solution = bool(known) or any(each.solutions for each in answers)
        is_proved = probe.question == "answers" and claims == {True} and has_solution
        if problem.is_built_in and not (self.is_searching and (is_proved or not claims)):
            taken = frozenset().union(*codes)
            if not (trusted and trusted.claim is not None) or taken & self._code_of(trusted):
                trusted = self._ask_references(candidate, verifier, probe, steps, taken)
        steps.rest()
        if known and not (trusted and trusted.claim is not None):
            result = replace(Result.of(candidate.case, known[0]), solver=GENERATOR)
            trusted = Answer(result, True, known)
        every = [*answers, *filter(None, [trusted])]
        found = [
            replace(each, question=probe.question, up_to_symmetry=probe.up_to_symmetry)
            for each in find_faults(problem, candidate, answers, trusted)
        ]
        verdict = "disputed" if found else self._verdict(answers, trusted)
        codes += [self._code_of(trusted)] if trusted else []
        codes = [code for code, each in zip(codes, every, strict=True) if each.claim is not None]
        has_common_code = len(codes) > 1 and bool(frozenset.intersection(*codes))
        shares_code = has_common_code and not (self.is_searching and is_proved)
        loss = None if found else find_loss(candidate, answers, trusted)
        effort = sum(each.effort for each in (*every, verifier.model) if each)
        return Outcome(candidate, verdict, answers, trusted, found, loss, shares_code, effort)

    def _prepare(
        self, candidate: Candidate, probe: Probe, steps: Steps
    ) -> tuple[Verifier, Answer | None, list[Any]]:
        """Return the verifier, the reference's answer if that comes first, and known solutions."""
        problem, hint = self.problem, candidate.hint
        if self.memory is not None and id(candidate) in self.memory:
            verifier, trusted = self.memory[id(candidate)]
        else:
            reference, trusted = next(iter(self.references), None), None
            verifier = Verifier(problem, candidate.case, reference, self.tiny_limits or self.limits)
        known = [hint] if problem.is_built_in and _is_solution(verifier, hint) else []
        if not trusted and (not problem.is_built_in or (probe.pins and not known)):
            trusted = self._ask_references(candidate, verifier, probe, steps, frozenset())
        if trusted and trusted.is_model:
            steps.rest()
            _ = verifier.model  # Built now, so that no solver under test is charged for it.
        if self.memory is not None:
            self.memory[id(candidate)] = verifier, trusted
        if trusted and trusted.claim is True and trusted.is_verified and trusted.solutions:
            if not problem.is_built_in and _is_solution(verifier, hint, like=trusted.solutions[0]):
                known = [hint]
            known += {freeze(each): each for each in trusted.solutions}.values()
        return verifier, trusted, known

    def _ask_references(
        self, candidate: Candidate, verifier: Verifier, probe: Probe, steps: Steps, taken: Code
    ) -> Answer | None:
        """Return the first answer, from those that share none of the `taken` code if possible."""
        varied = 0 if self.problem.is_built_in or probe.pins < 2 else 2 * probe.pins
        probe, answer, effort = probe._replace(pins=0, varied=varied), None, 0
        able = [
            each
            for each in self.references
            if probe.question == "answers" or each.abilities & (Ability.LIST | Ability.COUNT)
        ]
        willing = [each for each in able if each.home or not each.declines(candidate.case)] or able
        willing.sort(key=lambda each: not taken.isdisjoint(each.dependencies))
        for solver in willing[:_MOST_REFERENCES]:
            answer = self._ask(solver, candidate, verifier, probe, steps, is_reference=True)
            answer.effort = effort = effort + answer.effort
            if answer.result.status is Status.ERROR and not self.problem.is_built_in:
                case = self.problem.describe_cases([candidate.case]).strip()
                raise ProblemError(f"the reference failed on {case}: {answer.result.reason}")
            if answer.result.status is not Status.UNKNOWN:
                break
            effort += 0 if math.isinf(self.limits.effort) else 20 * int(self.limits.effort)
        return answer

    def _ask(
        self,
        solver: AnySolver,
        candidate: Candidate,
        verifier: Verifier,
        probe: Probe,
        steps: Steps,
        known: Sequence[Any] = (),
        near_miss: Any = None,
        is_reference: bool = False,
    ) -> Answer:
        limits = self.limits
        if self.tiny_limits and self.problem.is_tiny(candidate):
            limits = self.tiny_limits
        elif self.tiny_limits and solver.name not in _has_run:  # It may yet have to load libraries.
            limits = replace(limits, seconds=self.tiny_limits.seconds)
        elif is_reference and len(self.solvers) > 1 and self.problem.is_built_in:
            brief = min(limits.start().remaining, _SECONDS_FOR_A_THIRD_OPINION)
            limits = replace(limits, seconds=brief)
        _has_run.add(solver.name)
        is_trusted = self.problem.is_built_in and not solver.home
        if is_trusted and run.runs_here(solver, candidate.case, limits):
            steps.rest()
            seconds = None
        else:  # Pins and the checks of its solutions have time of their own.
            seconds = limits.start().remaining * (3 if probe.pins or probe.varied else 1)
        answer = steps.run(
            lambda: Attempt(
                solver, candidate, verifier, limits, probe, known, near_miss, is_reference
            ).run(),
            seconds,
        )
        if isinstance(answer, Answer):
            return answer
        spent = (limits.seconds or 0) if isinstance(answer, OutOfTime) else 0
        failure = out_of_time(spent) if spent else answer
        result = failure.as_result(candidate.case, solver.name, spent)
        return Answer(result, effort=int(spent * 10**6))

    def _code_behind(self, solver: AnySolver, answer: Answer) -> Code:
        """Return the code behind an answer. A solver that delegates rests on the one it chose."""
        name = answer.result.solver
        if name != solver.name:
            answer.result = replace(answer.result, solver=solver.name)
            if not solver.home and name in registry.built_in(self.problem.solver_kind):
                return registry.find(self.problem.solver_kind, name).dependencies
        if not self.problem.is_built_in:
            return frozenset()
        return self.code_of(solver) | answer.trace.dependencies

    def _code_of(self, answer: Answer) -> Code:
        named = (each for each in self.references if each.name == answer.result.solver)
        return next(map(self.code_of, named), frozenset())

    def _verdict(
        self, answers: Sequence[Answer], trusted: Answer | None
    ) -> Literal["yes", "no", "unknown"]:
        """Return the common answer, once another bears it out or, in a search, it is verified."""
        given = [each for each in (*answers, trusted) if each and each.claim is not None]
        if not all(each.is_proved for each in given):
            return "unknown"
        if self.is_searching:
            is_verified = any(
                each.solutions and each.is_verified and each.cost is None for each in given
            )
            is_settled = any(each.claim is not None for each in answers) and (
                is_verified or len(given) > 1
            )
        else:
            is_settled = len(given) >= min(2, len(answers) + bool(trusted)) and all(
                each.claim is not None or (not self.are_chosen and _is_excused(solver, each))
                for solver, each in zip(self.solvers, answers, strict=True)
            )
        return "unknown" if not is_settled else "yes" if given[0].claim else "no"


def _is_excused(solver: AnySolver, answer: Answer) -> bool:
    return answer.result.status is Status.UNSUPPORTED or Ability.GIVE_UP in solver.abilities


def _is_solution(verifier: Verifier, hint: Any, like: Any = None) -> bool:
    """Return whether a hint, which may come from another case, solves this one.

    A user's `verify` need not expect another shape, so the hint must have that of `like`.
    """
    if hint is not None:
        with suppress(InvalidSolution, ProblemError, ShapeMismatch, Undecided):
            if like is not None:
                list(align(like, hint))
            return verifier.check(hint).is_verified
    return False
