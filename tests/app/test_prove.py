"""`tempter prove` and `tempter audit`, from the outside."""

import json
import os
import shutil
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

from tempter.proofs.prove import prove
from tempter.proofs.storing import Folder
from tempter.puzzles import formats
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError
from tempter.puzzles.maze import Maze
from tempter.solvers import registry
from tempter.solvers.base import Bounds
from tempter.solvers.direct.separator import Separator
from tempter.solvers.interface import Limits, Result, Status
from tests.audit import helpers
from tests.disk import room_for
from tests.solvers.direct.brute import known_mazes, known_regions
from tests.support import TEMPTER, start

EASY = "1 3 2\nS.D\n"
PAST_THE_LONGEST = "3 4 9\n.S..\n....\nD.XX\n"
IN_A_GAP = "4 4 6\n..XD\n....\n..XS\n....\n"
# No reason applies, and a SAT solver or a blind search takes far longer than these tests wait.
HARD = "40 40 1598\nS" + "." * 39 + "\n" + ("." * 40 + "\n") * 38 + "." * 39 + "D\n"
BLIND = "backtrack:reach=off"


def tempter(*arguments, text=""):
    command = [*TEMPTER, *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)


def names(folder):
    return sorted(entry.name for entry in folder.iterdir())


class SaysNo:
    name = "says-no"
    polls_deadline = True

    def declines(self, puzzle):
        return None

    def solve(self, puzzle, limits):
        return Result.of(puzzle, None)


def prove_all(puzzles, out, seconds=None):
    with Folder(out) as folder:
        return [
            prove(registry.find(puzzle.kind, SaysNo()), puzzle, Limits(seconds), folder).result
            for puzzle in puzzles
        ]


@pytest.mark.slow
def test_mazes_get_their_published_answers_and_pass_the_audit(cli, file):
    mazes, feasible = zip(*known_mazes("judge")[::20], strict=True)
    answers = tuple("YES" if each else "NO" for each in feasible)
    text = formats.find_format("maze").write(mazes)
    proved = cli("prove", "maze", file(text), "--out", "out", "--solver", "bitboard")
    audited = cli("audit", "out", "--json")
    assert (proved.code, audited.code) == (0, 0)
    assert tuple(proved.out.split()) == tuple(r["answer"] for r in audited.records) == answers
    assert [tuple(r["puzzle"]["rows"]) for r in audited.records] == [m.rows for m in mazes]


@pytest.mark.slow
def test_published_nos_are_certified(tmp_path):
    puzzles = [maze for maze, feasible in known_mazes("judge")[::15] if not feasible]
    puzzles += [maze for maze, feasible in known_mazes("tight")[::2] if not feasible]
    puzzles += [board for board, tilings in known_regions() if not tilings]
    puzzles += [Board.rectangle(50, 50, [(0, 0), (49, 49)], "domino"), Board.rectangle(100, 100)]
    prove_all(puzzles, tmp_path)
    assert helpers.verdicts(tmp_path) == ["NO"] * len(puzzles)


@pytest.mark.slow
def test_a_certificate_carries_its_tiles(cli, file, tmp_path):
    options = "--out", tmp_path / "out", "--tiles", "domino", "--solver", "backtrack", "--json"
    yes, no = cli("prove", "board", file("1 2\n..\n2 2\nX.\n..\n"), *options).records
    assert (yes["tiles"], yes["evidence"]) == ([[[0, 0], [0, 1]]], "solution")
    assert (no["status"], no["certificate"]) == ("infeasible", str(tmp_path / "out/case-0002"))
    assert helpers.verdicts(tmp_path / "out") == ["YES", "NO"]


@pytest.mark.parametrize("puzzle", [Maze("S./.D", 2), Board("X./.."), Board("X")], ids=repr)
def test_a_solvers_wrong_no_is_an_error_and_gets_no_certificate(puzzle, tmp_path):
    [result] = prove_all([puzzle], tmp_path)
    assert result.status is Status.ERROR and "there is a solution" in result.reason
    assert names(tmp_path) == ["index.json"]


