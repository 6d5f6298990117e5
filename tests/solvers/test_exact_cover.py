"""The plain and the compiled Algorithm X, against each other, brute force and published counts."""

import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from math import comb, inf
from random import Random
from types import SimpleNamespace

import pytest

import tempter
from tempter import Board, InputError, Limits, Undecided
from tempter.models import Encoding, ExactCover
from tempter.models.board import placements
from tempter.solvers import resources, worker
from tempter.solvers.engines import dlx
from tempter.solvers.engines.compiled_x import CompiledX
from tempter.solvers.engines.dlx import AlgorithmX
from tempter.solvers.interface import Deadline
from tests.covers import queens
from tests.published import QUEENS

both = pytest.mark.parametrize("search", [AlgorithmX, CompiledX])


class AfterSomeChecks(Deadline):
    """Runs out by a count, and not by the clock."""

    def __init__(self, checks):
        super().__init__(inf)
        self.left = checks

    def check(self):
        self.left -= 1
        if self.left <= 0:
            Deadline(-1).check()


def forever():
    return Limits().start()


def random_cover(random, options):
    primary, secondary = range(random.randint(1, 6)), "abc"
    chosen = [
        random.sample(primary, random.randint(1, min(3, len(primary))))
        + random.sample(secondary, random.randint(0, 2))
        for _ in range(options)
    ]
    return ExactCover(primary, chosen, secondary, {0: random.randint(1, 3), "b": 2, "c": 3})


def brute_force(cover):
    def is_solution(chosen):
        held = Counter(item for index in chosen for item in cover.options[index])
        fits = all(held[item] <= cover.capacities.get(item, 1) for item in cover.secondary)
        return fits and all(held[item] == cover.capacities.get(item, 1) for item in cover.primary)

    indices = range(len(cover.options))
    subsets = (each for size in range(9) for each in combinations(indices, size))
    return sorted(filter(is_solution, subsets))


@both
def test_random_covers_have_brute_forces_solutions(search):
    random, total = Random(1), 0
    for cover in (random_cover(random, random.randint(0, 9)) for _ in range(80)):
        expected = brute_force(cover)
        assert sorted(tuple(sorted(each)) for each in search(cover).covers(forever())) == expected
        assert search(cover).count(forever()) == len(expected)
        total += len(expected)
    assert total > 100


@pytest.mark.parametrize("options", [63, 64, 65, 128, 200])
def test_the_two_agree_node_for_node_across_words(options):
    random, found = Random(options), 0
    for cover in (random_cover(random, options) for _ in range(4)):
        plain, compiled = AlgorithmX(cover), CompiledX(cover)
        first = [list(islice(each.covers(forever()), 300)) for each in (plain, compiled)]
        assert first[0] == first[1]
        found += len(first[0])
        assert plain.nodes == compiled.nodes
    assert found > 300


@both
def test_nothing_to_cover_has_one_solution_and_a_bare_item_has_none(search):
    assert list(search(ExactCover([], [])).covers(forever())) == [[]]
    assert search(ExactCover("AB", ["A"])).count(forever()) == 0
    assert search(ExactCover("A", [])).count(forever()) == 0
    assert search(ExactCover([], ["a"], "a")).count(forever()) == 1


@both
def test_an_item_that_needs_several_options_meets_each_set_of_them_once(search):
    for options, needed in (70, 2), (70, 69), (70, 71), (9, 4):
        cover = ExactCover("A", ["A"] * options, capacities={"A": needed})
        assert search(cover).count(forever()) == comb(options, needed)


@pytest.mark.parametrize(("search", "side"), [(AlgorithmX, 8), (CompiledX, 8), (CompiledX, 12)])
def test_the_queens(search, side):
    assert search(queens(side)).count(forever()) == QUEENS[side]


@both
def test_a_deadline_stops_a_count(search):
    with pytest.raises(Undecided, match="time limit"):
        search(queens(20)).count(AfterSomeChecks(3))


