"""A fault is shown where it is. Each case here is small enough to check by eye."""

import json
import shlex
from functools import partial

import pytest

import tempter
from tempter import Board, Maze
from tempter.checking.blame.cores import quickxplain
from tests.checking import specimens
from tests.checking.specimens import cover, line_of, positions, ranks

FILE = specimens.__file__
pytestmark = pytest.mark.slow


def finding(case, solver, **options):
    (found,) = tempter.crosscheck(case, [solver], **options).disagreements
    return found


@pytest.mark.parametrize(
    ("case", "model", "fault", "cause", "name"),
    [
        (Maze("S.X/.X./..D", 4), ranks, "symmetry", "constraint", "go right first"),
        (Maze("S../D..", 5), ranks, "domain", "domain", "rank"),
        (Maze("S.X/..D", 3), positions, "list", "constraint", ""),
        (Maze(".../DXS/XXX", 4), positions, "variable", "missing-variable", "step=3"),
        (Board(".../..."), cover, "item", "constraint", "the top row"),
        (Maze("S../..D", 3), positions, "exception", "exception", "KeyError"),
    ],
)
def test_the_line_at_fault_comes_first(request, case, model, fault, cause, name):
    if fault in ("list", "exception"):  # The others show that no slip is put before such a line.
        request.getfixturevalue("no_altered_copies")
    first = finding(case, partial(model, fault=fault)).blame[0]
    assert (first.file, first.line, first.cause) == (FILE, line_of(fault), cause)
    assert name in (first.name or "") and first.source.endswith(f"# {fault}")


@pytest.mark.usefixtures("no_altered_copies")
def test_a_helper_that_is_used_from_several_places_is_named_with_its_caller():
    blame = finding(Maze("S.X/..D", 3), partial(positions, fault="helper")).blame
    assert [each.line for each in blame[:2]] == [line_of("helper"), line_of("caller")]


def test_a_slip_in_what_guards_a_constraint_is_named_after_it():
    blame = finding(Maze("SD/..", 1), partial(positions, fault="slip")).blame
    assert (blame[0].line, blame[0].cause) == (line_of("slip") + 2, "constraint")
    assert (line_of("slip"), "slip") in [(each.line, each.cause) for each in blame[:3]]


@pytest.mark.usefixtures("no_altered_copies")
def test_facts_that_we_cannot_read_are_no_obstacle():
    assert finding(Maze("S.X/..D", 3), specimens.with_opaque_facts).blame[0].line == line_of("list")


def test_an_experiment_touches_no_file(tmp_path):
    precious = tmp_path / "precious"
    precious.write_text("kept")

    def says_no(maze):
        if maze.steps < 0:
            precious.write_text("lost")
        if maze.steps < 0:
            precious.unlink()
        return False if maze.steps == 1 else tempter.solve(maze, "backtrack").solution

    assert "maze.steps == 1" in finding(Maze("SD/..", 1), says_no).blame[0].source
    assert precious.read_text() == "kept"


@pytest.mark.usefixtures("no_blame")
def test_a_loose_model_is_drawn_as_it_gave_it():
    found = finding(Maze("S../D..", 5), partial(ranks, fault="loops"))
    wrong = found.assignment
    assert "a loop of their own" in wrong.rule and len(wrong.facts) == found.puzzle.steps
    assert wrong.figure.picture.marked and wrong.figure.picture.marked.isdisjoint(
        [found.puzzle.start]
    )
    assert f"What {found.suspects[0]} gave" in str(found) and "[o]" in str(found)


@pytest.mark.usefixtures("no_altered_copies")
def test_a_loose_model_is_told_the_line_that_enforces_the_rule_elsewhere():
    def encode(maze):
        model = ranks(maze, fault="loops")
        for a, b in model.meanings:
            model.problem.add(model.meanings[a, b] + model.meanings[b, a] <= 1)
        return model

    first = finding(Maze("S../D..", 5), encode).blame[0]
    assert first.cause == "weak-constraint" and "<= 1" in first.source and first.file == __file__


@pytest.mark.usefixtures("no_blame")
def test_an_overlap_shows_both_tiles():
    def twice(board):
        tiling = tempter.solve(board, "backtrack").solution
        return tiling and [*tiling, *tiling]

    found = finding(Board(".X/.."), twice)
    assert "covered twice" in found.assignment.rule and "1+2" in str(found)


@pytest.mark.usefixtures("no_altered_copies")
def test_the_command_line_carries_it_all(cli, file):
    cases = file("3 3 4\nS.X\n.X.\n..D\n0 0 0\n")
    solver = f"{FILE}:ranks:fault=symmetry"
    done = cli("crosscheck", "maze", cases, "--solver", solver)
    assert done.code == 1 and "A verified solution, from backtrack:" in done.out
    assert f"{FILE}:{line_of('symmetry')}: this constraint refuses it (go right first)" in done.out
    (found,) = json.loads(cli("crosscheck", "maze", cases, "--solver", solver, "--json").out)[
        "disagreements"
    ]
    first = found["blame"][0]
    assert (first["file"], first["line"]) == (FILE, line_of("symmetry"))
    assert first["name"] == "go right first" and first["source"].startswith("model.add(go[")
    assert found["solution"]["solver"] == "backtrack"
    assert cli(*shlex.split(found["replay"])[1:]).code == 1


@pytest.mark.parametrize("needed", [set(), {0}, {63}, {5, 6, 40}, set(range(64))])
def test_a_core_is_minimal(needed):
    assert set(quickxplain(range(64), needed.issubset)) == needed
