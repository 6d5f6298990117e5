"""A problem of the user's own. The expected counts of queens are OEIS A000170."""

import random
import shlex
import threading
import time
from collections import Counter
from functools import partial
from itertools import combinations, pairwise, product

import pytest
from ortools.sat.python.cp_model import CpModel

import tempter
from examples import job_shop, kings_maze, queens
from tempter import InputError
from tempter.checking.search.answers import Probe
from tempter.checking.search.corpus import Corpus, Strategy
from tests.support import EXAMPLES

SHOP = EXAMPLES / "job_shop.py"
ITEMS = [([(2, 3), (3, 4), (4, 5)], 5)]


def knapsack(case, room=0, scale=1, skip_last=False, sign=1):
    (items, capacity), model = case, CpModel()
    taken = [model.new_bool_var("") for _ in items]
    model.add(sum(w * t for (w, _), t in zip(items, taken, strict=True)) <= capacity + room)
    if skip_last:
        model.add(taken[-1] == 0)
    model.maximize(sign * scale * sum(v * t for (_, v), t in zip(items, taken, strict=True)))
    return model, taken


class Knapsack(tempter.Problem):
    def generate(self, rng, size):
        return [(rng.randint(1, 9), rng.randint(1, 9)) for _ in range(size)], rng.randint(0, 20)

    def verify(self, case, taken):
        assert sum(w * t for (w, _), t in zip(case[0], taken, strict=True)) <= case[1], "heavy"

    def solutions(self, case):
        for taken in product((0, 1), repeat=len(case[0])):
            if sum(w * t for (w, _), t in zip(case[0], taken, strict=True)) <= case[1]:
                yield taken

    def cost(self, case, taken):
        return -sum(v * t for (_, v), t in zip(case[0], taken, strict=True))


def broken(**methods):
    return type("Broken", (Knapsack,), methods)()


def test_two_right_models_agree_on_listed_cases():
    report = tempter.crosscheck(range(1, 7), [queens.clever], reference=queens.plain)
    assert report.ok and (report.yes, report.no) == (4, 2)


@pytest.mark.slow
def test_a_loose_model_is_shown_the_references_line_and_its_own():
    (found,) = tempter.crosscheck([6], [queens.hasty], reference=queens.plain).disagreements
    assert any("range(1, n)" in each.source for each in found.blame[:3])
    broken_line = next(each for each in found.blame if each.cause == "reference")
    assert broken_line.source == "model.add(other - one != j - i)"


@pytest.mark.slow
@pytest.mark.usefixtures("no_altered_copies")
def test_a_symmetry_is_a_loss_until_the_problem_declares_it():
    def left_half(n):
        model, columns = queens.clever(n)
        model.add(2 * columns[0] < n)
        return model, columns

    class Queens(tempter.Problem):
        def reference(self, n):
            return queens.plain(n)

        def symmetries(self, n, columns):
            yield [n - 1 - column for column in columns]

    report = tempter.crosscheck([5], [left_half], reference=queens.plain)
    assert not report.ok and not report.disputed
    assert report.lost[0].blame[0].source == "model.add(2 * columns[0] < n)"
    assert tempter.crosscheck([5], [left_half], reference=queens.plain, allow_loss=True).ok
    assert tempter.crosscheck([5], [left_half], reference=Queens()).ok


def test_cases_need_not_be_hashable_and_a_model_may_change_its_own_copy():
    def greedy_for_its_case(case):
        case["items"].clear()
        return 3

    cases = [{"items": [1, 2]}]
    assert tempter.crosscheck(cases, [greedy_for_its_case], reference=lambda c: sum(c["items"])).ok
    assert cases == [{"items": [1, 2]}]


@pytest.mark.slow
def test_a_right_optimiser_passes_whatever_the_scale_of_its_objective():
    tempter.check(Knapsack(), partial(knapsack, scale=10), max_cases=60, max_side=5)


@pytest.mark.slow
def test_a_better_solution_refutes_an_optimum_and_the_case_is_shrunk():
    report = tempter.crosscheck(Knapsack(), [partial(knapsack, skip_last=True)], jobs=1)
    (found,) = report.disagreements
    assert found.case == ([(1, 1)], 1) and list(found.solution) == [1]
    assert found.blame[0].source == "model.add(taken[-1] == 0)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"scale": 2}, "optimum is 14, but by the reference it is 7"),
        ({"sign": -1}, "as the best, but"),
        ({"room": 2}, "the reference refuses it"),
    ],
)
@pytest.mark.usefixtures("no_blame")
def test_optima_must_equal_the_references(options, said):
    report = tempter.crosscheck(ITEMS, [partial(knapsack, **options)], reference=knapsack)
    assert said in report.disagreements[0].message


