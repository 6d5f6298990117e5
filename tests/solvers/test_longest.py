"""`separator`, `polish` and `mip` near the longest path, and what `longest` makes of them."""

import json
from dataclasses import dataclass
from random import Random

import pytest

import tempter
from tempter import Board, InputError, Limits, Maze, Status, Undecided
from tempter.checking.problems import find_problem
from tempter.solvers import registry, resources
from tempter.solvers.auto import AutoMaze
from tempter.solvers.base import Ability, BaseSolver, Bounds
from tempter.solvers.direct import merging, separator
from tempter.solvers.longest import find_longest
from tests.solvers.direct.brute import corner_to_corner, paths_by_length, random_maze
from tests.support import DATA

RECORDS = list(map(json.loads, (DATA / "longest.jsonl").read_text().splitlines()))


def narrowed(name, maze, known=Bounds()):  # noqa: B008
    """In this process, and unlike `longest` with nothing between the solver and the test."""
    for found in registry.find("maze", name).longest(maze, Limits(), known):
        if found.path:
            Maze(maze.rows, found.steps).verify(found.path)
        known &= found
        if known.is_closed:
            return known
    raise AssertionError("it ended with the question open")


def swept(maze):
    lengths = registry.find("maze", "frontier").count_paths(maze, Limits(), lambda _: None, True)
    return sorted(lengths)


def mazes(count, sides, seed=1):
    random = Random(seed)
    return [
        random_maze(random, random.choice(sides), random.choice(sides), random.uniform(0.05, 0.35))
        for _ in range(count)
    ]


@pytest.mark.slow
def test_separator_has_brute_forces_lengths_on_small_layouts():
    """`python -m benchmarks longest_agreement` takes every layout up to 3×4."""
    kind, random = find_problem("maze"), Random(1)
    for shape in (1, 5), (2, 2), (2, 3), (3, 3), (3, 4):
        count = kind.count_layouts(*shape)
        for index in random.sample(range(count), min(count, 300)):
            maze = Maze(kind.layout(*shape, index), 0)
            assert separator.every_length(maze, Limits().start()) == list(paths_by_length(maze))


@pytest.mark.slow
def test_separator_agrees_with_the_sweep_and_builds_each_length():
    for maze in mazes(10, range(5, 10)):
        lengths = swept(maze)
        assert separator.every_length(maze, Limits().start()) == lengths
        assert narrowed("separator", maze).steps == max(lengths, default=-1)
        for steps in range(lengths[0], lengths[-1] + 3, 2)[::-3] if lengths else ():
            answer = tempter.solve(Maze(maze.rows, steps), "separator").answer
            assert answer == ("YES" if steps in lengths else "NO")


@pytest.mark.slow
@pytest.mark.parametrize("involved", [0, 6])
def test_relaxed_tables_never_cost_an_answer(monkeypatch, involved):
    """Used on parts this small they overlook many loops, so all that comes after them is run."""
    monkeypatch.setattr(separator, "_QUICK_WORK", 0)
    monkeypatch.setattr(separator, "_IDLE_ROUNDS", 1)
    monkeypatch.setattr(merging, "_MOST_INVOLVED", involved)
    for maze in mazes(20, range(4, 9), seed=involved):
        lengths = swept(maze)
        found = narrowed("separator", maze)
        assert found.steps == found.bound == max(lengths, default=-1)
        for steps in max(found.steps - 4, 0), found.steps + 2:
            answer = tempter.solve(Maze(maze.rows, steps), "separator").answer
            assert answer == ("YES" if steps in lengths else "NO")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mip", "mip:engine=scip"])
def test_mip_agrees_with_the_sweep_from_below_and_from_above(name):
    for maze in mazes(6, range(4, 10), seed=2):
        found = narrowed(name, maze)
        assert found.steps == found.bound == max(swept(maze), default=-1)
        assert narrowed(name, maze, Bounds(found.path)).bound == found.bound


@pytest.mark.slow
def test_a_bound_from_mip_is_certified_and_one_from_tables_is_not():
    maze, most = Maze(".S../..../D.XX", 0), 7
    by_mip, by_tables = tempter.longest(maze, "mip"), tempter.longest(maze, "separator")
    assert (by_mip.bound, by_mip.certified) == (most, True)
    assert by_mip.proof.check(Maze(maze.rows, most + 2))
    assert (by_tables.bound, by_tables.certified) == (most, False)


@pytest.mark.slow
def test_auto_takes_no_no_from_floating_point():
    in_a_gap, too_long = Maze("..XD/..../..XS/....", 6), Maze("..XD/..../..XS/....", 14)
    plan = registry.find("maze", "auto").plan(in_a_gap)
    [mip] = [name for names, _ in plan if isinstance(names, tuple) for name in names[1:]]
    assert [tempter.solve(maze, mip).answer for maze in (in_a_gap, too_long)] == ["UNKNOWN", "NO"]
    assert tempter.solve(in_a_gap, "mip").answer == "NO"


@pytest.mark.slow
@pytest.mark.parametrize("number", [0, 4, 8, 12, 15, 17, 28, 31, 36])
def test_lengths_that_other_programs_proved(number):
    found = narrowed("separator", Maze(RECORDS[number]["rows"], 0))
    assert found.steps == found.bound == RECORDS[number]["longest"]


@pytest.mark.slow
def test_polish_reaches_a_length_that_stretch_cannot():
    maze = Maze(RECORDS[8]["rows"], RECORDS[8]["longest"])
    assert tempter.solve(maze, "stretch").answer == "UNKNOWN"
    assert tempter.solve(maze, "polish").answer == "YES"


