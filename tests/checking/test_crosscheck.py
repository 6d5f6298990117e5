from itertools import islice
from random import Random

import pytest

import tempter
from tempter import Board, Maze, Result, Undecided
from tempter.checking.problems import find_problem
from tempter.checking.problems.enumerating import Exhaustive
from tempter.checking.search.shrink import shrink_sequence
from tempter.models.board import placements
from tempter.models.maze import time_indexed_cnf
from tempter.puzzles.grid import symmetries
from tempter.solvers.reference.backtracking import MazeBacktrack
from tests.support import every_path

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_blame")]


class GivesUpOnLongPaths(MazeBacktrack):
    name = "faulty"

    def solve(self, puzzle, limits):
        return Result.of(puzzle, None) if puzzle.steps > 6 else super().solve(puzzle, limits)


class NeverKnows(MazeBacktrack):
    name = "unsure"

    def solve(self, puzzle, limits):
        raise Undecided("no idea")


def never_steps_on_the_centre(maze):
    """Too tight, yet right about YES and NO wherever there is a way round."""
    encoding = time_indexed_cnf.encode(maze)
    for (cell, _), variable in encoding.meanings.items():
        if cell == (1, 1) and maze.rows[1][1] == ".":
            encoding.problem.add([-variable])
    return encoding


def forgets_one_orientation(board):
    shapes = tempter.TileSet(board.tiles.shapes[1:])
    return placements.encode(Board(board.rows, shapes))


def test_a_planted_fault_in_a_solver_is_caught_and_shrunk():
    report = tempter.crosscheck("maze", [GivesUpOnLongPaths(), "bitboard"], random=60)
    (found,) = report.disagreements
    assert not report.ok and found.suspects == ("faulty",)
    assert (found.puzzle.steps, found.puzzle.height * found.puzzle.width) == (7, 8)
    assert tuple(found.solution) in every_path(found.puzzle)


def test_a_planted_fault_in_an_encoding_is_caught_and_shrunk():
    report = tempter.crosscheck("board", [forgets_one_orientation, "backtrack"], random=40)
    assert [found.puzzle for found in report.disagreements] == [Board("../.X")]


def test_one_verified_solution_outweighs_any_number_of_nos():
    twin = type("Twin", (GivesUpOnLongPaths,), {"name": "twin"})
    report = tempter.crosscheck(Maze("SD../....", 7), [GivesUpOnLongPaths(), twin(), "sat"])
    assert report.disagreements[0].suspects == ("faulty", "twin")


def test_unknown_is_never_agreement():
    report = tempter.crosscheck("maze", [NeverKnows(), "backtrack"], random=10)
    assert (report.ok, report.unknown, report.yes + report.no) == (False, 10, 0)


@pytest.mark.parametrize("compare", ["solutions", "counts"])
def test_a_model_that_is_too_tight_only_shows_in_its_solutions(compare):
    maze, solvers = Maze("S../.../..D", 4), [never_steps_on_the_centre, "backtrack"]
    assert tempter.crosscheck(maze, solvers).ok
    (found,) = tempter.crosscheck(maze, solvers, compare=compare).disagreements
    assert "never_steps_on_the_centre" in found.suspects
    assert found.puzzle.height == found.puzzle.width == 2


@pytest.mark.parametrize("kind", ["maze", "board"])
def test_random_cases_are_about_half_yes_and_mostly_distinct(kind):
    family = find_problem(kind)
    cases = list(islice(family.random(Random(1), family.default_side), 600))
    assert 0.4 < sum(tempter.solve(case, "backtrack").answer == "YES" for case in cases) / 600 < 0.6
    assert len(set(cases)) > 500


@pytest.mark.parametrize("kind", ["maze", "board"])
def test_all_solvers_agree_on_random_cases(kind):
    assert tempter.crosscheck(kind, random=40, seed=2).ok
    assert tempter.crosscheck(kind, random=20, seed=2, compare="counts").ok


@pytest.mark.parametrize(("height", "width"), [(2, 2), (2, 4), (3, 3)])
def test_the_enumeration_matches_the_closed_formulas(height, width):
    sizes = [h * w for h in range(2, height + 1) for w in range(2, width + 1)]
    formulas = {"maze": lambda n: n * (n - 1) * 2 ** (n - 2) * n, "board": lambda n: 2**n}
    for kind, formula in formulas.items():
        source = Exhaustive(find_problem(kind), height, width)
        cases = [case for shard in source.shards() for case in shard.cases()]
        assert len(cases) == len(set(cases)) == source.total == sum(map(formula, sizes))


@pytest.mark.parametrize(("height", "width"), [(2, 3), (3, 2), (3, 3)])
def test_skipping_symmetric_copies_loses_no_maze(height, width):
    def layouts(skip):
        source = Exhaustive(find_problem("maze"), height, width, skip)
        return {case for shard in source.shards() for case in shard.cases() if case.steps == 1}

    kept, every = layouts(True), layouts(False)
    copies = {m.with_rows(r) for k in kept for m in (k, k.reversed()) for r in symmetries(m.rows)}
    assert copies >= every
    assert len(kept) < len(every) / 6


def test_a_sequence_shrinks_to_the_two_items_that_matter():
    shortest = shrink_sequence(range(1000), lambda item: (), lambda items: 137 in items)
    assert list(shortest) == [137, 999]
