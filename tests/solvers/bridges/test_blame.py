"""A fault is planted in a model that is text, and blame must name its line."""

import pytest

from tempter import Board, Limits, Maze
from tempter.checking.blame.cores import WatchedModel, find_core
from tempter.models import At, Place
from tempter.solvers import registry
from tests.support import EXAMPLES, needs, needs_module

pytestmark = pytest.mark.slow

MAZE, BOARD = Maze("S./D.", 3), Board("X./..")
FACTS = {*map(At, [(0, 0), (0, 1), (1, 1), (1, 0)], range(4)), Place(((0, 1), (1, 0), (1, 1)))}
MODELS = {name: (EXAMPLES / "systems" / name).read_text() for name in ("maze.lp", "board.lp")}
MODELS["maze.lp"] += "#const most = 9.\n:- at(_,_,T), T > most.\n"
MODELS["moves.mzn"] = r"""int: width; int: steps; int: start; int: door; set of int: floor;
enum Dir = {N, E, S, W};
set of Dir: Moves = {N, E, S, W};
array[Dir] of int: shift = [-width, 1, width, -1];
array[0..steps] of var floor: path;
array[1..steps] of var Moves: go;
constraint
  path[0] = start /\ path[steps] = door
  /\ forall(t in 1..steps)(
    path[t] = path[t - 1] + shift[go[t]]
    /\ forall(s in 0..t - 1)(path[s] != path[t]));
"""


@pytest.mark.parametrize(
    ("name", "right", "wrong", "place"),
    [
        pytest.param(
            *fault, marks=needs("minizinc") if "mzn" in fault[0] else needs_module("clingo")
        )
        for fault in [
            ("maze.lp", "% Visit no", ":- at(0,1,1). %", 0),
            ("maze.lp", "T < Last.", "T < Last, T < 2.", 0),
            ("maze.lp", "most = 9", "most = 2", "constant"),
            ("board.lp", ":- fits(S,R,C).", ":- fits(S,R,C), S < 4.", 1),
            ("moves.mzn", "!= path[t])", "!= path[t]) /\\ go[t] != W", 0),
            ("moves.mzn", "width, -1]", "width, 1]", "constant"),
            ("moves.mzn", "Moves = {N, E, S, W}", "Moves = {N, E, S}", "constant"),
        ]
    ],
)
def test_the_line_has_its_place_in_the_core_or_is_its_first_constant(
    file, name, right, wrong, place
):
    text, puzzle = MODELS[name], BOARD if name == "board.lp" else MAZE
    path = file(text.replace(right, wrong, 1), name)
    model = WatchedModel(registry.find(puzzle.kind, path), puzzle, Limits().start())
    core = find_core(model, {fact: fact in FACTS for fact in model.encoding.meanings}, {})
    named = core.constants[0] if place == "constant" else core.lines[place].location
    assert named == (str(path), text[: text.index(right)].count("\n") + 1)
