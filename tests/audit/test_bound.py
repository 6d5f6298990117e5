"""No bound is accepted for a length that has a path, whoever made it and however it was changed."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from tempter.audit import Refused, TooLarge, bound
from tempter.audit.bound import LengthBound
from tempter.proofs.finding import length_bound
from tempter.puzzles.maze import Maze
from tempter.solvers.direct import branch_and_cut
from tempter.solvers.direct.branch_and_cut import BranchAndCut
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.interface import Limits, Undecided
from tests.audit import helpers
from tests.audit.helpers import passes
from tests.solvers.direct.brute import corner_to_corner, paths_by_length, random_maze

# The manual works this one out by hand. The longest path has 7 steps.
MAZE = Maze(".S../..../D.XX", 9)
LEAF = 0, 1, 1, -2, 2, -1, 5, -1, 6, -1, 7, 1
EXAMPLE = LengthBound(9, loops=(((2, 5), 5),), tree=(LEAF,))


def refute(maze, steps):
    *_, last = BranchAndCut(ReducedGrid(maze), Limits().start()).refute(steps)
    return last if isinstance(last, LengthBound) else None


def with_longest(mazes):
    """Each maze that has a path, with brute force's longest length as its T."""
    lengths = ((maze, paths_by_length(maze)) for maze in mazes)
    return [Maze(maze.rows, max(found)) for maze, found in lengths if found]


def random_mazes(count, seed):
    random = Random(seed)
    return with_longest(random_maze(random, 4, 6, walls=0.2) for _ in range(count))


def test_one_bound_covers_every_greater_length_and_the_other_parity():
    assert EXAMPLE.check(MAZE).startswith("No path has 9 steps or more")
    assert passes(EXAMPLE, Maze(MAZE.rows, 10**18))
    assert passes(replace(EXAMPLE, steps=8), MAZE)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"steps": 11}, "nothing of fewer than 11"),
        ({"steps": 7}, "no contradiction"),
        ({"steps": 6}, "no contradiction"),
        ({"set_aside": ((1, 1),)}, "more than one entrance"),
        ({"set_aside": ((2, 0),)}, "the door is set aside"),
        ({"set_aside": ((2, 2),)}, "a wall"),
        ({"loops": (((2,), 5),)}, "outside its set"),
        ({"loops": (((0, 2, 5), 5),)}, "holds an end"),
        ({"loops": (((1, 2, 5), 5),)}, "holds an end"),
        ({"loops": (((2, 5, 6), 5),)}, "unknown junction"),
        ({"parities": (((-1,), (0,)),)}, "unknown junction"),
        ({"parities": (((2, 5), (5,)),)}, "does not leave its set"),
        ({"parities": (((2, 5), (0, 8)),)}, "no parity"),
        ({"parities": (((2, 5), (0, 0, 8)),)}, "no parity"),
        ({"parities": (((0,), (0,)),)}, "no parity"),
        ({"tree": ((*LEAF, 8, 1),)}, "unknown row"),
        ({"tree": ((*LEAF, -1, 1),)}, "unknown row"),
        ({"tree": ((*LEAF, 7),)}, "no multiplier"),
        ({"tree": ((0, -1),)}, "negative multiplier"),
        ({"tree": ((7, -1),)}, "negative multiplier"),
        ({"parities": (((2, 5), (0,)),), "tree": ((8, -1),)}, "negative multiplier"),
        ({"tree": ((),)}, "no contradiction"),
        ({"tree": ()}, "cut short"),
        ({"tree": (6, LEAF)}, "cut short"),
        ({"tree": (6, 2, LEAF, LEAF)}, "cut short"),
        ({"tree": (LEAF, LEAF)}, "goes on"),
        # The sum needs corridor 6 to make 7 steps. So it is a contradiction on one side only.
        ({"steps": 7, "tree": (6, LEAF, LEAF)}, "no contradiction"),
        ({"steps": 7, "tree": (2, LEAF, LEAF)}, "no contradiction"),
    ],
)
def test_each_condition_is_enforced(change, cause):
    with pytest.raises(Refused, match=cause):
        replace(EXAMPLE, **change).check(MAZE)


def test_each_limit_is_enforced_before_the_work_is_done():
    floor = corner_to_corner(40, 40, 10**6)
    for maze, change, limit in [
        (corner_to_corner(513, 512, 9), {}, "open cells"),
        (MAZE, {"loops": EXAMPLE.loops * (bound.MAX_ROWS + 1)}, "rows"),
        (MAZE, {"parities": (((2, 5), (0,)),) * bound.MAX_ROWS}, "rows"),
        (MAZE, {"loops": (((5,) * (bound.MAX_JUNCTIONS + 1), 5),)}, "junctions"),
        (MAZE, {"tree": (0,) * (bound.MAX_NODES + 1)}, "nodes"),
        (floor, {"tree": ((0, 1) * 100_000,)}, "terms"),
    ]:
        with pytest.raises(TooLarge, match=limit):
            replace(EXAMPLE, **change).check(maze)


