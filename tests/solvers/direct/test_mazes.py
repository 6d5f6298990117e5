"""The direct maze solvers against brute force and known answers."""

from functools import cache
from random import Random

import pytest

from tempter.puzzles.maze import MAX_STEPS, Maze
from tempter.solvers import registry, run
from tempter.solvers.direct import batch
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.interface import Limits, Status, Undecided
from tests.solvers.direct.brute import corner_to_corner, known_mazes, paths_by_length, random_maze

EXACT = ["bitboard", "frontier"]
SIZES = [(1, 2), (1, 7), (6, 1), (2, 2), (2, 8), (7, 2), (3, 4), (4, 4), (3, 6), (5, 4)]


def solve(name, maze, seconds=None):
    return run.solve(registry.find("maze", name), maze, Limits(seconds))


@cache
def layouts():
    """Random mazes with their feasible lengths. The last are too large for one machine word."""
    random = Random(1)
    shapes = [(*size, walls) for size in SIZES for walls in (0, 0.15, 0.3)] * 3
    shapes += [(6, 6, 0.25), (7, 8, 0.33), (8, 7, 0.33), (5, 14, 0.3), (9, 9, 0.36)] * 6
    mazes = [random_maze(random, *shape) for shape in shapes]
    return [(maze, tuple(paths_by_length(maze))) for maze in mazes]


@cache
def every_question():
    return [
        (Maze(maze.rows, steps), steps in lengths)
        for maze, lengths in layouts()
        for steps in (*range(maze.area + 1), MAX_STEPS - 1, MAX_STEPS)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", EXACT)
def test_exact_solvers_agree_with_brute_force(name):
    for maze, feasible in every_question():
        assert solve(name, maze).answer == ("YES" if feasible else "NO"), maze


@pytest.mark.slow
def test_stretch_is_right_or_says_unknown():
    for maze, feasible in every_question():
        right = Status.FEASIBLE if feasible else Status.INFEASIBLE
        assert solve("stretch", maze).status in (right, Status.UNKNOWN), maze


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file"),
    [("bitboard", "judge"), ("bitboard", "tight"), ("frontier", "tight"), ("frontier", "large")],
)
def test_known_answers(name, file):
    for maze, feasible in known_mazes(file)[::3]:
        assert solve(name, maze).answer == ("YES" if feasible else "NO"), maze


@pytest.mark.slow
def test_stretch_builds_huge_paths():
    """`python -m benchmarks large_mazes` takes the whole file."""
    assert {solve("stretch", maze).answer for maze, _ in known_mazes("huge")[::5]} == {"YES"}


@pytest.mark.parametrize("seed", range(5))
def test_stretch_fills_an_open_grid_between_any_ends(seed):
    # By Itai, Papadimitriou and Szwarcfiter, only the colours of the ends limit the length.
    maze = random_maze(Random(seed), 40, 40, walls=0)
    same_colour = sum(maze.start + maze.door) % 2 == 0
    assert solve("stretch", Maze(maze.rows, 1599 - same_colour)).answer == "YES"


def test_stretch_does_not_take_a_gap_in_the_lengths_for_no():
    result = solve("stretch", Maze("S.D/.X./...", 4))
    assert result.status is Status.UNKNOWN
    assert "has 2 steps" in result.reason


def test_the_reduced_grid_leaves_out_a_room_with_one_way_in():
    grid = ReducedGrid(Maze("S.D/X.X/.../...", 2))
    assert grid.usable_cells() == [(0, 0), (0, 1), (0, 2)]
    assert grid.most_steps == 2


def test_frontier_at_its_widest():
    rows = ["S" + "." * 29, *["." + "X" * 28 + "."] * 29, "." * 28 + "D."]
    answers = [solve("frontier", Maze(rows, steps)).answer for steps in (58, 60, 62)]
    assert answers == ["YES", "YES", "NO"]
    assert solve("frontier", corner_to_corner(31, 31, 60)).status is Status.UNSUPPORTED


def test_frontier_traces_a_path_whose_costs_take_several_words():
    assert solve("frontier", corner_to_corner(4, 150, 300)).answer == "YES"


@pytest.mark.parametrize("name", [*EXACT, "stretch"])
def test_a_time_limit_is_never_a_no(name):
    with pytest.raises(Undecided, match="time limit"):
        registry.find("maze", name).solve(corner_to_corner(9, 9, 80), Limits(1e-9))


def test_batch_agrees_with_brute_force():
    mazes, lengths = zip(*layouts(), strict=True)
    assert batch.feasible_lengths(mazes) == list(lengths)
    mazes, answers = zip(*every_question(), strict=True)
    assert batch.decide(iter(mazes)) == list(answers)


@pytest.mark.parametrize("file", ["judge", "tight"])
def test_batch_on_known_answers(file):
    mazes, answers = zip(*known_mazes(file), strict=True)
    assert batch.decide(mazes) == list(answers)


@pytest.mark.parametrize(
    "size", [(1, 62), (1, 63), (1, 64), (32, 1), (33, 1), (2, 31), (8, 7), (8, 8)]
)
def test_batch_at_the_edge_of_a_word(size):
    maze, shortest = corner_to_corner(*size), sum(size) - 2
    lengths = tuple(range(shortest, maze.area, 2))
    assert batch.feasible_lengths([maze]) == [lengths]
    questions = [Maze(maze.rows, steps) for steps in range(70)]
    assert batch.decide(questions) == [steps in lengths for steps in range(70)]


def test_batch_takes_no_mazes_and_wide_ones():
    assert batch.decide([]) == batch.feasible_lengths([]) == []
    assert batch.decide([corner_to_corner(11, 11, steps) for steps in (20, 21)]) == [True, False]
