"""MiniZinc models: their faults, and each way in which MiniZinc can be silently wrong."""

import subprocess
from contextlib import suppress

import psutil
import pytest

import tempter
from tempter import Board, InputError, Maze, Status, TileSet
from tempter.solvers import registry
from tempter.solvers.run import export
from tests.support import (
    EXAMPLES,
    all_gone,
    descendants,
    every_path,
    every_tiling,
    needs,
    start,
    wait_for,
)

pytestmark = [needs("minizinc"), pytest.mark.slow]

MAZE = Maze("S../..D", 3)
MODEL = r"""int: width; int: steps; int: start; int: door; set of int: floor;
array[0..steps] of var floor: path;
constraint path[0] = start /\ path[steps] = door;
constraint forall(s, t in 0..steps where s < t)(path[s] != path[t]);
constraint forall(t in 1..steps)(let { var int: a = path[t - 1]; var int: b = path[t] } in
  abs(a div width - b div width) + abs(a mod width - b mod width) = 1);
"""
PIGEONS = """array[0..15] of var 1..15: hole;
constraint forall(i, j in 0..15 where i < j)(hole[i] != hole[j]);
"""


@pytest.fixture
def model(file):
    return lambda more, text=MODEL: str(file(text + more, "model.mzn"))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("constraint path[0] = ;", r"model.mzn:7: MiniZinc: syntax error, unexpected ';'"),
        ("\nconstraint pth[0] > 0;", r"model.mzn:8: .*undefined identifier `pth'.*\n +constraint"),
        ("int: n;", "leaves `n` without a value, and is given only height, "),
        ('include "absent.mzn";', "model.mzn:7: .*absent.mzn"),
    ],
)
def test_a_fault_in_the_text_has_minizincs_message_and_the_users_line(model, more, message):
    with pytest.raises(InputError, match=message):
        tempter.solve(MAZE, model(more))


def test_a_model_without_the_answer_or_an_unknown_back_end_is_refused(model):
    with pytest.raises(InputError, match="must declare `path`"):
        tempter.solve(MAZE, model("", MODEL.replace("path", "walk")))
    with pytest.raises(InputError, match="no solver with tag nothing"):
        tempter.solve(MAZE, model("") + ":engine=nothing")


@pytest.mark.parametrize(
    ("more", "text", "reason"),
    [
        ("int: n = [1, 2][steps];", MODEL, "model.mzn:7: MiniZinc: result of evaluation"),
        ("", "int: steps; array[1..steps] of var 0..5: path;", "path has 3 entries instead of 4"),
    ],
)
def test_a_fault_that_needs_data_is_an_error_and_not_a_no(model, more, text, reason):
    result = tempter.solve(MAZE, model(more, text))
    assert result.status is Status.ERROR and reason in result.reason


def test_a_failed_assertion_declines_the_case_unless_it_is_the_librarys(model):
    result = tempter.solve(MAZE, model('constraint assert(steps < 3, "too far");'))
    assert result.status is Status.UNSUPPORTED and "too far (" in result.reason
    misused = model('include "table.mzn"; constraint table(path, [| 1, 2 |]);')
    assert tempter.solve(MAZE, misused).status is Status.ERROR


def test_an_empty_domain_is_a_no(model):
    assert tempter.solve(MAZE, model("var 1..steps - 3: spare") + ":engine=gecode").answer == "NO"


def test_a_warning_about_the_users_line_is_shown_once(model, capsys):
    solver = registry.find("maze", model("constraint [1][2] = 1;"))
    assert [solver.solve(MAZE, tempter.Limits()).answer for _ in range(2)] == ["NO", "NO"]
    err = capsys.readouterr().err
    assert err.count("model.mzn:7: MiniZinc: warning: undefined result") == 1
    assert "inconsistency" not in err and "deprecated" not in err


def test_the_whole_library_of_globals_can_be_included(model):
    solver = model('include "globals.mzn"; constraint all_different(path);')
    assert tempter.count(MAZE, solver) == len(every_path(MAZE))


def test_a_flood_of_helpers_does_not_hold_up_the_list(model):
    flood = "array[1..40] of var bool: spare; solve :: int_search(path ++ spare, input_order, "
    solver = model(flood + "indomain_min) satisfy;")
    maze = Maze("S./.D", 2)
    assert set(tempter.solutions(maze, solver, time_limit=600)) == every_path(maze)


def test_labels_that_only_trade_places_are_one_tiling(model):
    text = """int: height; int: width; array[1..height, 1..width] of var 1..3: tile;
    constraint forall(label in 1..3)(count(array1d(tile), label) = 2);
    constraint forall(r in 1..height, c in 1..width)(
      exists(s in 1..height, d in 1..width where abs(r - s) + abs(c - d) = 1)(
        tile[r, c] = tile[s, d]));
    """
    board = Board(".../...", "domino")
    assert tempter.count(board, model("", text)) == len(every_tiling(board))


def test_limited_copies_are_given_or_declined(model):
    board = Board("../..", TileSet.drawn("##", "#", copies=[1, 2]))
    example = EXAMPLES / "systems" / "board.mzn"
    assert tempter.solve(board, str(example)).status is Status.UNSUPPORTED
    limit = """int: pieces; array[int] of int: piece; array[int] of int: copies;
    constraint forall(s in 1..shapes)(sum(c in floor)(tile[c] > 0 /\\
      card(placements[max(1, tile[c])]) = size[s]) <= size[s] * copies[piece[s]]);"""
    assert tempter.count(board, model(limit, example.read_text())) == 4  # Where the domino lies.


def test_the_export_runs_as_it_is(model, file):
    exported = file(export(registry.find("maze", model("solve satisfy")), MAZE), "out.mzn")
    done = subprocess.run(["minizinc", "-a", exported], capture_output=True, text=True)
    assert done.stdout.count("path = ") == len(every_path(MAZE))


@pytest.mark.parametrize("ending", ["time limit", "kill"])
def test_the_back_end_outlives_neither_its_limit_nor_tempter(model, file, ending):
    limit = ["--time-limit", 0.5 if ending == "time limit" else 60]
    with start("solve", "maze", file("1 2 1\nSD\n"), "--solver", model(PIGEONS), *limit) as run:
        try:
            wait_for(lambda: run.poll() is not None or running("gecode", descendants(run)))
            children = descendants(run) if run.poll() is None else []
            if ending == "time limit":
                out, err = run.communicate()
                assert out == "UNKNOWN\n" and "the time limit of 0.5 s was reached" in err
        finally:
            run.kill()
    assert all_gone(children)


def running(name, processes):
    """A process may end while we look at it."""
    with suppress(psutil.NoSuchProcess):
        return any(name in process.name() for process in processes)
