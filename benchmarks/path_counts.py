"""Counting corner-to-corner paths, beside Graphillion. One thread each, in CPU time."""

import sys
from importlib.util import find_spec
from typing import NamedTuple

from benchmarks._measure import PeerMissing, check, process, report
from tests.published import CORNER_PATHS


class Count(NamedTuple):
    paths: int
    seconds: float
    megabytes: float


def run() -> None:
    if not find_spec("graphillion"):
        raise PeerMissing("it needs graphillion, from the extra `peers`")
    _all_paths()
    _by_length()
    largest = _count("frontier", 16, repeats=1)
    check(largest.paths == CORNER_PATHS[16], "the paths of 16×16")
    report("16×16, frontier: peak memory", largest.megabytes, "MB", most=4096)


def _all_paths() -> None:
    ours, theirs = _count("frontier", 12), _count("graphillion", 12)
    check(ours.paths == theirs.paths == CORNER_PATHS[12], "the paths of 12×12")
    report("12×12: faster than Graphillion", theirs.seconds / ours.seconds, "×", least=10)
    report("12×12, graphillion: peak memory", theirs.megabytes, "MB")
    report("12×12, frontier: peak memory", ours.megabytes, "MB", most=round(theirs.megabytes / 2))


def _by_length() -> None:
    ours, theirs = _count("frontier_by_length", 10), _count("graphillion_one_length", 10)
    check(ours.paths == theirs.paths, "the paths of one length in 10×10")
    ratio = theirs.seconds / ours.seconds
    report("10×10: every length, faster than Graphillion for one", ratio, "×", least=10)


def _count(counter: str, side: int, repeats: int = 3) -> Count:
    command = [sys.executable, "-m", "benchmarks._path_counters", counter, side, repeats]
    finished = process(command, env={"OMP_NUM_THREADS": "1"})
    seconds, paths = finished.output.split()
    report(f"{side}×{side}, {counter}", float(seconds), "s")
    return Count(int(paths), float(seconds), finished.megabytes)
