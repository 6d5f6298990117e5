"""Reading a model's text, and what happens when its system is not installed."""

import sys

import pytest

import tempter
from tempter import InputError, Maze, Status
from tempter.solvers.bridges.minizinc_text import SYNTAX, model_of
from tempter.solvers.bridges.source import ModelText
from tempter.solvers.engines import OBJECTIVE, Role
from tests.support import EXAMPLES, needs

SYSTEMS = EXAMPLES / "systems"


def read(path):
    return ModelText.read(str(path), SYNTAX)


@pytest.mark.parametrize(
    "saved",
    [
        b"var 1..2: x;\r\nsolve satisfy;\r\n",
        b"var 1..2: x;\rsolve satisfy;",
        "var\xa01..2: x;\nsolve\0satisfy;".encode(),
        "var 1..2: x;\nsolve satisfy;\n".encode("utf-16"),
    ],
)
def test_however_a_file_was_saved_it_has_one_text(file, saved):
    assert read(file(saved, "model.mzn")).text == "var 1..2: x;\nsolve satisfy;"


def test_an_open_comment_cannot_hide_the_file_that_includes_it(file):
    file("int: n = 1;\n/* old", "part.mzn")
    with pytest.raises(InputError, match=r"part\.mzn:2: this comment is never closed"):
        read(file('include "part.mzn";\nconstraint false; /* new */', "model.mzn"))


def test_a_string_that_is_left_open_ends_with_its_line(file):
    text = 'output ["' + "\\(x) " * 60 + '\\"];\nconstraint true;'
    assert SYNTAX.masked(text).split("\n")[1] == "constraint true;"


def test_a_type_is_no_domain_however_it_is_spaced(file):
    model = model_of(read(file("var  int: a;\nvar /* on */ bool: b;\nvar  1..2 : c;", "m.mzn")))
    assert [model.source.text[slice(*piece[:2])] for piece in model.parts[Role.DOMAIN]] == ["1..2"]


def test_a_file_that_is_not_there_is_named():
    with pytest.raises(InputError, match=r"cannot read absent\.mzn: No such file"):
        read("absent.mzn")


@needs("minizinc")
def test_included_files_are_written_out_once_and_keep_their_lines(file):
    inner = file('include "../table.mzn";\nconstraint :: "inner" x > 1', "parts/inner.mzn")
    text = 'include "table.mzn"; % include "parts/inner.mzn";\nvar 1..2: x;\n'
    outer = file(text + 'include "parts/inner.mzn"; constraint x > 0;' * 2, "table.mzn")
    model = model_of(read(outer))
    described = [model.label((Role.CONSTRAINT, index)) for index in range(3)]
    assert [(label.name, *label.origin) for label in described] == [
        ("inner", str(inner), 2),
        ("", str(outer), 3),
        ("", str(outer), 3),
    ]
    assert len(model.parts[Role.CONSTRAINT]) == 3
    assert model.closed.count('include "table.mzn"') == 1  # The library's, and not itself.


@needs("minizinc")
def test_minizincs_library_comes_before_a_file_beside_the_model(file):
    file("constraint false;", "table.mzn")
    model = file('include "table.mzn";\n' + (SYSTEMS / "maze.mzn").read_text(), "model.mzn")
    assert tempter.solve(Maze("SD", 1), str(model)).answer == "YES"


def test_edits_see_through_comments_strings_and_lets_and_move_no_line(file):
    text = """/* constraint a; */ enum Colour = {red}; var Colour: c; % solve minimize c;
    string: s = "; constraint \\"\\(show("%;"))";
    array[1..2] of var 0..1: x; constraint let { var 1..2: y; constraint y > 1 } in
      y = x[1];
    output [s];
    solve :: seq_search([]) minimize
      x[1]"""
    model = model_of(read(file(text, "model.mzn")))
    assert [len(model.parts[role]) for role in (Role.CONSTRAINT, Role.DOMAIN)] == [1, 2]
    lines = model.for_solving({(Role.CONSTRAINT, 0), (Role.DOMAIN, 1), OBJECTIVE}, {}).split("\n")
    assert lines[:2] == text.split("\n")[:2]
    assert [" ".join(line.split()) for line in lines[2:]] == [
        "array[1..2] of var ((0..1) union (-256..256)) : x; constraint true",
        ";",
        "",
        "solve :: seq_search([]) satisfy",
        "",
        ";",
    ]


@pytest.mark.parametrize(
    ("constraint", "conjuncts"),
    [
        ("a AND (b AND c) AND f(d AND e)", "a, b, c, f(d AND e)"),
        ("a AND b -> c", "a AND b -> c"),
        ("(a AND b OR c) AND not (d AND e)", "(a AND b OR c), not (d AND e)"),
        ("if a AND b then c OR d else e endif AND f", "if a AND b then c OR d else e endif, f"),
        (':: "x" forall(i in s where a AND b)(let { int: j = i; } in c AND d)', "c, d"),
        ("exists(i in s)(a AND b)", "exists(i in s)(a AND b)"),
        ("a AND let { var 1..2: j } in b AND c", "a, let { var 1..2: j } in b AND c"),
    ],
)
def test_a_constraint_is_split_only_where_each_term_must_hold(file, constraint, conjuncts):
    def spelt(text):
        return text.replace("AND", "/\\").replace("OR", "\\/")

    model = model_of(read(file(f"constraint {spelt(constraint)}", "model.mzn")))
    found = [model.closed[begin:end] for begin, end, *_ in model.parts[Role.CONSTRAINT]]
    assert ", ".join(found) == spelt(conjuncts)


@pytest.mark.parametrize(
    ("solver", "module", "command"),
    [
        ("maze.mzn", "minizinc", "apt install minizinc"),
        ("maze.lp", "clingo", "pip install '.[bridges]'"),
        ("with_z3.py:maze", "z3", "pip install '.[bridges]'"),
        ("with_cpmpy.py:maze", "cpmpy", "pip install '.[bridges]'"),
    ],
)
def test_a_missing_system_is_unsupported(monkeypatch, solver, module, command):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, "tempter.solvers.bridges.asp", raising=False)
    result = tempter.solve(Maze("SD", 1), str(SYSTEMS / solver))
    assert result.status is Status.UNSUPPORTED
    assert result.reason.startswith(f"{module} is not installed: run `{command}`")


def test_a_comparison_takes_the_file_as_a_model_and_says_what_to_install(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = cli("crosscheck", "maze", "--random", 2, "--solver", SYSTEMS / "maze.mzn")
    assert done.code == 4 and "run `apt install minizinc`" in done.err
