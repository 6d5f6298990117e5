"""`tempter check` beside the same check with `--no-sandbox`, building included."""

import json
import shutil

import tempter
from benchmarks._measure import ROOT, TEMPTER, PeerMissing, check, process, report

PROGRAMS = ROOT / "examples" / "programs"
SAMPLE = ROOT / "examples" / "maze.in"
REPEATS = 3
WORK = {
    "C++, a search of 4 s": ["maze", PROGRAMS / "maze/right.cpp", "--seed", 1, "--budget", 4],
    "C, a launch a case": ["board", PROGRAMS / "board/right_seed.c", "--exhaustive", "32x32"],
    "Python, the sample": ["maze", PROGRAMS / "maze/right.py", "--input", SAMPLE],
}


def run() -> None:
    if not all(map(shutil.which, ("bwrap", "gcc", "g++"))):
        raise PeerMissing("it needs bubblewrap, gcc and g++")
    tempter.decide([])  # Our oracle's one compilation is not part of any run.
    for what, words in WORK.items():
        pairs = [(_rate([*words, "--no-sandbox"]), _rate(words)) for _ in range(REPEATS)]
        plain, sandboxed = map(max, zip(*pairs, strict=True))
        report(f"{what}: cases a second", plain, "")
        report(f"{what}: time a case, sandboxed / plain", plain / sandboxed, "x", most=1.2)


def _rate(words: list) -> float:
    done = process([*TEMPTER, "check", *words, "--jobs", 1, "--json"])
    record = json.loads(done.output)
    check(record["verdict"] == "accepted", "a right program was accused")
    return record["cases"] / done.seconds
