"""A journal is refused once any code that its solvers or programs use has changed."""

from importlib import metadata

import pytest

from tests.support import EXAMPLES, PROGRAMS, needs

RUN = "crosscheck", "maze", "--exhaustive", "2x2", "--journal", "run.db", "--solver"
SOLVER = """
from tempter.solvers.reference.backtracking import MazeBacktrack

class Mine(MazeBacktrack):
    def solve(self, maze, limits):
        if {when}:
            {statement}
        return super().solve(maze, limits)
"""


def assert_refused_after_a_change(run, changed):
    first, again = run(), run()
    assert first.code == again.code == 0
    assert "nothing was run anew" in again.err and "nothing was run anew" not in first.err
    changed.write_text(changed.read_text() + "\n")
    done = run()
    assert (done.code, done.out) == (2, "") and "has changed" in done.err
    assert changed.name in done.err


@pytest.mark.parametrize("when", ["True", "maze.rows == ('XD', 'SX') and maze.steps == 4"])
@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("import first_helper", "second_helper.py"),
        ("__import__('second' + '_helper')", "second_helper.py"),
        ("open('settings.json').read()", "settings.json"),
    ],
)
def test_whatever_a_model_imports_or_opens_on_any_case(cli, file, when, statement, name):
    model = file(SOLVER.format(when=when, statement=statement), "model.py")
    file("import second_helper", "first_helper.py")
    changed = file("", name)
    assert_refused_after_a_change(lambda: cli(*RUN, f"{model}:Mine"), changed)


def test_a_file_that_is_never_used_may_change(cli, file):
    model = file(SOLVER.format(when="False", statement="import helper"), "model.py")
    assert cli(*RUN, f"{model}:Mine").code == 0
    file("CHANGED = True", "helper.py")
    assert cli(*RUN, f"{model}:Mine").code == 0


def test_an_installed_plug_in(cli, file, tmp_path, monkeypatch):
    source = SOLVER.format(when="True", statement="from .parts import rules")
    file(source, "site-packages/plugged/__init__.py")
    changed = file("", "site-packages/plugged/parts/rules.py")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    point = metadata.EntryPoint("maze.theirs", "plugged:Mine", "")
    monkeypatch.setattr(metadata, "entry_points", lambda group: [point])
    assert_refused_after_a_change(lambda: cli(*RUN, "theirs"), changed)


@pytest.mark.slow
def test_a_programs_other_file(cli, file):
    file("import search", "mine.py")
    changed = file((PROGRAMS / "maze/right.py").read_text(), "search.py")
    command = "check", "maze", "mine.py", "--exhaustive", "2x2", "--journal", "run.db", "--jobs", 1
    assert_refused_after_a_change(lambda: cli(*command), changed)


@needs("minizinc")
def test_a_model_in_another_language_is_followed_through_its_includes(cli, file):
    file('include "rules.mzn";', "model.mzn")
    rules = file((EXAMPLES / "systems/maze.mzn").read_text(), "rules.mzn")
    command = "crosscheck", "maze", file("2 2 2\nS.\n.D\n"), "--journal", "run.db"
    assert_refused_after_a_change(lambda: cli(*command, "--solver", "model.mzn"), rules)
