"""Longest paths, and lengths near them, on longest.jsonl and fresh mazes, beside `cpsat-circuit`.

KaLP cannot be installed, so its figure is the one recorded in the file, on another machine.
"""

import json
import resource

from benchmarks._hard_mazes import fresh
from benchmarks._measure import DATA, check, report
from tempter import Longest, Maze, Status, longest, solve
from tempter.solvers.direct.reduction import ReducedGrid

SECONDS = 10
MEMORY = 4 * 2**30
SHARES = 0.25, 0.5, 0.75, 0.9
_PEER_TAKES_EVERY = 4
"""The peer mostly runs into the limit, so it is given only some of the mazes."""

Question = tuple[Maze, str]


def run() -> None:
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, before[1]))
    try:
        _recorded_mazes()
        _settled("fresh mazes", fresh(seed=1))
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _recorded_mazes() -> None:
    records = list(map(json.loads, (DATA / "longest.jsonl").read_text().splitlines()))
    results = _settled("longest.jsonl", [Maze(record["rows"], 0) for record in records])
    seconds = [record["kalp_seconds"] for record in records if record["kalp_seconds"]]
    report("longest.jsonl: KaLP 2.1, as recorded", sum(s <= SECONDS for s in seconds), "")

    edges, middles = list[Question](), list[Question]()
    for record, result in zip(records, results, strict=True):
        rows, most = record["rows"], record["longest"]
        if most is not None:
            check((result.steps or 0) <= most <= result.bound, f"the longest path of {rows}")
            edges += (Maze(rows, most), "YES"), (Maze(rows, most + 2), "NO")
            middles += [(Maze(rows, most - 2 * int(most * (1 - s) / 2)), "") for s in SHARES]
    middles = [(maze, "") for maze, _ in middles if not ReducedGrid(maze).rules_out(maze.steps)]
    _answered("T = L and L + 2", "auto", edges, least=90)
    _answered("T from L/4 to 0.9 L", "auto", middles, least=98)
    some = [pair for first in (0, 1) for pair in edges[first :: 2 * _PEER_TAKES_EVERY]]
    for solver in "auto", "cpsat-circuit":
        _answered(f"{len(some)} of T = L and L + 2", solver, some)


def _settled(name: str, mazes: list[Maze]) -> list[Longest]:
    results = [longest(maze, time_limit=SECONDS) for maze in mazes]
    check(all(result.status is not Status.ERROR for result in results), f"an error on {name}")
    proved = [result.seconds for result in results if result.status is Status.FEASIBLE]
    report(f"{name}: proved longest in {SECONDS} s, of {len(mazes)}", len(proved), "", least=36)
    report(f"{name}: the median of their times", sorted(proved)[len(proved) // 2], "s")
    report(f"{name}: the sum of their times", sum(proved), "s")
    return results


def _answered(what: str, solver: str, questions: list[Question], least: int | None = None) -> None:
    """Each question comes with its answer, if that is known. A YES is verified in any case."""
    answered = 0
    for maze, expected in questions:
        answer = solve(maze, solver, time_limit=SECONDS).answer
        check(not expected or answer in (expected, "UNKNOWN"), f"{solver} on {maze}")
        answered += answer != "UNKNOWN"
    report(f"{what}, {solver}: answered", 100 * answered / len(questions), "%", least=least)
