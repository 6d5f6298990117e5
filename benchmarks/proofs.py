"""Proving and auditing beside solving with `sat`, and certifying the longest paths."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks._hard_mazes import fresh
from benchmarks._measure import DATA, TEMPTER, check, process, report, timed
from tempter import Limits, Maze
from tempter.audit.certificates import check_case
from tempter.proofs.prove import prove, prove_longest
from tempter.proofs.storing import Folder
from tempter.puzzles.board import Board
from tempter.puzzles.formats import general_format
from tempter.solvers import registry
from tests.solvers.direct.brute import known_mazes

SECONDS = 10


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _beside_sat(scratch)
        _prove_and_audit("judge.in", ["maze", DATA / "judge.in"], _answers("judge"), scratch)
        _regions(scratch)
        mutilated = Board.rectangle(50, 50, [(0, 0), (49, 49)], "domino")
        _refute("the mutilated 50 x 50 chessboard", mutilated, scratch)
        _refute("the full 100 x 100 board", Board.rectangle(100, 100), scratch)
        _bounds(scratch)


def _bounds(scratch: Path) -> None:
    """Certify hard mazes in this process, so that their times are without start-up."""
    nos = [maze for maze, feasible in known_mazes("large") if not feasible]
    _certify("large.in, the NOs", prove, nos, scratch, least=30, slowest=1)
    records = list(map(json.loads, (DATA / "longest.jsonl").read_text().splitlines()))
    mazes = [Maze(record["rows"], 0) for record in records]
    results = _certify("longest.jsonl, --longest", prove_longest, mazes, scratch, least=38)
    for record, result in zip(records, results, strict=True):
        if record["longest"]:
            check((result.steps or 0) <= record["longest"] <= result.bound, f"{record['rows']}")
    _certify("fresh mazes, --longest", prove_longest, fresh(seed=3), scratch, least=38)


def _certify(
    name: str,
    method: Callable,
    mazes: list[Maze],
    scratch: Path,
    least: int,
    slowest: float | None = None,
) -> list:
    with Folder(scratch / name) as folder:
        auto = registry.find("maze", "auto")
        cases = [method(auto, maze, Limits(SECONDS), folder) for maze in mazes]
    done = [each for each in cases if each.accepted]
    seconds = [each.result.seconds for each in done]
    audits = [timed(lambda case=each.case: check_case(case))[1] for each in done]
    sizes = [sum(file.stat().st_size for file in each.case.iterdir()) / 1e6 for each in done]
    report(f"{name}: certified in {SECONDS} s, of {len(mazes)}", len(done), "", least=least)
    report(f"{name}: the median time", median(seconds), "s")
    report(f"{name}: the slowest", max(seconds), "s", most=slowest)
    report(f"{name}: the slowest audit", max(audits), "s", most=0.5)
    report(f"{name}: the largest certificate", max(sizes), "MB", most=1)
    return [each.result for each in cases]


def _beside_sat(scratch: Path) -> None:
    arguments, answers = ["maze", DATA / "tight.in"], _answers("tight")
    solved = process([*TEMPTER, "solve", *arguments, "--solver", "sat"])
    check(solved.output.split() == answers, "sat on tight.in")
    report("tight.in: solving with sat", solved.seconds, "s")
    proving, auditing = _prove_and_audit("tight.in", arguments, answers, scratch)
    report("tight.in: proving / solving with sat", proving / solved.seconds, "x", most=5)
    report("tight.in: auditing / proving", auditing / proving, "x", most=1)


def _regions(scratch: Path) -> None:
    regions = list(map(json.loads, (DATA / "regions.jsonl").read_text().splitlines()))
    answers = ["YES" if region["tilings"] else "NO" for region in regions]
    arguments = _board_arguments([Board(region["rows"]) for region in regions], scratch)
    _prove_and_audit("regions.jsonl", arguments, answers, scratch)


def _refute(name: str, board: Board, scratch: Path) -> None:
    seconds = _prove_and_audit(name, _board_arguments([board], scratch), ["NO"], scratch)
    report(f"{name}: both", sum(seconds), "s", most=10)


def _prove_and_audit(
    name: str, arguments: list[object], answers: list[str], scratch: Path
) -> tuple[float, float]:
    """The seconds that each takes."""
    proved = process([*TEMPTER, "prove", *arguments, "--out", scratch / name])
    audited = process([*TEMPTER, "audit", scratch / name, "--json"])
    cases = list(map(json.loads, audited.output.splitlines()))
    check([case["answer"] for case in cases] == answers, f"the certificates for {name}")
    report(f"{name}: proving", proved.seconds, "s")
    report(f"{name}: auditing", audited.seconds, "s")
    readable = [
        case["evidence"] not in ("proof", "bound") for case in cases if case["answer"] == "NO"
    ]
    share = 100 * sum(readable) / len(readable)
    report(f"{name}: NOs with a reason, {sum(readable):,} of {len(readable):,}", share, "%")
    return proved.seconds, audited.seconds


def _answers(name: str) -> list[str]:
    return (DATA / f"{name}.out").read_text().split()


def _board_arguments(boards: list[Board], scratch: Path) -> list[object]:
    tiles, file = boards[0].tiles, scratch / "boards.in"
    file.write_text(general_format("board", tiles).write(boards))
    return ["board", file, "--tiles", tiles.name]
