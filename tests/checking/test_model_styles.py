"""Models that keep their clauses, or name their facts, in ways of their own."""

from dataclasses import replace
from itertools import pairwise, product

import pytest
from ortools.sat.python.cp_model import CpModel
from pysat.formula import CNF

import tempter
from tempter import Board, Maze
from tempter.checking.problems import find_problem, maze_facts
from tempter.models import At, Cnf, Encoding, ExactCover, Place, tiling_from_places
from tests.checking.specimens import positions
from tests.support import every_path, every_solution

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
    model = by_headings(OPEN)
    assert maze_facts.translate(OPEN, PATH, model) is None
    facts = [(0, 1), (1, 0), (2, 0), (3, 2)]
    there_and_back = maze_facts.draw(OPEN, model.decode(OPEN, facts), facts, model)
    assert there_and_back.labels == {(1, 0): "1", (1, 1): "2,4", (1, 2): "3"}


@pytest.mark.parametrize("lacks", [set(), {At((1, 1), 2)}])
def test_cells_may_be_numbered_without_the_walls(lacks):
    maze = Maze("SXX/.../X.D", 4)
    cells = list(maze.cells())
    facts = [(t, n) for t in range(5) for n, cell in enumerate(cells) if (cell, t) not in lacks]
    model = Encoding(
        Cnf(), dict.fromkeys(facts, 1), lambda _, true: [cells[n] for _, n in sorted(true)]
    )
    pins, missing = maze_facts.translate(maze, PATH, model)
    true = {At(cells[n], t) for (t, n), holds in pins.items() if holds}
    assert missing == lacks and true == {At(cell, t) for t, cell in enumerate(PATH)} - lacks


def test_a_label_for_each_cell_is_drawn_through_the_decoder():
    def decode(board, facts):
        return [[cell for cell, label in facts if label == n] for n in {n for _, n in facts}]

    facts = [((0, 0), 1), ((0, 1), 1), ((0, 2), 1)]
    model = Encoding(Cnf(), dict.fromkeys(facts, 1), decode)
    drawn = find_problem("board").draw_facts(Board("..."), decode(None, facts), facts, model)
    assert drawn.labels == {(0, 0): "1", (0, 1): "1", (0, 2): "1"}


@pytest.mark.slow
@pytest.mark.usefixtures("no_altered_copies")
def test_a_lazy_cut_is_blamed():
    def encode(maze):
        model = positions(maze)

        def cuts(facts):
            return [[-model.meanings[fact]] for fact in facts if fact == ((1, 1), 2)]

        return replace(model, cuts=cuts)

    first = first_blamed(Maze("S.X/X.D", 3), encode)
    assert first.cause == "constraint" and first.source.startswith("return [[-model.meanings")


@pytest.mark.slow
@pytest.mark.usefixtures("no_altered_copies")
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


@pytest.mark.slow
@pytest.mark.usefixtures("no_altered_copies")
def test_an_interval_is_blamed_with_the_constraint_that_keeps_it_apart():
    def encode(board):
        model, spans = CpModel(), []
        tiles = {tile for tiling in every_solution(board) for tile in tiling}
        used = {Place(tile): model.new_bool_var("") for tile in tiles}
        for (tile,), lies in used.items():
            for row, col in tile:
                spans.append(model.new_optional_fixed_size_interval_var(2 * row + col, 1, lies, ""))
        model.add_no_overlap(spans)
        model.add(3 * sum(used.values()) == board.area)
        return Encoding(model, used, tiling_from_places)

    (found,) = tempter.crosscheck(Board(".../..."), [encode]).disagreements
    named = {each.source.partition("(")[0] for each in found.blame if each.cause == "constraint"}
    assert named == {"spans.append", "model.add_no_overlap"}


@pytest.mark.slow
def test_a_loop_that_stops_short_is_named_for_the_variable_that_it_leaves_out():
    def encode(board):
        tiles = []
        for turn in range(3):
            gap = turn // 2, turn % 2
            if board.height == board.width:
                gap = 1 - gap[0], 1 - gap[1]
            tiles.append(tuple(cell for cell in product((0, 1), repeat=2) if cell != gap))
        fitting = [[cell if board.is_open(cell) else "hole" for cell in tile] for tile in tiles]
        cover = ExactCover(list(board.cells()), fitting, ["hole"])
        return Encoding(cover, {Place(t): n for n, t in enumerate(tiles)}, tiling_from_places)

    (found,) = tempter.crosscheck(Board("X./.."), [encode]).disagreements
    assert "for turn in range(3):" in [each.source for each in found.blame[:2]]


def test_the_excerpts_of_a_path_solve_their_mazes():
    maze = Maze("S..X/..../X..D", 9)
    for path in every_path(maze):
        excerpts = list(find_problem("maze").excerpts(maze, path))
        assert all(each.hint in every_path(each.case) for each in excerpts)
        assert min(each.case.steps for each in excerpts) == 2


@pytest.mark.slow
@pytest.mark.usefixtures("no_blame")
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
