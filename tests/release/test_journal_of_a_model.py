"""Journals of a user's model, written by commit cec8a07. The half one lacks its last 3 shards."""

import json
import shutil
from pathlib import Path

import pytest

from tests.release.released import run
from tests.support import DATA

COMMAND = (
    "crosscheck maze --random 60 --max-side 4 --json "
    "--solver model.py:encode --solver model.py:never_up --solver backtrack"
)
JOURNALS = pytest.mark.parametrize("journal", ["finished.db", "half.db"])


@pytest.fixture(autouse=True)
def _beside_the_model(tmp_path):
    shutil.copytree(DATA / "journal-of-a-model", tmp_path, dirs_exist_ok=True)


def without_times(report):
    return report | {"solvers": [row | {"seconds": 0} for row in report["solvers"]]}


@JOURNALS
@pytest.mark.usefixtures("no_blame")
def test_it_comes_to_the_totals_of_the_release(journal):
    released = json.loads(Path("totals.json").read_text())
    done = run(f"{COMMAND} --journal {journal}")
    (report,) = done.records
    assert done.code == 1, done.err
    assert without_times({key: report[key] for key in released}) == without_times(released)
    assert [each["suspects"] for each in report["disagreements"]] == [["model.py:never_up"]]


@JOURNALS
def test_it_is_refused_once_an_imported_module_has_changed(journal):
    Path("moves.py").write_text("def successors(maze, cell):\n    return []\n")
    done = run(f"{COMMAND} --journal {journal}")
    assert done.code == 2
    assert "has changed" in done.err and "moves" in done.err
