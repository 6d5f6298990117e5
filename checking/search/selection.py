"""Choosing the solvers of a run, so that a user's solver meets one that shares no code with it."""

import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count, islice
from random import Random
from typing import Any

from tempter.checking.campaigns.fingerprints import noting_files
from tempter.checking.problem import Candidate, Problem, ProblemError
from tempter.checking.search.answers import EFFORT, Answer, Probe
from tempter.checking.search.runner import Runner, Steps, users_modules
from tempter.checking.search.sources import FixedSource
from tempter.checking.search.tester import Code, Tester
from tempter.puzzles.errors import InputError
from tempter.solvers import registry
from tempter.solvers.base import Ability, AnySolver, BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.interface import AnyResult, Limits, OutOfTime, Result
from tempter.solvers.registry import SolverLike

Solvers = Sequence[SolverLike] | Mapping[str, SolverLike]
"""Several solvers, under their own names or under chosen ones."""

_CASES_TO_SURVEY = 3


def find_solvers(problem: Problem, given: Solvers, probe: Probe) -> list[AnySolver]:
    """Return these solvers, each under a name of its own. With none given, all that apply."""
    kind = problem.solver_kind
    if isinstance(given, Mapping) and given:
        return [rename(registry.find(kind, each), str(name)) for name, each in given.items()]
    if not given:
        if not problem.is_built_in:
            raise InputError("give at least one solver to test")
        counts_will_do = probe.question == "counts" and not probe.up_to_symmetry
        needed = Ability.LIST | Ability.COUNT if counts_will_do else Ability.LIST
        every = (
            registry.find(kind, name) for name in registry.names(kind) if name != registry.AUTO
        )
        return [each for each in every if probe.question == "answers" or each.abilities & needed]
    # Two functions may share their name by chance, but one name that is typed twice is a slip.
    typed = [each for each in given if isinstance(each, str)]
    if twice := [name for name in typed if typed.count(name) > 1]:
        raise InputError(f"two solvers are called {twice[0]}: each needs a name of its own")
    solvers, taken = [], set(typed)
    for each in given:
        solver = registry.find(kind, each)
        solvers.append(
            solver if isinstance(each, str) else rename(solver, _unused(solver.name, taken))
        )
        taken.add(solvers[-1].name)
    return solvers


def find_reference(
    problem: Problem, given: SolverLike | None, solvers: Sequence[AnySolver]
) -> AnySolver:
    """Return the reference that is given, or else the one that a user's problem defines."""
    reference: AnySolver
    if given is not None or problem.defines("reference"):
        reference = registry.find(
            problem.solver_kind, problem.reference if given is None else given
        )
    elif problem.defines("verify") and problem.defines("solutions"):
        reference = _Listing(problem)
    else:
        name = type(problem).__name__
        raise ProblemError(f"{name} must define `reference`, or both `verify` and `solutions`")
    if reference.words and not problem.is_built_in and any(each.words for each in solvers):
        from tempter.solvers.bridges.minizinc_problem import share_variables

        share_variables([reference, *solvers])
    taken = {each.name for each in solvers}
    return rename(
        reference, _unused("reference" if reference.name in taken else reference.name, taken)
    )


def rename(solver: AnySolver, name: str) -> AnySolver:
    """Return a copy under this name. A built-in solver is shared, so it must keep its own."""
    renamed = copy(solver)
    vars(renamed)["name"] = name  # Even if it is frozen.
    return renamed