def test_a_proof_that_runs_out_of_time_is_not_a_no(tmp_path):
    maze = next(formats.read_cases(formats.lines_of(HARD), "maze")[1])
    [result] = prove_all([maze], tmp_path, seconds=0.2)
    assert (result.answer, result.reason) == ("UNKNOWN", "the time limit of 0.2 s was reached")
    assert names(tmp_path) == ["index.json"]


@pytest.mark.slow
def test_a_solver_that_gives_up_leaves_that_case_undecided(cli, file, tmp_path):
    cases, out = file(IN_A_GAP + "1 3 1\nS.D\n"), tmp_path / "out"
    proved = cli("prove", "maze", cases, "--out", out, "--solver", "stretch")
    audited = cli("audit", out, "--json")
    assert (proved.out, proved.code, audited.code) == ("UNKNOWN\nNO\n", 4, 4)
    assert [record["verdict"] for record in audited.records] == ["undecided", "accepted"]
    assert names(out) == ["case-0002", "index.json"]


@pytest.mark.slow
def test_a_length_past_the_longest_gets_a_bound_and_one_in_a_gap_a_proof(cli, file):
    proved = cli("prove", "maze", file(PAST_THE_LONGEST + IN_A_GAP), "--out", "out", "--json")
    assert [record["evidence"] for record in proved.records] == ["bound", "proof"]
    assert cli("audit", "out").code == 0


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["auto", "mip"])
def test_the_longest_length_is_certified(cli, file, solver):
    cases = file(PAST_THE_LONGEST + IN_A_GAP + "1 3 2\nSXD\n")
    proved = cli("prove", "maze", cases, "--longest", "--out", "out", "--solver", solver, "--json")
    found = [(r["steps"], r["certified"], r["evidence"]) for r in proved.records]
    assert found == [(7, True, "longest"), (12, True, "longest"), (None, False, "cut-off")]
    audited = cli("audit", "out")
    assert audited.code == 0
    assert audited.out.startswith(
        "case 1: YES: The path of 7 steps obeys every rule, and it is the"
    )


@pytest.mark.slow
def test_a_length_that_is_not_the_longest_gets_no_certificate(cli, file, monkeypatch):
    def settles_too_soon(self, maze, limits, known):
        yield Bounds([(0, 0), (1, 0)], bound=1)

    monkeypatch.setattr(Separator, "longest", settles_too_soon)
    options = "--longest", "--out", "out", "--solver", "separator"
    done = cli("prove", "maze", file("2 3 1\nS..\nD..\n"), *options)
    assert (done.out, done.code) == ("UNKNOWN\n", 3) and "more than 1 steps" in done.err
    assert cli("prove", "board", file("1 1\nX\n"), *options[:3]).code == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "answers"),
    [("--gaps", "YES YES NO"), ("--use-all", "NO YES NO"), (None, "NO YES YES")],
)
def test_a_certificate_carries_the_rules(cli, file, rule, answers):
    boards = file("3 3\n...\n...\n...\n2 3\n...\n...\n1 3\n...\n")
    options = "--tiles", file("###\n", "bar.txt"), "--copies", 2, *filter(None, [rule])
    assert cli("prove", "board", boards, "--out", "out", *options).code == 0
    audited = cli("audit", "out", "--json").records
    assert [record["answer"] for record in audited] == answers.split()
    assert audited[0]["puzzle"].get("rules") == (rule and [rule[2:].replace("-", "_")])


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_whole_certificates_and_says_it_is_incomplete(
    stop, cli, tmp_path
):
    command = [*TEMPTER, "prove", "maze", "--out", tmp_path, "--solver", BLIND]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        print(EASY + HARD, file=process.stdin, flush=True)
        first = process.stdout.readline()
        process.send_signal(stop)
        process.wait()
    audited = cli("audit", tmp_path)
    assert (first, process.returncode) == ("YES\n", 128 + stop)
    assert names(tmp_path) == ["case-0001", "index.json"]
    assert audited.code == 4 and "incomplete" in audited.err
    assert audited.out.startswith("case 1: YES")


@pytest.fixture
def earlier(tmp_path):
    return shutil.copytree(helpers.STORED / "maze", tmp_path / "earlier")


@pytest.mark.slow
def test_an_earlier_run_is_replaced(earlier):
    prove_all([Maze("SXD", 2)], earlier)
    assert names(earlier) == ["case-0001", "index.json"]
    assert helpers.verdicts(earlier) == ["NO"]


