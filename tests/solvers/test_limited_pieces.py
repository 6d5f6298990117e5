"""Limited pieces in every solver, and in the commands that verify and cross-check."""

from random import Random

import pytest

import tempter
from tempter import Board, Limits, Status, TileSet, Undecided
from tempter.checking.problems import problem_of
from tempter.models.board import placements
from tempter.solvers import registry
from tempter.solvers.base import Ability
from tests.published import PENTOMINO_TILINGS, PENTOMINO_TILINGS_OF_8X8_LESS_ITS_CENTRE
from tests.solvers.direct.brute import random_rows
from tests.support import every_tiling

PENTOMINOES = TileSet.named("pentominoes", copies=1)
TWO_DOMINOES = Board(".../...", TileSet.named("domino", copies=2))
IGNORES_LIMITS = """
from tempter import Board, TileSet
from tempter.models.board import placements

def encode(board):
    return placements.encode(Board(board.rows, TileSet(board.tiles.shapes)))
"""


def count(name, board):
    """In this process, since a worker would load each library again."""
    solver = registry.find("board", name)
    if Ability.COUNT in solver.abilities:
        return solver.count(board, Limits(), lambda share: None)
    return len(list(solver.solutions(board, Limits())))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["backtrack", "frontier", "cpsat", "sat", "dlx"])
def test_the_3x5_board(name):
    assert count(name, Board.rectangle(3, 5, tiles=PENTOMINOES)) == 28
    assert count(name, Board.rectangle(3, 5, tiles="pentominoes")) == 56


@pytest.mark.slow
@pytest.mark.parametrize("name", ["frontier", "dlx"])
@pytest.mark.parametrize("size", [(3, 20), (4, 15)])
def test_the_twelve_pentominoes(name, size):
    assert count(name, Board.rectangle(*size, tiles=PENTOMINOES)) == PENTOMINO_TILINGS[size][0]


@pytest.mark.slow
def test_the_8x8_board_less_its_centre():
    board = Board.rectangle(8, 8, [(3, 3), (3, 4), (4, 3), (4, 4)], PENTOMINOES)
    tilings = list(tempter.solutions(board, up_to_symmetry=True))
    assert len(tilings) == PENTOMINO_TILINGS_OF_8X8_LESS_ITS_CENTRE[1]


@pytest.mark.slow
def test_random_limits_give_brute_forces_counts():
    random, limited = Random(2), 0
    for _ in range(60):
        copies = random.choices([0, 1, 2, 3, None], k=4)
        tiles = TileSet.drawn("#", "##", "##/#.", "###/.#.", copies=copies)
        board = Board(random_rows(random, random.randint(1, 3), random.randint(2, 3), 0.1), tiles)
        expected = len(every_tiling(board))
        assert count("frontier", board) == count("dlx", board) == expected, board.rows
        limited += bool(board.rules) and expected > 0
    assert limited > 20


def test_the_sweep_tallies_in_keys_wider_than_a_word():
    tiles = TileSet.drawn("#" * 16, "#", copies=[None, 32])
    # Each row is a bar or single cells, and at least one of the three is a bar.
    assert count("frontier", Board.rectangle(3, 16, tiles=tiles)) == 2**3 - 1


def test_a_limit_that_cannot_be_reached_is_none():
    assert tempter.solve(Board("X./..", TileSet.named("l-tromino", 1)), "recursive").answer == "YES"
    assert tempter.solve(TWO_DOMINOES, "matching").status is Status.UNSUPPORTED


def test_blocks_lays_only_the_pieces_that_cannot_run_out():
    tiles = TileSet.drawn("###", "##/#.", copies=[2, None])
    assert tempter.solve(Board.rectangle(30, 30, tiles=tiles), "blocks").answer == "YES"
    assert tempter.solve(Board("...", tiles), "blocks").answer == "YES"
    assert tempter.solve(Board.rectangle(3, 3, tiles=tiles), "blocks").answer == "UNKNOWN"


def test_an_encoder_that_ignores_limits_is_caught():
    def encode(board):
        return placements.encode(Board(board.rows, "domino"))

    assert "its limit is 2" in tempter.solve(TWO_DOMINOES, encode).reason
    for up_to_symmetry in False, True:
        with pytest.raises(Undecided, match="its limit is 2"):
            tempter.count(TWO_DOMINOES, encode, up_to_symmetry=up_to_symmetry)


def test_a_users_count_is_taken_only_if_it_says_that_it_knows_limits():
    class Counter:
        name = "counter"
        solve = declines = staticmethod(lambda *_: None)
        count = staticmethod(lambda *_: 0)

    with pytest.raises(Undecided, match="cannot limit"):
        tempter.count(TWO_DOMINOES, Counter())
    Counter.limits_copies = True
    assert tempter.count(TWO_DOMINOES, Counter()) == 0


def test_verify_enforces_copies(cli, file):
    words = "verify", "board", file("2 3\n...\n...\n"), file("1 2 3\n1 2 3\n", "out")
    assert cli(*words, "--tiles", "domino", "--copies", 3).code == 0
    refused = cli(*words, "--copies", 2, "--tiles", "domino")
    assert refused.code == 1 and "its limit is 2" in refused.out + refused.err


@pytest.mark.slow
def test_a_finding_keeps_its_limits_in_the_journal_and_the_replay(cli, file):
    solver = f"{file(IGNORES_LIMITS, 'ignores.py')}:encode"
    words = ["crosscheck", "board", file("2 3\n...\n...\n"), "--solver", solver, "--json"]
    words += ["--solver", "backtrack", "--tiles", "domino", "--journal", "run.db"]
    first, resumed = cli(*words, "--copies", 2), cli(*words, "--copies", 2)
    assert first.code == resumed.code == 1
    [found] = first.records[0]["disagreements"]
    assert "--tiles domino --copies 2" in found["replay"]
    assert resumed.records[0]["disagreements"] == [found]
    assert cli(*words).code == cli(*words, "--copies", 3).code == 2


def test_a_stored_board_keeps_its_pieces():
    board = Board("...", TileSet.drawn("#", "##", copies=[None, 1], names=["dot", "bar"]))
    kind = problem_of(board)
    again = kind.from_record(kind.to_record(board))
    assert again == board and [piece.name for piece in again.tiles.pieces] == ["dot", "bar"]
