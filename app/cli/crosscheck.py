"""`tempter crosscheck`, whose cases and solvers `tempter compare` takes too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from tempter.api import testing
from tempter.checking.campaigns.fingerprints import is_file
from tempter.checking.problems import find_problem, load_problem
from tempter.checking.problems.enumerating import Exhaustive, parse_shape
from tempter.checking.search.report import LOSS, Crosscheck
from tempter.cli import campaigns, disagreements, options, outputs
from tempter.cli.console import Exit, note, progress, say, write_json
from tempter.files import read_text
from tempter.judge.solver import program_solvers
from tempter.puzzles.errors import InputError, unknown_name
from tempter.puzzles.formats import FORMATS, find_format
from tempter.puzzles.tiles import TileSet
from tempter.reports.table import Table
from tempter.solvers import plugins, registry
from tempter.solvers.bridges import bridge_for
from tempter.solvers.interface import Limits

T = TypeVar("T")

_SECONDS = 10
_TOTALS = (
    "cases", "distinct", "yes", "no", "unknown", "disputed", "crashes", "shared", "unverified",
    "notes", "shortfall",
)  # fmt: skip

arguments = options.together(
    click.argument("kind", metavar="maze|board|file.py:Problem"),
    options.file,
    options.format_name,
    options.tiles,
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
    campaigns.generating,
    options.time_limit(_SECONDS),
    campaigns.jobs,
    campaigns.cluster,
    campaigns.journal,
    campaigns.out,
    options.as_json,
)


@click.command("crosscheck", cls=outputs.Writing)
@arguments
@click.option(
    "--max-cases",
    type=options.number,
    metavar="N",
    help="Search this many cases, guided by your code.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, 10**6, min_open=True),
    metavar="SECONDS",
    help="Search for this long.",
)
@click.option("--solutions", is_flag=True, help="Compare whole sets of solutions.")
@click.option("--counts", is_flag=True, help="Compare the numbers of solutions.")
@click.option(
    "--up-to-symmetry",
    is_flag=True,
    help="Compare solutions, taking those that a symmetry exchanges as one.",
)
@click.option(
    "--allow-loss",
    is_flag=True,
    help="The model drops solutions on purpose: judge its answers alone.",
)
def command(
    max_cases: int | None,
    budget: float | None,
    solutions: bool,
    counts: bool,
    up_to_symmetry: bool,
    allow_loss: bool,
    **given: Any,
) -> Exit:
    """Run solvers against each other, shrink a case on which they differ, and name the line.

    Every solution is verified. A solver of yours meets one that shares no code with it.

    \b
    Examples:
      tempter crosscheck maze --budget 10 --solver examples/own_model.py:encode
      tempter crosscheck examples/job_shop.py:JobShop --solver examples/job_shop.py:clever
      tempter crosscheck maze --budget 30 --solver sat:engine=./my_sat_solver
      tempter crosscheck maze --random 200 --seed 1
      tempter crosscheck board examples/regions.in --solver dlx --solver sat --solutions
      tempter crosscheck maze --exhaustive 3x3 --solver sat --jobs 2 --journal run.db
    """
    if solutions and counts:
        raise InputError("--solutions compares the counts too: give only one of the two")
    line = CommandLine(**given)
    asked = {
        "solutions": solutions,
        "counts": counts,
        "up_to_symmetry": up_to_symmetry,
        "allow_loss": allow_loss,
    }
    question = "counts" if counts else "solutions" if solutions else "answers"
    report = line.run(
        testing.crosscheck,
        budget=budget,
        max_cases=max_cases,
        compare=question,
        up_to_symmetry=up_to_symmetry,
        allow_loss=allow_loss,
    )
    replay = None
    if report.reached is not None:
        replay = line.repeat(
            line.kind,
            solver=line.specs,
            cmd=line.commands,
            **options.tile_options(line.tiles),
            max_side=line.max_side,
            **asked,
            max_cases=report.reached,
            seed=line.seed,
        )
        if budget:  # Otherwise the command that was typed repeats it.
            note(f"repeat these very cases with: {replay}")
    if not line.as_json:
        print_summary(report, line.describe_coverage(report))
    presenter = line.presenter(line.as_json, replay)
    found = [presenter.present(each) for each in (*report.disagreements, *report.formulas)]
    lost = [presenter.present(each, LOSS) for each in report.lost]
    if line.as_json:
        lists = {
            "solvers": _table(report).rows,
            "disagreements": found,
            "lost": lost,
            "hardness": report.hardness,
        }
        uncovered = [each._asdict() for each in report.uncovered]
        write_json(
            {name: vars(report)[name] for name in _TOTALS}
            | lists
            | {"uncovered": uncovered, "replay": replay}
        )
    return disagreements.exit_code(report)


@dataclass
class CommandLine(campaigns.Wanted):
    """The options that both commands take."""

    kind: str
    file: str | None
    format_name: str | None
    tiles: TileSet | None
    specs: Sequence[str]
    commands: Sequence[str]
    sandbox: bool | None
    template: str | None
    limits: Limits
    jobs: int | None
    cluster: str | None
    journal: Path | None
    out: Path
    as_json: bool

    def run(self, function: Callable[..., T], **more: Any) -> T:
        """Call a public function with these options."""
        is_search = more.get("budget") or more.get("max_cases")
        is_generated = is_search or self.names_a_source
        if self.file and ".py:" in self.file:
            raise InputError(f"a solver follows its option: write --solver {self.file}")
        if self.file and is_generated:
            raise InputError("give only one of FILE, --random, --exhaustive, --family and a search")
        with plugins.each_file_once():
            solvers = self._find_solvers()
            cases = {"cases": self.kind} if is_generated else self._read_cases()
            if isinstance(cases["cases"], str) and not self.exhaustive:
                self.seed = campaigns.chosen_seed(self.seed, self.journal)
                campaigns.announce(self.seed)
            with progress("Testing", 1) as advance:
                return function(
                    **cases,
                    solvers=solvers,
                    random=self.random,
                    seed=self.seed or 0,
                    max_side=self.max_side,
                    exhaustive=parse_shape(self.exhaustive) if self.exhaustive else None,
                    family=self.family,
                    sizes=self.sizes,
                    tiles=self.tiles,
                    time_limit=self.limits.seconds,
                    jobs=self.jobs,
                    cluster=self.cluster,
                    journal=self.journal,
                    layout=(self.format_name, self.template),
                    notify=note,
                    progress=lambda done, total: advance(done / total),
                    **more,
                )

    def repeat(self, *words: object, **flags: object) -> str:
        """Return a `crosscheck` command with these words and flags, and our way to run solvers."""
        return campaigns.command_line(
            "crosscheck",
            *words,
            **flags,
            format=self.format_name,
            input_template=self.template,
            sandbox=bool(self.sandbox),
            no_sandbox=self.sandbox is False,
            time_limit=None if self.limits.seconds == _SECONDS else self.limits.seconds,
        )

    def presenter(self, quiet: bool, search: str | None = None) -> disagreements.Presenter:
        """Return what saves and shows the findings of this run."""
        return disagreements.Presenter(
            self.kind, self.out, self.commands, self.repeat, quiet, search
        )

    def describe_coverage(self, report: Crosscheck) -> str:
        """Return what an exhaustive run has covered, or nothing for any other."""
        if not self.exhaustive or report.crashes:
            return ""
        source = Exhaustive.parse(find_problem(self.kind, self.tiles), self.exhaustive)
        skipped = source.total - report.cases
        copies = f", {skipped:,} of them as symmetric copies of one that was run" if skipped else ""
        return f"Covered {source.describe()}{copies}."

    def _find_solvers(self) -> list[registry.SolverLike]:
        if self.kind not in FORMATS:
            if ".py:" not in self.kind:
                raise unknown_name("problem", self.kind, [*FORMATS, "file.py:Name"])
            if self.commands or self.format_name or self.template or self.sandbox is not None:
                raise InputError("programs and formats are for the maze and the board")
            return list(self.specs)
        find_format(self.kind, self.format_name, self.tiles)
        ours = registry.built_in(self.kind)
        files = [
            each
            for each in self.specs
            if each not in ours and not bridge_for(each) and is_file(each)
        ]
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

    def _read_cases(self) -> dict[str, Any]:
        """Return the cases in FILE, with the problem that they are of if they do not say so."""
        if self.kind not in FORMATS:
            if not self.file:
                return {"cases": self.kind}
            problem = load_problem(self.kind)
            return {"cases": disagreements.read_saved(self.file, problem), "reference": problem}
        if self.file and self.file.lower().endswith(".cnf"):
            from tempter.checking.problems.formulas import Formulas, from_dimacs

            formulas = Formulas(find_problem(self.kind, self.tiles))
            return {"cases": [from_dimacs(read_text(self.file), self.file)], "reference": formulas}
        with options.open_cases(self.kind, self.file, self.format_name, self.tiles) as (_, cases):
            if not (listed := list(cases)):
                raise InputError("the input has no cases")
        return {"cases": listed}


def print_summary(report: Crosscheck, coverage: str = "") -> None:
    """Print the table of solvers, the totals, and what they mean."""
    from tempter.reports.terminal import print_table

    print_table(_table(report))
    if report.hardness:
        say()
        print_table(Table(report.hardness))
    say(f"\n{report.summary}")
    for line in filter(None, [coverage, *report.conclusions()]):
        say(line)


def _table(report: Crosscheck) -> Table:
    columns = {"yes": "feasible", "no": "infeasible", "unknown": "unknown"}
    columns |= {"declined": "unsupported", "errors": "error"}
    return Table(
        [
            {"solver": name}
            | {column: amounts.get(status, 0) for column, status in columns.items()}
            | {"seconds": round(float(amounts.get("seconds", 0)), 3)}
            for name, amounts in report.solvers.items()
        ]
    )
