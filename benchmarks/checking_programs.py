"""`tempter check` beside `oj generate-input` with a uniform generator, on compiled examples."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import tempter
from benchmarks._measure import ROOT, TEMPTER, PeerMissing, check, report

PROGRAMS = ROOT / "examples" / "programs" / "maze"
BUDGET = 10
OJ = shutil.which("oj", path=str(Path(sys.executable).parent))


def run() -> None:
    if not (OJ and shutil.which("g++")):
        raise PeerMissing("it needs g++ and online-judge-tools")
    tempter.decide([])  # Our oracle's one compilation is not part of any run.
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        right = _compiled(PROGRAMS / "right.cpp", scratch)
        _throughput(right, scratch)
        sources = [p for p in sorted(PROGRAMS.glob("*.c*")) if p.stem != "right"]
        faulty = [_compiled(source, scratch) for source in sources]
        ours = [_our_counterexample(program, scratch) for program in faulty]
        _summarise("tempter", ours, most_seconds=3)
        _summarise("oj", [_oj(program, right, scratch)[0] for program in faulty])


def _throughput(right: Path, scratch: Path) -> None:
    record, seconds = _check(right, scratch)
    check(record["verdict"] == "accepted", "the right program was accused")
    ours, theirs = record["cases"] / seconds, _oj(right, right, scratch)[1] / BUDGET
    report("tempter: cases a second, whole process", ours, "")
    report("oj: cases a second", theirs, "")
    report("tempter / oj", ours / theirs, "x", least=1000)


def _summarise(tool: str, findings: list, most_seconds: float | None = None) -> None:
    caught = list(filter(None, findings))
    report(f"{tool}: faults caught in {BUDGET} s each, of {len(findings)}", len(caught), "")
    report(f"{tool}: median time to a report", median(s for s, _ in caught), "s", most=most_seconds)
    report(f"{tool}: median size of the counterexample", median(c for _, c in caught), "cells")


def _our_counterexample(program: Path, scratch: Path) -> tuple[float, int] | None:
    record, seconds = _check(program, scratch)
    example = record["counterexample"]
    return example and (seconds, _cells(example["input"]))


def _check(program: Path, scratch: Path) -> tuple[dict, float]:
    began = time.perf_counter()
    command = [*TEMPTER, "check", "maze", program, "--seed", "1", "--budget", str(BUDGET), "--json"]
    done = subprocess.run(command, cwd=scratch, capture_output=True)
    return json.loads(done.stdout), time.perf_counter() - began


def _oj(program: Path, right: Path, scratch: Path) -> tuple[tuple[float, int] | None, int]:
    """The time and size of its counterexample if it finds one, and how many cases it tried."""
    folder, log = Path(tempfile.mkdtemp(dir=scratch)), scratch / "oj.log"
    generator = f"{sys.executable} -IS {ROOT / 'benchmarks' / '_uniform.py'}"
    command = [OJ, "generate-input", generator, "--hack-actual", program, "--hack-expected", right]
    offline = {**os.environ, "XDG_CACHE_HOME": str(_recently_checked_for_updates(scratch))}
    began = time.perf_counter()
    with log.open("w") as output:
        peer = subprocess.Popen(
            [*command, "-d", folder],
            stdout=output,
            stderr=output,
            env=offline,
            start_new_session=True,
        )
        try:
            peer.wait(BUDGET)
        except subprocess.TimeoutExpired:
            os.killpg(peer.pid, signal.SIGKILL)
            peer.wait()
    seconds = time.perf_counter() - began
    found = [(seconds, _cells(file.read_text())) for file in folder.glob("*.in")]
    return found[0] if found else None, log.read_text().count("generate input")


def _recently_checked_for_updates(scratch: Path) -> Path:
    """Or oj would spend its first moments asking the network for a newer version."""
    cache = scratch / "online-judge-tools" / "pypi.json"
    cache.parent.mkdir(exist_ok=True)
    fresh = {"time": int(time.time()), "version": "0"}
    cache.write_text(
        json.dumps(dict.fromkeys(["online-judge-tools", "online-judge-api-client"], fresh))
    )
    return scratch


def _cells(text: str) -> int:
    return sum(map(text.count, "SDX."))


def _compiled(source: Path, scratch: Path) -> Path:
    program = scratch / source.stem
    subprocess.run(["g++", "-O2", "-w", "-o", program, source], check=True)
    return program
