"""What the benchmarks share: clocks, whole processes, and one way to print a figure."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
TEMPTER = (sys.executable, "-m", "tempter")

missed: list[str] = []
"""The figures that fell short of their targets."""

# A child's peak memory starts at its parent's size, so a bare interpreter stands in between.
_LAUNCHER = """
import os, sys, time
report, *command = sys.argv[1:]
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss, file=open(report, "w"), flush=True)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_RSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
# As after `pip install`, whatever the caller's settings: bytecode is kept, and output buffered.
_BYTECODE = tempfile.TemporaryDirectory()
_AS_INSTALLED = {
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": _BYTECODE.name,
    "PYTHONUNBUFFERED": "",
}


class PeerMissing(Exception):
    """A benchmark cannot run, because what it compares us with is not installed."""


@dataclass(frozen=True)
class Finished:
    output: str
    notes: str
    seconds: float
    megabytes: float


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """What the work returns, and the seconds of its fastest run."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - began)
    return value, min(times)


def process(
    command: Sequence[object], stdin: Path | None = None, env: Mapping[str, str] | None = None
) -> Finished:
    """Run a whole process, which must succeed, and measure its time and peak memory."""
    with tempfile.NamedTemporaryFile("r") as figures, (stdin or Path(os.devnull)).open() as given:
        done = subprocess.run(
            [sys.executable, "-IS", "-c", _LAUNCHER, figures.name, *map(str, command)],
            stdin=given,
            capture_output=True,
            text=True,
            cwd=ROOT,
            env={**os.environ, **_AS_INSTALLED, **(env or {})},
        )
        if done.returncode:
            raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}")
        seconds, peak = map(float, figures.read().split())
    return Finished(done.stdout, done.stderr, seconds, peak / _RSS_PER_MEGABYTE)


def check(right: bool, what: str) -> None:
    """Stop at a wrong answer: its speed is of no interest."""
    if not right:
        raise SystemExit(f"WRONG: {what}")


def report(
    what: str, value: float, unit: str, *, most: float | None = None, least: float | None = None
) -> None:
    """Print one figure, with its target if it has one."""
    met = (most is None or value <= most) and (least is None or value >= least)
    bounds = [("at most", most), ("at least", least)]
    target = " and ".join(f"{word} {bound:,g}" for word, bound in bounds if bound is not None)
    verdict = f"{'met' if met else 'MISSED'}: {target}" if target else ""
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"  {what:<62}{figure:>10} {unit:<6}{verdict}".rstrip(), flush=True)
    if not met:
        missed.append(what)


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    processor = model[1] if model else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"
