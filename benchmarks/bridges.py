"""The example model in each system, and what our layer adds to running that system directly."""

import importlib.util
import runpy
import shutil
import subprocess
from functools import cache

import tempter
from benchmarks._measure import DATA, ROOT, PeerMissing, check, report, timed
from tempter import Limits
from tempter.solvers import registry
from tempter.solvers.run import solve

SYSTEMS = ROOT / "examples" / "systems"
CASES = 40
MOST_STEPS = 16  # Past this, the plain models meet hard cases, whose search would hide our layer.


def run() -> None:
    if not shutil.which("minizinc") or not all(map(importlib.util.find_spec, LIBRARIES)):
        raise PeerMissing("it needs minizinc, and the extra `bridges`")
    answers = (DATA / "judge.out").read_text().split()
    every = zip(tempter.read("maze", DATA / "judge.in"), answers, strict=True)
    cases = [(maze, answer) for maze, answer in every if 4 <= maze.steps <= MOST_STEPS][:CASES]
    for name, (file, directly) in DIRECT.items():
        _compare(name, str(SYSTEMS / file), directly, cases)


def _compare(name: str, spec: str, directly, cases) -> None:
    solver = registry.find("maze", spec)  # Once, as a command does.
    solve(solver, cases[0][0], Limits())
    directly(cases[0][0])
    ours = theirs = 0.0
    for maze, answer in cases:  # In turn, so that the machine's noise falls on both sides alike.
        result, through = timed(lambda: solve(solver, maze, Limits()), 2)  # noqa: B023
        found, direct = timed(lambda: directly(maze), 2)  # noqa: B023
        check(result.answer == answer and found == (answer == "YES"), f"{name} on {maze}")
        ours, theirs = ours + through, theirs + direct
    report(f"{name}: a case of judge.in, directly", 1000 * theirs / len(cases), "ms")
    report(f"{name}: added to a case", 1000 * (ours - theirs) / len(cases), "ms")
    report(f"{name}: added by our layer", 100 * (ours / theirs - 1), "%", most=25)


@cache
def _encoder(file: str):
    return runpy.run_path(str(SYSTEMS / file))["maze"]


def _cpmpy(maze) -> bool:
    return _encoder("with_cpmpy.py")(maze).problem.solve("ortools", num_workers=1)


def _z3(maze) -> bool:
    return str(_encoder("with_z3.py")(maze).problem.check()) == "sat"


def _mathopt(maze) -> bool:
    from ortools.math_opt.python import mathopt

    model = _encoder("with_mathopt.py")(maze).problem
    return mathopt.solve(model, mathopt.SolverType.HIGHS).has_primal_feasible_solution()


def _minizinc(maze) -> bool:
    start, door, *floor = (r * maze.width + c for r, c in (maze.start, maze.door, *maze.cells()))
    data = f"width={maze.width}; steps={maze.steps}; start={start}; door={door}; floor={set(floor)}"
    done = subprocess.run(
        ["minizinc", SYSTEMS / "maze.mzn", "-D", data], capture_output=True, check=True
    )
    return b"UNSATISFIABLE" not in done.stdout


def _clingo(maze) -> bool:
    import clingo

    control = clingo.Control()
    control.load(str(SYSTEMS / "maze.lp"))
    floor = "".join(f"open{cell}." for cell in maze.cells())
    control.add(f"{floor} start{maze.start}. door{maze.door}. steps({maze.steps}). #show at/3.")
    control.ground([("base", [])])
    with control.solve(yield_=True) as search:
        model = search.model()
        path = model and [[n.number for n in at.arguments] for at in model.symbols(shown=True)]
    return bool(path)


LIBRARIES = "clingo", "cpmpy", "z3"
DIRECT = {
    "CPMpy": ("with_cpmpy.py:maze", _cpmpy),
    "Z3": ("with_z3.py:maze", _z3),
    "MathOpt": ("with_mathopt.py:maze", _mathopt),
    "MiniZinc": ("maze.mzn", _minizinc),
    "clingo": ("maze.lp", _clingo),
}
