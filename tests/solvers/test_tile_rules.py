"""No flips, no turns, all copies and gaps: in the pieces, the verifier and every solver."""

from collections import Counter
from random import Random

import pytest

import tempter
from tempter import Board, InputError, InvalidSolution, Limits, Status, TileSet, Tiling
from tempter.checking.problems import problem_of
from tempter.solvers import registry
from tempter.solvers.base import Ability
from tests.solvers.direct.brute import random_rows
from tests.support import EXAMPLES, every_tiling, needs, needs_module

DRAWINGS = "#", "##", "#/#", "##/#.", ".#/##", "###", "###/#..", "###/..#", ".##/##."
L_AND_J = "L x1\n###\n#..\n\nJ x1\n###\n..#\n"
RULED_MINIZINC = """
int: height; int: width; set of int: floor; int: shapes; int: pieces; bool: use_all; bool: gaps;
array[1..shapes] of int: size; array[1..shapes] of int: piece;
array[1..shapes, int] of int: down; array[1..shapes, int] of int: across;
array[1..pieces] of int: copies; set of int: limited;
int: cells = height * width;
% Placement p is the shape p div cells, with its corner on the cell p mod cells.
function set of int: under(int: p) = let { int: s = p div cells } in
  {p mod cells + down[s, i] * width + across[s, i] | i in 1..size[s]};
set of int: fits = {p | p in cells..(shapes + 1) * cells - 1
  where p mod width + max(across[p div cells, ..]) < width /\\ under(p) subset floor};
array[0..cells - 1] of var {0} union fits: tile;
constraint forall(c in 0..cells - 1)(tile[c] in
  {p | p in fits where c in under(p)} union {0 | i in 1..1 where gaps \\/ not (c in floor)});
constraint forall(p in fits, c in under(p))(tile[c] = p <-> tile[min(under(p))] = p);
constraint forall(k in 1..pieces)(
  let { var int: n = sum(p in fits where piece[p div cells] = k)(tile[min(under(p))] = p) }
  in n <= copies[k] /\\ (use_all /\\ k in limited -> n = copies[k]));
solve satisfy;
"""


def random_boards(count, seed=1):
    """Small boards under random rules, each with its solutions by brute force."""
    random = Random(seed)
    for _ in range(count):
        rule = random.choice([{}, {"use_all": True}, {"gaps": True}])
        rule |= {"no_flips": random.random() < 0.5, "no_turns": random.random() < 0.3}
        drawings = random.sample(DRAWINGS, random.randint(1, 3))
        copies = random.choices([0, 1, 1, 1, 2, 2, 3], k=len(drawings))
        if "gaps" not in rule and (spare := random.choice(["#", "##"])) not in drawings:
            drawings, copies = [*drawings, spare], [*copies, None]
        try:
            tiles = TileSet.drawn(*drawings, copies=copies, **rule)
        except InputError:  # The only limited piece was merged into the unlimited one.
            continue
        size = random.choice([(1, 1), (1, 4), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3)])
        board = Board(random_rows(random, *size, random.choice([0, 0, 0.15])), tiles)
        yield board, every_tiling(board)


BOARDS = list(random_boards(120))


def count(solver, board):
    return solver.count(board, Limits(), lambda share: None)


def listed(solver, board):
    return Counter(frozenset(tiling) for tiling in solver.solutions(board, Limits()))


def test_the_random_boards_have_both_answers_under_each_rule():
    kinds = Counter((board.rules[-1], bool(tilings)) for board, tilings in BOARDS if board.rules)
    assert len(kinds) == 6 and min(kinds.values()) >= 2