def _unused(name: str, taken: set[str]) -> str:
    numbered = (f"{name} #{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


class _Listing(BaseSolver[Any, Any]):
    """A problem's own `solutions`, as its reference."""

    name = "reference"
    abilities = Ability.LIST

    def __init__(self, problem: Problem) -> None:
        self._problem, self.home = problem, type(problem).__module__.partition(".")[0]

    def declines(self, puzzle: Any) -> None:
        return None

    def solutions(self, puzzle: Any, limits: Limits) -> Iterator[Any]:
        return map(deepcopy, self._problem.solutions(puzzle))  # It may yield one list many times.

    def solve(self, puzzle: Any, limits: Limits) -> AnyResult:
        return Result.of(puzzle, next(self.solutions(puzzle, limits), None))


@dataclass(frozen=True)
class Survey:
    """What the solvers were seen to do on a few first cases."""

    code: Mapping[str, Code] = field(default_factory=dict)
    problem: Problem | None = None
    """A built-in problem, with its rules varied as far as the solvers read them."""
    modules: Mapping[str, str | None] = field(default_factory=dict)
    """Those that their code imports: each with its file, or None if it is a library."""
    files: Set[str] = frozenset()
    """Those that they opened."""
    sources: Set[str] = frozenset()
    """Those whose code ran."""


def survey(tester: Tester, source: FixedSource | None, jobs: int, here: bool) -> Survey:
    """Trace the solvers on the source's first cases, or on the search's. Each worker warms up."""
    tester = replace(tester, limits=replace(tester.tiny_limits or tester.limits, effort=EFFORT))
    runner, batch = Runner(tester, here), partial(_survey, source and next(source.shards(), None))
    with ThreadPoolExecutor(jobs) as threads:
        for _ in range(jobs - 1):
            threads.submit(runner.run, batch)
        return runner.run(batch)


def _survey(shard: Any, tester: Tester, steps: Steps) -> Survey:
    problem, answers = tester.problem, list[Answer]()

    def answer(case: Any) -> Sequence[Answer]:
        candidate = case if isinstance(case, Candidate) else Candidate(case)
        if any(isinstance(each.result.cause, OutOfTime) for each in answers):
            return []
        outcome = tester.test(candidate, Probe(traces=True), steps)
        answers.extend([*outcome.answers, *filter(None, [outcome.reference])])
        return outcome.answers

    with noting_files(tester.homes if tester.notes_files else ()) as files:
        cases = shard.cases(tester) if shard else problem.survey_candidates(Random(0))
        for case in islice(cases, _CASES_TO_SURVEY):
            answer(case)
        words = {word for each in answers for word in each.trace.words}.union(
            *(each.words for each in tester.solvers)
        )
        adapted = (
            None
            if shard or not problem.is_built_in
            else problem.adapt_to(
                lambda case: [each.result for each in answer(case)],
                words,
                any(each.is_model for each in answers),
            )
        )
    code = {
        solver.name: frozenset().union(
            *(each.trace.dependencies for each in answers if each.result.solver == solver.name)
        )
        for solver in tester.solvers
        if solver.home
    }
    sources = {line.file for each in answers for line in each.trace.lines}
    return Survey(
        code, adapted, dict.fromkeys(words & sys.modules.keys()) | users_modules(), files, sources
    )


def add_reference(tester: Tester) -> tuple[Tester, list[str]]:
    """Return the tester with our references, and a note if its solvers share code.

    A search asks them in turn. On given cases a lone solver meets one, and so do solvers that
    share code if one of them is the user's.
    """
    names, solvers = [each.name for each in tester.solvers], tester.solvers
    taken = frozenset().union(*map(tester.code_of, solvers))
    shared = frozenset.intersection(*map(tester.code_of, solvers))
    notes = []
    if len(solvers) > 1 and tester.code and shared and tester.are_chosen:
        ours = sorted(each.name.lower().replace("_", " ") for each in Dependency if each in shared)
        what = f"tempter's {' and '.join(ours)}" if ours else "functions of yours"
        notes.append(
            f"{' and '.join(names)} share code ({what}), so an independent solver joins them."
        )
    # Each is loaded as it is reached, and most are slow to load.
    others: Iterator[AnySolver] = (
        each
        for is_independent in (True, False)
        for each in tester.problem.find_references()
        if each.name not in names and taken.isdisjoint(each.dependencies) is is_independent
    )
    if not tester.is_searching:
        listers = (each for each in others if Ability.LIST in each.abilities)
        others = islice(listers, bool(notes) or len(solvers) == 1)
    return replace(tester, references=list(others)), notes
