"""Every switch is harmless, and every other constraint is needed."""

from importlib import import_module
from itertools import islice, product

import pytest
from ortools.sat.python.cp_model import CpModel

import tempter
from tempter import Board, InvalidSolution, Limits, Maze, Undecided
from tempter.models import At, Cnf, Move, path_from_moves, path_from_positions
from tempter.solvers import registry
from tests import published
from tests.support import every_path

MAZE_MODELS = [entry.name for entry in registry.built_in("maze").values() if entry.engine]
SWITCHES = "windows", "predecessors", "colours", "degrees"
TEXTBOOK = ",".join(f"{switch}=off" for switch in SWITCHES)
PROBES = [
    Maze(rows, steps)
    for rows in ("SD../....", "S../.../..D", ".../S.D/...", "SD.X../XXXX..")
    for steps in range(1, 9)
]


def is_exact(spec):
    """In this process, so that a patched model is the one that is solved."""
    solver = registry.find("maze", spec)
    try:
        for maze in PROBES:
            expected = sorted(every_path(maze))
            if sorted(islice(solver.solutions(maze, Limits(5)), len(expected) + 1)) != expected:
                return False
    except (InvalidSolution, Undecided):
        return False
    return True


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cpsat", "sat"])
@pytest.mark.parametrize(
    "states", [s for s in product(["on", "off"], repeat=4) if s.count("on") in (0, 1, 4)]
)
def test_the_strengthenings_change_no_solution(name, states):
    """Each only adds constraints, so what holds for none and for all holds for any of them."""
    assert is_exact(f"{name}:" + ",".join(map("=".join, zip(SWITCHES, states, strict=True))))


@pytest.mark.parametrize(
    "spec",
    [
        "cpsat-integer:windows=off",
        "cpsat-circuit:colours=off,presolve=off",
        "cpsat-order:colours=off",
        "cpsat-circuit",
        "cpsat-order",
        "sat-lazy",
    ],
)
def test_the_other_models_are_exact_with_or_without_their_switches(spec):
    assert is_exact(spec)


TIME_INDEXED = "pin_ends", "one_cell_a_step", "one_visit_a_cell", "step_to_a_neighbour"
NEEDED = {
    f"cpsat:{TEXTBOOK}": TIME_INDEXED,
    f"sat:{TEXTBOOK}": TIME_INDEXED,
    "cpsat-integer:windows=off": ("pin_ends", "follow_allowed_moves", "add_all_different"),
    "cpsat-circuit": ("one_circuit", "count_colours"),
    "cpsat-order": ("conserve_flow", "rank_along_moves", "count_colours"),
    "sat-lazy": ("end_the_path", "two_edges_or_none", "count_colours", "cut_loops"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("spec", "constraint"), [(s, c) for s in NEEDED for c in NEEDED[s]])
def test_taking_a_constraint_out_is_noticed(monkeypatch, spec, constraint):
    module = import_module("tempter.models." + registry.built_in("maze")[spec.split(":")[0]].target)
    monkeypatch.setattr(
        module if hasattr(module, constraint) else CpModel, constraint, lambda *_: []
    )
    assert not is_exact(spec)


@pytest.mark.parametrize(
    ("name", "owner", "constraint"),
    [("cpsat", CpModel, "add_exactly_one"), ("sat", Cnf, "add"), ("sat", Cnf, "at_most_one")],
)
def test_taking_a_boards_constraint_out_is_noticed(monkeypatch, name, owner, constraint):
    monkeypatch.setattr(owner, constraint, lambda *_: None)
    found = registry.find("board", name).solutions(Board(".../..."), Limits(5))
    assert len(list(islice(found, 3))) != published.RECTANGLE_TILINGS[2, 3]


@pytest.mark.slow
@pytest.mark.parametrize("name", MAZE_MODELS)
def test_each_maze_model_lists_the_published_number_of_paths(name):
    for steps in 6, 14:
        count = published.CORNER_PATHS_BY_LENGTH[4][steps]
        assert tempter.count(Maze("S.../..../..../...D", steps), name) == count
    for rows, count in published.UNIQUE_PATHS_III.items():
        assert tempter.count(Maze(rows, Maze(rows, 0).area - 1), name) == count


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cpsat", "sat", "dlx"])
def test_each_board_engine_lists_the_published_number_of_tilings(name):
    assert tempter.count(Board.rectangle(5, 9), name) == published.RECTANGLE_TILINGS[5, 9]
    assert tempter.count(Board.rectangle(4, 4, tiles="domino"), name) == published.DOMINO_TILINGS[4]
    mixed = Board.rectangle(3, 6, tiles="trominoes")
    assert tempter.count(mixed, name) == published.TROMINO_TILINGS[3, 6]


def test_decoders_refuse_left_over_facts():
    maze = Maze("SD../....", 5)
    loop = [(0, 2), (0, 3), (1, 3), (1, 2), (0, 2)]
    with pytest.raises(InvalidSolution, match="not on the path"):
        path_from_moves(maze, [Move((0, 0), (0, 1)), *map(Move, loop, loop[1:])])
    with pytest.raises(InvalidSolution, match="step 0 is in two places"):
        path_from_positions(maze, [At((0, 0), 0), At((1, 1), 0), At((0, 1), 1)])
