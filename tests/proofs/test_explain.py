"""Explanations say what was found, and no more."""

import subprocess
import sys
import time

import pytest

from tempter.proofs.explanation import explain
from tempter.puzzles.board import Board
from tempter.puzzles.drawing import as_text
from tempter.puzzles.maze import Maze
from tempter.solvers.interface import Limits
from tests.solvers.direct.brute import known_regions

HAS_A_GAP = "..XD/..../..XS/...."


def explained(puzzle, seconds=None):
    return explain(puzzle, Limits(seconds))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("puzzle", "drawing"),
    [
        (Maze("S.XD", 3), "[S][.] X  D"),
        (Maze("S..D", 1), " S  1  2  D"),
        (Maze("S..D", 4), " S  .  o  D"),
        (Maze("S.D/X.X/X.X", 4), " S  .  D\n X [o] X\n X [.] X"),
        (Board("..../.XXX"), " .  . [.] .\n .  X  X  X"),
        (Board("..X../..X.."), "[.][.] X  .  .\n[.][.] X  .  ."),
        (Board(".../.../..."), " #  .  #\n .  .  .\n #  .  #"),
    ],
)
def test_a_reason_is_drawn(puzzle, drawing):
    assert as_text(explained(puzzle).picture) == drawing


def test_a_drawn_weighting_adds_up_to_what_is_said():
    why = explained(Board("XX....../......../....X.X./.X......"))
    total = sum(map(int, why.picture.labels.values()))
    assert total < 0 and f"to {total} over the whole board" in why.text


def test_a_maze_is_told_its_feasible_lengths():
    assert explained(Maze("S../.../..D", 5)).text.endswith("Paths exist for T = 4, 6, 8.")
    assert explained(Maze("SXD", 2)).text.endswith("No T has a path.")


def test_without_a_reason_only_the_lengths_are_claimed():
    why = explained(Maze(HAS_A_GAP, 6))
    assert why.text == "No simple reason was found. Paths exist for T = 2, 8, 10, 12."


@pytest.mark.parametrize("puzzle", [Maze("S./.D", 2), Board("X./..")], ids=repr)
def test_a_wrong_no_is_refuted(puzzle):
    why = explained(puzzle)
    assert why.text.startswith("The NO is wrong")
    puzzle.verify(why.refutation.solution)


def coverable(board, cells, taken=frozenset()):
    if not cells:
        return True
    (row, col), free = min(cells), set(board.cells()) - taken
    shapes = board.tiles.shapes
    tiles = [{(row + r - y, col + c - x) for r, c in shape} for shape in shapes for y, x in shape]
    return any(coverable(board, cells - tile, taken | tile) for tile in tiles if tile <= free)


@pytest.mark.slow
def test_the_marked_cells_cannot_be_covered_and_are_minimal():
    boards = [board for board, tilings in known_regions() if not tilings]
    cores = [(b, set(why.picture.marked)) for b in boards if "SAT" in (why := explained(b)).text]
    assert len(cores) > 3
    for board, cells in cores:
        assert not coverable(board, cells)
        assert all(coverable(board, cells - {cell}) for cell in cells)


@pytest.mark.slow
def test_a_slow_oracle_costs_only_the_lengths(monkeypatch):
    monkeypatch.setattr("tempter.solvers.direct.batch.feasible_lengths", lambda _: time.sleep(600))
    why = explained(Maze("S..D", 1), seconds=0.5)
    assert why.text.startswith("The door is too far")
    assert why.text.endswith("the time limit of 0.5 s was reached.")


@pytest.mark.slow
def test_a_time_out_claims_nothing():
    why = explained(Board.rectangle(200, 200), seconds=1e-6)
    assert (
        why.text == "The search for a reason was cut short: the time limit of 1e-06 s was reached."
    )
    assert why.picture is None


@pytest.mark.slow
def test_importing_it_loads_nothing_heavy():
    code = "import sys, tempter.proofs.explanation; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"networkx", "numpy", "ortools", "pysat"}.intersection(loaded)
