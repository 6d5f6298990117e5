"""From the arguments of `crosscheck`, `compare` and `check` to a run of the one loop."""

import math
import os
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, get_args

from tempter.api.cases import Tiles, check_sources, exhaustive_source
from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.campaigns.fingerprints import UsersCode, named_files, noting_files
from tempter.checking.campaigns.journal import Layout, identify_crosscheck
from tempter.checking.problem import Problem
from tempter.checking.problems import find_problem, load_problem, problem_of, sat_testing
from tempter.checking.problems.enumerating import DEFAULT_SIDES, family_cases
from tempter.checking.problems.grid import GridProblem
from tempter.checking.search.answers import EFFORT, Probe
from tempter.checking.search.counterexample import Question
from tempter.checking.search.guided import LOOKAHEAD, Guided
from tempter.checking.search.loop import Progress, run_tests
from tempter.checking.search.report import Crosscheck
from tempter.checking.search.selection import (
    Solvers,
    Survey,
    add_reference,
    find_reference,
    find_solvers,
    survey,
)
from tempter.checking.search.sources import FixedSource, Generated, Listed, Source
from tempter.checking.search.tester import Tester
from tempter.puzzles.board import Board
from tempter.puzzles.errors import (
    InputError,
    check_seconds,
    each_of,
    unknown_name,
    whole_number,
    wrong_argument,
)
from tempter.puzzles.grid import MAX_SIDE, Puzzle
from tempter.puzzles.text import Notify
from tempter.puzzles.tiles import TileSet, as_tile_set
from tempter.solvers import plugins, registry
from tempter.solvers.base import Absent, AnySolver
from tempter.solvers.interface import Limits
from tempter.solvers.registry import SolverLike

Cases = str | Problem | type[Problem] | Puzzle[Any] | Iterable[Any]

RANDOM_CASES = 200
SEARCHED_CASES = 1000
_SEARCHING = Probe(pins=3, varied=2, traces=True)
_ON_RANDOM_CASES = Probe(pins=3, varied=6)
_ON_GIVEN_CASES = Probe(pins=20, varied=40)
"""How hard to look at a model of the user's own problem. A few given cases must show it all."""


class MoreOptions(TypedDict, total=False):
    """The rarer arguments of `crosscheck`. `Run` describes them."""

    family: str | None
    sizes: Iterable[int] | None
    exhaustive: tuple[int, int] | None
    jobs: int | None
    journal: str | Path | None
    cluster: str | None
    layout: Layout
    notify: Notify
    progress: Progress


