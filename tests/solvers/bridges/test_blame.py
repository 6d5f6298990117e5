"""A fault is planted in each system's example, and blame must name its line."""

import pytest

from tempter import Board, Limits, Maze
from tempter.checking.crosscheck.blame.cores import WatchedModel, refusing_lines
from tempter.models import At, Place
from tempter.solvers import registry
from tests.support import EXAMPLES, needs, needs_module

pytestmark = pytest.mark.slow

MAZE, BOARD = Maze("S./D.", 3), Board("X./..")
PATH, TILE = [(0, 0), (0, 1), (1, 1), (1, 0)], ((0, 1), (1, 0), (1, 1))
FACTS = {*map(At, PATH, range(4)), Place(TILE)}
FAULTS = {
    ("maze.lp", "clingo"): [
        (MAZE, "% Visit no", ":- at(0,1,1). %"),
        (MAZE, "T < Last.", "T < Last, T < 2."),
    ],
    ("board.lp", "clingo"): [(BOARD, ":- fits(S,R,C).", ":- fits(S,R,C), S < 4.")],
    ("maze.mzn", "minizinc"): [(MAZE, "of var floor:", "of var floor diff {1}:")],
    ("with_cpmpy.py:maze", "cpmpy"): [
        (MAZE, "len(cells) - 1)", "min(len(cells) - 1, 2))"),
        (MAZE, "cp.Model()", "cp.Model([here != 1 for here in path])"),
    ],
    ("with_z3.py:board", "z3"): [(BOARD, "PbEq(covering, 1)", "PbEq(covering, 2)")],
    ("with_mathopt.py:board", "ortools"): [(BOARD, "covering == 1", "covering == 2")],
}


@pytest.mark.parametrize(
    ("solver", "puzzle", "right", "wrong"),
    [
        pytest.param(solver, *fault, marks=(needs if ".mzn" in solver else needs_module)(system))
        for (solver, system), faults in FAULTS.items()
        for fault in faults
    ],
)
def test_the_line_is_among_the_first_two(file, solver, puzzle, right, wrong):
    name, colon, function = solver.partition(":")
    text = (EXAMPLES / "systems" / name).read_text()
    path = file(text.replace(right, wrong, 1), name)
    mutant = registry.find(puzzle.kind, f"{path}{colon}{function}")
    model = WatchedModel(mutant, puzzle, Limits().start())
    blame = refusing_lines(model, {fact: fact in FACTS for fact in model.encoding.meanings}, {})
    line = text[: text.index(right)].count("\n") + 1
    assert (str(path), line) in [(each.file, each.line) for each in blame[:2]]
