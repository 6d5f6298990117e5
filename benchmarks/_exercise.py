"""The exercise's algorithm in C++, as a peer."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks._measure import Finished, PeerMissing, process


def solve(cases: Path) -> Finished:
    """Compile it, and then time it on a file."""
    if not shutil.which("g++"):
        raise PeerMissing("it needs g++")
    source = Path(__file__).with_suffix(".cpp")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "exercise")
        subprocess.run(["g++", "-std=c++17", "-O2", "-o", program, source], check=True)
        return process([program], stdin=cases)
