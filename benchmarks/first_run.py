"""What compiling adds to a first run: all the compiled code, with an empty cache and a full one."""

import sys
import tempfile

from benchmarks._measure import check, process, report

LOAD = """
from tempter.solvers.direct import batch, frontier_board, frontier_maze, polish, separator, breakout
from tempter.solvers.engines import compiled_x
"""


def run() -> None:
    process([sys.executable, "-c", LOAD])  # Python's own bytecode is not what is measured.
    with tempfile.TemporaryDirectory() as cache:
        command, env = [sys.executable, "-c", LOAD], {"NUMBA_CACHE_DIR": cache}
        first, second = process(command, env=env), process(command, env=env)
    check("compiling" in first.notes and not second.notes, "only the first run says it compiles")
    report("loading from the cache", second.seconds, "s")
    report("the first run takes longer by", first.seconds - second.seconds, "s", most=15)
