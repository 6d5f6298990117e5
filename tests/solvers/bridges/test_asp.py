"""Answer set programs: their faults, and each way in which clingo can be silently wrong."""

import pytest

import tempter
from tempter import Board, InputError, Maze, Status, TileSet
from tempter.solvers import registry, run
from tests.support import EXAMPLES, every_path

clingo = pytest.importorskip("clingo", reason="pip install '.[bridges]'")

MAZE = Maze("S../.../..D", 6)
RULES = (EXAMPLES / "systems" / "maze.lp").read_text()
TIME_FIRST = """
{ at(T,R,C) : open(R,C) } = 1 :- T = 0..Last, steps(Last).
:- start(R,C), not at(0,R,C).
:- door(R,C), steps(T), not at(T,R,C).
:- at(T,R,C), at(T+1,R2,C2), |R-R2| + |C-C2| != 1.
:- at(T,R,C), at(U,R,C), T < U.
"""
NEXT_LINE = RULES.count("\n") + 1


@pytest.fixture
def program(file):
    return lambda more, text=RULES: str(file(text + more, "model.lp"))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (":- at(R,C,1) at(R,C,2).", "clingo: error: syntax error, unexpected <IDENTIFIER>"),
        (":- at(R,C,1)", "clingo: error: syntax error, unexpected EOF"),
        (":- not at(R,0,1).", "clingo: error: unsafe variables"),
        (":- at(R,C,1), R ≠ C.", r"'\\u2260' is not in ASP"),
        ('#include "absent.lp".', "clingo: error: file could not be opened"),
        ("#program step(t). :- at(0,0,t).", "a program is ground once"),
    ],
)
def test_a_fault_in_the_text_has_clingos_message_and_the_users_line(program, more, message):
    with pytest.raises(InputError, match=f"model.lp:{NEXT_LINE}: {message}"):
        tempter.solve(MAZE, program(more))


def test_a_program_without_the_answer_is_refused(program):
    with pytest.raises(InputError, match="no rule that derives at/3"):
        tempter.solve(MAZE, program(":- not at(0,0,0).", RULES.replace("at(", "on(")))


@pytest.mark.parametrize(
    ("more", "text"),
    [
        ("#show.", RULES),
        ("#show at(R,C,T) : on(R,C,T).", RULES.replace("at(", "on(")),
        ("#show. #show at(R,C,T) : at(T,R,C).", TIME_FIRST),
        ("#show at/3. #show at(0,0,0).", RULES),
        ("#show at(0,0,0).", RULES),
        ("#show. #show at(R,C,T) : at(R,C,T). -at(9,9,9;8,8,8). :- not -at(8,8,8).", RULES),
        ("{ spare(1..60) }. :~ at(R,C,T). [R*T,C]", RULES),
        ("#const far = 9. :- at(far,_,_).  % Ünïcode, in a comment", RULES),
        ("#script (python)\ndef same(x):\n    return x\n#end.\n:- at(@same(9),_,_).", RULES),
    ],
)
def test_the_list_is_of_paths_whatever_is_shown_or_minimised(program, more, text):
    assert sorted(tempter.solutions(MAZE, program(more, text))) == sorted(every_path(MAZE))


@pytest.mark.parametrize("folder", ["", "models", "library"])
def test_an_include_is_found_wherever_clingo_finds_it(file, tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLINGOPATH", str(tmp_path / "library"))
    file(":- steps(T).", "library/rules.lp")  # The last place to look.
    file(RULES, f"./{folder}/rules.lp")
    model = file('#include "rules.lp". #include "main.lp".', "models/main.lp")
    assert tempter.solve(MAZE, str(model)).answer == "YES"


def test_an_answer_that_is_not_made_of_numbers_is_invalid(program):
    result = tempter.solve(MAZE, program("at(a,b,7)."))
    assert result.status is Status.ERROR and "are numbers, but it has 'a,b,7'" in result.reason


def test_a_misspelt_predicate_is_pointed_out_once(program, capsys):
    solver = registry.find("maze", program(":- att(0,1,1)."))
    for _ in range(2):
        solver.solve(MAZE, tempter.Limits())
    warning = f"model.lp:{NEXT_LINE}: clingo: info: atom does not occur in any rule head"
    assert capsys.readouterr().err.count(warning) == 1


@pytest.mark.parametrize(
    ("atom", "reason"), [("declined", "not made"), ('declined("long")', "long")]
)
def test_a_program_declines_a_case_even_if_it_has_no_answer_set(program, atom, reason):
    solver = program(f":- steps(T), T > 4. {atom} :- steps(T), T > 4.")
    result = tempter.solve(MAZE, solver)
    assert result.status is Status.UNSUPPORTED and reason in result.reason
    assert tempter.solve(Maze("SD", 1), solver).answer == "YES"


def test_a_search_varies_the_rules_that_a_program_mentions():
    report = tempter.crosscheck("board", [EXAMPLES / "systems" / "board.lp"], max_cases=5, jobs=1)
    assert report.ok and "copies or use_all or gaps" in str(report)


def test_limited_copies_are_given():
    board = Board("../..", TileSet.drawn("##", "#", copies=[1, 2]))
    assert tempter.count(board, str(EXAMPLES / "systems" / "board.lp")) == 4  # The domino's places.


def test_labels_that_only_trade_places_are_one_tiling(program):
    text = """1 { tile(R,C,1..8) } 1 :- open(R,C).
    :- tile(R,C,L), not 1 { tile(R2,C2,L) : |R-R2| + |C-C2| = 1, open(R2,C2) } 1.
    :- L = 1..8, 3 { tile(R,C,L) }."""
    assert tempter.count(Board.rectangle(3, 4, tiles="domino"), program("", text)) == 11


def test_a_time_limit_is_not_a_no():
    board = Board.rectangle(16, 16, [(0, 0), (15, 15)], "domino")
    solver = f"{EXAMPLES / 'systems' / 'board.lp'}:configuration=frumpy"
    assert tempter.solve(board, solver, time_limit=0.2).status is Status.UNKNOWN


def test_the_export_runs_as_it_is(program):
    control = clingo.Control(["0"])
    control.add(run.export(registry.find("maze", program("")), MAZE))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        assert sum(1 for _ in models) == len(every_path(MAZE))
