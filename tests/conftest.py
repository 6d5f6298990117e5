import gc
import signal
import sys
from functools import partial
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tempter.checking.search.runner import Runner
from tempter.cli.main import run
from tempter.solvers.worker import ALLOCATIONS_BETWEEN_COLLECTIONS
from tests.support import Finished

gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)

# A run in the background ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_waiting_for_the_next_second(monkeypatch):
    stopped = SimpleNamespace(time=lambda: 0, sleep=lambda seconds: None)
    monkeypatch.setattr("tempter.judge.failures.clock", stopped)


@pytest.fixture(autouse=True)
def _one_worker_for_a_search(monkeypatch):
    """Other tests have the other cores, and a second worker would only look ahead."""
    monkeypatch.setattr("tempter.api.runs._count_cores", lambda: 1)


@pytest.fixture
def no_blame(monkeypatch):
    """For a test that looks at no line. To find the lines takes longer than to find the fault."""
    monkeypatch.setattr("tempter.checking.search.loop.locate", lambda found, *_: found)


@pytest.fixture
def no_altered_copies(monkeypatch):
    """For a test of the lines in a core or a traceback, which no experiment is needed for."""
    monkeypatch.setattr("tempter.checking.blame.locating.Runner", partial(Runner, here=True))
    monkeypatch.setattr("tempter.checking.blame.experiments.find_mending_lines", lambda *_: [])


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, from a scratch folder. Its workers stay warm."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())  # The folder of a user's file joins it.

    def command(*words):
        arguments = list(map(str, words))
        monkeypatch.setattr(sys, "argv", ["tempter", *arguments])
        code = run(arguments)
        done = Finished(code, *capsys.readouterr())
        if "there can be no sandbox" in done.err:
            pytest.skip("bubblewrap is not installed, or cannot start")
        return done

    return command


@pytest.fixture
def file(tmp_path):
    def write(content, name="cases.in"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
