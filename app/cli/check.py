"""`tempter check`."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.campaigns.fingerprints import UsersCode
from tempter.checking.campaigns.journal import identify_check
from tempter.checking.problems import find_problem
from tempter.checking.problems.enumerating import Exhaustive
from tempter.cli import campaigns, options, outputs, suites
from tempter.cli.console import Exit, note, progress, say, wants_colour, write, write_json
from tempter.files import write_file
from tempter.judge.checker import Checker, plan_for
from tempter.judge.execution.program import Program, confine
from tempter.judge.execution.submissions import find_programs
from tempter.judge.grading import Grader
from tempter.judge.report import FormatOptions, Remedy, Report
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict
from tempter.puzzles.tiles import TileSet
from tempter.reports import verdicts
from tempter.reports.table import Table
from tempter.reports.verdicts import Followup

_EXIT_CODES = {Verdict.ACCEPTED: Exit.OK, Verdict.UNSUPPORTED: Exit.INCONCLUSIVE}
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
def command(**given: Any) -> Exit:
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
    request = CheckRequest(**given)
    campaigns.require_one_output(request.as_json, request.as_csv)
    programs = request.programs()
    if request.tests and not programs:
        return suites.review(request.checker(0), request.tests, request.as_json, request.as_csv)
    if request.tests:
        suites.inputs(request.tests)  # Refuses an empty folder before any work is done.
    book = _Gradebook(request, len(programs))
    try:
        for report in request.reports(programs, book.note_crash):
            book.add(report)
    except KeyboardInterrupt:
        if book.entries:
            book.finish()
        raise
    return book.finish()


@dataclass(frozen=True)
class CheckRequest:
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
    out: Path
    as_json: bool
    as_csv: bool
    html: Path | None

    def programs(self) -> list[Program]:
        """Return the programs that were named, as files, folders or commands."""
        found, others = find_programs(self.paths, self.sandbox is not False)
        if others:
            names = ", ".join(map(str, [*others[:20], "..."] if len(others) > 20 else others))
            note(f"passed over what is not a program ({len(others)}): {names}")
        found += [Program.from_command(line) for line in self.commands]
        if not found and (self.paths or not self.tests):
            raise InputError("no program to check: name a source file, a folder of them, or --cmd")
        if self.exhaustive and (self.file or self.sanitize):
            raise InputError("--exhaustive goes with neither --input nor --sanitize")
        is_named = all(Path(each.name) in self.paths for each in found if each.files)
        return confine(found, self.sandbox, is_named, note)

    def checker(self, seed: int) -> Checker[AnyPuzzle]:
        """Return the checker that these options describe."""
        return Checker.with_options(
            plan_for(find_problem(self.kind, self.tiles), self.max_side),
            FormatOptions(self.format_name, self.template, self.feed),
            seed=seed,
            budget=self.budget,
            seconds=self.time_limit,
            megabytes=self.memory_limit,
            sanitize=self.sanitize,
        )

    def reports(
        self, programs: Sequence[Program], crashed: Callable[[str], None]
    ) -> Iterator[Report]:
        """Yield a report for each program, as soon as it is ready."""
        seed = campaigns.chosen_seed(self.seed, self.journal)
        checker = self.checker(seed)
        if not (self.file or self.exhaustive):
            campaigns.announce(seed)
        jobs = self.jobs or min(os.cpu_count() or 1, 1024 if self.exhaustive else len(programs))
        campaign = Campaign(jobs, self.cluster, self.journal, self._code(programs), note)
        grader = Grader(checker, campaign, self._identity(programs, seed), crashed)
        kind, usual_format = checker.plan.kind, checker.plan.formats(None, None)[0].name
        kind.solvable(kind.samples())  # Compiles the oracle once, not in each worker.
        by_name = {program.name: program for program in programs}
        for report in self._run(grader, programs):
            program = by_name[report.program]
            missed = suites.warnings(checker, program, report, self.tests) if self.tests else []
            yield self._advise(program, report.warned(*missed), usual_format)

    def _run(self, grader: Grader[AnyPuzzle], programs: Sequence[Program]) -> Iterator[Report]:
        if self.exhaustive:
            for number, program in enumerate(programs):
                announce = partial(_announce, program)
                yield grader.exhaust(program, number, self.exhaustive, announce)
            return
        reports = grader.each(programs, suites.reader(self.file) if self.file else None)
        with progress("Checking", len(programs), "programs") as advance:
            for done, report in enumerate(reports, 1):
                advance(done)
                yield report

    def _identity(self, programs: Sequence[Program], seed: int) -> dict[str, object]:
        return identify_check(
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
        return UsersCode(named, [name for each in programs for name in each.helpers])

    def replay(self, program: str, file: Path) -> str:
        """Return the command that runs this program on this saved input again."""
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

    def _advise(self, program: Program, report: Report, usual_format: str) -> Report:
        """Return the report, with the options that would help and were not given."""
        unclear, advice = report.remedy is Remedy.CONVENTION, []
        if unclear and self.kind == "board" and not self.template:
            advice.append("--input-template says what it reads")
        if unclear and not self.feed:
            advice.append("--feed says where its input goes")
        if (unclear or report.remedy is Remedy.FORMAT) and not self.format_name:
            advice.append(f"--format (such as {usual_format}) holds it to a judge's format")
        if report.remedy is Remedy.SANDBOX:
            advice.append("--no-sandbox runs it with your rights, if you trust it")
        if program.is_in_unknown_language:
            advice.append("--cmd gives the command that runs it")
        if advice:
            report = replace(report, message=f"{report.message}\n{'; '.join(advice)}")
        if stated := report.statement:
            line = campaigns.command_line(
                format=stated.format, input_template=stated.template, feed=stated.feed
            )
            if flags := line.partition(" ")[2]:
                report = replace(report, convention=f"{report.convention}; to state it: {flags}")
        short = [f"{report.shortfall}: raise --budget"] if report.shortfall else []
        return replace(report, warnings=[*short, *report.warnings])


def _announce(
    program: Program, cases: Exhaustive
) -> AbstractContextManager[Callable[[float], None]]:
    note(f"{program.name} gets {cases.describe()}")
    return progress(program.name, cases.total, "cases")


@dataclass
class _Gradebook:
    """The reports of one `check`. JSON is printed as they come, and the rest at the end."""

    request: CheckRequest
    expected: int
    """How many programs there are. Ctrl-C leaves some without a report."""
    entries: list[tuple[Report, Followup]] = field(default_factory=list)
    has_crashed: bool = False

    def add(self, report: Report) -> None:
        """Take a report, and save its counterexample."""
        self.entries.append((report, self._follow_up(report)))
        if self.request.as_json:
            write_json(verdicts.as_record(*self.entries[-1]))

    def note_crash(self, reason: str) -> None:
        """Note that we ourselves failed on some of the work."""
        self.has_crashed = True
        note(reason)

    def finish(self) -> Exit:
        """Print the table or the one report, write the page, and return the worst exit code."""
        request, reports = self.request, [report for report, _ in self.entries]
        summary = verdicts.summarise(reports, self.expected)
        if request.as_csv or request.as_json:
            if request.as_csv:
                write(Table([verdicts.as_full_row(*entry) for entry in self.entries]).as_csv())
            if len(reports) < self.expected:
                note(summary)
        elif self.expected == 1:
            write(verdicts.as_text(*self.entries[0], wants_colour(sys.stdout)) + "\n")
        else:
            from tempter.reports.terminal import print_table

            print_table(Table(list(map(verdicts.as_row, reports))))
            say(f"\n{summary}")
            if not request.html:
                say("For the counterexamples and warnings: add --html FILE, or name one program.")
        if request.html:
            write_file(request.html, verdicts.as_page(request.kind, self.entries, summary))
            note(f"wrote {request.html}")
        codes = [_EXIT_CODES.get(report.verdict, Exit.WRONG) for report in reports]
        return Exit.worst([*codes, Exit.FAULT] if self.has_crashed else codes)

    def _follow_up(self, report: Report) -> Followup:
        if not (example := report.counterexample):
            return Followup()
        disputed_no = not example.solvable and report.verdict is Verdict.WRONG_ANSWER
        why, drawn = campaigns.explain_no(example.puzzle) if disputed_no else (None, None)
        drawn = verdicts.draw(example, report.verdict) if example.cells or not drawn else drawn
        file = campaigns.save_case(self.request.out, self.request.kind, example.input)
        replay = self.request.replay(report.program, file) if file else None
        return Followup(why, drawn, file, replay)
