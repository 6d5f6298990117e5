import pytest

import tempter
from tempter import Board, Maze, TileSet
from tempter.puzzles.symmetry import canonical, images, one_of_each_class, own_symmetries

LYING_ONLY = TileSet((((0, 0), (0, 1)),))


@pytest.mark.parametrize(
    ("puzzle", "order"),
    [
        (Board.rectangle(4, 4), 8),
        (Board.rectangle(3, 4), 4),
        (Board.rectangle(4, 4, holes=[(0, 0)]), 2),
        (Board.rectangle(4, 4, holes=[(0, 1)]), 1),
        (Board("X.../...X", "domino"), 2),
        (Board.rectangle(4, 4, tiles=LYING_ONLY), 4),
        (Maze("S../.../..D", 4), 2),
        (Maze("S.D/.../...", 4), 1),  # A flip would exchange the start and the door.
        (Maze("SX./.../..D", 4), 1),
    ],
)
def test_only_what_fixes_the_puzzle_is_its_symmetry(puzzle, order):
    assert len(own_symmetries(puzzle)) == order


@pytest.mark.parametrize(
    ("puzzle", "solutions", "classes"),
    [
        (Board.rectangle(4, 4, tiles="domino"), 36, 9),  # By Burnside's lemma: 72 fixed, over 8.
        (Board.rectangle(2, 5, tiles="domino"), 8, 5),  # Fibonacci, of which 2 are palindromes.
        (Maze("S.../..../..../...D", 6), 20, 10),  # C(6, 3), and no path is its own image.
    ],
)
def test_classes_partition_the_solutions(puzzle, solutions, classes):
    every = list(tempter.solutions(puzzle, "backtrack"))
    kept = list(one_of_each_class(puzzle, every))
    members = [image for solution in kept for image in images(puzzle, solution)]
    assert (len(members), len(kept)) == (solutions, classes)
    assert set(members) == set(every)
    assert len({canonical(puzzle, solution) for solution in every}) == classes


def test_a_class_is_counted_whichever_of_its_members_arrive():
    board = Board.rectangle(4, 4, tiles="domino")
    every = list(tempter.solutions(board, "backtrack"))
    last_members = {images(board, tiling)[-1] for tiling in every}
    assert len(list(one_of_each_class(board, last_members))) == 9
