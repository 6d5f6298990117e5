"""The commands and code in the manual, the examples and the docstrings all run."""

import doctest
import linecache
import os
import pkgutil
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from dataclasses import astuple
from importlib import import_module
from pathlib import Path

import click
import pytest

import tempter
from tempter.cli.main import tempter as command_line
from tests.support import EXAMPLES, ROOT, require_compiler

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def examples(page, language):
    """Each block of this language, with the block of output that comes straight after it."""
    pattern = rf"^```{language}\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return re.findall(pattern, page.read_text(), re.M | re.S)


def lines_not_in(output, shown):
    """Times, and the widths of the columns that hold them, are all that may differ."""

    def fixed(text):
        timeless = re.sub(r"\d+\.\d+|─+", "#", text)
        return [" ".join(line.split()) for line in timeless.splitlines() if line.strip()]

    given = iter(fixed(output))
    return [line for line in fixed(shown) if line not in given]


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.+)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True}
    return lambda *words: subprocess.run(words, capture_output=True, **options)


@pytest.fixture
def script(run, capsys):
    """Runs a file as the main one in this process, where the solvers are loaded already."""

    def output(file):
        runpy.run_path(str(file), run_name="__main__")
        return capsys.readouterr().out

    return output


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.name)
def test_the_commands(run, cli, page):
    """A line that needs no shell runs in this process, where the solvers are loaded already."""
    require_compiler("examples.cpp")
    for commands, shown in examples(page, "sh"):
        output = ""
        for line in commands.splitlines():
            program, *words = shlex.split(line, comments=True)
            if program == "tempter" and not re.search(r"[|&<>*$;]", line):
                code, out, err = astuple(cli(*words))
            else:
                done = run("bash", "-c", line)
                code, out, err = done.returncode, done.stdout, done.stderr
            assert code == line.endswith("# exits 1"), (line, out, err)
            output += out + err
        assert lines_not_in(output, shown) == [], output


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_code(script, file, page):
    output = script(file("".join(blocks(page, "python")), "page.py"))
    assert lines_not_in(output, "".join(shown for _, shown in examples(page, "python"))) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_to_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text()):
        assert anchor in anchors(page.parent / (file or page.name)), (file, anchor)


@pytest.mark.slow
def test_the_example_scripts(script):
    assert "2 2 3\n" in script("examples/loose_model.py")
    assert "0 unknown, 0 disputed" in script("examples/solve_both.py")
    runpy.run_path("examples/test_own_function.py")["test_tile"]()


@pytest.mark.slow
def test_a_script_needs_no_main_guard(run):
    code = "import tempter; print(tempter.solve(tempter.Maze('SD', 1), 'sat').answer)"
    Path("unguarded.py").write_text(code)
    assert run(sys.executable, "unguarded.py").stdout == "YES\n"


@pytest.mark.slow
def test_the_docstrings():
    linecache.clearcache()  # doctest looks at each file in it again for every docstring.
    names = [module.name for module in pkgutil.walk_packages(tempter.__path__, "tempter.")]
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 10


def test_every_public_name_exists_and_is_in_the_manual():
    code = re.findall(r"```.*?```|`[^`]+`", "".join(page.read_text() for page in PAGES), re.S)
    manual = set(re.findall(r"\w+", " ".join(code)))  # Whole words, and not those of the prose.
    for package in tempter, import_module("tempter.models"):
        assert [name for name in package.__all__ if not hasattr(package, name)] == []
        assert [name for name in package.__all__ if name not in manual] == []


def test_every_option_is_in_the_manual():
    manual = set(re.findall(r"--[\w-]+", "".join(page.read_text() for page in PAGES)))
    context = click.Context(command_line)
    commands = [command_line.get_command(context, n) for n in command_line.list_commands(context)]
    names = {name for command in commands for option in command.params for name in option.opts}
    assert {name for name in names if name.startswith("--")} - manual == set()


def test_shown_outputs_are_found_and_a_stale_one_would_fail():
    assert sum(bool(shown) for page in PAGES for _, shown in examples(page, "sh")) > 10
    assert lines_not_in("a  1.5\nb\n", "a 22.75\n\nb") == []
    assert lines_not_in("3 cases\n", "4 cases") == ["4 cases"]