@pytest.mark.slow
def test_side_by_side_one_finds_the_path_and_the_other_the_bound():
    class Racing(AutoMaze):
        def plan(self, maze):
            yield ("backtrack:reach=off", "bitboard"), 1000

        def plan_for_longest(self, maze):
            yield ("polish", "mip"), 1000

    rows, most = RECORDS[4]["rows"], RECORDS[4]["longest"]
    result = find_longest(Racing(), Maze(rows, 0), Limits())
    assert (result.status, result.steps, result.bound) == (Status.FEASIBLE, most, most)
    # Backtracking would never end, so it has to be stopped.
    assert Racing().solve(corner_to_corner(20, 20, 400), Limits()).solver == "bitboard"


def test_wide_mazes_in_the_batch():
    """A path takes the short way or the long way round each of two rings."""
    rings = ["S..X...", ".X.X.X.", ".......", "XXXXXX.", *["XXXXXX."] * 9, "XXXXXXD"]
    maze = Maze([row + "X" * 7 for row in rings], 0)
    lengths = tuple(paths_by_length(maze))
    assert tempter.feasible_lengths([maze]) == [lengths]
    assert tempter.decide(Maze(maze.rows, t) for t in range(30)) == [
        t in lengths for t in range(30)
    ]


def test_separator_gives_up_on_an_open_floor_and_keeps_its_bound():
    result = tempter.longest(corner_to_corner(60, 60), "separator")
    assert (result.status, result.steps, result.bound) == (Status.UNKNOWN, 118, 3598)
    assert result.findings == "the longest path has from 118 to 3598 steps"
    result.puzzle.verify(result.solution)


def test_tables_that_would_not_fit_are_not_made(monkeypatch):
    monkeypatch.setattr(resources, "memory_budget", lambda: 20_000)
    with pytest.raises(Undecided, match="memory"):
        narrowed("separator", corner_to_corner(8, 8))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["auto", "separator", "stretch", "polish", "mip"])
def test_no_path_a_single_step_and_a_limit(name):
    walled = tempter.longest(Maze("S.X.D", 4), name)
    assert (walled.status, walled.steps, walled.bound) == (Status.INFEASIBLE, None, None)
    beside = tempter.longest(Maze("SD", 7), name)
    assert (beside.status, beside.solution, beside.bound) == (Status.FEASIBLE, ((0, 0), (0, 1)), 1)
    cut_short = tempter.longest(Maze(RECORDS[4]["rows"], 0), name, time_limit=1e-6)
    assert cut_short.status is Status.UNKNOWN
    assert (cut_short.steps or 0) <= RECORDS[4]["longest"] <= cut_short.bound


@dataclass
class Lying(BaseSolver):
    says: Bounds
    name = "liar"
    abilities = Ability.LONGEST | Ability.POLL_DEADLINE

    def solve(self, puzzle, limits):
        raise NotImplementedError

    def longest(self, maze, limits, known):
        yield self.says


@pytest.mark.parametrize(
    ("says", "reason"),
    [
        (Bounds([(0, 0), (1, 1)], 1), "jumps"),
        (Bounds([(0, 0), (0, 1), (1, 1)], 0), "liar ruled out more than 0"),
    ],
)
def test_a_false_path_or_a_false_bound_is_an_error(says, reason):
    result = find_longest(Lying(says), Maze("S./.D", 0), Limits())
    assert (result.status, result.steps, result.bound) == (Status.ERROR, None, None)
    assert reason in result.reason


def test_what_cannot_be_asked():
    assert tempter.longest(Maze("SD", 1), "bitboard").status is Status.UNSUPPORTED
    with pytest.raises(InputError, match="Maze"):
        tempter.longest(Board(".."))


def test_the_command(cli, file):
    cases = file("2 3 1\nS..\nD..\n1 3 2\nSXD\n3 3 2\nS.D\n.X.\n...\n0 0 0\n")
    assert cli("solve", "maze", cases, "--longest").out == "5\nNO\n6\n"
    records = cli("solve", "maze", cases, "--longest", "--json").records
    assert [(r["steps"], r["bound"]) for r in records] == [(5, 5), (None, None), (6, 6)]
    assert [type(record["certified"]) for record in records] == [bool] * 3
    stuck = cli("solve", "maze", cases, "--longest", "--time-limit", "1e-9")
    assert stuck.out == "UNKNOWN\nNO\nUNKNOWN\n"
    assert "case 1: the longest path has from 1 to 5 steps" in stuck.err
    for words in ("maze", cases, "--all"), ("maze", cases, "--explain"), ("board", cases):
        assert "--longest" in cli("solve", *words, "--longest").err


def test_ctrl_c_gives_the_best_path_and_bound(cli, file, capsys, monkeypatch):
    def interrupted(self, maze, limits, known):
        yield Bounds([(0, 0), (1, 0)], bound=5)
        raise KeyboardInterrupt

    monkeypatch.setattr(separator.Separator, "longest", interrupted)
    with pytest.raises(KeyboardInterrupt):  # `main` makes it exit code 130.
        cli(
            "solve",
            "maze",
            file("2 3 1\nS..\nD..\n" * 2),
            "--longest",
            "--json",
            "--solver",
            "separator",
        )
    out, err = capsys.readouterr()
    record = json.loads(out)
    assert (record["status"], record["path"], record["bound"]) == ("unknown", [[0, 0], [1, 0]], 5)
    assert "from 1 to 5 steps" in err
