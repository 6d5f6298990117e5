"""`tempter check`."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from tempter.checking.campaigns import identity
from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.campaigns.fingerprints import UsersCode
from tempter.checking.problems.lookup import find_problem
from tempter.cli import campaigns, options, outputs, suites
from tempter.cli.console import Exit, note, progress
from tempter.cli.gradebook import Gradebook
from tempter.judge.checker import Checker
from tempter.judge.execution.program import Program, confine
from tempter.judge.execution.submissions import find_programs
from tempter.judge.grading import Grader
from tempter.judge.plans import plan_for
from tempter.judge.report import Remedy, Report, Statement
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import TileSet

_EXISTING = partial(click.Path, exists=True, path_type=Path)


def _positive(text: str) -> float:
    if not 0 < (amount := float(text)) < math.inf:
        raise ValueError(f"it takes a number above 0, not {text}")
    return amount


@click.command("check", cls=outputs.Writing)
@options.puzzle
@click.argument("paths", nargs=-1, metavar="[PROGRAM]...", type=_EXISTING())
@campaigns.cmd
@options.format_name
@campaigns.input_template
@click.option(
    "--feed",
    metavar="HOW",
    help="Where the input goes: stdin, arguments, file-argument, or a file's name.",
)
@options.tiles
@click.option(
    "--budget",
    type=_positive,
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long to search, for each program.",
)
@options.seed
@click.option(
    "--time-limit",
    type=_positive,
    metavar="SECONDS",
    help="For one case run alone.  [default: 1; Java, JavaScript and Python 2]",
)
@click.option(
    "--memory-limit",
    type=_positive,
    metavar="MB",
    help="For one case run alone.  [default: maze 32, board 128; Go, Java and Python twice that,"
    " JavaScript four times]",
)
@campaigns.max_side
@click.option("--sanitize", is_flag=True, help="Warn of undefined behaviour in C and C++.")
@campaigns.sandbox
@click.option("--input", "file", type=_EXISTING(dir_okay=False), help="Check just this input.")
@click.option("--tests", type=_EXISTING(file_okay=False), help="Say which faults these tests miss.")
@campaigns.exhaustive
@campaigns.jobs
@campaigns.cluster
@campaigns.journal
@campaigns.out
@options.as_json
@campaigns.csv
@campaigns.html
def command(as_json: bool, as_csv: bool, html: Path | None, out: Path, **given: Any) -> Exit:
    """Test programs, and show the smallest input that breaks each.

    PROGRAM is a source file (C, C++, Go, Java, JavaScript, Python, Rust), an executable, the
    folder of one program, or a folder of submissions. Programs run in a sandbox, which needs
    bubblewrap. Without it one program still runs, with your rights, and several need --no-sandbox.

    \b
    Examples:
      tempter check maze examples/programs/maze/start_not_marked.cpp
      tempter check board examples/programs/board --html report.html
      tempter check maze --tests my_tests
    """
    campaigns.require_one_output(as_json, as_csv)
    request = Request(**given)
    programs = request.programs()
    if request.tests and not programs:
        return suites.review(request.checker(0), request.tests, as_json, as_csv)
    if request.tests:
        suites.inputs(request.tests)  # Refuses an empty folder before any work is done.
    book = Gradebook(request.kind, out, request.replay, as_json, as_csv, html)
    for report in request.reports(programs, book):
        book.add(report)
    return book.finish()


@dataclass(frozen=True)
class Request:
    """The options that say what to check, and how."""

    kind: str
    paths: Sequence[Path]
    commands: Sequence[str]
    format_name: str | None
    template: str | None
    feed: str | None
    tiles: TileSet | None
    budget: float
    seed: int | None
    time_limit: float | None
    memory_limit: float | None
    max_side: int | None
    sanitize: bool
    sandbox: bool | None
    file: Path | None
    tests: Path | None
    exhaustive: str | None
    jobs: int | None
    cluster: str | None
    journal: Path | None

    def programs(self) -> list[Program]:
        """The programs that were named, as files, folders or commands."""
        submissions = find_programs(self.paths, self.sandbox is not False)
        found, others = list(submissions.programs), submissions.passed_over
        if others:
            names = ", ".join(map(str, [*others[:20], "..."] if len(others) > 20 else others))
            note(f"passed over what is not a program ({len(others)}): {names}")
        found += [Program.from_command(line) for line in self.commands]
        if not found and (self.paths or not self.tests):
            raise InputError(
                "no program to check: name a source file or a folder of them, or --cmd"
            )
        if self.exhaustive and (self.file or self.sanitize):
            raise InputError("--exhaustive goes with neither --input nor --sanitize")
        is_named = all(Path(each.name) in self.paths for each in found if each.files)
        return confine(found, self.sandbox, is_named, note)

    def checker(self, seed: int) -> Checker[AnyPuzzle]:
        """The checker that these options describe."""
        exam = plan_for(find_problem(self.kind, self.tiles), self.max_side)
        return replace(
            Checker.by_settings(exam, Statement(self.format_name, self.template, self.feed)),
            seed=seed,
            budget=self.budget,
            seconds=self.time_limit,
            megabytes=self.memory_limit,
            sanitize=self.sanitize,
        )

    def reports(self, programs: Sequence[Program], book: Gradebook) -> Iterator[Report]:
        """A report for each program, as soon as it is ready."""
        seed = campaigns.chosen_seed(self.seed, self.journal)
        checker = self.checker(seed)
        if not (self.file or self.exhaustive):
            campaigns.announce(seed)
        jobs = self.jobs or min(os.cpu_count() or 1, 1024 if self.exhaustive else len(programs))
        campaign = Campaign(jobs, self.cluster, self.journal, self._code(programs))
        grader = Grader(checker, campaign, self._identity(programs, seed), book.crashed)
        kind = checker.exam.kind
        kind.solvable(kind.samples())  # Compiles the oracle once, not in each worker.
        if self.exhaustive:
            reports = self._exhaustively(grader, programs, self.exhaustive)
        else:
            reports = self._each(grader, programs)
        for program, report in zip(programs, reports, strict=True):
            missed = self.tests and suites.warnings(checker, program, report, self.tests)
            if program.is_in_unknown_language:
                report = replace(report, message=f"{report.message}: use --cmd")
            warned = replace(report, warnings=[*report.warnings, *(missed or [])])
            yield _advised(warned, checker.candidates[0].name, len(checker.candidates) > 1)

    def _each(self, grader: Grader[AnyPuzzle], programs: Sequence[Program]) -> Iterator[Report]:
        cases = suites.reader(self.file) if self.file else None
        with progress("Checking", len(programs), "programs") as advance:
            for done, report in enumerate(grader.each(programs, cases), 1):
                advance(done)
                yield report

    def _exhaustively(
        self, grader: Grader[AnyPuzzle], programs: Sequence[Program], size: str
    ) -> Iterator[Report]:
        for number, program in enumerate(programs):
            plan = grader.plan(program, size)
            if isinstance(plan, Report):
                yield plan
                continue
            note(f"{program.name} gets {plan.source.describe()}")
            with progress(program.name, plan.source.total, "cases") as advance:
                report = grader.exhaust(plan, number, advance)
            yield report

    def _identity(self, programs: Sequence[Program], seed: int) -> identity.Identity:
        return identity.of_check(
            self.kind,
            [program.name for program in programs],
            (self.format_name, self.template),
            self.feed,
            self.tiles,
            (self.time_limit, self.memory_limit),
            self.exhaustive,
            (seed, self.budget, self.max_side, self.sanitize),
        )

    def _code(self, programs: Sequence[Program]) -> UsersCode:
        named = [*(program.name for program in programs), str(self.file or "")]
        return UsersCode(self.kind, named, [name for each in programs for name in each.helpers])

    def replay(self, program: str, file: Path) -> str:
        """The command that runs this program on this saved input again."""
        is_command = program in self.commands
        return campaigns.command_line(
            "check",
            self.kind,
            *([] if is_command else [f"./{program}" if program.startswith("-") else program]),
            cmd=program if is_command else None,
            input=file,
            format=self.format_name,
            input_template=self.template,
            feed=self.feed,
            **options.tile_options(self.tiles),
            time_limit=self.time_limit,
            memory_limit=self.memory_limit,
            sandbox=bool(self.sandbox),
            no_sandbox=self.sandbox is False,
        )


def _advised(report: Report, usual_format: str, takes_template: bool) -> Report:
    """The report, with the options that would help."""
    if report.remedy:
        settings = "--input-template and --feed say" if takes_template else "--feed says"
        law = f"--format (such as {usual_format}) holds it to a judge's format"
        advice = (
            f"{settings} how it takes its input; {law}"
            if report.remedy is Remedy.CONVENTION
            else law
        )
        report = replace(report, message=f"{report.message}. {advice}")
    if stated := report.statement:
        line = campaigns.command_line(
            format=stated.format, input_template=stated.template, feed=stated.feed
        )
        if flags := line.partition(" ")[2]:
            report = replace(report, convention=f"{report.convention}; to state it: {flags}")
    short = [f"{report.shortfall}: raise --budget"] if report.shortfall else []
    return replace(report, warnings=[*short, *report.warnings])