@pytest.mark.slow
def test_every_small_maze_gets_its_bound_and_no_lower_one():
    sizes = (1, 4), (2, 3), (3, 3)
    layouts = (rows for size in sizes for rows in helpers.layouts_up_to_symmetry(*size))
    mazes = with_longest(Maze(rows, 0) for rows in layouts)
    assert len(mazes) > 500
    for maze in mazes:
        assert refute(maze, maze.steps) is None
        found = refute(maze, maze.steps + 1)
        assert found.steps == maze.steps + 2
        for steps in range(maze.steps + 1):
            assert not passes(replace(found, steps=steps), maze)


def changed(random, value):
    """The same data with one number changed, or one item dropped or repeated."""
    if isinstance(value, int):
        return random.choice([value + 1, value - 1, -value, 2 * value, random.randrange(12)])
    if not value:
        return value
    at = random.randrange(len(value))
    [items] = random.choices([[changed(random, value[at])], [], [value[at]] * 2], [8, 1, 1])
    return (*value[:at], *items, *value[at + 1 :])


@pytest.mark.slow
def test_no_replayed_or_changed_bound_passes_for_a_length_that_has_a_path(monkeypatch):
    random, mazes = Random(1), random_mazes(300, seed=1)
    proofs = [(maze, refute(maze, maze.steps + 2)) for maze in mazes]
    # Small mazes need a tree only if the prover stops cutting at once.
    monkeypatch.setattr(branch_and_cut, "_IDLE_ROUNDS_AT_THE_ROOT", 0)
    proofs += [(maze, refute(maze, maze.steps + 2)) for maze in mazes]
    proofs = [(maze, p) for maze, p in proofs if p.loops or p.parities or len(p.tree) > 1]
    for needed in (lambda p: p.loops), (lambda p: p.parities), (lambda p: len(p.tree) > 1):
        assert sum(bool(needed(proof)) for _, proof in proofs) >= 5
    for maze, proof in proofs:
        assert refute(maze, maze.steps) is None
        for other in maze, *random.sample(mazes, 5):
            assert not passes(replace(proof, steps=other.steps), other)
        forged = replace(proof, steps=maze.steps)
        for _ in range(30):
            field = random.choice(["loops", "parities", "tree", "tree"])
            items = changed(random, getattr(forged, field))
            if field == "tree" or all(len(item) == 2 for item in items):
                assert not passes(replace(forged, **{field: items}), maze)


@pytest.mark.slow
def test_every_row_that_is_allowed_holds_for_every_path():
    """Here the corridors are found again, as the stretches of a path between its junctions."""
    random, rows_tried = Random(2), 0
    for maze in random_mazes(25, seed=2):
        graph, ends = bound._Graph(maze, set()), [maze.start, maze.door]
        inner = [c for c in maze.cells() if c not in ends and len(list(maze.neighbours(c))) != 2]
        number = {cell: n for n, cell in enumerate(ends + inner)}
        rows = [graph.length_row(maze.steps), *graph.degree_rows()]
        for _ in range(40):
            inside = set(random.sample(range(len(number)), random.randint(1, len(number))))
            some = {corridor for corridor in graph._border(inside) if random.random() < 0.5}
            if (len(some) + len(inside & {0, 1})) % 2:
                rows.append(graph.parity_row(inside, some))
            if inside.isdisjoint([0, 1]):
                rows.append(graph.loop_row(inside, min(inside)))
        for path in helpers.every_solution(maze):
            stops = [(number[cell], step) for step, cell in enumerate(path) if cell in number]
            used = {len(graph._corridors) + junction for junction, _ in stops}
            for (a, before), (b, after) in pairwise(stops):
                used.add(graph._corridors.index((min(a, b), max(a, b), after - before)))
            for terms, least, is_equation in rows:
                total = sum(factor for variable, factor in terms.items() if variable in used)
                assert total == least if is_equation else total >= least
                rows_tried += 1
    assert rows_tried > 1000


def test_a_length_in_a_gap_has_no_bound():
    maze = Maze("..XD/..../..XS/....", 6)
    assert list(paths_by_length(maze)) == [2, 8, 10, 12]
    assert length_bound(maze) is None


def test_the_prover_gives_up_on_what_the_audit_would_refuse(monkeypatch):
    monkeypatch.setattr(bound, "MAX_TERMS", 1)
    with pytest.raises(Undecided, match="the audit refuses"):
        refute(MAZE, 9)