@dataclass
class Run:
    """One call's arguments. Each is honoured or refused."""

    cases: Cases
    solvers: Solvers | SolverLike = ()
    reference: SolverLike | Problem | None = None
    random: int | None = None
    seed: int = 0
    compare: Question = "answers"
    time_limit: float | None = 10
    budget: float | None = None
    max_cases: int | None = None
    max_side: int | None = None
    tiles: Tiles = None
    up_to_symmetry: bool = False
    allow_loss: bool = False
    _: KW_ONLY
    family: str | None = None
    sizes: Iterable[int] | None = None
    exhaustive: tuple[int, int] | None = None
    jobs: int | None = None
    journal: str | Path | None = None
    cluster: str | None = None
    layout: Layout = (None, None)
    """How the command line read the cases and feeds programs, which a journal must know."""
    notify: Notify | None = None
    """Is told what happens on the way. If nobody is, that goes into the report's notes."""
    progress: Progress = lambda done, total: None
    measures: bool = False
    is_a_test: bool = False
    here: bool = False

    def report(self) -> Crosscheck:
        """Run it."""
        self._check_arguments()
        self._remarks: list[str] = []
        given = _several(self.solvers)
        homes = {"__main__", *plugins.installed_packages()} if self.journal else set()
        with plugins.each_file_once(), noting_files(homes) as opened:
            problem, listed = self._find_problem()
            solvers = find_solvers(problem, given, self._probe(Probe()))
            is_trusted = problem.is_built_in and self.reference in (None, problem)
            reference = None if isinstance(self.reference, Problem) else self.reference
            references = [] if is_trusted else [find_reference(problem, reference, solvers)]
        for solver in (each for each in solvers if isinstance(each, Absent)):
            self._tell(f"{solver.name}: unsupported: {solver.reason}")
        tester = Tester(
            problem, solvers, references, Limits(self.time_limit), are_chosen=bool(given)
        )
        if problem.is_built_in and not isinstance(problem, GridProblem):
            tester = sat_testing.on_formulas(tester, required=True) or tester
        if self._searches(problem, listed):
            report = self._search(tester)
        else:
            report = self._run_fixed(tester, self._find_source(tester, listed), opened)
        return replace(report, notes=[*self._remarks, *report.notes])

    def _check_arguments(self) -> None:
        if self.compare not in get_args(Question):
            raise unknown_name("comparison", str(self.compare), get_args(Question))
        if self.up_to_symmetry and self.compare == "answers":
            self.compare = "solutions"
        self.seed = whole_number("seed", self.seed)
        for name, most in ("random", math.inf), ("max_cases", math.inf), ("jobs", 1024):
            if (value := vars(self)[name]) is not None:
                vars(self)[name] = whole_number(name, value, 1, most)
        if self.max_side is not None:
            self.max_side = whole_number("max_side", self.max_side, 2, MAX_SIDE)
        if self.budget is not None:
            check_seconds("budget", self.budget)
        check_sources(self.random, self.family, self.exhaustive, self.sizes, self.max_side)
        if self.budget or self.max_cases:
            if self._names_a_source or self.measures:
                raise InputError(
                    "a search makes its own cases: give no others, and do not compare by it"
                )
            if self.journal or self.cluster:
                raise InputError("a search is one run in one place: it takes no journal or cluster")

    def _find_problem(self) -> tuple[Problem, list[Any] | None]:
        """Return the problem, and the cases if they are given."""
        cases, reference = self.cases, self.reference
        if isinstance(cases, str) and ".py:" not in cases:
            return find_problem(cases, self._tile_set), None
        if isinstance(cases, str | Problem | type):
            if self.tiles is not None or self.family or self.exhaustive:
                raise InputError(
                    "tiles, families and exhaustive runs are for the maze and the board"
                )
            if not (problem := load_problem(cases)).defines("generate"):
                raise InputError(
                    f"{type(problem).__name__} must define `generate`, or be given cases"
                )
            return self._with_reference(problem), None
        if self._names_a_source or self.budget or self.max_cases or self.max_side:
            raise InputError(
                "the cases are given, so nothing can make them: "
                "to have them made, give 'maze' or 'board', or a Problem"
            )
        given = [cases] if isinstance(cases, Puzzle) else each_of("cases", "a list of cases", cases)
        if not (listed := list[Any](given)):
            raise InputError("cases is empty, so nothing would be tested")
        kinds = {each.kind if isinstance(each, Puzzle) else None for each in listed}
        tiles = self._tile_set
        if tiles and any(not isinstance(each, Board) or each.tiles != tiles for each in listed):
            raise InputError(
                "a board that is given has its own tiles: to have boards made, give 'board'"
            )
        ours = registry.built_in(str(next(iter(kinds))))
        is_ours = isinstance(reference, str) and registry.split(reference)[0] in ours
        if reference is not None and not is_ours:
            if self.journal:
                raise InputError("a journal of your own problem takes only random cases")
            if isinstance(reference, Problem):
                return reference, listed
            return self._with_reference(Problem()), listed
        if len(kinds) != 1 or None in kinds:
            wanted = "a list of mazes or of boards, unless there is a reference"
            raise wrong_argument("cases", wanted, listed)
        return problem_of(listed[0]), listed

    @property
    def _tile_set(self) -> TileSet | None:
        return None if self.tiles is None else as_tile_set(self.tiles)

    @property
    def _names_a_source(self) -> bool:
        return any(each is not None for each in (self.random, self.family, self.exhaustive))

    def _with_reference(self, problem: Problem) -> Problem:
        if self.reference is None:
            return problem
        changed = copy(problem)
        vars(changed)["reference"] = None  # It now has one, which the tester holds.
        return changed

    def _searches(self, problem: Problem, listed: list[Any] | None) -> bool:
        """Return whether to search, which is the default for a test and for a user's problem."""
        is_fixed = listed or self._names_a_source or self.measures or self.journal or self.cluster
        by_default = not is_fixed and (self.is_a_test or not problem.is_built_in)
        return bool(self.budget or self.max_cases or by_default)

    def _probe(self, probe: Probe) -> Probe:
        return probe._replace(question=self.compare, up_to_symmetry=self.up_to_symmetry)

    def _search(self, tester: Tester) -> Crosscheck:
        problem, budget = tester.problem, self.budget or math.inf
        if isinstance(problem, GridProblem):
            adaptable = problem.for_a_search(
                varies_rules=self.tiles is None, suits_functions=self.is_a_test
            )
            on_formulas = sat_testing.on_formulas(tester) if self.compare == "answers" else None
            tester = on_formulas or replace(tester, problem=adaptable)
        # A case that hangs must not take the whole budget.
        limits = Limits(min(self.time_limit or math.inf, max(budget / 10, 2)), EFFORT)
        tester = replace(tester, is_searching=True, limits=limits, tiny_limits=tester.limits)
        jobs = 1 if self.here else min(self.jobs or _count_cores(), LOOKAHEAD)
        tester, notes, _ = self._prepare(tester, None, jobs)
        max_cases = self.max_cases or (math.inf if self.budget else SEARCHED_CASES)
        most = self.max_side or tester.problem.size_limit()
        source = Guided(tester.problem, self.seed, self._probe(_SEARCHING), most, max_cases, budget)
        shrinking = Limits(min(max(budget / 2, 5), 20) if self.budget else 60)
        return self._run(tester, source, Campaign(jobs), notes, shrinking=shrinking)

    def _find_source(self, tester: Tester, listed: list[Any] | None) -> FixedSource:
        problem = tester.problem
        if listed is not None:
            return Listed(problem, listed)
        if isinstance(problem, GridProblem) and self.family:
            cases = family_cases(problem, self.family, self.sizes or DEFAULT_SIDES, self.seed)
            return Listed(problem, list(cases), size=1)
        if isinstance(problem, GridProblem) and self.exhaustive:
            # A fault in the user's code may show in one direction only.
            are_ours = all(
                _is_wholly_ours(problem, each) for each in (*tester.solvers, *tester.references)
            )
            source = exhaustive_source(problem, self.exhaustive, skip_symmetric=are_ours)
            self._tell(f"running {source.describe()}{', less symmetric copies' * are_ours}")
            return source
        side = self.max_side or problem.random_size(lists=self.compare != "answers")
        if isinstance(problem, GridProblem):
            problem.check_side(side)
        return Generated(self.random or RANDOM_CASES, self.seed, side)

    def _run_fixed(self, tester: Tester, source: FixedSource, opened: set[str]) -> Crosscheck:
        problem = tester.problem
        own = _ON_RANDOM_CASES if isinstance(source, Generated) else _ON_GIVEN_CASES
        source.probe = self._probe(Probe() if problem.is_built_in else own)
        source.measures = self.measures
        tester = replace(tester, notes_files=bool(self.journal or self.cluster))
        tester, notes, seen = self._prepare(tester, source, 1)
        campaign = Campaign(self.jobs or 1, self.cluster, notify=self._tell)
        if not (self.journal or self.cluster):
            return self._run(tester, source, campaign, notes)
        names = [each.name for each in tester.solvers] if tester.are_chosen else []
        name = problem.name if isinstance(problem, GridProblem) else type(problem).__name__
        files = [*opened, *seen.files, *(file for each in tester.solvers for file in each.files)]
        if self.journal and not all(map(os.path.exists, seen.sources)):
            raise InputError(
                "a journal needs solvers that are in files, to tell whether they change"
            )
        references = [] if self.reference is None else tester.references
        known_as = identify_crosscheck(
            ("compare" if self.measures else "crosscheck", name, self.compare),
            [*names, *(f"reference {each.name}" for each in references)],
            self.layout,
            self._tile_set,
            self.up_to_symmetry,
            self.time_limit,
            source.identity(),
        )
        journal = Path(self.journal) if self.journal else None
        code = UsersCode(names, [*files, *seen.sources], seen.modules)
        campaign = replace(campaign, journal=journal, code=code)
        return self._run(tester, source, campaign, notes, identity=known_as)

    def _prepare(
        self, tester: Tester, source: FixedSource | None, jobs: int
    ) -> tuple[Tester, list[str], Survey]:
        """See what the user's code is like, and then add references that share none of it."""
        seen = Survey()
        if not source or (tester.homes and (tester.problem.is_built_in or tester.notes_files)):
            seen = survey(tester, source, jobs, self.here)
        tester = replace(tester, code=seen.code, problem=seen.problem or tester.problem)
        notes: list[str] = []
        if tester.problem.is_built_in and not (tester.references or self.measures):
            tester, notes = add_reference(tester)
        return tester, notes, seen

    def _run(
        self, tester: Tester, source: Source, campaign: Campaign, notes: list[str], **options: Any
    ) -> Crosscheck:
        are_formulas = tester.problem.is_built_in and not isinstance(tester.problem, GridProblem)
        source.measures |= are_formulas
        report = run_tests(
            tester,
            source,
            campaign,
            allow_loss=self.allow_loss,
            here=self.here,
            progress=self.progress,
            **options,
        )
        if are_formulas:
            return sat_testing.restate(report)
        found = [sat_testing.add_formula(each, tester) for each in report.disagreements]
        return replace(report, disagreements=found, notes=[*notes, *report.notes])

    def _tell(self, remark: str) -> None:
        (self.notify or self._remarks.append)(remark)


def _several(solvers: Solvers | SolverLike) -> Solvers:
    """Return the solvers as a collection, even if one was given alone."""
    if isinstance(solvers, str) or not isinstance(solvers, Iterable):
        return [solvers]
    return solvers if isinstance(solvers, Mapping) else list(solvers)


def _count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _is_wholly_ours(problem: Problem, solver: AnySolver) -> bool:
    name, settings = registry.split(solver.name)
    return (
        not solver.home
        and name in registry.built_in(problem.solver_kind)
        and not named_files([settings])
    )
