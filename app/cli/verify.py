"""`tempter verify`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

from tempter.checking.problems.lookup import find_problem
from tempter.cli import options
from tempter.cli.console import Exit
from tempter.cli.protocols import PROTOCOLS, Calling, Plain
from tempter.files import read_text
from tempter.puzzles.errors import BadFormat, plain
from tempter.puzzles.judging import Mistake, Verdict, judge_output


class Guarded(click.Command):
    """Under a protocol, a mistake in the call must not exit with a code that is a verdict."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in word.split("=", 1)]
        if "--protocol" not in words:
            return super().parse_args(ctx, args)
        with _as_fault(next((PROTOCOLS[word] for word in words if word in PROTOCOLS), Plain)):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        protocol = ctx.params["protocol"]
        with _as_fault(PROTOCOLS[protocol]) if protocol else nullcontext():
            return super().invoke(ctx)


@contextmanager
def _as_fault(calling: type[Calling]) -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:
        raise
    except Exception as error:
        cause = error.format_message() if isinstance(error, click.ClickException) else str(error)
        print(calling.fault_prefix, plain(cause), file=sys.stderr)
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


def _judge(source: dict[str, Any], call: Calling) -> tuple[int, Mistake | None]:
    with options.open_cases(file=call.files[0], **source) as (judge, stream):
        cases = list(stream)
    if isinstance(call, Plain) and source["format_name"] is None:
        judge = judge.freehand()
    if call.output_may_be_missing and call.output != "-" and not Path(call.output).exists():
        return len(cases), Mistake(Verdict.BAD_FORMAT, f"there is no output file {call.output}")
    try:
        text = read_text(call.output)
    except BadFormat as fault:
        return len(cases), Mistake(Verdict.BAD_FORMAT, str(fault))
    _, mistake = judge_output(judge, cases, find_problem(source["kind"]).solvable(cases), text)
    return len(cases), mistake
