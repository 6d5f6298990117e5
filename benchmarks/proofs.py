"""Proving and auditing beside solving with `sat`, each as a whole process."""

import json
import tempfile
from pathlib import Path

from benchmarks._measure import DATA, TEMPTER, check, process, report
from tempter.puzzles.board import Board
from tempter.puzzles.formats import general_format


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _beside_sat(scratch)
        _prove_and_audit("judge.in", ["maze", DATA / "judge.in"], _answers("judge"), scratch)
        _regions(scratch)
        mutilated = Board.rectangle(50, 50, [(0, 0), (49, 49)], "domino")
        _refute("the mutilated 50 x 50 chessboard", mutilated, scratch)
        _refute("the full 100 x 100 board", Board.rectangle(100, 100), scratch)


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
    readable = [case["evidence"] != "proof" for case in cases if case["answer"] == "NO"]
    share = 100 * sum(readable) / len(readable)
    report(f"{name}: NOs with a reason, {sum(readable):,} of {len(readable):,}", share, "%")
    return proved.seconds, audited.seconds


def _answers(name: str) -> list[str]:
    return (DATA / f"{name}.out").read_text().split()


def _board_arguments(boards: list[Board], scratch: Path) -> list[object]:
    tiles, file = boards[0].tiles, scratch / "boards.in"
    file.write_text(general_format("board", tiles).write(boards))
    return ["board", file, "--tiles", tiles.name]
