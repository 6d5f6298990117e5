"""`tempter verify`, and the ways in which judges call a checker and hear its verdict."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from html import escape
from pathlib import Path
from typing import Any

import click

from tempter.checking.problems import find_problem
from tempter.cli import options, outputs
from tempter.cli.console import Exit, say, write_json
from tempter.files import read_text, write_file
from tempter.puzzles.errors import BadFormat, InputError, plain
from tempter.puzzles.judging import Verdict, judge_output

_PROTOCOLS = "testlib", "kattis"
_FILES = {
    None: ("INPUT OUTPUT", range(2, 3)),
    "testlib": ("INPUT OUTPUT ANSWER [REPORT [-appes]]", range(2, 5)),
    "kattis": ("INPUT ANSWER FEEDBACK_DIR < OUTPUT", range(3, sys.maxsize)),  # And any flags.
}
"""For each protocol, the files that it takes, and how many they may be."""
_TESTLIB_OUTCOMES = {
    Verdict.ACCEPTED: (0, "ok", "accepted"),
    Verdict.WRONG_ANSWER: (1, "wrong answer", "wrong-answer"),
    Verdict.BAD_FORMAT: (2, "wrong output format", "presentation-error"),
}


class Guarded(click.Command):
    """Under a protocol, a mistake in the call must not exit with a code that is a verdict."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in word.split("=", 1)]
        if "--protocol" not in words:
            return super().parse_args(ctx, args)
        ctx.ignore_unknown_options = "kattis" in words  # A package's flags follow the files.
        with _as_fault("testlib" in words):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        protocol = ctx.params["protocol"]
        with _as_fault(protocol == "testlib") if protocol else nullcontext():
            return super().invoke(ctx)


@contextmanager
def _as_fault(is_testlib: bool) -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:
        raise
    except Exception as error:
        cause = error.format_message() if isinstance(error, click.ClickException) else str(error)
        print("FAIL" if is_testlib else "tempter: error:", plain(cause), file=sys.stderr)
        raise click.exceptions.Exit(Exit.FAULT) from None


@click.command("verify", cls=Guarded)
@options.puzzle
@click.argument("files", nargs=-1, required=True, metavar="INPUT OUTPUT")
@options.format_name
@options.tiles
@click.option("--protocol", type=click.Choice(_PROTOCOLS), help="Act as a judge's checker.")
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
    usage, counts = _FILES[protocol]
    if len(files) not in counts:
        raise InputError(f"give the files {usage}")
    if (as_json and protocol) or (as_xml and protocol != "testlib"):
        raise InputError("--json goes with no --protocol, and -appes only with testlib")
    if protocol == "testlib":
        return _as_testlib(source, files, as_xml)
    if protocol == "kattis":
        verdict, message, _ = _judge(source, files[0], "-", protocol)
        write_file(Path(files[2], "judgemessage.txt"), message + "\n")
        return 42 if verdict is Verdict.ACCEPTED else 43
    verdict, message, cases = _judge(source, files[0], files[1], protocol)
    if as_json:
        write_json({"verdict": verdict, "message": message, "cases": cases})
    else:
        say(f"{verdict}: {message}")
    return Exit.OK if verdict is Verdict.ACCEPTED else Exit.WRONG


def _as_testlib(source: dict[str, Any], files: Sequence[str], as_xml: bool) -> int:
    """Judge as a testlib checker does, which leaves word of its own failure in the report too."""

    def write_report(words: str, outcome: str, message: str) -> None:
        content = escape(plain(message), quote=False).encode("ascii", "xmlcharrefreplace").decode()
        element = f'<result outcome = "{outcome}">{content}</result>'
        xml = f'<?xml version="1.0" encoding="utf-8"?>{element}\n'
        write_file(Path(files[3]), xml if as_xml else f"{words} {plain(message)}\n")

    if has_report := len(files) > 3:
        outputs.REPORT.require_safe(Path(files[3]), "the report", {})
    try:
        verdict, message, _ = _judge(source, files[0], files[1], "testlib")
    except Exception as error:
        if has_report:
            write_report("FAIL", "fail", str(error))
        raise
    code, words, outcome = _TESTLIB_OUTCOMES[verdict]
    if has_report:
        write_report(words, outcome, message)
    else:
        print(words, plain(message), file=sys.stderr)
    return code


def _judge(
    source: dict[str, Any], input: str, output: str, protocol: str | None
) -> tuple[Verdict, str, int]:
    """Return the verdict on the file `output`, its message, and the number of cases."""
    with options.open_cases(file=input, **source) as (judge, stream):
        cases = list(stream)
    if not (protocol or source["format_name"]):
        judge = judge.lenient()
    if protocol == "testlib" and output != "-" and not Path(output).exists():
        return Verdict.BAD_FORMAT, f"there is no output file {output}", len(cases)
    try:
        text = read_text(output)
    except BadFormat as fault:
        return Verdict.BAD_FORMAT, str(fault), len(cases)
    _, mistake = judge_output(judge, cases, find_problem(source["kind"]).solvable(cases), text)
    if mistake:
        return mistake.verdict, str(mistake), len(cases)
    noun = "case" if len(cases) == 1 else "cases"
    return Verdict.ACCEPTED, f"right on {len(cases):,} {noun}", len(cases)
