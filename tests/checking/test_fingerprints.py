"""A journal is refused once any code that its solvers or programs use has changed."""

from importlib import metadata

import pytest

from tempter.checking.campaigns.fingerprints import UsersCode
from tests.support import PROGRAMS

RUN = "crosscheck", "maze", "--exhaustive", "2x2", "--journal", "run.db", "--solver"
SOLVER = """
from tempter.solvers.reference.backtracking import MazeBacktrack

def later():
    {}
"""


def assert_refused_after_a_change(run, changed, name):
    assert run().code == run().code == 0
    changed.write_text(changed.read_text() + "\nCHANGED = True\n")
    done = run()
    assert (done.code, done.out) == (2, "") and f"a module has changed ({name}" in done.err


def test_a_module_that_a_model_imports(cli, file):
    model = file(SOLVER.format("import first_helper"), "model.py")
    file("import second_helper", "first_helper.py")
    changed = file("", "second_helper.py")
    assert_refused_after_a_change(
        lambda: cli(*RUN, f"{model}:MazeBacktrack"), changed, "second_helper"
    )


def test_an_installed_plug_in(cli, file, tmp_path, monkeypatch):
    file(SOLVER.format("from .parts import rules"), "site-packages/plugged/__init__.py")
    changed = file("", "site-packages/plugged/parts/rules.py")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    point = metadata.EntryPoint("maze.theirs", "plugged:MazeBacktrack", "")
    monkeypatch.setattr(metadata, "entry_points", lambda group: [point])
    assert "plugged.parts.rules" in UsersCode("maze", []).imports()  # It is among the defaults.
    assert_refused_after_a_change(lambda: cli(*RUN, "theirs"), changed, "plugged.parts.rules")


@pytest.mark.slow
def test_a_programs_other_file(cli, file):
    file("import search", "mine.py")
    changed = file((PROGRAMS / "maze/right.py").read_text(), "search.py")
    command = "check", "maze", "mine.py", "--exhaustive", "2x2", "--journal", "run.db", "--jobs", 1
    assert_refused_after_a_change(lambda: cli(*command), changed, "search")


@pytest.mark.parametrize(
    ("source", "used"),
    [
        ("import a.b.c", {"a", "a.b.c", "a.d"}),
        ("from a import d, SIDE", {"a", "a.d"}),
        ("from a.d import *", {"a", "a.d"}),
        ("import os, tempter, missing_module\nfrom . import *", set()),
        ("import loop", {"loop"}),
        ("import installed.deep", {"installed"}),
        ("import a, (", set()),
    ],
)
def test_imports_are_followed_exactly(file, tmp_path, monkeypatch, source, used):
    files = {"a/__init__.py": "", "a/b/c.py": "from .. import d", "a/d.py": "", "a/unused.py": ""}
    files |= {"loop.py": "import loop", "site-packages/installed/__init__.py": "import loop"}
    for name, text in files.items():
        file(text, name)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    code = UsersCode("maze", [f"{file(source, 'model.py')}:encode"])
    assert code.needed_by_workers().keys() == used


@pytest.mark.parametrize("name", ["maze.mzn", "MAZE.MZN"])
def test_a_model_in_another_language_is_followed_through_its_includes(file, name):
    model = file('include "rules.mzn"; include "globals.mzn";', name)
    rules = file('include "maze.mzn";', "rules.mzn")
    before = UsersCode("maze", [str(model)]).imports()
    rules.write_text('include "maze.mzn"; constraint false;')
    assert UsersCode("maze", [str(model)]).imports() != before
