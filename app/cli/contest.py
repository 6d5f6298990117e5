"""What `crosscheck` and `compare` share: solvers against each other on a source of cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from tempter.checking.campaigns import identity
from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.campaigns.fingerprints import UsersCode, is_file, named_files
from tempter.checking.cases.families import DEFAULT_SIDES, family_cases
from tempter.checking.crosscheck.contest import Crosschecker
from tempter.checking.crosscheck.convening import convene, default_side
from tempter.checking.crosscheck.engines import check_formula, search_engines, trials_for
from tempter.checking.crosscheck.findings import Question
from tempter.checking.crosscheck.guided.search import Search
from tempter.checking.crosscheck.panel import Panel
from tempter.checking.crosscheck.report import Crosscheck
from tempter.checking.formulas.formula import from_dimacs
from tempter.checking.problems.grid import AnyGridProblem
from tempter.checking.problems.lookup import find_problem
from tempter.checking.search.sources import Exhaustive, Generated, Listed, Source
from tempter.cli import campaigns, generating, options
from tempter.cli.console import note, progress
from tempter.files import read_text
from tempter.judge.solver import ProgramSolver, program_solvers
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format
from tempter.puzzles.tiles import TileSet
from tempter.solvers import registry
from tempter.solvers.bridges import bridge_for
from tempter.solvers.interface import Limits
from tempter.solvers.missing import Absent

DEFAULT_LIMITS = Limits(10)

arguments = options.together(
    options.cases_input,
    click.option(
        "--solver",
        "specs",
        multiple=True,
        metavar="NAME",
        help="Repeat it. NAME[:option=value,...], file.py:name, file.mzn, file.lp, or a program."
        "  [default: all]",
    ),
    campaigns.cmd,
    campaigns.sandbox,
    campaigns.input_template,
    generating.arguments,
    options.time_limit(DEFAULT_LIMITS.seconds),
    campaigns.jobs,
    campaigns.cluster,
    campaigns.journal,
    campaigns.out,
    options.as_json,
)


@dataclass(frozen=True)
class Contest:
    """The options that `arguments` gives."""

    kind: str
    file: str | None
    format_name: str | None
    tiles: TileSet | None
    specs: Sequence[str]
    commands: Sequence[str]
    template: str | None
    random: int | None
    seed: int | None
    max_side: int | None
    exhaustive: str | None
    family: str | None
    sizes: Sequence[int] | None
    limits: Limits
    jobs: int | None
    cluster: str | None
    journal: Path | None
    out: Path
    as_json: bool
    question: Question = "answers"
    up_to_symmetry: bool = False
    sandbox: bool | None = None

    def search(self, budget: float) -> Crosscheck:
        """Look for a disagreement for this many seconds."""
        if any((self.file, self.random, self.exhaustive, self.family, self.sizes)):
            raise InputError(
                "--budget makes its own cases: give no FILE, --random, --exhaustive or --family"
            )
        if self.journal or self.cluster:
            raise InputError("--budget is one run in one place: it takes no --cluster or --journal")
        if (self.jobs or 1) > 1:
            note("the search learns from each case in turn, so it uses one process")
        kind, panel = self._convened()
        seed, side = self._announced_seed(), self.max_side or kind.search_side
        with progress("Searching", budget) as advance:
            if trials := trials_for(panel, kind):
                return search_engines(trials, kind, budget, seed, self.max_side, advance)
            return Search(panel, kind, budget, seed, side, self.tiles is None).run(advance)

    def on_formula(self, file: str) -> Crosscheck:
        """Give one DIMACS file to the user's SAT programs."""
        if any((self.random, self.exhaustive, self.family, self.journal, self.cluster)):
            raise InputError("a .cnf file is one case: give no other cases, --cluster or --journal")
        kind, panel = self._convened()
        return check_formula(trials_for(panel, kind), from_dimacs(read_text(file), file))

    def _convened(self, as_given: bool = False) -> tuple[AnyGridProblem, Panel]:
        find_format(self.kind, self.format_name, self.tiles)
        kind, solvers = find_problem(self.kind, self.tiles), self._solvers()
        panel = convene(kind, solvers, self.limits, self.question, self.up_to_symmetry, as_given)
        for solver in panel.solvers:
            if isinstance(solver, Absent):
                note(f"{solver.name}: unsupported: {solver.reason}")
        return kind, panel

    def run(self, measure: bool = False) -> tuple[Crosscheck, Source]:
        """Put the cases to the solvers. To `measure` keeps a row for each solver on each case."""
        kind, panel = self._convened(as_given=measure)
        source = self._source(kind, panel)
        known_as = self._identity(source, measure) if self.journal else {}
        campaign = Campaign(self.jobs or 1, self.cluster, self.journal, self._code(panel))
        with progress("Solving", source.total, "cases") as advance:
            report = Crosschecker(panel, kind, source, measure).run(campaign, known_as, advance)
        return report, source

    def _identity(self, source: Source, measure: bool) -> identity.Identity:
        return identity.of_contest(
            ("compare" if measure else "crosscheck", self.kind, self.question),
            [*self.specs, *self.commands],
            (self.format_name, self.template),
            self.tiles,
            self.up_to_symmetry,
            self.limits.seconds,
            source.identity(),
        )

    def _code(self, panel: Panel) -> UsersCode:
        programs = (each.program for each in panel.solvers if isinstance(each, ProgramSolver))
        helpers = [name for program in programs for name in program.helpers]
        return UsersCode(self.kind, [*self.specs, *self.commands], helpers)

    def _solvers(self) -> list[registry.SolverLike]:
        files = [spec for spec in self.specs if self._is_program(spec)]
        programs = program_solvers(
            find_problem(self.kind, self.tiles),
            files,
            self.commands,
            format=self.format_name,
            template=self.template,
            sandbox=self.sandbox,
            notify=note,
        )
        by_spec = dict(zip([*files, *self.commands], programs, strict=True))
        return [by_spec.get(spec, spec) for spec in (*self.specs, *self.commands)]

    def _is_program(self, spec: str) -> bool:
        is_solver = spec in registry.built_in(self.kind) or bridge_for(spec)
        return not is_solver and is_file(spec)

    def _source(self, kind: AnyGridProblem, panel: Panel) -> Source:
        if sum(map(bool, (self.file, self.random, self.exhaustive, self.family))) > 1:
            raise InputError("give only one of FILE, --random, --exhaustive and --family")
        if self.sizes and not self.family:
            raise InputError("--sizes only means something with --family")
        if self.exhaustive:
            ours = all(self._is_ours(solver.name) for solver in panel.solvers)
            source = Exhaustive.parse(kind, self.exhaustive, skip_symmetric=ours)
            skipped = ", less symmetric copies" if ours else ""
            note(f"running {source.describe()}{skipped}")
            return source
        if self.random:
            side = self.max_side or default_side(kind, self.question)
            kind.check_side(side)
            return Generated(kind, self.random, self._announced_seed(), side, panel.accepts)
        if self.family:
            sides, seed = self.sizes or DEFAULT_SIDES, self._announced_seed()
            return Listed(list(family_cases(kind, self.family, sides, seed)), size=1)
        with options.open_cases(self.kind, self.file, self.format_name, self.tiles) as (_, cases):
            if not (listed := list(cases)):
                raise InputError("the input has no cases")
        return Listed(listed)

    def _is_ours(self, spec: str) -> bool:
        name, settings = registry.split(spec)
        return name in registry.built_in(self.kind) and not named_files([settings])

    def _announced_seed(self) -> int:
        seed = campaigns.chosen_seed(self.seed, self.journal)
        campaigns.announce(seed)
        return seed