@pytest.mark.parametrize("name", ["notes.txt", "case-0002/notes.txt", "index.json"])
def test_a_folder_with_anything_else_is_left_alone(earlier, name):
    (earlier / name).write_text("mine")
    before = sorted(earlier.rglob("*"))
    with pytest.raises(InputError, match=name):
        prove_all([], earlier)
    assert sorted(earlier.rglob("*")) == before and (earlier / name).read_text() == "mine"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("text", ["1 3 2\nS?D\n", "0 0 0\n", EASY + "1 3 2\nS?D\n"])
def test_the_wrong_input_leaves_an_earlier_run_alone(cli, file, earlier, text):
    before = contents(earlier)
    assert cli("prove", "maze", file(text), "--out", earlier).code == 2
    assert contents(earlier) == before


@pytest.mark.slow
@pytest.mark.parametrize("room", [20, 110, 1000], ids=["index", "certificate", "proof"])
def test_a_full_disk_is_named_and_costs_no_earlier_certificate(earlier, room):
    only_a_proof_shows = (helpers.STORED / "maze").glob("*/proof.lrat")
    case = json.loads(min(only_a_proof_shows).with_name("certificate.json").read_text())["puzzle"]
    text = formats.as_input(Maze(case["rows"], case["steps"]))
    before = contents(earlier)
    with room_for(room):
        done = tempter("prove", "maze", "--out", earlier, "--solver", "backtrack", text=text)
    assert (done.returncode, done.stdout) == (2, "") and "error: cannot write" in done.stderr
    assert contents(earlier) == before


@pytest.mark.slow
def test_a_second_run_is_refused_and_a_killed_one_loses_nothing(cli, file, earlier):
    before = contents(earlier)
    with start("prove", "maze", "--out", earlier, "--solver", "backtrack") as first:
        print(EASY, file=first.stdin, flush=True)
        assert first.stdout.readline() == "YES\n"
        second = cli("prove", "maze", file(EASY), "--out", earlier)
        assert second.code == 2 and "another run is writing" in second.err
        first.kill()
    assert helpers.verdicts(earlier / ".earlier") == ["YES", *["NO"] * 5]
    with pytest.raises(KeyboardInterrupt), Folder(earlier):
        raise KeyboardInterrupt
    assert contents(earlier) == before


def test_a_bad_certificate_exits_1_and_its_text_stays_plain(cli, earlier):
    evidence = {"evidence": {"kind": "\x1b[2J\ncase 2: NO"}}
    helpers.edit_json(earlier / "case-0002/certificate.json", lambda old: old.update(evidence))
    audited = cli("audit", earlier)
    assert audited.code == 1 and "\x1b" not in audited.out
    answers = [line.split(": ")[1] for line in audited.out.splitlines()]
    assert answers == ["YES", "refused", "NO", "NO", "NO", "NO"]


def test_a_folder_with_no_index_exits_1(cli, tmp_path):
    audited = cli("audit", tmp_path)
    assert (audited.code, audited.out) == (1, "refused: index.json: the file is missing\n")


def test_an_audit_loads_no_solver():
    code = "import sys; from tempter.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "audit", helpers.STORED / "board"]
    loaded = subprocess.check_output(command, text=True).splitlines()[-1].split()
    banned = "tempter.solvers", "tempter.models", "numpy", "networkx", "ortools", "pysat", "numba"
    assert "tempter.audit.lrat" in loaded
    assert [name for name in loaded if name.startswith(banned)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "shown"),
    [(["solve"], b"Solving"), (["count"], b"Counting"), (["prove", "--out", "out"], b"Proving")],
)
def test_long_work_shows_progress_on_a_terminal(words, shown, file, tmp_path):
    ours, theirs = os.openpty()
    arguments = words[0], "maze", file(HARD), "--solver", BLIND, *words[1:]
    with start(*arguments, stderr=theirs, cwd=tmp_path, env=os.environ | {"TERM": "xterm"}) as run:
        os.close(theirs)
        seen = b""
        while shown + b" case 1" not in seen:
            seen += os.read(ours, 4096)
        run.send_signal(signal.SIGINT)
        assert (run.stdout.read(), run.wait()) == ("", 130)
    os.close(ours)
