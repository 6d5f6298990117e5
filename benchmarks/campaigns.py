"""Two workers beside one, the coordinator's memory, and a C++ program on every 4 x 4 maze."""

import json
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress

import psutil

from benchmarks._measure import ROOT, TEMPTER, PeerMissing, check, process, report

CROSSCHECK = "crosscheck", "maze", "--solver", "bitboard", "--solver", "backtrack", "--json"


def run() -> None:
    one, two = (
        process([*TEMPTER, *CROSSCHECK, "--exhaustive", "3x4", "--jobs", n]) for n in (1, 2)
    )
    check(json.loads(one.output)["yes"] == json.loads(two.output)["yes"], "two workers' totals")
    report("every maze up to 3 x 4, one worker", one.seconds, "s")
    report("one worker / two", one.seconds / two.seconds, "x", least=1.7)
    small, large = (_coordinator_megabytes(size) for size in ("3x3", "3x4"))
    report("coordinator's memory, 3 x 3", small, "MB")
    report("coordinator's memory at 20 times the work / that", large / small, "x", most=1.1)
    _every_four_by_four()


def _coordinator_megabytes(size: str) -> float:
    """Sampled, since a finished process's peak would include its workers'."""
    with tempfile.TemporaryDirectory() as scratch:
        options = "--exhaustive", size, "--jobs", "2", "--journal", f"{scratch}/run.db"
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        campaign, peak = psutil.Popen([*TEMPTER, *CROSSCHECK, *options], **silent), 0
        while campaign.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, campaign.memory_info().rss)
            time.sleep(0.02)
    check(campaign.returncode == 0, f"the campaign up to {size}")
    return peak / 2**20


def _every_four_by_four() -> None:
    if not shutil.which("g++"):
        raise PeerMissing("it needs g++")
    program = ROOT / "examples" / "programs" / "maze" / "right.cpp"
    done = process(
        [*TEMPTER, "check", "maze", program, "--exhaustive", "4x4", "--jobs", 2, "--json"]
    )
    sizes = [rows * cols for rows in (2, 3, 4) for cols in (2, 3, 4)]
    cases = sum(n * (n - 1) * 2 ** (n - 2) * n for n in sizes)
    check(json.loads(done.output)["cases"] == cases, "the number of cases up to 4 x 4")
    report(f"check --exhaustive 4x4: {cases:,} cases", done.seconds, "s", most=300)
