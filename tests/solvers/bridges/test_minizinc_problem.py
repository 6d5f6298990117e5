"""MiniZinc models of a problem of the user's own."""

from math import inf

import pytest

import tempter
from tempter import InputError
from tempter.checking.search.answers import Probe
from tempter.solvers import registry
from tempter.solvers.interface import Deadline
from tests.support import EXAMPLES, needs

pytestmark = [needs("minizinc"), pytest.mark.slow]

PLAIN = EXAMPLES / "systems" / "queens_plain.mzn"
KNAPSACK = """enum ITEM; array[ITEM] of int: weight; int: capacity;
int: room = capacity;
var set of ITEM: bag;
constraint sum(i in bag)(weight[i]) <= room;
solve maximize card(bag);
"""


@pytest.fixture(autouse=True)
def _few_pins(monkeypatch):
    """Each starts MiniZinc anew."""
    monkeypatch.setattr("tempter.api.runs._ON_GIVEN_CASES", Probe(pins=1))


def lines(report):
    return [(each.line, each.cause) for each in report.disagreements[0].blame]


def test_optima_are_compared(file):
    def run(right, wrong):
        case = {"ITEM": ["a", "b"], "weight": [1, 2], "capacity": 3}
        model = file(KNAPSACK.replace(right, wrong), "clever.mzn")
        return tempter.crosscheck([case], [model], reference=file(KNAPSACK, "plain.mzn"))

    assert run("<= room", "< room + 1").ok
    assert {(4, "constraint"), (2, "value")} <= set(lines(run("= capacity", "= capacity - 1")))
    assert lines(run("maximize", "minimize"))[0] == (5, "objective")


def test_parameters_and_variables_of_each_kind_go_in_and_come_out(file):
    text = """array[0..1, -1..0] of int: a; array[3..4] of set of int: s; bool: b; float: f;
    array[1..0] of int: none; enum E = {P, Q};
    array[0..1, -1..0] of var int: x; var set of 1..5: y; var bool: z; var 0.0..9.0: w;
    var E: e; var opt 1..2: o;
    constraint x = a /\\ y = s[3] union s[4] /\\ z = b /\\ 3 * w = f /\\ e = Q /\\ absent(o);"""
    case = {"a": ((1, 2), (3, 4)), "s": [{1, 2}, [5]], "b": True, "f": 1, "none": [], "spare": 0}
    encoding, engine = registry.find("problem", file(text, "kinds.mzn")).build(case)
    facts = engine.first(encoding, Deadline(inf), {})
    found = encoding.decode(case, facts)
    assert found.pop("w") == pytest.approx(1 / 3)
    assert found == {"x": [[1, 2], [3, 4]], "y": {1, 2, 5}, "z": True, "e": 2, "o": None}
    assert engine.first(engine.pinned(encoding, dict(facts), set()), Deadline(inf), {})


@pytest.mark.parametrize(
    ("case", "text", "message"),
    [
        ({"n": 1}, "var 1..2: x;", r"no variable in common.*plain.mzn has queen; .*mzn has x"),
        ({"n": 1}, "int: m; array[1..m] of var 1..2: queen;", "leaves `m` without a value"),
        ({"n": 1}, "array[1..2] of var 1..2: queen;", "differ in shape"),
        (4, "var 1..2: queen;", "takes a dictionary of parameters, not 4"),
    ],
)
def test_models_and_cases_that_do_not_fit_are_refused(file, case, text, message):
    with pytest.raises(InputError, match=message):
        tempter.crosscheck([case], [file(text, "clever.mzn")], reference=PLAIN)


def test_a_loose_model_is_shown_the_references_line_on_a_generated_case(cli, file):
    problem = f"""import tempter
class Queens(tempter.Problem):
    reference = {str(PLAIN)!r}
    def generate(self, rng, size): return {{"n": 2}}
"""
    loose = file("int: n; array[0..n - 1] of var 1..n: queen; var bool: helper;", "loose.mzn")
    done = cli("crosscheck", f"{file(problem, 'q.py')}:Queens", "--random", 1, "--solver", loose)
    assert done.code == 1 and "{'n': 2}" in done.out and "queens_plain.mzn:6" in done.out
