"""`check --tests`: what a teacher's own tests miss."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from tempter.cli.console import Exit, note, say, write, write_json
from tempter.files import read_text
from tempter.judge.checker import Cases, Checker
from tempter.judge.execution.program import Program
from tempter.judge.report import Report
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import lines_of, read_cases_in
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.judging import Verdict, judge_output
from tempter.reports.table import Table


def review(checker: Checker[AnyPuzzle], folder: Path, as_json: bool, as_csv: bool) -> Exit:
    """Say which known faults a folder of tests would catch, and which of its answers are wrong."""
    format, tests = _read_in_any_format(checker, folder)
    wrong = list(_wrong_answer_files(checker, format, tests))
    caught = checker.plan.faults_caught(list(tests.values()))
    rows = [{"fault": fault, "caught": is_caught} for fault, is_caught in caught.items()]
    missed = sum(not is_caught for is_caught in caught.values())
    if as_json:
        for row in rows:
            write_json(row)
    elif as_csv:
        write(Table(rows).as_csv())
    else:
        for fault, is_caught in sorted(caught.items(), key=lambda item: not item[1]):
            say(f"{'caught' if is_caught else 'MISSED'}  {fault}")
        cases = sum(map(len, tests.values()))
        size = f"Files: {len(tests)}; cases: {cases:,}"
        say(f"\n{size}. They miss {missed} of {len(caught)} known faults.")
        if missed:
            say(f"For a stronger suite: tempter generate {checker.plan.kind.name} --pack DIR")
    for message in wrong:
        note(message)
    return Exit.WRONG if missed or wrong else Exit.OK


def warnings(
    checker: Checker[AnyPuzzle], program: Program, report: Report, folder: Path
) -> list[str]:
    """Return a warning if the program is faulty and the tests would pass it."""
    if not report.counterexample:
        return []
    runs = (checker.check(program, reader(file), "tests") for file in inputs(folder))
    passed = all(run.verdict is Verdict.ACCEPTED for run in runs)
    return [f"the tests in {folder} miss this fault"] if passed else []


def inputs(folder: Path) -> list[Path]:
    """Return the input files of a folder of tests, at any depth."""
    if not (files := sorted(file for file in folder.rglob("*") if file.suffix.lower() == ".in")):
        raise InputError(f"{folder} has no tests: their names end in .in")
    return files


def reader(file: Path) -> Cases[AnyPuzzle]:
    """Return a reader that carries the file's text, for a worker that knows the format."""
    return partial(_read, str(file), read_text(file))


def _read(name: str, text: str, format: AnyFormat) -> list[AnyPuzzle]:
    if not (cases := list(read_cases_in(format, lines_of(text, name, note)))):
        raise InputError(f"{name} has no cases")
    return cases


def _read_in_any_format(
    checker: Checker[AnyPuzzle], folder: Path
) -> tuple[AnyFormat, dict[Path, Sequence[AnyPuzzle]]]:
    """Read the tests. Judges share input layouts, so a format that the answers fit comes first."""
    files, errors, readings = inputs(folder), [], []
    usual = [each for each in checker.formats if not checker.plan.warnings(each)]
    for format in usual or checker.formats:
        try:
            tests = {file: reader(file)(format) for file in files}
        except InputError as error:
            errors.append(error)
            continue
        readings.append((format, tests))
        if not any(_wrong_answer_files(checker, format, tests)):
            return format, tests
    if not readings:
        raise errors[0]
    return readings[0]


def _wrong_answer_files(
    checker: Checker[AnyPuzzle], format: AnyFormat, tests: dict[Path, Sequence[AnyPuzzle]]
) -> Iterator[str]:
    for file, cases in tests.items():
        for answers in filter(Path.is_file, map(file.with_suffix, (".out", ".ans"))):
            _, mistake = judge_output(
                format, cases, checker.plan.kind.solvable(cases), read_text(answers)
            )
            if mistake:
                yield f"{answers} is itself wrong: {mistake}"
