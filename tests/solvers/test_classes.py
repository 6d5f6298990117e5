"""Counts up to symmetry, by Burnside's lemma, against classes that are sorted by brute force."""

import pytest

import tempter
from tempter import Board, Limits, Maze, TileSet, Undecided
from tempter.puzzles.grid import symmetries
from tempter.solvers import registry, run
from tests.published import PENTOMINO_TILINGS
from tests.support import every_path, every_tiling


def classes(puzzle):
    """A solution is drawn on the grid, and the whole drawing is turned and flipped."""

    def drawn(marks):
        rows = enumerate(puzzle.rows)
        return tuple("".join(marks.get((r, c), s) for c, s in enumerate(row)) for r, row in rows)

    def relettered(rows):
        order = [symbol for symbol in dict.fromkeys("".join(rows)) if symbol != "X"]
        letters = {symbol: chr(97 + place) for place, symbol in enumerate(order)}
        return tuple(row.translate(str.maketrans(letters)) for row in rows)

    if isinstance(puzzle, Maze):
        paths = every_path(puzzle)
        grids = [drawn({cell: chr(97 + step) for step, cell in enumerate(each)}) for each in paths]
        return len({min(symmetries(grid)) for grid in grids})
    tilings = every_tiling(puzzle)
    grids = [drawn({c: chr(97 + n) for n, tile in enumerate(t) for c in tile}) for t in tilings]
    return len({min(map(relettered, symmetries(grid))) for grid in grids})


@pytest.mark.parametrize(
    "puzzle",
    [
        Board.rectangle(4, 4, tiles="domino"),
        Board.rectangle(4, 4, tiles="tetrominoes"),
        Board.rectangle(5, 5, [(2, 2)]),
        Board.rectangle(4, 4, [(0, 0)], "trominoes"),
        Board.rectangle(3, 3),
        Board.rectangle(1, 7, tiles=TileSet.drawn("#", "##")),
        Board.rectangle(3, 3, tiles=TileSet.drawn("#", "##", copies=[3, None])),
        Board.rectangle(4, 4, tiles=TileSet.named("tetrominoes", copies=2)),
        Board.rectangle(4, 4, tiles=TileSet.named("tetrominoes", copies=3)),
        Board("XX/XX"),
        *(Maze(".S./.../.D.", steps) for steps in (2, 3, 4, 6)),
        Maze("S../.../..D", 6),
        Maze("S..D", 3),
    ],
    ids=repr,
)
def test_counting_and_listing_give_the_classes(puzzle):
    expected = classes(puzzle)
    assert tempter.count(puzzle, up_to_symmetry=True) == expected
    assert len(list(tempter.solutions(puzzle, "backtrack", up_to_symmetry=True))) == expected


def test_paths_of_every_length():
    rows = "...../.S.D./....."
    by_length = {steps: n for steps in range(15) if (n := classes(Maze(rows, steps)))}
    arguments = registry.find("maze", "frontier"), Maze(rows, 0), Limits(), None
    assert run.count(*arguments, "length", up_to_symmetry=True) == by_length
    [total] = run.count(*arguments, "any length", up_to_symmetry=True).values()
    assert total == sum(by_length.values())


def test_a_count_that_makes_no_whole_number_of_classes_is_an_error():
    class OneTooMany:
        name = "one-too-many"
        solve = declines = staticmethod(lambda *_: None)
        count = staticmethod(lambda *_: 37)

    with pytest.raises(Undecided, match="its count is wrong"):
        tempter.count(Board.rectangle(4, 4, tiles="domino"), OneTooMany(), up_to_symmetry=True)


def test_the_commands(cli, file):
    board = "board", file("3 20\n" + ("." * 20 + "\n") * 3), "--tiles", "pentominoes", "--copies", 1
    tilings, expected = PENTOMINO_TILINGS[3, 20]
    assert cli("count", *board).out == f"{tilings}\n"
    assert cli("count", *board, "--up-to-symmetry").out == f"{expected}\n"
    maze = "maze", file("3 3 4\nS..\n...\n..D\n", "maze.in")
    listed = cli("solve", *maze, "--all", "--up-to-symmetry", "--limit", 3, "--solver", "backtrack")
    assert len(listed.out.splitlines()) == 3 and "that is all of them" in listed.err
    assert "only means something with --all" in cli("solve", *maze, "--up-to-symmetry").err
