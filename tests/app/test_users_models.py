"""What a user's model does on the side changes no result: objectives, prints and wrong NOs."""

import json
from itertools import product

import pytest

from tempter import Board, Maze
from tempter.puzzles.formats import as_input
from tests.support import every_solution, start

CASES = {"maze": Maze("S.../..../..../...D", 10), "board": Board("...../...../X....", "domino")}
TILES = {"maze": [], "board": ["--tiles", "domino"]}

WITH_AN_OBJECTIVE = """
from tempter.models.board import cpsat
from tempter.models.maze import circuit

def encode(puzzle, *, sense="minimize"):
    encoding = (circuit if puzzle.kind == "maze" else cpsat).encode(puzzle)
    weighted = sum(weight * each for weight, each in enumerate(encoding.meanings.values()))
    getattr(encoding.problem, sense)(weighted)
    return encoding
"""

ALWAYS_NO = """
from tempter import Result

class Solver:
    def declines(self, puzzle):
        return None

    def solve(self, puzzle, limits):
        return Result.of(puzzle, None)
"""

TALKATIVE = """
import os
from dataclasses import replace
from tempter import solve
from tempter.models.maze import time_indexed_cnf

print("chatter on import")

def encode(maze):
    print("chatter in the encoder")
    os.write(1, b"chatter from C\\n")
    encoding = time_indexed_cnf.encode(maze)

    def decode(maze, facts):
        print("chatter in the decoder")
        return encoding.decode(maze, facts)

    return replace(encoding, decode=decode)

class Solver:
    def __init__(self):
        print("chatter in the constructor")

    def polls_deadline(self, maze):
        print("chatter in polls_deadline")
        return True

    def declines(self, maze):
        print("chatter in declines")

    def solve(self, maze, limits):
        print("chatter in solve")
        return solve(maze, "backtrack")
"""


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "sense"), list(product(CASES, ["minimize", "maximize"])))
def test_an_objective_changes_no_count_and_no_list(cli, file, kind, sense):
    solver = f"{file(WITH_AN_OBJECTIVE, 'model.py')}:encode:sense={sense}"
    words = kind, file(as_input(CASES[kind])), "--solver", solver, "--json", *TILES[kind]
    expected = len(every_solution(CASES[kind]))
    assert expected > 2 and cli("count", *words).records[0]["count"] == expected
    assert len(cli("solve", *words, "--all").records) == expected


@pytest.mark.slow
@pytest.mark.parametrize("kind", CASES)
def test_explaining_a_wrong_no_shows_the_solution_and_exits_3(cli, file, kind):
    puzzle, solver = CASES[kind], f"{file(ALWAYS_NO, 'no.py')}:Solver"
    words = "solve", kind, file(as_input(puzzle)), "--solver", solver, "--explain", *TILES[kind]
    done = cli(*words)
    assert done.code == 3 and not done.out.startswith("NO") and "The NO is wrong" in done.out
    assert f"{solver} said NO, but there is a verified solution" in done.err
    done = cli(*words, "--json")
    assert (done.code, done.records[0]["status"]) == (3, "feasible")
    puzzle.verify(puzzle.as_solution(as_tuples(done.records[0][puzzle.solution_name])))


def as_tuples(value):
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("export", "encode"),
        ("solve --json", "encode"),
        ("solve --json", "Solver"),
    ],
)
def test_what_a_user_prints_goes_to_standard_error(file, line, name):
    verb, *flags = line.split()
    solver = f"{file(TALKATIVE, 'talkative.py')}:{name}"
    run = start(verb, "maze", file("2 2 2\nS.\n.D\n"), "--solver", solver, *flags)
    out, err = run.communicate()
    assert run.returncode == 0 and "chatter" not in out
    assert ("chatter in the encoder" if name == "encode" else "chatter in solve") in err
    assert "\np cnf " in "\n" + out if verb == "export" else json.loads(out)