@pytest.mark.parametrize("name", [name for name in registry.built_in("board") if name != "auto"])
def test_a_solver_honours_the_rules_or_does_not_answer(name):
    solver = registry.find("board", name)
    is_exact = name in ("backtrack", "frontier", "cpsat", "sat", "dlx")
    for board, tilings in BOARDS:
        if not is_exact and solver.declines(board):
            continue
        try:
            found = solver.solve(board, Limits()).solution
        except tempter.Undecided:
            assert not is_exact
            continue
        assert frozenset(found) in tilings if found is not None else not tilings, board
        if Ability.COUNT in solver.abilities:
            assert count(solver, board) == len(tilings), board
        if Ability.LIST in solver.abilities:
            assert listed(solver, board) == Counter(tilings), board


def test_auto_answers_under_every_rule():
    for board, tilings in BOARDS:
        assert tempter.solve(board).answer == ("YES" if tilings else "NO"), board


@needs_module("clingo")
def test_an_answer_set_program_that_reads_the_rules():
    solver = registry.find("board", str(EXAMPLES / "systems" / "board.lp"))
    for board, tilings in BOARDS[:40]:
        assert listed(solver, board) == Counter(tilings), board


@pytest.mark.slow
@needs("minizinc")
def test_a_minizinc_model_reads_the_rules_or_declines(file):
    ruled = registry.find("board", str(file(RULED_MINIZINC, "ruled.mzn")))
    unaware = registry.find(
        "board",
        str(file(RULED_MINIZINC.replace("bool: gaps;", "").replace("gaps", "false"), "m.mzn")),
    )
    for rule in "use_all", "gaps":
        for board, tilings in [each for each in BOARDS if rule in each[0].rules and each[1]][:3]:
            assert listed(ruled, board) == Counter(tilings), board
            assert ("does not read `gaps`" in (unaware.declines(board) or "")) == (rule == "gaps")


def classes(board, tilings):
    """A motion is a symmetry if it keeps the cells, and takes each piece to one like it."""

    def cornered(cells):
        top, left = map(min, zip(*cells, strict=True))
        return frozenset((row - top, col - left) for row, col in cells)

    def move(cells, down, across, swap):
        bottom, right = board.height - 1, board.width - 1
        flipped = [(bottom - r if down else r, right - c if across else c) for r, c in cells]
        return frozenset(cell[::-1] if swap else cell for cell in flipped)

    def picture(*motion):
        pieces = {
            (frozenset(cornered(move(shape, *motion)) for shape in piece.shapes), piece.copies)
            for piece in board.tiles.pieces
        }
        return move(board.cells(), *motion), pieces

    motions = [
        (a, b, c) for a in (0, 1) for b in (0, 1) for c in range(1 + (board.height == board.width))
    ]
    own = [motion for motion in motions if picture(*motion) == picture(0, 0, 0)]
    return {frozenset(frozenset(move(t, *m) for t in tiling) for m in own) for tiling in tilings}


def test_classes_under_the_rules():
    four = TileSet.drawn("#", "##", copies=[4, 2], gaps=True)
    mirrored = TileSet.drawn("###/#..", "###/..#", copies=1, no_flips=True, gaps=True)
    more = [Board(".../.../...", four), Board("..../..../....", mirrored)]
    for board, tilings in BOARDS + [(board, every_tiling(board)) for board in more]:
        expected = len(classes(board, tilings))
        assert tempter.count(board, "frontier", up_to_symmetry=True) == expected, board
        assert tempter.count(board, "backtrack", up_to_symmetry=True) == expected, board


@pytest.mark.parametrize(
    ("name", "one_sided", "fixed"),
    [("trominoes", 2, 6), ("tetrominoes", 7, 19), ("pentominoes", 18, 63)],
)
def test_the_numbers_of_one_sided_and_fixed_polyominoes(name, one_sided, fixed):
    """OEIS A000988 and A001168."""
    assert len({piece.name for piece in TileSet.named(name, no_flips=True).pieces}) == one_sided
    assert len(TileSet.named(name, no_flips=True, no_turns=True).pieces) == fixed


