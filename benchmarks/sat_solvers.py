"""Faults planted in a small SAT solver are caught and reduced, and no right solver is accused."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import tempter
from benchmarks._measure import DATA, PeerMissing, check, report, timed

_BUDGET = 30
_BUDGET_FOR_A_RIGHT_ONE = 10
_OF_ANY_SIZE = (
    "long-clause",
    "last-clause",
    "unit-clash",
    "repeated-literal",
    "tautology",
    "lost-watches",
    "short-learnt-clause",
    "binary-as-unit",
)
_OF_LARGE_FORMULAS = "unsat-after-100", "unsat-after-2000", "variable-limit", "clause-limit"
_PUBLIC = "cadical", "minisat", "picosat", "cryptominisat5"


def run() -> None:
    if not shutil.which("gcc"):
        raise PeerMissing("it needs gcc")
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder, "small_sat")
        subprocess.run(["gcc", "-O2", "-o", small, DATA / "small_sat.c"], check=True)
        for fault in _OF_ANY_SIZE + _OF_LARGE_FORMULAS:
            _catch(fault, f"{small} {fault}")
        _clear("the small solver", f"{small} none")
    for program in filter(shutil.which, _PUBLIC):
        _clear(program, program)


def _search(engine: str, budget: float) -> tempter.Crosscheck:
    return tempter.crosscheck("maze", [f"sat:engine={engine}"], budget=budget, seed=1)


def _catch(fault: str, engine: str) -> None:
    """The time includes reducing, which goes on for a fault that needs a large formula."""
    found, seconds = timed(lambda: _search(engine, _BUDGET))
    report(f"{fault}: caught within {_BUDGET} s", len(found.formulas), "", least=1)
    for failure in found.formulas:
        most = 30 if fault in _OF_ANY_SIZE else None
        report("  clauses once reduced", len(failure.case.clauses), "", most=most)
        report("  caught and reduced in", seconds, "s")


def _clear(name: str, engine: str) -> None:
    found = _search(engine, _BUDGET_FOR_A_RIGHT_ONE)
    check(found.ok, f"{name} is accused: {found}")
    searched = sum(row["sat"] + row["unsat"] for row in found.hardness if row["conflicts"] != "0")
    report(f"{name}: formulas in {_BUDGET_FOR_A_RIGHT_ONE} s, with no accusation", found.cases, "")
    report("  that need search", 100 * searched / found.cases, "%", least=50)
