"""The list of verbs, and the one place where failures become messages and exit codes."""

import os
import sys
from importlib import import_module

import click

from tempter.cli import outputs
from tempter.cli.console import Exit, note
from tempter.puzzles.errors import InputError, unknown_name

VERBS = {
    "demo": "Take a short tour",
    "solve": "Answer puzzles as the judge wants",
    "count": "Count the solutions",
    "check": "Test a program or a folder of them, and shrink what breaks it",
    "verify": "Say whether an output is right for an input",
    "generate": "Write test cases, or a whole test package",
    "solvers": "List the solvers and their options",
    "crosscheck": "Run solvers against each other",
    "compare": "Measure solvers side by side",
    "export": "Write a model out for another tool",
    "prove": "Write a certificate for each answer",
    "audit": "Check certificates without a solver",
}
"""Each is `command` in the module of its name, which is loaded only when it is used."""

_CLOSED_PIPE = 141
"""As for a program that SIGPIPE ends. Not 0, since the rest of the work was never done."""


class Verbs(click.Group):
    """Lists the commands without loading them."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            raise unknown_name("command", cmd_name, VERBS)
        command: click.Command = import_module(f"tempter.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(VERBS.items()))


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tempter")
def tempter() -> None:
    """Solve the Tempter of the Bone maze and the tromino board, and check those who do.

    \b
    Examples:
      tempter demo
      tempter solve maze examples/maze.in --show
      tempter check maze my_solution.cpp

    \b
    Exit codes: 0 nothing wrong, 1 a wrong answer was found, 2 bad usage or input,
    3 a fault of tempter or an engine, 4 inconclusive, 130 Ctrl-C.
    """


def run(arguments: list[str]) -> int:
    """Do what the arguments say, and give the exit code."""
    outputs.prepare_streams()
    try:
        code = _invoke(arguments)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return Exit.BAD_INPUT
    except InputError as error:
        note(f"error: {error}")
        return Exit.BAD_INPUT
    except BrokenPipeError:
        return _CLOSED_PIPE
    except OSError as error:
        note(f"error: {error.filename or 'cannot write'}: {error.strerror or error}")
        return Exit.BAD_INPUT
    except Exception as error:
        if os.environ.get("TEMPTER_TRACEBACK"):
            raise
        note(f"fault: {type(error).__name__}: {error}. Set TEMPTER_TRACEBACK=1 to see where")
        return Exit.FAULT
    return code


def _invoke(arguments: list[str]) -> int:
    """Run the command, but not by click's `main`, which exits 1 on Ctrl-C and a closed pipe."""
    try:
        with tempter.make_context("tempter", arguments) as context:
            return int(tempter.invoke(context) or Exit.OK)
    except click.exceptions.Exit as end:
        return end.exit_code
