"""DIMACS, the text of a formula, and asking a program that reads it.

The SAT competitions' way to answer is `s SATISFIABLE` and `v` lines, or `s UNSATISFIABLE`.
MiniSat and its descendants print the bare word, and write the model to a second file.
"""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tempter.puzzles.errors import excerpt
from tempter.solvers.interface import GaveInvalid, Limits, OutOfTime, Status, Undecided

Clause = Sequence[int]

_SATISFIABLE, _UNSATISFIABLE = 10, 20
"""The exit codes of the competitions."""
_MOST_OUTPUT = 64 << 20
_WORDS = {
    **dict.fromkeys(["SATISFIABLE", "SAT"], _SATISFIABLE),
    **dict.fromkeys(["UNSATISFIABLE", "UNSAT"], _UNSATISFIABLE),
    **dict.fromkeys(["UNKNOWN", "INDETERMINATE", "INDET"], 0),
}
_VERDICT = re.compile(rf"^[ \t]*(s[ \t]+)?({'|'.join(_WORDS)})[ \t]*$", re.MULTILINE)
_LITERALS = re.compile(r"^[ \t]*+(v(?=\s))?((?:[ \t]*-?[0-9]{1,18}(?!\S))+)[ \t]*$", re.MULTILINE)


class NoModel(Undecided):
    """The program said SATISFIABLE, and showed no model."""


class Unreadable(Undecided):
    """The program ended in good order, and printed no answer that we can read."""


def as_dimacs(clauses: Sequence[Clause], variables: int = 0) -> str:
    """Return the formula's text. It declares all the variables that it uses, or more if asked."""
    declared = max(variables, largest_variable(clauses))
    lines = (" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)
    return f"p cnf {declared} {len(clauses)}\n" + "".join(lines)


def largest_variable(clauses: Iterable[Iterable[int]]) -> int:
    """Return the largest variable in the clauses, or 0 if there is none."""
    return max(map(abs, chain.from_iterable(clauses)), default=0)


def first_broken(true: Set[int], clauses: Sequence[Clause]) -> Clause | None:
    """A clause that the model does not satisfy, or None if it is a model indeed."""
    literals = set(chain.from_iterable(clauses))
    holding = {literal for literal in literals if (abs(literal) in true) == (literal > 0)}
    return next(filter(holding.isdisjoint, clauses), None)


@dataclass
class SatProgram:
    """A SAT solver that is run as a command, with the formula's file as its last argument."""

    command: Sequence[str]
    wants_model_file: bool | None = None
    """None until it shows. Other solvers take a second file for a proof, or refuse it."""

    @property
    def name(self) -> str:
        """Its command line."""
        return shlex.join(self.command)

    def solve(self, clauses: Sequence[Clause], seconds: float | None = None) -> set[int] | None:
        """The true variables of a checked model, or None if it says that there is none."""
        with tempfile.TemporaryDirectory() as folder:
            formula, model = Path(folder, "formula.cnf"), Path(folder, "model.txt")
            formula.write_text(as_dimacs(clauses))
            literals = self._ask(formula, model if self.wants_model_file else None, seconds)
            if literals is not None and self.wants_model_file is None and clauses:
                written = set() if literals else self._model_from_file(formula, model, seconds)
                self.wants_model_file = bool(written)
                literals |= written
        return None if literals is None else self._checked(literals, clauses)

    def _ask(self, formula: Path, model: Path | None, seconds: float | None) -> set[int] | None:
        files = [formula, model] if model else [formula]
        done = _run([*self.command, *map(str, files)], formula, seconds)
        if not self._says_satisfiable(done):
            return None
        written = model.read_text(errors="replace") if model and model.exists() else ""
        return _model_in(done.stdout) or _model_in(written)

    def _model_from_file(self, formula: Path, model: Path, seconds: float | None) -> set[int]:
        try:
            return self._ask(formula, model, seconds) or set()
        except OutOfTime:
            raise
        except Undecided:
            return set()

    def _says_satisfiable(self, done: "subprocess.CompletedProcess[str]") -> bool:
        name, code = self.name, done.returncode
        found = _VERDICT.findall(done.stdout)
        words = {word for prefix, word in found if prefix} or {word for _, word in found}
        verdicts = {_WORDS[word] for word in words}
        if verdicts == {0}:
            raise OutOfTime(f"{name} said {min(words)}")  # At a limit of its own.
        if len(verdicts) == 1 and code in (0, *verdicts):
            return verdicts == {_SATISFIABLE}
        said = excerpt((done.stderr or done.stdout).strip().rpartition("\n")[2], 200)
        if code == 0 and not verdicts:  # As CaDiCaL does at a limit of its own.
            raise Unreadable(f"{name} stopped with no 's' line: {said}")
        how = f"exit code {code}" + (f" ({signal.strsignal(-code)})" if code < 0 else "")
        raise Undecided(f"{name} gave no clear 's' line, {how}: {said}", Status.ERROR)

    def _checked(self, literals: set[int], clauses: Sequence[Clause]) -> set[int]:
        name = self.name
        if not literals and clauses:
            raise NoModel(f"{name} printed no 'v' lines", Status.ERROR)
        true = {literal for literal in literals if literal > 0}
        if both := [variable for variable in true if -variable in literals]:
            raise GaveInvalid(f"{name} printed both {min(both)} and -{min(both)}", Status.ERROR)
        if (clause := first_broken(true, clauses)) is not None:
            shown = excerpt(" ".join(map(str, [*clause, 0])), 60)
            fault = f"{name} printed a model that breaks the clause {shown}"
            raise GaveInvalid(fault, Status.ERROR)
        return true


def _run(
    command: Sequence[str], formula: Path, seconds: float | None
) -> "subprocess.CompletedProcess[str]":
    """Run it with the formula on standard input too, for a solver that reads only that.

    Its output goes to files, whose size the system caps.
    """
    most = _MOST_OUTPUT + 20 * formula.stat().st_size
    streams = formula.with_name("out"), formula.with_name("err")
    with formula.open() as given, streams[0].open("w") as out, streams[1].open("w") as err:
        process = subprocess.Popen(
            ["sh", "-c", f'ulimit -f {most // 512} && exec "$@"', "sh", *command],
            stdin=given,
            stdout=out,
            stderr=err,
            process_group=0 if seconds else None,  # A script's children must end with it.
        )
    clock = Limits(seconds).start()
    timer = threading.Timer(min(seconds or 0, threading.TIMEOUT_MAX), _end_group, [process.pid])
    if seconds:  # `wait` with a timeout would poll, and so add to each run.
        timer.start()
    process.wait()
    timer.cancel()
    clock.check()
    if any(file.stat().st_size >= most - 512 for file in streams):
        raise Undecided(f"{shlex.join(command[:1])} printed more than {most >> 20} MB")
    texts = (file.read_text(errors="replace") for file in streams)
    return subprocess.CompletedProcess(command, process.returncode, *texts)


def _end_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def _model_in(text: str) -> set[int]:
    """The numbers on its `v` lines, or else on the lines of numbers alone after its verdict."""
    lines = [numbers for prefix, numbers in _LITERALS.findall(text) if prefix]
    if not lines:
        lines = [numbers for _, numbers in _LITERALS.findall(_VERDICT.split(text)[-1])]
    return {int(word) for line in lines for word in line.split()}