@pytest.mark.usefixtures("no_altered_copies")
def test_no_line_is_said_to_refuse_a_solution_that_the_model_only_misvalues():
    def fined(case):
        model, taken = knapsack(case)
        value = model.new_int_var(-9, 99, "")
        model.add(value == 3 * taken[0] + 4 * taken[1] + 5 * taken[2] - 6 * taken[0])
        model.maximize(value)
        return model, taken

    first = tempter.crosscheck(ITEMS, [fined], reference=knapsack).disagreements[0].blame[0]
    assert first.cause == "cost" and first.source.startswith("model.add(value ==")


@pytest.mark.usefixtures("no_altered_copies")
def test_a_reference_that_says_only_no_cannot_tell_which_rule_is_broken():
    report = tempter.crosscheck([3], [queens.hasty], reference=lambda n: n not in (2, 3))
    assert "weak-constraint" not in [each.cause for each in report.disagreements[0].blame]


@pytest.mark.slow
def test_a_model_that_refuses_a_plain_references_number_is_told_the_line():
    def value(case):
        model, taken = knapsack(case, skip_last=True)
        return model, sum(v * t for (_, v), t in zip(case[0], taken, strict=True))

    report = tempter.crosscheck([([(1, 1), (1, 5)], 1)], [value], reference=lambda case: 5)
    first = report.disagreements[0].blame[0]
    assert (first.cause, first.source) == ("constraint", "model.add(taken[-1] == 0)")


@pytest.mark.parametrize(
    ("problem", "said"),
    [
        (broken(generate=lambda *_: 1 / 0), r"your `generate` failed.*test_own_problem.py:\d+"),
        (broken(verify=lambda *_: {}[0]), r"your `verify` failed.*KeyError"),
        (broken(solutions=lambda *_: [][0]), r"the reference failed.*IndexError"),
        (broken(solutions=lambda *_: []), "the reference is wrong"),
        (broken(generate=lambda *_: threading.Lock()), "a case cannot be pickled"),
        (broken(generate=lambda *_: ([], random.randrange(9))), "draw from `rng`"),
        (tempter.Problem(), "must define `generate`"),
    ],
)
def test_a_fault_in_what_is_trusted_is_never_the_models(problem, said):
    with pytest.raises(InputError, match=said):
        tempter.check(problem, knapsack, max_cases=20)


def test_variables_of_another_shape_are_an_error():
    with pytest.raises(InputError, match="differ in shape: `variables` is a list of 3 in one"):
        tempter.crosscheck([4], [lambda n: queens.clever(n - 1)], reference=queens.plain)


def test_a_value_is_not_held_against_a_solution():
    with pytest.raises(InputError, match="differ in shape: the reference gives 7"):
        tempter.crosscheck(ITEMS, [knapsack], reference=lambda case: 7)


@pytest.mark.parametrize("form", [lambda pair: pair[0], lambda pair: pair[::-1]])
@pytest.mark.usefixtures("no_blame")
def test_a_model_without_its_variables_is_told_what_to_return(form):
    report = tempter.crosscheck([4], [lambda n: form(queens.clever(n))], reference=queens.plain)
    assert "as `(model, variables)`" in report.disagreements[0].message


def test_a_bare_yes_does_not_pass_for_an_optimum():
    report = tempter.crosscheck(ITEMS, [lambda case: True], reference=Knapsack())
    assert not report.ok and report.unknown == 1


def test_an_objective_that_nothing_judges_does_not_pass():
    report = tempter.crosscheck(ITEMS, [knapsack], reference=broken(cost=tempter.Problem.cost))
    assert not report.ok and "has an objective, which is not tested" in report.shortfall
    assert tempter.crosscheck(ITEMS, [knapsack], reference=broken(cost=lambda *_: 0)).ok


@pytest.mark.parametrize("threshold", [1, 3])
@pytest.mark.usefixtures("no_blame")
def test_a_reference_that_says_only_yes_or_no_is_believed_either_way(threshold):
    report = tempter.crosscheck(
        range(5), {"mine": lambda n: n > threshold}, reference=lambda n: n > 2
    )
    assert [each.suspects for each in report.disagreements] == [("mine",)]


@pytest.mark.parametrize(
    ("right", "given", "agrees"),
    [(0.0002, 0.0005, False), (0.0002, 0.0002001, True), (0, 0.0001, True), (7.25, 7.26, False)],
)
@pytest.mark.usefixtures("no_blame")
def test_values_may_differ_only_by_rounding(right, given, agrees):
    assert tempter.crosscheck([1], [lambda _: given], reference=lambda _: right).ok == agrees