def test_changing_to_compiled_code_loses_and_repeats_no_solution(monkeypatch):
    monkeypatch.setattr(dlx, "_is_compiled_code_loaded", lambda: False)
    monkeypatch.setattr(dlx.CoverSearch, "remaining", property(lambda search: 400 - search.nodes))
    expected = list(AlgorithmX(queens(8)).covers(forever()))
    search = dlx.CoverSearch(queens(8), forever())
    found = [(options, type(search._search)) for options in search.covers()]
    assert [options for options, _ in found] == expected
    assert (found[0][1], found[-1][1]) == (AlgorithmX, CompiledX)
    assert dlx.CoverSearch(queens(8), forever()).count() == QUEENS[8]


@pytest.mark.parametrize(("effort", "is_enough"), [(2, False), (100, True)])
def test_both_searches_run_out_of_effort_alike(monkeypatch, effort, is_enough):
    def solve(is_loaded):
        monkeypatch.setattr(dlx, "_is_compiled_code_loaded", lambda: is_loaded)
        found, stats = None, {}
        with suppress(Undecided):
            found = dlx.Dlx().best(Encoding(queens(8), {0: 0}, None), Deadline(inf, effort), stats)
        return found, stats

    assert solve(True) == solve(False) and bool(solve(True)[0]) is is_enough


def test_a_small_cover_does_not_load_numba():
    script = (
        "import sys, tempter; from tempter.solvers import registry; "
        "registry.find('board', 'dlx').solve(tempter.Board('X./..'), tempter.Limits()); "
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_loading_compiled_code_counts_against_no_limit_but_the_search_after_it_does(monkeypatch):
    def task(emit):
        with resources.clock_stopped():
            emit("loading")
        emit("searching")
        time.sleep(600)

    def let_a_day_pass():
        earlier = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: earlier() + 86400)

    messages = worker.stream(task, 3600)
    assert next(messages) == "loading"
    let_a_day_pass()
    assert next(messages) == "searching"
    let_a_day_pass()
    with pytest.raises(Undecided, match="time limit"):
        next(messages)


def test_a_deadline_does_not_count_the_time_for_which_the_clock_stood_still(monkeypatch):
    now = SimpleNamespace(perf_counter=lambda: 10)
    monkeypatch.setattr(resources, "time", now)
    monkeypatch.setattr(resources, "_standstill", 0)
    deadline = Deadline(5)
    with resources.clock_stopped():
        now.perf_counter = lambda: 100
    now.perf_counter = lambda: 102
    assert deadline.elapsed == 2


def test_helper_options_change_no_count():
    def encode(board):
        plain = placements.encode(board)
        items, options = plain.problem.primary, plain.problem.options
        cover = ExactCover([*items, "spare"], [*options, ["spare"], ["spare"]])
        return Encoding(cover, plain.meanings, plain.decode)

    board = Board.rectangle(2, 3)
    assert tempter.count(board, encode) == dlx.Dlx().count(encode(board), forever()) == 2


def test_an_item_with_a_capacity_of_0_is_held_by_no_chosen_option():
    random, total = Random(2), 0
    for cover in (random_cover(random, random.randint(0, 8)) for _ in range(60)):
        cover = replace(cover, capacities={random.choice([0, "a"]): 0, "b": 2})
        encoding = Encoding(cover, {index: index for index in range(len(cover.options))}, None)
        found = sorted(tuple(sorted(each)) for each in dlx.Dlx().every(encoding, forever()))
        assert found == brute_force(cover)
        total += len(found)
    assert total > 20
    cover = ExactCover("AB", ["A", "AB"], capacities={"B": 0})
    assert dlx.Dlx().export(Encoding(cover, {}, None)) == "| i0 is A\ni0\ni0\n"


def test_a_capacity_is_exported_as_a_range():
    cover = ExactCover("A", ["Abc"], "bc", {"A": 3, "c": 2})
    assert dlx.Dlx().export(Encoding(cover, {}, None)).endswith("3|i0 0:2|i2 | i1\ni0 i1 i2\n")


@pytest.mark.parametrize(
    ("capacities", "cause"), [({"Z": 2}, "not an item"), ({"b": -1}, "from 0")]
)
def test_a_bad_capacity_is_refused(capacities, cause):
    with pytest.raises(InputError, match=cause):
        ExactCover("A", ["Ab"], "b", capacities)
