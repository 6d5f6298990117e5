"""The guided search. Many cases cost nothing here, since a search ends at its first finding."""

import json
import re
import shlex
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

import pytest

import tempter
from tempter import Board, InputError, InvalidSolution, Maze
from tempter.checking.problem import Candidate
from tempter.checking.problems import find_problem
from tempter.checking.search.conditions import read_locals
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.cli.campaigns import command_line
from tempter.cli.disagreements import Presenter
from tempter.files import find_tiles
from tempter.models import Cnf, Encoding
from tempter.solvers.reference.backtracking import MazeBacktrack
from tests.checking import specimens
from tests.checking.specimens import cover, line_of, positions, ranks
from tests.support import EXAMPLES, every_path, every_solution

FILE = specimens.__file__
AMPLE = 20_000
OPEN = Maze("S../.../..D", 4)
STALE = """
import tempter

known = {}

def solve(maze):
    key = maze.rows
    if key not in known:
        known[key] = tempter.decide([maze])[0]
    return known[key]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("solver", "mark"),
    [(partial(ranks, fault="symmetry"), "symmetry"), (specimens.rare_rule, "rule")],
)
def test_a_rule_that_is_wrong_on_rare_mazes_is_refuted(solver, mark):
    (found,) = tempter.crosscheck("maze", [solver], max_cases=AMPLE, max_side=6).disagreements
    assert tuple(found.solution) in every_path(found.puzzle)
    assert tempter.solve(found.puzzle, solver).answer == "NO"
    assert line_of(mark) in [each.line for each in found.blame[:2]]


@pytest.mark.slow
def test_a_seed_gives_one_report_for_any_number_of_jobs():
    def run(jobs):
        report = tempter.crosscheck("maze", [ranks], max_cases=120, seed=5, jobs=jobs)
        return report.summary, report.notes[1:], report.uncovered

    assert run(1) == run(2)


@pytest.mark.slow
@pytest.mark.usefixtures("no_blame")
def test_the_command_that_a_budget_prints_repeats_its_search(cli):
    solver = f"{FILE}:cover:fault=item"
    first = cli(
        "crosscheck", "board", "--budget", 600, "--seed", 0, "--solver", solver, "--json"
    ).records[0]
    again = cli(*shlex.split(first["replay"])[1:], "--json").records[0]
    assert "--max-cases" in first["replay"] and "--budget" not in first["replay"]
    assert again["cases"] == first["cases"] and again["disagreements"] == first["disagreements"]


def test_variables_are_read_where_a_closure_and_a_comprehension_share_a_name():
    def encode(cell, steps):
        return lambda: cell, [read_locals(sys._getframe())["steps"] for cell in [0] if steps]

    assert encode(cell=1, steps=5)[1] == [5]


def test_a_budget_that_is_too_short_passes_nothing():
    report = tempter.crosscheck("maze", ["bitboard"], budget=1e-9)
    assert not report.ok and not report.disputed and "0 in all" in report.shortfall


@pytest.mark.slow
def test_state_that_is_kept_between_cases_is_found_with_the_earlier_case(cli, file):
    done = cli("crosscheck", "maze", "--seed", 1, "--max-cases", AMPLE, "--json", "--solver",
               f"{file(STALE, 'stale.py')}:solve")  # fmt: skip
    (found,) = done.records[0]["disagreements"]
    assert "only after an earlier case" in found["message"]
    assert found["blame"][0]["source"] == "key = maze.rows"
    assert cli(*shlex.split(found["replay"])[1:]).code == 1


@pytest.mark.slow
@pytest.mark.usefixtures("no_blame")
def test_a_fault_past_the_usual_sizes_is_found():
    def in_four_bits(board):
        model = cover(board, fault="trominoes only")
        return model if board.width % 16 == board.width else None

    (found,) = tempter.crosscheck("board", [in_four_bits], max_cases=AMPLE).disagreements
    assert found.case.width == 16


@pytest.mark.slow
def test_a_model_that_declines_is_searched_on_what_it_takes():
    def squares_only(maze):
        if maze.height != maze.width:
            raise tempter.Declined("it is not square")
        return positions(maze)

    report = tempter.crosscheck("maze", [squares_only], max_cases=60, max_side=4)
    assert report.ok and report.cases == 60
    assert re.search(r"declined \d+ more, \d+% of all: it is not square", str(report))


def test_a_solver_that_is_named_beside_a_sat_program_runs(cli, file):
    engine = f"sat:engine={sys.executable} {EXAMPLES / 'faulty_sat.py'}"
    words = "crosscheck", "maze", "--max-cases", 2, "--json", "--solver", engine
    rows = cli(*words, "--solver", "bitboard").records[0]["solvers"]
    assert rows[1]["solver"] == "bitboard" and rows[1]["yes"] + rows[1]["no"] > 0


@pytest.mark.slow
def test_a_clean_run_says_what_it_did_not_test(cli):
    done = cli("crosscheck", "maze", "--max-cases", 30, "--solver", f"{FILE}:positions", "--json")
    report = json.loads(done.out)
    lines = {each["line"] for each in report["uncovered"] if each["file"] == FILE}
    assert done.code == 0 and report["cases"] == report["yes"] + report["no"] > 0
    assert {line_of("caller"), line_of("list"), line_of("exception")} <= lines
    assert lines.isdisjoint(map(line_of, ["variable", "slip", "helper", "domain"]))


@pytest.mark.slow
def test_a_sound_symmetry_break_is_not_accused_by_the_search():
    report = tempter.crosscheck("maze", [partial(ranks, fault="sound")], max_cases=150, max_side=3)
    assert report.ok and not report.lost


@pytest.mark.slow
@pytest.mark.usefixtures("no_altered_copies")
def test_a_loss_is_in_doubt_and_is_a_fault_when_solutions_are_compared():
    search = partial(tempter.crosscheck, "maze", [specimens.keeps_one_path], max_side=3)
    report = search(max_cases=40)
    assert not report.ok and not report.disputed and "All answers agree" not in str(report)
    assert report.lost[0].blame[0].line == line_of("one path")
    assert "misses" in search(max_cases=AMPLE, compare="solutions").disagreements[0].message


@pytest.mark.slow
@pytest.mark.usefixtures("no_blame")
def test_other_tiles_are_tried_on_a_model_that_heeds_them():
    (found,) = tempter.crosscheck(
        "board", [partial(cover, fault="thirds")], max_cases=AMPLE
    ).disagreements
    assert every_solution(found.puzzle) and found.puzzle.area % 3
    narrow = tempter.crosscheck("board", [partial(cover, fault="trominoes only")], max_cases=20)
    assert narrow.ok and "The tiles were: l-tromino." in narrow.notes


@pytest.mark.slow
@pytest.mark.usefixtures("no_blame")
def test_pieces_of_several_sizes_are_tried_and_saved_for_the_replay(cli):
    solver = f"{FILE}:cover:fault=one size"
    done = cli(
        "crosscheck", "board", "--seed", 1, "--max-cases", AMPLE, "--solver", solver, "--json"
    )
    replay = shlex.split(done.records[0]["disagreements"][0]["replay"])
    assert replay[replay.index("--tiles") + 1].endswith(".txt") and cli(*replay[1:]).code == 1


def test_a_piece_with_no_limit_is_saved_with_none(tmp_path):
    limited, free = tempter.TileSet.drawn("##", "#").pieces
    tiles = tempter.TileSet.of_pieces([replace(limited, copies=1), free])
    found = Counterexample(Candidate(Board("...", tiles)), ("mine",), "", Fault.WRONG_NO)
    presenter = Presenter("board", tmp_path, (), command_line, quiet=True, search=None)
    replay = presenter.present(replace(found, problem=find_problem("board")))["replay"].split()
    saved = find_tiles(replay[replay.index("--tiles") + 1], print)
    assert {piece.size: piece.copies for piece in saved.pieces} == {
        limited.size: 1,
        free.size: None,
    }


def test_code_that_swallows_its_stop_gives_no_answer():
    def stubborn(maze):
        try:
            while True:
                pass
        except BaseException:
            return False

    report = tempter.crosscheck(OPEN, [stubborn], time_limit=0.05)
    assert (report.unknown, report.disputed) == (1, 0)


@pytest.mark.slow
def test_a_case_that_is_cut_short_is_no_finding_but_no_answer_at_all_is_no_pass():
    def slow_on_large(maze):
        while maze.height * maze.width > 12:
            pass
        return bool(every_path(maze))

    report = tempter.crosscheck("maze", [slow_on_large], max_cases=60, max_side=4)
    assert report.ok and any("cut short" in note for note in report.notes)
    declines = type("Declines", (MazeBacktrack,), {"declines": lambda *_: "not today"})
    assert not tempter.crosscheck("maze", [declines()], max_cases=10).ok


@pytest.mark.slow
@pytest.mark.parametrize("compare", ["solutions", "counts"])
@pytest.mark.usefixtures("no_altered_copies")
def test_up_to_symmetry_allows_a_break_and_no_more(compare):
    sound, mirrored = partial(ranks, fault="sound"), Maze("S./.D", 2)
    assert not tempter.crosscheck(mirrored, [sound], compare=compare).ok
    assert tempter.crosscheck(OPEN, [sound], compare=compare, up_to_symmetry=True).ok
    lossy = tempter.crosscheck(
        Maze("S../..D", 3), [specimens.keeps_one_path], compare=compare, up_to_symmetry=True
    )
    assert lossy.disagreements[0].blame[0].line == line_of("one path")


@pytest.mark.parametrize(
    ("solver", "partner"),
    [
        (positions, "backtrack"),
        (type("Mine", (MazeBacktrack,), {"name": "mine"})(), "sat"),
        (specimens.calls_backtrack_by_name, "sat"),
    ],
)
def test_a_lone_solver_meets_one_that_shares_no_code_with_it(solver, partner):
    report = tempter.crosscheck(OPEN, [solver])
    assert list(report.solvers)[1:] == [partner] and "All answers agree." in str(report)


@pytest.mark.slow
@pytest.mark.parametrize("solver", [specimens.wraps_circuit, specimens.calls_sat_by_name])
def test_solvers_that_share_code_are_told_so_and_get_a_witness(solver):
    report = tempter.crosscheck(OPEN, [solver, "cpsat-circuit"])
    assert "share code (tempter's maze models)" in str(report) and "backtrack" in report.solvers


def test_agreement_by_shared_code_is_not_called_agreement(cli):
    done = cli("crosscheck", "maze", "--random", 3, "--solver", "sat", "--solver", "sat-lazy")
    assert done.code == 0 and "share code" in done.out and "All answers agree" not in done.out


@pytest.mark.parametrize(
    ("puzzle", "returned", "answer"),
    [
        (Maze("SD", 1), True, "YES"),
        (Maze("SD", 1), [[0, 0], [0, 1]], "YES"),
        (Maze("SD", 2), None, "NO"),
        (Maze("SD", 2), False, "NO"),
        (Board("X./.."), [[0, 7], [7, 7]], "YES"),
        (Board("X./.."), [[(0, 1), (1, 0), (1, 1)]], "YES"),
        *((Maze("SD", 1), value, "UNKNOWN") for value in (42, "maybe", {}, [1, 2], 0.5)),
    ],
)
def test_what_a_plain_function_may_return(puzzle, returned, answer):
    result = tempter.solve(puzzle, lambda _: returned)
    assert result.answer == answer
    assert (f"it returned {returned!r}, and not" in result.reason) == (answer == "UNKNOWN")


@pytest.mark.parametrize(
    ("kind", "text"), [("maze", "2 2 2\nS.\n.D\n"), ("board", "2 2\nX.\n..\n")]
)
def test_a_bare_yes_is_printed_as_yes_and_never_certified(cli, file, kind, text):
    solver = f"{file('def says_yes(puzzle): return True', 'mine.py')}:says_yes"
    given = kind, file(text), "--solver", solver, *(["--format", "region"] * (kind == "board"))
    done = cli("solve", *given)
    assert (done.code, done.out) == (0, "YES\n") and "not verified" in done.err
    proved = cli("prove", *given, "--out", "proofs")
    assert proved.code == 4 and "no solution to certify" in proved.err


class Shy:
    def declines(self, maze):
        return "not today"

    def solve(self, maze, limits):
        raise AssertionError


@pytest.mark.slow
@pytest.mark.parametrize(
    ("solvers", "question", "note"),
    [
        (["backtrack", Shy], "answers", "Shy gave no answers on any case"),
        (["bitboard"], "solutions", "bitboard gave no solutions on any case"),
    ],
)
def test_a_solver_that_never_answers_does_not_pass_a_search(solvers, question, note):
    report = tempter.crosscheck("maze", solvers, compare=question, max_cases=30, max_side=3)
    assert not report.ok and not report.disputed and note in str(report)


@pytest.mark.usefixtures("no_blame")
def test_a_bare_yes_is_only_a_claim():
    (found,) = tempter.crosscheck(Maze("S./.D", 3), [lambda maze: True]).disagreements
    assert "with nothing to verify" in found.message and not every_path(found.puzzle)


@pytest.mark.usefixtures("no_blame")
def test_a_right_bare_yes_is_not_accused_on_the_word_of_a_wrong_no():
    solvers = {"right": lambda maze: maze.steps == 4, "wrong": lambda maze: False}
    (found,) = tempter.crosscheck(OPEN, solvers).disagreements
    assert found.suspects == ("wrong",) and tuple(found.solution) in every_path(found.puzzle)


@pytest.mark.parametrize("name", ["maze", "board"])
def test_a_case_is_built_around_a_real_solution(name):
    problem, rng, built = find_problem(name), Random(1), 0
    for side in [2, 3, 5, 8] * 25:
        fresh = problem.new_candidate(rng, side)
        assert fresh.size == max(fresh.case.height, fresh.case.width) >= side
        with suppress(InvalidSolution):  # Some hints are near misses.
            fresh.case.verify(fresh.hint or [(-1, -1)] * (name == "maze"))
            tight = problem.tighten_candidate(rng, fresh)
            assert tempter.solve(tight.case, lambda _, hint=tight.hint: hint).answer == "YES"
            built += 1
    assert built > 30


def test_a_budget_makes_its_own_cases(cli):
    assert cli("crosscheck", "maze", "--budget", 1, "--random", 5).code == 2
    with pytest.raises(InputError, match="give 'maze' or 'board'"):
        tempter.crosscheck(OPEN, budget=1)


@pytest.mark.parametrize("kind", ["maze", "board"])
@pytest.mark.parametrize(
    "junk",
    [
        [],
        [()],
        [[]],
        [(0, 0)],
        [(-1, 0), (0, 99)],
        [[(0, 0)], []],
        [[(9, 9)]],
        7,
        [[(0, 0), (0, 1)], [(0, 0)], [(0, 1), (0, 2), (1, 0), (1, 1), (1, 2)], [(1, 1)]],
        "no",
        [None],
    ],
)
@pytest.mark.usefixtures("no_altered_copies")
def test_any_junk_from_a_decoder_is_shrunk_and_reported(kind, junk):
    encoding = Encoding(Cnf(), {}, lambda case, facts: junk)
    solver = partial(lambda made, case: made, encoding)
    case = Maze("S../..D", 3) if kind == "maze" else Board(".../...")
    assert tempter.crosscheck(case, {"junk": solver}).disagreements[0].suspects == ("junk",)
