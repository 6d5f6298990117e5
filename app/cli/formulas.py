"""Showing a formula on which somebody's SAT solver fails."""

import shlex
from pathlib import Path

from tempter.checking.formulas.asking import Failure, Outcome
from tempter.cli import findings
from tempter.cli.campaigns import command_line
from tempter.cli.console import note, say
from tempter.cli.contest import DEFAULT_LIMITS, Contest
from tempter.reports.verdicts import quoted
from tempter.solvers.engines.dimacs import as_dimacs

_MOST_CLAUSES_SHOWN = 30
_MOST_LITERALS_SHOWN = 30


def present(match: Contest, failure: Failure, quiet: bool) -> dict[str, object]:
    """Save the formula and its model, show them to a person, and describe them for JSON."""
    reply, formula = failure.reply, failure.reply.solved.formula
    text = as_dimacs(formula)
    file = findings.keep(match.out, "formula", text, ".cnf")
    assignment = reply.solved.assignment if reply.outcome is Outcome.FALSE_UNSAT else None
    model = assignment and " ".join(map(str, ["v", *assignment, 0]))
    model_file = model and file and findings.save(file.with_suffix(".model"), f"{model}\n")
    command, replay = _commands(match, failure, file or Path("FILE.cnf"))
    message = failure.message
    if quiet:
        note(f"{message}. Repeat with: {replay}")
    else:
        say(f"\n{'Crash' if reply.outcome is Outcome.CRASH else 'Wrong answer'}: {message}")
        say(f"Clauses: {failure.clauses_at_first:,} at first, and {len(formula):,} once reduced.")
        if len(formula) <= _MOST_CLAUSES_SHOWN:
            say(quoted("Formula", text))
        if assignment and len(assignment) <= _MOST_LITERALS_SHOWN:
            say(f"A model, checked against every clause: {model}")
        if file:
            say(f"Saved as: {file}" + (f", and the model as {model_file}" if model_file else ""))
        say(f"Run it with: {command}\nRepeat with: {replay}")
    return {
        "suspects": [failure.solver],
        "message": message,
        "input": text,
        "file": file and str(file),
        "replay": replay,
        "command": command,
        "clauses": len(formula),
        "model": assignment,
        "model_file": model_file and str(model_file),
    }


def _commands(match: Contest, failure: Failure, file: Path) -> tuple[str, str]:
    """The solver's own command line, and ours, which also judges the answer."""
    limit = None if match.limits == DEFAULT_LIMITS else match.limits.seconds
    replay = command_line("crosscheck", match.kind, file, solver=failure.solver, time_limit=limit)
    return shlex.join([*failure.command, str(file)]), replay
