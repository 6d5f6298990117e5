"""Models that keep their clauses, or name their facts, in ways of their own."""

import time
from dataclasses import replace
from itertools import pairwise

import pytest
from pysat.formula import CNF

import tempter
from tempter import Board, Maze
from tempter.checking.breeding import Candidate
from tempter.checking.kinds import find_kind
from tempter.models import At, Cnf, Encoding
from tests.checking.specimens import positions
from tests.support import every_path

OPEN = Maze("S../.../..D", 4)
PATH = (0, 0), (1, 0), (1, 1), (1, 2), (2, 2)
HEADINGS = (0, 1), (1, 0), (0, -1), (-1, 0)


def first_blamed(case, solver):
    (found,) = tempter.crosscheck(case, [solver]).disagreements
    return found.blame[0]


def by_headings(maze):
    """A fact is a step and a heading, which looks just like a step and a cell's number."""

    def decode(maze, facts):
        path = [maze.start]
        for _, heading in sorted(facts):
            path.append(tuple(map(sum, zip(path[-1], HEADINGS[heading], strict=True))))
        return path

    facts = [(step, heading) for step in range(maze.steps) for heading in range(4)]
    return Encoding(Cnf(), {fact: number for number, fact in enumerate(facts, 1)}, decode)


def test_headings_are_not_taken_for_cells():
    translator, model = find_kind("maze").translator(), by_headings(OPEN)
    assert translator.translate(OPEN, PATH, model) is None
    there_and_back = translator.draw(OPEN, [(0, 1), (1, 0), (2, 0), (3, 2)], model)
    assert there_and_back.labels == {(1, 0): "1", (1, 1): "2,4", (1, 2): "3"}


@pytest.mark.parametrize("lacks", [set(), {At((1, 1), 2)}])
def test_cells_may_be_numbered_without_the_walls(lacks):
    maze = Maze("SXX/.../X.D", 4)
    cells = list(maze.cells())
    facts = [(t, n) for t in range(5) for n, cell in enumerate(cells) if (cell, t) not in lacks]
    model = Encoding(
        Cnf(), dict.fromkeys(facts, 1), lambda _, true: [cells[n] for _, n in sorted(true)]
    )
    pins, missing = find_kind("maze").translator().translate(maze, PATH, model)
    true = {At(cells[n], t) for (t, n), holds in pins.items() if holds}
    assert missing == lacks and true == {At(cell, t) for t, cell in enumerate(PATH)} - lacks


def test_a_label_for_each_cell_is_drawn_through_the_decoder():
    def decode(board, facts):
        return [[cell for cell, label in facts if label == n] for n in {n for _, n in facts}]

    facts = [((0, 0), 1), ((0, 1), 1), ((0, 2), 1)]
    model = Encoding(Cnf(), dict.fromkeys(facts, 1), decode)
    drawn = find_kind("board").translator().draw(Board("..."), facts, model)
    assert drawn.labels == {(0, 0): "1", (0, 1): "1", (0, 2): "1"}


@pytest.mark.slow
def test_a_lazy_cut_is_blamed():
    def encode(maze):
        model = positions(maze)

        def cuts(facts):
            return [[-model.meanings[fact]] for fact in facts if fact == ((1, 1), 2)]

        return replace(model, cuts=cuts)

    first = first_blamed(Maze("S.X/X.D", 3), encode)
    assert first.cause == "constraint" and first.source.startswith("return [[-model.meanings")


@pytest.mark.slow
def test_a_clause_is_traced_through_the_object_that_held_it():
    def encode(maze):
        model, formula = positions(maze), CNF()
        if ((1, 1), 2) in model.meanings:
            formula.append([-model.meanings[(1, 1), 2]])
        for index in range(len(formula.clauses)):
            model.problem.add(formula.clauses[index])
        return model

    first = first_blamed(Maze("S.X/X.D", 3), encode)
    assert first.cause == "constraint" and first.source.startswith("formula.append")


def test_the_excerpts_of_a_path_solve_their_mazes():
    maze = Maze("S..X/..../X..D", 9)
    for path in every_path(maze):
        excerpts = list(find_kind("maze").breeder().excerpts(Candidate(maze, path)))
        assert all(each.solution in every_path(each.puzzle) for each in excerpts)
        assert min(each.puzzle.steps for each in excerpts) == 2


@pytest.mark.slow
def test_a_refusal_is_shrunk_to_the_stretch_of_path_that_is_refused():
    def never_up_twice(maze):
        for path in every_path(maze):
            rises = "".join("u" if b[0] < a[0] else "-" for a, b in pairwise(path))
            if "uu" not in rises:
                return path
        return None

    winding = Maze("SX.../.X.X./...XD", 10)
    (found,) = tempter.crosscheck(winding, [never_up_twice]).disagreements
    assert (found.puzzle.height, found.puzzle.steps) == (3, 2)


@pytest.mark.slow
def test_a_search_of_few_cases_says_that_they_show_little():
    def slow(maze):
        time.sleep(0.02)
        return bool(every_path(maze))

    report = tempter.crosscheck("maze", [slow], budget=0.5, max_side=3)
    assert report.ok and "few show little" in str(report) and "larger budget" in report.shortfall
    assert not tempter.crosscheck(OPEN, [slow]).shortfall
