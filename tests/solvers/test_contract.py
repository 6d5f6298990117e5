"""What every solver in the registry must do."""

from collections import Counter
from functools import cache
from itertools import product
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tempter
from tempter import Board, Limits, Maze, Result, Status, Undecided
from tempter.checking.problems import find_problem
from tempter.puzzles.grid import symmetries
from tempter.solvers import registry
from tempter.solvers.base import Ability
from tests.solvers.direct.brute import known_mazes, known_regions
from tests.support import PUZZLES, every_solution

EVERY = [(entry.kind, entry.name) for entry in registry.ENTRIES]
every_solver = pytest.mark.parametrize(("kind", "name"), EVERY)

SLOWER = "mip", "polish", "separator"

EDGES = {
    "maze": [
        *(Maze("SD", steps) for steps in (0, 1, 2, 3, 49)),
        Maze("S/./D", 2),
        Maze("SXD", 2),
        Maze("SX/XD", 2),
        Maze("SD/XX/..", 3),
        Maze("SDX./XXXX", 1),
        Maze("SD../XX..", 5),
        Maze("S.D./....", 10**18),
    ],
    "board": [
        *map(Board, ["X", ".", "XX/XX", "X./..", "...", ".../.../...", "..X./.XXX", "..X../.XXX."]),
        Board("...../.....", "pentominoes"),
        Board("..../..../X..X", tempter.TileSet.drawn("##", "###/.#.")),
        *(Board(".../...", tempter.TileSet.named("domino", copies)) for copies in (0, 2, 3)),
        Board("X.../..../..../....", tempter.TileSet.named("l-tromino", copies=4)),
        Board("..../..../....", tempter.TileSet.named("tetrominoes", copies=1)),
        Board("..../..../....", tempter.TileSet.drawn("###", "##/#.", copies=[1, None])),
        Board(".../.../...", tempter.TileSet.drawn("###", "##/#.", copies=[0, None])),
    ],
}
# Each has a solution, which takes some search to find.
SOLVABLE = {
    "maze": [Maze("S...../..X.../....../...X../....../....D.", 29)],
    "board": [Board.rectangle(8, 8, [(2, 5)]), Board.rectangle(8, 8, [(0, 0), (3, 4)], "domino")],
}
SPECIALISTS = {"recursive", "matching", "blocks"}
"""The solvers that take only some tiles, or only some boards."""


def assert_right(name, puzzle, solvable):
    """Or it may say that it cannot: by declining, or by giving up if it is a heuristic."""
    solver = registry.find(puzzle.kind, name)
    result = tempter.solve(puzzle, name)
    allowed = {Status.FEASIBLE if solvable else Status.INFEASIBLE}
    if solver.declines(puzzle):
        allowed = {Status.UNSUPPORTED}
    elif Ability.GIVE_UP in solver.abilities:
        allowed.add(Status.UNKNOWN)
    assert result.status in allowed, (puzzle, result.reason)
    assert (result.solution is not None) == (result.status is Status.FEASIBLE)
    assert bool(result.reason) == (result.answer == "UNKNOWN")


@every_solver
def test_edge_cases(kind, name):
    for puzzle in EDGES[kind]:
        assert_right(name, puzzle, every_solution(puzzle))


@pytest.mark.slow
@every_solver
@settings(max_examples=4)
@given(data=st.data())
def test_symmetric_copies_and_swapped_ends_share_brute_forces_answer(kind, name, data):
    puzzle = data.draw(PUZZLES[kind])
    copies = [puzzle.with_rows(rows) for rows in symmetries(puzzle.rows)]
    solvable = every_solution(puzzle)
    for copy in {*copies, *([puzzle.reversed()] if kind == "maze" else [])}:
        assert_right(name, copy, solvable)


@cache
def cases_to_list(kind):
    """The edge cases, and small ones with none, one and several solutions."""
    small = [case for shape in [(2, 3), (3, 3)] for case in find_problem(kind).every_case(*shape)]
    sample = [
        (case, every_solution(case)) for case in Random(1).sample(small, min(len(small), 600))
    ]
    groups = ([each for each in sample if min(len(each[1]), 2) == size] for size in range(3))
    edges = [(case, every_solution(case)) for case in EDGES[kind]]
    return edges + [each for group in groups for each in group[:6]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "name"),
    [each for each in EVERY if registry.find(*each).abilities & (Ability.LIST | Ability.COUNT)],
)
def test_solutions_and_counts_are_brute_forces(kind, name):
    solver = registry.find(kind, name)
    accepted = [each for each in cases_to_list(kind) if not solver.declines(each[0])]
    assert sum(len(expected) > 1 for _, expected in accepted) >= 6
    for puzzle, expected in accepted:
        if Ability.COUNT in solver.abilities:
            assert tempter.count(puzzle, name) == len(expected)
        if Ability.LIST in solver.abilities:
            listed = map(tuple if kind == "maze" else frozenset, tempter.solutions(puzzle, name))
            assert Counter(listed) == Counter(expected)


def assert_no_limit_becomes_no(solver, puzzles):
    """It is asked directly, since the runner believes no late answer, whatever that is."""
    accepted = [puzzle for puzzle in puzzles if not solver.declines(puzzle)]
    assert accepted
    for puzzle, seconds in product(accepted, (1e-6, 3e-3)):
        try:
            status = solver.solve(puzzle, Limits(seconds)).status
        except Undecided as failure:
            status = failure.status
        assert status in (Status.FEASIBLE, Status.UNKNOWN), (puzzle, seconds)


@every_solver
def test_a_time_limit_never_gives_no(kind, name):
    assert_no_limit_becomes_no(registry.find(kind, name), SOLVABLE[kind])


@pytest.mark.parametrize("declines", [None, "it takes nothing"])
def test_that_catches_a_solver_that_quits_with_no_or_takes_nothing(declines):
    quitter = SimpleNamespace(
        declines=lambda maze: declines, solve=lambda maze, limits: Result.of(maze, None)
    )
    with pytest.raises(AssertionError):
        assert_no_limit_becomes_no(quitter, SOLVABLE["maze"])


@every_solver
def test_it_answers_the_exercise_and_does_not_only_decline_or_give_up(kind, name):
    solver = registry.find(kind, name)
    ordinary = [*find_problem(kind).samples(), *SOLVABLE[kind]]
    accepted = [puzzle for puzzle in ordinary if not solver.declines(puzzle)]
    assert accepted == ordinary or name in SPECIALISTS
    assert "YES" in {tempter.solve(puzzle, name).answer for puzzle in accepted}


@pytest.mark.slow
@pytest.mark.parametrize("name", registry.built_in("maze"))
def test_the_judges_cases(name):
    """Each takes a slice: `python -m benchmarks encodings` gives the models the whole files."""
    stride = 100 if registry.built_in("maze")[name].engine or name in SLOWER else 10
    for maze, feasible in known_mazes("judge")[::stride] + known_mazes("tight")[::stride]:
        assert_right(name, maze, feasible)


@pytest.mark.slow
@pytest.mark.parametrize("name", registry.built_in("board"))
def test_the_regions(name):
    for board, tilings in known_regions()[:: 4 if registry.built_in("board")[name].engine else 1]:
        assert_right(name, board, tilings > 0)