def test_a_piece_that_may_not_be_turned_is_flipped_from_left_to_right():
    tiles = TileSet.named("l-tromino", no_turns=True)
    assert tiles.shapes == (((0, 0), (0, 1), (1, 0)), ((0, 0), (0, 1), (1, 1)))
    assert TileSet.named("domino", no_turns=True).shapes == (((0, 0), (0, 1)),)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"gaps": True, "copies": [1, None]}, "gaps need limited pieces"),
        ({"use_all": True}, "needs limited pieces"),
        ({"no_flips": "no"}, "no_flips must be True or False"),
    ],
)
def test_a_rule_that_cannot_apply_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        TileSet.drawn("#", "##", **arguments)


def test_the_verifier_allows_gaps_but_wants_every_copy():
    board = Board(".....", TileSet.named("domino", copies=2, gaps=True))
    board.verify(Tiling([[(0, 0), (0, 1)], [(0, 3), (0, 4)]]))
    with pytest.raises(InvalidSolution, match="'I' is laid once, but 2 must be laid"):
        board.verify(Tiling([[(0, 0), (0, 1)]]))


@pytest.mark.parametrize("name", ["auto", "backtrack", "frontier", "cpsat", "sat", "dlx"])
def test_more_copies_than_a_machine_word_holds(name):
    board = Board("..", TileSet.drawn("#", copies=10**30, gaps=True))
    assert registry.find("board", name).solve(board, Limits()).status is Status.INFEASIBLE


def test_a_stored_board_keeps_its_rules():
    for board, _ in BOARDS:
        problem = problem_of(board)
        assert problem.from_record(problem.to_record(board)) == board


def test_an_exhaustive_run_skips_no_board_that_is_turned_unlike_its_pieces(cli):
    words = "crosscheck", "board", "--exhaustive", "2x2", "--solver", "dlx", "--solver", "backtrack"
    [report] = cli(*words, "--tiles", "domino", "--no-turns", "--json").records
    assert report["cases"] == (16 + 4 + 4 + 4) // 4  # Burnside, for a half turn and two flips.


@pytest.mark.slow
def test_the_one_sided_pentominoes_on_3x30():
    board = Board.rectangle(3, 30, tiles=TileSet.named("pentominoes", copies=1, no_flips=True))
    assert (tempter.count(board), tempter.count(board, up_to_symmetry=True)) == (184, 46)


def test_l_and_j_are_two_pieces_only_if_they_may_not_be_flipped(cli, file):
    words = "count", "board", file("2 4\n....\n....\n"), "--tiles", file(L_AND_J, "pieces")
    free, one_sided = cli(*words), cli(*words, "--no-flips")
    assert free.out == "2\n" and "'L' and 'J' are one piece" in free.err
    assert (one_sided.out, one_sided.err) == ("0\n", "")


@pytest.mark.parametrize("strict", [[], ["--format", "region"]])
def test_verify_reads_bare_cells_though_they_have_the_shape_of_a_tile(cli, file, strict):
    board, rules = file("2 3\n...\n...\n"), ["--copies", 1, "--gaps", *strict]
    solved = cli("solve", "board", board, *rules).out
    assert sorted(solved.split()) == list("000111")
    assert cli("verify", "board", board, file(solved, "out"), *rules).code == 0
    for wrong in "0 0 0\n0 0 0\n", "1 1 2\n1 2 2\n", "1 1 1\n0 0 0\n":
        assert cli("verify", "board", board, file(wrong, "out"), *rules).code == 1


def test_the_rules_are_part_of_a_journal_and_of_a_replay(cli, file):
    faulty = (
        "def solve(board):\n    board.tiles.gaps, board.tiles.pieces[0].copies\n    return False\n"
    )
    words = [
        "crosscheck",
        "board",
        file("1 3\n...\n"),
        "--solver",
        f"{file(faulty, 'no.py')}:solve",
    ]
    words += ["--tiles", "domino", "--copies", 1, "--json", "--journal", "run.db", "--no-turns"]
    [found] = cli(*words, "--gaps").records[0]["disagreements"]
    assert "--tiles domino --copies 1 --no-turns --gaps" in found["replay"]
    assert cli(*words, "--use-all").code == cli(*words).code == 2
