"""What every engine must do, each tried on a right model of both puzzles."""

from dataclasses import dataclass
from pathlib import Path

import pytest

import tempter
from tempter import Board, Limits, Maze, Status, TileSet
from tempter.models import At, Place
from tempter.solvers import registry
from tempter.solvers.bridges import BRIDGES
from tempter.solvers.engines import ENGINES, OBJECTIVE, engine_for
from tests.support import EXAMPLES, every_solution, needs, needs_module

SYSTEMS = EXAMPLES / "systems"
pytestmark = pytest.mark.slow


def distract_cpsat(model):
    model.maximize(model.new_int_var(0, 2, ""))


def distract_mathopt(model):
    model.maximize(model.add_integer_variable(lb=0, ub=2))


def distract_cpmpy(model):
    import cpmpy

    helpers = cpmpy.intvar(0, 2, shape=2)
    model.add(helpers[0] != helpers[1])
    model.maximize(helpers[0])


def distract_z3(solver):
    import z3

    solver.add(z3.Int("helper") > 0)


@dataclass
class System:
    """Solvers that use one engine, and what adds a free helper and an objective to the maze's."""

    maze: str | None
    board: str
    distraction: object = None


def python(file, distraction):
    return System(f"{SYSTEMS / file}:maze", f"{SYSTEMS / file}:board", distraction)


def text(suffix, distraction):
    return System(str(SYSTEMS / f"maze{suffix}"), str(SYSTEMS / f"board{suffix}"), distraction)


HELPERS_IN_MINIZINC = """
array[1..2] of var 0..2: helper :: add_to_output;
output ["Nothing like a path: \\(helper)"];
solve :: int_search(helper ++ path, input_order, indomain_min) maximize helper[1] + path[1];
"""
HELPERS_IN_ASP = """
{ helper(1..2) }.
#maximize { N : helper(N); C,T : at(R,C,T) }.
#show helper/1. #show T : steps(T). #project helper/1.
"""
BY_ENGINE = {
    "CpSat": System("cpsat", "cpsat", distract_cpsat),
    "Sat": System("sat", "sat", lambda cnf: cnf.add([cnf.new_variable(), cnf.new_variable()])),
    "Dlx": System(None, "dlx"),
    "Mip": python("with_mathopt.py", distract_mathopt),
    "Cpmpy": python("with_cpmpy.py", distract_cpmpy),
    "Z3": python("with_z3.py", distract_z3),
    "MiniZinc": text(".mzn", HELPERS_IN_MINIZINC),
    "Clingo": text(".lp", HELPERS_IN_ASP),
}
NEEDS = {
    "Cpmpy": needs_module("cpmpy"),
    "Z3": needs_module("z3"),
    "MiniZinc": needs("minizinc"),
    "Clingo": needs_module("clingo"),
}
CASES = {
    "maze": [Maze("S../.../..D", 6), Maze("S./.D", 3), Maze("SXD", 2), Maze("SD", 0)],
    "board": [
        Board("..../..../X..X", TileSet.drawn("##", "###/.#.")),
        Board(".../.../..."),
        Board("X"),
        Board("."),
    ],
}


def each_engine(kind=None):
    return [
        pytest.param(name, each, marks=NEEDS.get(name, ()))
        for name, system in BY_ENGINE.items()
        for each in ([kind] if kind else CASES)
        if vars(system)[each]
    ]


def solver_of(name, kind):
    return vars(BY_ENGINE[name])[kind]


def listed(puzzle, solver):
    as_set = tuple if puzzle.kind == "maze" else frozenset
    found = list(map(as_set, tempter.solutions(puzzle, solver)))
    assert len(found) == len(set(found))
    return set(found)


def test_no_engine_is_left_out():
    targets = [*ENGINES.values(), *BRIDGES.values()]
    assert {target.partition(":")[2] for target in targets} == set(BY_ENGINE)


@pytest.mark.parametrize(("name", "kind"), each_engine())
def test_answers_and_lists_are_brute_forces(name, kind):
    solver = solver_of(name, kind)
    for puzzle in CASES[kind]:
        expected = every_solution(puzzle)
        result = tempter.solve(puzzle, solver, time_limit=60)
        assert result.answer == ("YES" if expected else "NO"), (puzzle, result.reason)
        if puzzle in CASES[kind][:2]:
            assert listed(puzzle, solver) == expected


@pytest.mark.parametrize(("name", "kind"), each_engine("maze"))
def test_helpers_and_an_objective_change_no_list(name, kind, file):
    system, maze = BY_ENGINE[name], CASES[kind][0]
    if isinstance(system.distraction, str):
        model = Path(system.maze)
        changed = model.read_text().replace("solve satisfy;", "") + system.distraction
        solver = str(file(changed, model.name))
        assert listed(maze, solver) == every_solution(maze)
    else:
        encoding, engine = registry.find(kind, system.maze).build(maze)
        system.distraction(encoding.problem)
        found = [encoding.decode(maze, each) for each in engine.every(encoding, Limits().start())]
        assert sorted(found) == sorted(every_solution(maze))


@pytest.mark.parametrize(("name", "kind"), each_engine("board"))
def test_a_limit_is_never_no(name, kind):
    """No engine lists the 12,988,816 domino tilings of the chessboard in a tenth of a second."""
    solver, board = solver_of(name, kind), Board.rectangle(8, 8, tiles="domino")
    assert tempter.solve(board, solver, time_limit=1e-6).status is Status.UNKNOWN
    with pytest.raises(tempter.Undecided, match="time"):
        sum(1 for _ in tempter.solutions(board, solver, time_limit=0.1))


@pytest.mark.parametrize(
    ("name", "kind"), [p for p in each_engine("board") if p.values[0] != "Mip"]
)
def test_a_search_stops_at_a_count_of_its_effort(name, kind):
    """Thirty-nine cells, with no tiling. Only an integer programme sees that without a search."""
    board = Board.rectangle(3, 13)
    encoding, engine = registry.find(kind, solver_of(name, kind)).build(board)
    with pytest.raises(tempter.Undecided, match=r"effort|without an answer"):
        engine.best(encoding, Limits(effort=1).start(), {})


@pytest.mark.parametrize(("name", "kind"), each_engine())
def test_pins_hold_and_dropped_parts_do_not(name, kind):
    puzzle = {"maze": Maze("S./.D", 2), "board": Board("../..", "domino")}[kind]
    encoding, engine = registry.find(kind, solver_of(name, kind)).build(puzzle)
    parts = {(role, i) for role, n in engine.size(encoding.problem).items() for i in range(n)}
    if kind == "maze":
        right = {At((0, 0), 0), At((1, 0), 1), At((1, 1), 2)}
    else:
        right = {Place(((0, 0), (1, 0))), Place(((0, 1), (1, 1)))}

    def first(pins, dropped=frozenset()):
        return engine.first(engine.pinned(encoding, pins, dropped), Limits().start(), {})

    assert type(engine).__name__ == name
    assert set(first({fact: fact in right for fact in encoding.meanings})) == right
    wrong = {min(right): False} if kind == "maze" else dict.fromkeys(encoding.meanings, False)
    assert first(wrong) is None
    assert first(wrong, {OBJECTIVE}) is None
    assert first(wrong, parts) is not None
    assert all(isinstance(engine.label(encoding.problem, part).name, str) for part in parts)


def test_a_problem_of_another_class_is_refused_by_name():
    with pytest.raises(TypeError, match=r"CpModel.*not dict"):
        engine_for({})
