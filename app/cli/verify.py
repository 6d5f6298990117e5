"""`tempter verify`, and the ways in which judges call a checker and hear its verdict."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from html import escape
from pathlib import Path
from typing import Any, ClassVar

import click

from tempter.checking.problems.lookup import find_problem
from tempter.cli import options, outputs
from tempter.cli.console import Exit, say, write_json
from tempter.files import read_text, write_file
from tempter.puzzles.errors import BadFormat, InputError, plain
from tempter.puzzles.judging import Mistake, Verdict, judge_output


class CheckerProtocol(ABC):
    """One call of `verify`, with the files that it names. The first is always the input."""

    usage: ClassVar[str]
    counts: ClassVar[range]
    """How many files it takes."""
    fault_prefix: ClassVar[str] = "tempter: error:"
    output_may_be_missing: ClassVar[bool] = False
    """Whether that is the program's mistake, and not the caller's."""

    def __init__(self, files: Sequence[str], for_machine: bool) -> None:
        if len(files) not in self.counts:
            raise InputError(f"give the files {self.usage}")
        self.files, self.for_machine = files, for_machine

    @property
    def output(self) -> str:
        """Where the program's output is."""
        return self.files[1]

    @abstractmethod
    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        """Pass the verdict on, and give the exit code."""

    def record_fault(self, message: str) -> None:
        """Leave word that no verdict could be reached, where this judge would look for it."""
        return


class Plain(CheckerProtocol):
    """A person's call."""

    usage = "INPUT OUTPUT"
    counts = range(2, 3)

    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        if self.for_machine:
            write_json({"verdict": verdict, "message": message, "cases": cases})
        else:
            say(f"{verdict}: {message}")
        return Exit.OK if verdict is Verdict.ACCEPTED else Exit.WRONG


class Kattis(CheckerProtocol):
    """An output validator of a Kattis package. Any flags after the folder are passed over."""

    usage = "INPUT ANSWER FEEDBACK_DIR < OUTPUT"
    counts = range(3, sys.maxsize)

    @property
    def output(self) -> str:
        return "-"

    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        write_file(Path(self.files[2], "judgemessage.txt"), message + "\n")
        return 42 if verdict is Verdict.ACCEPTED else 43


class Testlib(CheckerProtocol):
    """A checker as testlib makes them. For a machine, the report is XML."""

    usage = "INPUT OUTPUT ANSWER [REPORT [-appes]]"
    counts = range(2, 5)
    fault_prefix = "FAIL"
    output_may_be_missing = True

    def __init__(self, files: Sequence[str], for_machine: bool) -> None:
        super().__init__(files, for_machine)
        self._report = Path(files[3]) if files[3:] else None
        if self._report:
            outputs.REPORT.require_safe(self._report, "the report", {})

    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        code, words, outcome = _TESTLIB_OUTCOMES[verdict]
        self._write(words, outcome, message)
        return code

    def record_fault(self, message: str) -> None:
        if self._report:
            self._write(self.fault_prefix, "fail", message)

    def _write(self, words: str, outcome: str, message: str) -> None:
        text = f"{words} {plain(message)}\n"
        report = text
        if self.for_machine:
            content = escape(plain(message), quote=False).encode("ascii", "xmlcharrefreplace")
            element = f'<result outcome = "{outcome}">{content.decode()}</result>'
            report = f'<?xml version="1.0" encoding="utf-8"?>{element}\n'
        if self._report:
            write_file(self._report, report)
        else:
            sys.stderr.write(text)


_TESTLIB_OUTCOMES = {
    Verdict.ACCEPTED: (0, "ok", "accepted"),
    Verdict.WRONG_ANSWER: (1, "wrong answer", "wrong-answer"),
    Verdict.BAD_FORMAT: (2, "wrong output format", "presentation-error"),
}
PROTOCOLS: dict[str, type[CheckerProtocol]] = {"testlib": Testlib, "kattis": Kattis}


class Guarded(click.Command):
    """Under a protocol, a mistake in the call must not exit with a code that is a verdict."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in word.split("=", 1)]
        if "--protocol" not in words:
            return super().parse_args(ctx, args)
        ctx.ignore_unknown_options = "kattis" in words  # A package's flags follow the files.
        with _as_fault(next((PROTOCOLS[word] for word in words if word in PROTOCOLS), Plain)):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        protocol = ctx.params["protocol"]
        with _as_fault(PROTOCOLS[protocol]) if protocol else nullcontext():
            return super().invoke(ctx)


@contextmanager
def _as_fault(protocol: type[CheckerProtocol]) -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:
        raise
    except Exception as error:
        cause = error.format_message() if isinstance(error, click.ClickException) else str(error)
        print(protocol.fault_prefix, plain(cause), file=sys.stderr)
        raise click.exceptions.Exit(Exit.FAULT) from None


@click.command("verify", cls=Guarded)
@options.puzzle
@click.argument("files", nargs=-1, required=True, metavar="INPUT OUTPUT")
@options.format_name
@options.tiles
@click.option("--protocol", type=click.Choice(list(PROTOCOLS)), help="Act as a judge's checker.")
@click.option("-appes", "-APPES", "as_xml", is_flag=True, help="testlib: write REPORT as XML.")
@click.option("--testset", expose_value=False, metavar="NAME", help="testlib: passed over.")
@click.option("--group", expose_value=False, metavar="NAME", help="testlib: passed over.")
@options.as_json
def command(
    files: tuple[str, ...], protocol: str | None, as_xml: bool, as_json: bool, **source: Any
) -> int:
    """Say whether OUTPUT is right for INPUT. Any valid tiling is right.

    Without --format or --protocol, a tiling may be printed in lists, with bars, or with letters.

    \b
    testlib: INPUT OUTPUT ANSWER [REPORT]; exits 0 right, 1 wrong, 2 bad format, 3 fault.
    kattis: INPUT ANSWER FEEDBACK_DIR < OUTPUT; exits 42 right, 43 wrong.
    The ANSWER file is not trusted: answers are worked out afresh.

    \b
    Example:
      tempter solve board examples/board.in | tempter verify board examples/board.in -
    """
    call = PROTOCOLS[protocol](files, as_xml) if protocol else Plain(files, as_json)
    try:
        cases, mistake = _judge(source, call)
    except Exception as error:
        call.record_fault(str(error))
        raise
    if mistake:
        return call.tell(mistake.verdict, str(mistake), cases)
    noun = "case" if cases == 1 else "cases"
    return call.tell(Verdict.ACCEPTED, f"right on {cases:,} {noun}", cases)


def _judge(source: dict[str, Any], call: CheckerProtocol) -> tuple[int, Mistake | None]:
    with options.open_cases(file=call.files[0], **source) as (judge, stream):
        cases = list(stream)
    if isinstance(call, Plain) and source["format_name"] is None:
        judge = judge.lenient()
    if call.output_may_be_missing and call.output != "-" and not Path(call.output).exists():
        return len(cases), Mistake(Verdict.BAD_FORMAT, f"there is no output file {call.output}")
    try:
        text = read_text(call.output)
    except BadFormat as fault:
        return len(cases), Mistake(Verdict.BAD_FORMAT, str(fault))
    _, mistake = judge_output(judge, cases, find_problem(source["kind"]).solvable(cases), text)
    return len(cases), mistake