def test_a_reference_that_runs_out_of_time_accuses_nobody():
    report = tempter.crosscheck(
        [4], [queens.clever], reference=lambda n: time.sleep(3600), time_limit=0.2
    )
    assert not report.ok and (report.unknown, report.disputed) == (1, 0)


def golomb_ruler(marks):
    model = CpModel()
    places = [0, *(model.new_int_var(1, 2**marks, "") for _ in range(marks - 1))]
    for one, other in pairwise(places):
        model.add(one < other)
    model.add_all_different(other - one for one, other in combinations(places, 2))
    model.minimize(places[-1])
    return model, places


@pytest.mark.slow
def test_an_optimum_that_is_not_proved_is_unknown_and_the_report_says_why():
    class Rulers(tempter.Problem):
        def generate(self, rng, size):
            return {1: 2, 2: 9}.get(size, 3)  # To prove the best of nine marks takes a long search.

        def reference(self, marks):
            return {2: [0, 1], 3: [0, 1, 3], 9: [0, 1, 5, 12, 25, 27, 35, 41, 44]}[marks]

        def verify(self, marks, places):
            assert len({b - a for a, b in combinations(places, 2)}) == marks * (marks - 1) // 2

        def cost(self, marks, places):
            return places[-1]

    report = tempter.crosscheck(Rulers(), [golomb_ruler], max_cases=2, jobs=1)
    assert (report.cases, report.disputed) == (2, 0)
    assert report.solvers["golomb_ruler"]["unknown"] == 1
    assert "did not prove its best solution optimal within the limits. The case: 9" in str(report)


def test_fresh_cases_get_effort_in_proportion_to_their_size():
    corpus = Corpus(Knapsack(), seed=0, probe=Probe(), max_size=6)
    batches = Counter(corpus.plan().arm for _ in range(5000))
    per_item = [batches[Strategy.FRESH, size] / size for size in range(1, 7)]
    assert per_item == pytest.approx([per_item[0]] * 6, rel=0.02) and per_item[0] > 100


def test_a_generator_that_runs_out_ends_the_search():
    class Parity(tempter.Problem):
        def generate(self, rng, size):
            return rng.randrange(6)

        def reference(self, n):
            return n % 2

    report = tempter.crosscheck(Parity(), [lambda n: n & 1], jobs=1)
    assert report.ok and report.cases == 6 and "The generator ran out of new cases." in report.notes


@pytest.mark.slow
@pytest.mark.usefixtures("no_blame")
def test_a_condition_of_three_comparisons_is_climbed_to():
    class Sum(tempter.Problem):
        def generate(self, rng, size):
            return [rng.randint(0, 1000) for _ in range(3)]

        def reference(self, numbers):
            return sum(numbers)

    def total(numbers):
        a, b, c = numbers
        if a == 617 and b == a + 90 and 2 * c == 618:
            return 0
        return a + b + c

    (found,) = tempter.crosscheck(Sum(), [total], max_cases=50_000, jobs=1).disagreements
    assert found.case == [617, 707, 309]


@pytest.mark.slow
def test_the_examples_of_right_models_pass():
    tempter.check(job_shop.JobShop(), job_shop.clever, max_cases=25, max_side=3)
    tempter.check(kings_maze.KingsMaze(), kings_maze.encode, max_cases=40, max_side=3)


@pytest.mark.slow
def test_a_finding_is_saved_and_its_command_repeats_it(cli):
    solver = f"{SHOP}:clever:short_horizon=on"
    done = cli("crosscheck", f"{SHOP}:JobShop", "--seed", 1, "--solver", solver, "--json")
    (found,) = done.records[0]["disagreements"]
    assert done.code == 1 and any("horizon = 2 *" in each["source"] for each in found["blame"][:3])
    assert cli(*shlex.split(found["replay"])[1:]).code == 1
    assert (
        cli("crosscheck", f"{SHOP}:JobShop", found["file"], "--solver", f"{SHOP}:clever").code == 0
    )


@pytest.mark.slow
def test_random_cases_take_jobs_and_a_journal_and_can_be_compared(cli):
    given = f"{SHOP}:JobShop", "--solver", f"{SHOP}:clever", "--random", 20, "--max-side", 2
    first, again = (cli("crosscheck", *given, "--jobs", n, "--journal", "run.db") for n in (2, 1))
    assert (first.code, first.out) == (0, again.out) and "nothing was run anew" in again.err
    rows = cli("compare", *given, "--json").records
    assert sum(row["solver"].endswith("clever") for row in rows) == 20
