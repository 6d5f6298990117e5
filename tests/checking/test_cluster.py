"""A real cluster: `dask scheduler` and `dask worker` are processes of their own, on 127.0.0.1."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

import pytest

import tempter
from tempter.checking.campaigns import cluster
from tempter.checking.campaigns.coordinator import Campaign
from tests.support import EXAMPLES, PROGRAMS, wait_for

pytestmark = pytest.mark.slow
pytest.importorskip("distributed", reason="pip install '.[cluster]'")

RANDOM = "crosscheck", "maze", "--random", 30, "--seed", 1, "--max-side", 4, "--json"
WITH_HELPER = """
from tempter.solvers.reference.backtracking import MazeBacktrack

class Helped(MazeBacktrack):
    def solve(self, maze, limits):
        import cluster_helper
        return super().solve(maze, limits)
"""


class Dask(ExitStack):
    """Its processes start in a folder of their own, where none of the user's files are."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.scheduler = self._start("scheduler", "--port=0", "--scheduler-file=address.json")
        self.address = wait_for(self._written_address)

    def add_worker(self, library=None):
        from distributed import Client

        path = os.pathsep.join(filter(None, [library and str(library), os.getenv("PYTHONPATH")]))
        worker = self._start("worker", self.address, "--no-nanny", "--nthreads=1", PYTHONPATH=path)
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)
        return worker

    def _start(self, role, *words, **variables):
        local = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
        command = [sys.executable, "-m", "dask", role, *local, *words]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, **quiet)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def _written_address(self):
        with suppress(OSError, ValueError):
            return json.loads((self.folder / "address.json").read_text())["address"]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask")) as dask:
        dask.add_worker(dask.folder)
        yield dask


@pytest.fixture
def unstaffed(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask")) as dask:
        yield dask


def totals(done):
    (record,) = done.records
    return record | {"solvers": [row | {"seconds": 0} for row in record["solvers"]]}


def test_a_users_model_and_program_travel_and_give_the_local_result(cli, running):
    there = "--cluster", running.address
    model = *RANDOM, "--solver", f"{EXAMPLES}/own_model.py:encode"
    assert totals(cli(*model, *there)) == totals(cli(*model))
    check = "check", "maze", PROGRAMS / "maze/right.py", "--exhaustive", "2x2", "--json"
    (report,) = cli(*check, *there).records
    assert (report["verdict"], report["cases"]) == ("accepted", 4 * 3 * 4 * 4)


def test_a_module_that_a_worker_lacks_or_has_otherwise_is_named(cli, file, running):
    file("SIDE = 4", "cluster_helper.py")
    solver = f"{file(WITH_HELPER, 'helped.py')}:Helped"
    run = partial(cli, *RANDOM, "--solver", solver, "--cluster", running.address)
    done = run()
    assert done.code == 2 and "lacks the module cluster_helper" in done.err
    (running.folder / "cluster_helper.py").write_text("SIDE = 5")
    done = run()
    assert done.code == 2 and "another version of the module cluster_helper" in done.err
    (running.folder / "cluster_helper.py").write_text("SIDE = 4")
    assert run().code == 0


@pytest.mark.parametrize("age", ["one line differs", "it knows nothing of versions"])
def test_a_worker_with_another_tempter_is_refused(cli, unstaffed, age):
    other = unstaffed.folder / "other" / "tempter"
    shutil.copytree(Path(tempter.__file__).parent, other)
    if age == "one line differs":
        with (other / "solvers/reference/maze.py").open("a") as source:
            source.write("CHANGED = True\n")
    else:
        (other / "checking/campaigns/cluster.py").unlink()
    unstaffed.add_worker(other.parent)
    done = cli(*RANDOM, "--solver", "bitboard", "--cluster", unstaffed.address)
    assert (done.code, done.out) == (2, "")
    assert "the worker at tcp://127.0.0.1" in done.err and "another version of tempter" in done.err


def test_losing_the_workers_or_the_scheduler_halts_and_keeps_the_journal(
    unstaffed, tmp_path, monkeypatch, capfd, caplog
):
    def halted_by_the_death_of(process, journal):
        shards = [partial(abs, -1), *[partial(time.sleep, 600)] * 20]
        campaign = Campaign(cluster=unstaffed.address, journal=journal)
        with pytest.raises(tempter.InputError) as raised, campaign.run(shards, {}) as records:
            assert next(records) == 1
            process.kill()
            next(records)
        with closing(sqlite3.connect(journal)) as kept:
            assert kept.execute("SELECT * FROM shards").fetchall() == [(0, "1")]
        assert "the same command resumes" in str(raised.value)
        return str(raised.value)

    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0)
    worker = unstaffed.add_worker()
    assert "lost its last worker" in halted_by_the_death_of(worker, tmp_path / "first.db")
    unstaffed.add_worker()
    assert "no longer answers" in halted_by_the_death_of(unstaffed.scheduler, tmp_path / "next.db")
    assert "Traceback" not in capfd.readouterr().err + caplog.text
