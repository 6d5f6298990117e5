"""Batches, limits and reruns, on a machine whose programs say what they use."""

import pytest

from tests.support import PROGRAMS

RIGHT = (PROGRAMS / "maze" / "right.py").read_text()


def before_each_answer(statement):
    changed = RIGHT.replace("    print(", f"    {statement}\n    seen.append(1)\n    print(")
    return f"seen = []\n{changed}"


def test_a_right_program_gets_thousands_of_cases_in_few_runs(judge, machine):
    report = judge("maze", RIGHT, max_side=3, budget=4)
    assert (report.verdict, report.warnings, report.shortfall) == ("accepted", [], None)
    assert report.distinct > 5000 and machine.runs < 100
    assert 0.2 < report.yes / report.cases < 0.8


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("spend(1000)", "too-slow"),
        ("while True: print('NO' * 1000)", "bad-format"),
        (f"hold(100)\n{RIGHT}", "too-much-memory"),
        ("raise MemoryError", "too-much-memory"),
        (f"{RIGHT}raise SystemExit(1)", "crash"),
        (RIGHT.replace('print("YES" if', 'print("YES" if int(now() * 100) % 2 or'), "flaky"),
        (RIGHT.replace('print("YES" if', 'print("YES" if now() < 1 or'), "flaky"),
        (before_each_answer("spend(9 * (rows == 4)); parity_fits &= steps != 3"), "wrong-answer"),
    ],
    ids=["hangs", "floods", "holds", "starves", "exits", "varies", "seeded by time", "both"],
)
def test_a_program_that_misbehaves_gets_its_verdict(judge, source, verdict):
    assert judge("maze", source, budget=30 if verdict == "wrong-answer" else 0.2).verdict == verdict


@pytest.mark.parametrize(
    ("hangs", "cases"), [("seen and rows == 3", 2), ("rows == cols == steps == 2", 1)]
)
def test_a_hang_is_never_forgotten_when_its_batch_is_split(judge, hangs, cases):
    report = judge("maze", before_each_answer(f"if {hangs}: spend(99)"), seconds=0.5, budget=1)
    assert report.verdict == "too-slow"
    assert report.counterexample.input.count("S") == cases


def test_a_hang_that_a_split_cuts_in_two_is_found(judge):
    source = "last = 0\n" + before_each_answer("spend(99 * (last > rows)); last = rows")
    report = judge("maze", source, text="3 2 1\nSD\n..\n..\n" * 32 + "2 2 1\nSD\n..\n" * 32)
    assert report.verdict == "too-slow" and report.counterexample.input.count("S") <= 8


@pytest.mark.parametrize("statement", ["hold(1)", "spend(0.1)"])
def test_limits_are_for_a_case_alone_and_not_for_our_batch(judge, statement):
    report = judge("maze", before_each_answer(statement), text="2 2 2\nS.\n.D\n" * 200)
    assert (report.verdict, report.cases) == ("accepted", 200)


def test_one_slow_run_accuses_nobody(judge):
    report = judge("maze", f"spend(99 * (0.005 < now() < 1))\n{RIGHT}", text="2 2 2\nS.\n.D\n")
    assert (report.verdict, report.cases) == ("accepted", 1)


def test_the_slowest_of_many_cases_is_found_and_warned_of(judge):
    slow = "2 3 5\nS..\nD..\n"
    text = "2 2 1\nSD\n..\n" * 20 + slow + "2 2 3\nSD\n..\n" * 9
    report = judge("maze", before_each_answer("spend(0.4 * (cols == 3))"), text=text)
    assert (report.verdict, report.slowest.input) == ("accepted", slow + "0 0 0\n")
    assert report.warnings == [
        "its slowest case takes 0.41 s, which is over a third of the limit of 1 s"
    ]


def test_a_slow_case_keeps_the_slowest_cases_going_past_the_budget(judge):
    is_open = "len(free) == 15 and (place['S'], place['D']) == ((0, 0), (3, 3))"
    source = before_each_answer(f"if {is_open}: spend({{16: 0.4, 13: 9}}.get(steps, 0))")
    assert judge("maze", source, max_side=4, budget=0.05).verdict == "too-slow"


def test_slowest_cases_that_are_left_are_a_shortfall(judge, monkeypatch):
    monkeypatch.setattr("tempter.judge.search.BatchSearch._run_balanced", lambda *_: None)
    source = before_each_answer("spend(0.2 * (rows == cols == 4 and steps > 13))")
    report = judge("maze", source, max_side=4, budget=3)
    assert report.verdict == "accepted" and "before the slowest cases" in report.shortfall


def test_trouble_outside_the_statement_is_a_warning(judge):
    report = judge("maze", RIGHT.replace("words, 0)", "words)"), max_side=2, budget=0.1)
    assert report.verdict == "accepted"
    assert report.warnings[-1].startswith("if the final '0 0 0' is missing, its answers are")


def test_one_case_is_not_cases(judge):
    assert judge("maze", RIGHT, text="1 2 1\nSD\n").coverage.startswith("1 case (")
