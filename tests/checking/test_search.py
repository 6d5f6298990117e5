"""The guided search. A long budget costs nothing here, since a search ends at its first finding."""

import json
import time
from functools import partial
from random import Random

import pytest

import tempter
from tempter import Board, InputError, Maze
from tempter.checking.problems.lookup import find_problem
from tempter.solvers.reference.backtracking import MazeBacktrack
from tests.checking import specimens
from tests.checking.specimens import cover, line_of, positions, ranks
from tests.support import every_path, every_solution

FILE = specimens.__file__
AMPLE = 120
OPEN = Maze("S../.../..D", 4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("solver", "mark"),
    [(partial(ranks, fault="symmetry"), "symmetry"), (specimens.rare_rule, "rule")],
)
def test_a_rule_that_is_wrong_on_rare_mazes_is_refuted(solver, mark):
    (found,) = tempter.crosscheck("maze", [solver], budget=AMPLE).disagreements
    assert tuple(found.solution) in every_path(found.puzzle)
    assert tempter.solve(found.puzzle, solver).answer == "NO"
    assert line_of(mark) in [each.line for each in found.blame[:2]]


@pytest.mark.slow
def test_check_searches_too():
    with pytest.raises(AssertionError, match="rare_rule"):
        for seed in range(20):
            tempter.check("maze", specimens.rare_rule, seed=seed)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The number of cases answered")
def test_check_takes_an_encoder():
    tempter.check("board", cover, budget=0.2)
    with pytest.raises(AssertionError, match=f"{FILE}:{line_of('item')}"):
        tempter.check("board", partial(cover, fault="item"), budget=AMPLE)


@pytest.mark.slow
def test_a_clean_run_says_what_it_did_not_test(cli):
    done = cli("crosscheck", "maze", "--budget", 1, "--solver", f"{FILE}:positions", "--json")
    report = json.loads(done.out)
    lines = {each["line"] for each in report["uncovered"] if each["file"] == FILE}
    assert done.code == 0 and report["cases"] == report["yes"] + report["no"] > 0
    assert {line_of("caller"), line_of("list"), line_of("exception")} <= lines
    assert lines.isdisjoint(map(line_of, ["variable", "slip", "helper", "domain"]))


@pytest.mark.slow
def test_a_sound_symmetry_break_is_not_accused_by_the_search():
    report = tempter.crosscheck("maze", [partial(ranks, fault="sound")], budget=2, max_side=3)
    assert report.ok and not report.lost


@pytest.mark.slow
def test_a_lost_solution_is_told_and_only_a_fault_when_solutions_are_compared():
    report = tempter.crosscheck("maze", [specimens.keeps_one_path], budget=3, max_side=4)
    assert report.ok and report.lost[0].blame[0].line == line_of("one path")
    assert "All answers agree" not in str(report)
    strict = tempter.crosscheck(
        "maze", [specimens.keeps_one_path], budget=AMPLE, compare="solutions"
    )
    assert "misses" in strict.disagreements[0].message


@pytest.mark.slow
def test_other_tiles_are_tried_on_a_model_that_heeds_them():
    (found,) = tempter.crosscheck(
        "board", [partial(cover, fault="thirds")], budget=AMPLE
    ).disagreements
    assert every_solution(found.puzzle) and found.puzzle.area % 3
    narrow = tempter.crosscheck("board", [partial(cover, fault="trominoes only")], budget=0.5)
    assert narrow.ok and "The tiles were: l-tromino." in narrow.notes


@pytest.mark.slow
def test_a_case_that_is_cut_short_is_no_finding_but_no_answer_at_all_is_no_pass():
    def slow_on_large(maze):
        time.sleep(5 if maze.height * maze.width > 12 else 0)
        return bool(every_path(maze))

    report = tempter.crosscheck("maze", [slow_on_large], budget=1, time_limit=0.3)
    assert report.ok and any("cut short" in note for note in report.notes)
    declines = type("Declines", (MazeBacktrack,), {"declines": lambda *_: "not today"})
    assert not tempter.crosscheck("maze", [declines()], budget=0.1).ok


@pytest.mark.slow
@pytest.mark.parametrize("compare", ["solutions", "counts"])
def test_up_to_symmetry_allows_a_break_and_no_more(compare):
    sound = partial(ranks, fault="sound")
    assert not tempter.crosscheck(OPEN, [sound], compare=compare).ok
    assert tempter.crosscheck(OPEN, [sound], compare=compare, up_to_symmetry=True).ok
    lossy = tempter.crosscheck(
        OPEN, [specimens.keeps_one_path], compare=compare, up_to_symmetry=True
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


def test_agreement_within_one_lineage_is_not_called_agreement(cli):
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
    report = tempter.crosscheck("maze", solvers, compare=question, budget=1, max_side=3)
    assert not report.ok and not report.disputed and note in str(report)


def test_a_bare_yes_is_only_a_claim():
    (found,) = tempter.crosscheck(Maze("S./.D", 3), [lambda maze: True]).disagreements
    assert "with nothing to verify" in found.message and not every_path(found.puzzle)


def test_a_right_bare_yes_is_not_accused_on_the_word_of_a_wrong_no():
    solvers = {"right": lambda maze: maze.steps == 4, "wrong": lambda maze: False}
    (found,) = tempter.crosscheck(OPEN, solvers).disagreements
    assert found.suspects == ("wrong",) and tuple(found.solution) in every_path(found.puzzle)


@pytest.mark.parametrize("name", ["maze", "board"])
def test_a_case_is_built_around_a_real_solution(name):
    breeder, rng, built = find_problem(name).breeder(), Random(1), 0
    for side in [2, 3, 5, 8] * 25:
        fresh = breeder.fresh(rng, side)
        assert max(fresh.puzzle.height, fresh.puzzle.width) == side
        narrowed = breeder.narrowed(fresh) if fresh.solution else ()
        for candidate in fresh, breeder.mutated(rng, fresh.puzzle), *narrowed:
            if candidate.solution is not None:
                candidate.puzzle.verify(candidate.solution)
                built += 1
    assert built > 100


def test_a_budget_makes_its_own_cases(cli):
    assert cli("crosscheck", "maze", "--budget", 1, "--random", 5).code == 2
    with pytest.raises(InputError, match="give 'maze' or 'board'"):
        tempter.crosscheck(OPEN, budget=1)
