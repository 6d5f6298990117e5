"""`tempter verify`."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from tempter.checking.kinds import find_kind
from tempter.cli import options
from tempter.cli.console import Exit, note, say, write_json
from tempter.puzzles.errors import BadFormat, InputError
from tempter.puzzles.formats import read_text
from tempter.puzzles.judging import Mistake, Verdict, judge_output
from tempter.writing import write_file


@dataclass(frozen=True)
class Calling:
    """A judge's way to call a checker, and the exit codes that it expects."""

    usage: str
    right: int
    wrong: int
    unreadable: int


PROTOCOLS = {
    None: Calling("INPUT OUTPUT", Exit.OK, Exit.WRONG, Exit.WRONG),
    "testlib": Calling("INPUT OUTPUT ANSWER", 0, 1, 2),
    "kattis": Calling("INPUT ANSWER FEEDBACK_DIR < OUTPUT", 42, 43, 43),
}


class Guarded(click.Command):
    """Under a protocol, a mistake in the call must not exit with a code that is a verdict."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_checker = any(word.partition("=")[0] == "--protocol" for word in args)
        parse = super().parse_args
        return _guarded(lambda: parse(ctx, args)) if is_checker else parse(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        invoke = super().invoke
        return _guarded(lambda: invoke(ctx)) if ctx.params["protocol"] else invoke(ctx)


def _guarded(action: Callable[[], Any]) -> Any:
    try:
        return action()
    except click.exceptions.Exit:
        raise
    except Exception as error:
        note(
            f"error: {error.format_message() if isinstance(error, click.ClickException) else error}"
        )
        raise click.exceptions.Exit(Exit.FAULT) from None


@click.command("verify", cls=Guarded)
@options.puzzle
@click.argument("files", nargs=-1, required=True, metavar="INPUT OUTPUT")
@options.format_name
@options.tiles
@click.option(
    "--protocol", type=click.Choice(["testlib", "kattis"]), help="Act as a judge's checker."
)
@options.as_json
def command(files: tuple[str, ...], protocol: str | None, as_json: bool, **source: Any) -> int:
    """Say whether OUTPUT is right for INPUT. Any valid tiling is right.

    \b
    testlib: INPUT OUTPUT ANSWER; exits 0 right, 1 wrong, 2 bad format, 3 fault.
    kattis: INPUT ANSWER FEEDBACK_DIR < OUTPUT; exits 42 right, 43 wrong.
    The ANSWER file is not trusted: answers are worked out afresh.

    \b
    Example:
      tempter solve board examples/board.in | tempter verify board examples/board.in -
    """
    rules = PROTOCOLS[protocol]
    if len(files) < (3 if protocol == "kattis" else 2) or (len(files) > 2 and not protocol):
        raise InputError(f"give the files {rules.usage}")
    cases, mistake = _judge(source, files[0], "-" if protocol == "kattis" else files[1])
    verdict = mistake.verdict if mistake else Verdict.ACCEPTED
    message = str(mistake) if mistake else f"right on {cases:,} case{'s' * (cases != 1)}"
    if protocol == "kattis":
        write_file(Path(files[2], "judgemessage.txt"), message + "\n")
    elif protocol:
        print(f"{verdict}: {message}", file=sys.stderr)
    elif as_json:
        write_json({"verdict": verdict, "message": message, "cases": cases})
    else:
        say(f"{verdict}: {message}")
    codes = {Verdict.ACCEPTED: rules.right, Verdict.BAD_FORMAT: rules.unreadable}
    return codes.get(verdict, rules.wrong)


def _judge(source: dict[str, Any], given: str, output: str) -> tuple[int, Mistake | None]:
    with options.open_cases(file=given, **source) as (judge, stream):
        cases = list(stream)
    try:
        text = read_text(output)
    except BadFormat as fault:
        return len(cases), Mistake(Verdict.BAD_FORMAT, str(fault))
    return len(cases), judge_output(judge, cases, find_kind(source["kind"]).solvable(cases), text)[
        1
    ]
