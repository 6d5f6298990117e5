"""Every maze model on the judge's files, and what our layer adds to solving one directly."""

from ortools.sat.python import cp_model
from pysat.solvers import Solver

import tempter
from benchmarks._measure import DATA, check, report, timed
from tempter.models.maze import circuit, time_indexed, time_indexed_cnf
from tempter.solvers import registry

TEXTBOOK = "cpsat:windows=off,predecessors=off,colours=off,degrees=off"
TEXTBOOK_LIMIT = 1.0


def run() -> None:
    mazes, answers = _cases("tight")
    ours = {}
    for name, directly in DIRECT.items():
        tempter.solve(mazes[0], name)
        directly(mazes[0])
        # Case by case in turn, so that the machine's noise falls on both sides alike.
        pairs = [(timed(lambda: tempter.solve(m, name)), timed(lambda: directly(m))) for m in mazes]  # noqa: B023
        through, direct = zip(*pairs, strict=True)
        check([result.answer for result, _ in through] == answers, f"{name} on tight.in")
        check([found for found, _ in direct] == [a == "YES" for a in answers], f"{name}, directly")
        ours[name] = sum(seconds for _, seconds in through)
        report(f"{name}: all of tight.in", ours[name], "s")
        report(f"{name}: the slowest case", max(seconds for _, seconds in through), "s", most=1)
        added = 100 * (ours[name] / sum(seconds for _, seconds in direct) - 1)
        report(f"{name}: added by our layer", added, "%", most=25)
    _textbook(mazes, answers, min(ours.values()))
    _judge_file()


def _textbook(mazes, answers, best: float) -> None:
    """A time-out counts as the limit, so the ratio is a lower bound."""
    results = [tempter.solve(maze, TEXTBOOK, time_limit=TEXTBOOK_LIMIT) for maze in mazes]
    check(all(r.answer in (a, "UNKNOWN") for r, a in zip(results, answers, strict=True)), TEXTBOOK)
    seconds = sum(min(result.seconds, TEXTBOOK_LIMIT) for result in results)
    unanswered = sum(result.answer == "UNKNOWN" for result in results)
    report(f"textbook: {unanswered} unanswered at {TEXTBOOK_LIMIT:g} s each", seconds, "s")
    report("textbook / the best", seconds / best, "x", least=20)


def _judge_file() -> None:
    mazes, answers = _cases("judge")
    for entry in registry.built_in("maze").values():
        if entry.engine:
            results = [tempter.solve(maze, entry.name) for maze in mazes]
            check([result.answer for result in results] == answers, f"{entry.name} on judge.in")
            report(f"{entry.name}: all of judge.in", sum(r.seconds for r in results), "s")


def _cases(name: str):
    mazes = list(tempter.read("maze", DATA / f"{name}.in"))
    return mazes, (DATA / f"{name}.out").read_text().split()


def _cpsat(model) -> bool:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return solver.solve(model) == cp_model.OPTIMAL


def _cadical(cnf) -> bool:
    with Solver(name="cadical195") as solver:
        for clause in cnf.clauses:
            solver.add_clause(clause)
        return solver.solve()


DIRECT = {
    "cpsat": lambda maze: _cpsat(time_indexed.encode(maze).problem),
    "sat": lambda maze: _cadical(time_indexed_cnf.encode(maze).problem),
    "cpsat-circuit": lambda maze: _cpsat(circuit.encode(maze).problem),
}
