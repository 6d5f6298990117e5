"""The frozen encoder loses no solution, admits no other, and never changes."""

import hashlib
from itertools import chain, product
from random import Random

import pytest
from pysat.solvers import Solver

from tempter.audit.encoder import Variables, at_most, encode
from tempter.puzzles.board import Board
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet
from tests.audit import helpers
from tests.support import every_solution

pytestmark = pytest.mark.slow


def satisfiable(clauses, assumed=()):
    with Solver(name="minisat22", bootstrap_with=[c for c in clauses if c]) as solver:
        return all(clauses) and solver.solve(list(assumed))


def assert_exact(puzzle):
    variables = Variables()
    clauses = list(encode(puzzle, variables))
    solutions = every_solution(puzzle)
    assert satisfiable(clauses) == bool(solutions), puzzle
    for solution in solutions:
        facts = solution if isinstance(puzzle, Board) else [(c, n) for n, c in enumerate(solution)]
        assert all(fact in variables for fact in facts), (puzzle, solution)
        assert satisfiable(clauses, map(variables.get, facts)), (puzzle, solution)


@pytest.mark.parametrize("size", [(1, 4), (2, 2), (3, 2)])
def test_every_small_maze(size):
    for maze in helpers.every_maze(*size):
        assert_exact(maze)


def test_every_3x3_maze_up_to_symmetry():
    for rows in helpers.layouts_up_to_symmetry(3, 3):
        # A T of the wrong parity leaves the door no step, whatever the layout.
        for steps in range(sum(Maze(rows, 0).start + Maze(rows, 0).door) % 2, 9, 2):
            assert_exact(Maze(rows, steps))


def test_random_larger_mazes():
    random = Random(1)
    for _ in range(100):
        assert_exact(helpers.random_maze(random))


@pytest.mark.parametrize("tiles", ["l-tromino", "domino", TileSet.drawn("###", "##/##")], ids=repr)
def test_every_3x4_board_up_to_symmetry(tiles):
    for rows in helpers.grids(3, 4, ".X"):
        if rows == min(rows, rows[::-1], *([row[::-1] for row in rows[::way]] for way in (1, -1))):
            assert_exact(Board(rows, tiles))


@pytest.mark.parametrize("bound", range(-1, 7))
def test_the_counter_allows_exactly_the_assignments_within_its_bound(bound):
    variables = Variables()
    literals = [variables[name] for name in "abcde"]
    clauses = list(at_most(bound, literals, variables))
    for signs in product([1, -1], repeat=5):
        assumed = [sign * literal for sign, literal in zip(signs, literals, strict=True)]
        assert satisfiable(clauses, assumed) == (signs.count(1) <= bound)


def test_version_1_is_frozen():
    """If this fails, stored proofs no longer check. Undo the change; never update the digest."""
    larger = [Maze("S...../..X.../....../.X..X./....D.", steps) for steps in (8, 17, 22, 10**18)]
    larger += [Board.rectangle(5, 6, [(1, 2)], tiles) for tiles in ("l-tromino", "pentominoes")]
    digest = hashlib.sha256()
    for puzzle in chain(helpers.every_maze(2, 2), helpers.every_board(2, 3, "domino"), larger):
        digest.update(repr([list(clause) for clause in encode(puzzle, Variables())]).encode())
    assert digest.hexdigest() == "60a83dde8a7731002f5a7bab506e14af1992a4ec938c4dcc180b191697047c94"
