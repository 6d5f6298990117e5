"""Making a proof: CaDiCaL refutes the frozen formula, and its trace is trimmed to what was used."""

import os
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import IO

import pysolvers
from pysat.solvers import Solver

from tempter.audit import TooLarge
from tempter.audit.encoder import Clause, Variables, encode
from tempter.audit.format import FORMULA_FILE, PROOF_FILE
from tempter.audit.lrat import MAX_HELD
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import resources
from tempter.solvers.interface import Status, Undecided

Steps = dict[int, bytes]
"""By id, in order: `LITERALS 0 HINTS 0`, left unparsed since most steps are never needed."""

_MOST_CLAUSES = MAX_HELD // 8
"""An audit could not hold more."""
_MEMORY_PER_TRACE_BYTE = 3


def write_proof(puzzle: AnyPuzzle, case: Path) -> None:
    """Write the formula and its refutation. CaDiCaL cannot be interrupted: call it in a worker."""
    variables = Variables()
    formula = list(islice(encode(puzzle, variables), _MOST_CLAUSES + 1))
    if len(formula) > _MOST_CLAUSES:
        raise TooLarge(f"its formula has more than {_MOST_CLAUSES:,} clauses")
    steps = _refutation(formula)
    with (case / FORMULA_FILE).open("w") as file:
        file.write(f"p cnf {variables.count} {len(formula)}\n")
        file.writelines(_line(*clause, 0) for clause in formula)
    with (case / PROOF_FILE).open("w") as file:
        file.writelines(_trimmed(steps, len(formula)))


def _refutation(formula: list[Clause]) -> Steps:
    if [] in formula:
        return {len(formula) + 1: b"0 %d 0" % (formula.index([]) + 1)}
    with tempfile.TemporaryFile() as trace, Solver(name="cadical195") as solver:
        # The public interface gives only DRAT, which has no hints and takes a search to check.
        solver.configure({"lrat": 1, "binary": 0})
        stream = pysolvers.cadical195_tracepr(solver.solver.cadical, trace)
        solver.append_formula(formula)
        if solver.solve() is not False:
            raise Undecided("it said NO, but CaDiCaL finds that there is a solution", Status.ERROR)
        pysolvers.flushpr(stream)
        return _read_steps(trace)


def _read_steps(trace: IO[bytes]) -> Steps:
    """The additions, up to the empty clause."""
    size = trace.seek(0, os.SEEK_END)
    if shortage := resources.memory_shortage("trimming the proof", size * _MEMORY_PER_TRACE_BYTE):
        raise Undecided(shortage)
    trace.seek(0)
    steps = {}
    for line in trace:
        if not line.endswith(b"\n"):
            break
        step_id, step = line.split(maxsplit=1)
        if not step.startswith(b"d"):
            steps[int(step_id)] = step
        if step.startswith(b"0"):
            return steps
    # CaDiCaL says nothing when a write fails.
    raise InputError(f"cannot write a proof in {tempfile.gettempdir()}: is the disk full?")


def _trimmed(steps: Steps, clauses: int) -> Iterator[str]:
    """LRAT lines with the standard numbering: first the formula's clauses, then the steps."""
    last_uses = _last_uses(steps)
    # CaDiCaL derives clauses while it is still being given them, so the two kinds of id mix.
    given = islice((each for each in count(1) if each not in steps), clauses)
    new_id = {old: new for new, old in enumerate([*given, *last_uses], 1)}
    for step_id, spent in last_uses.items():
        literals, hints = _parts(steps[step_id])
        yield _line(new_id[step_id], *literals, 0, *(new_id[hint] for hint in hints), 0)
        if spent and literals:
            yield _line(new_id[step_id], "d", *(new_id[hint] for hint in spent), 0)


def _last_uses(steps: Steps) -> dict[int, list[int]]:
    """The steps that the last one rests on, in order, each with the clauses it is last to cite."""
    needed, last_uses = {next(reversed(steps))}, {}
    for step_id in reversed(steps):
        if step_id in needed:
            last_uses[step_id] = sorted(set(_parts(steps[step_id])[1]) - needed)
            needed.update(last_uses[step_id])
    return dict(reversed(last_uses.items()))


def _parts(step: bytes) -> tuple[list[int], list[int]]:
    numbers = list(map(int, step.split()))
    end = numbers.index(0)
    return numbers[:end], numbers[end + 1 : -1]


def _line(*words: object) -> str:
    return " ".join(map(str, words)) + "\n"
