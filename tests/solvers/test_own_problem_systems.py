"""A problem of the user's own, in each system: choose k of n items, no two of them neighbours.

Each model is right unless it is given a fault. The lines that blame must name are marked.
"""

import linecache
import re
from ctypes import CDLL
from functools import partial
from itertools import pairwise
from time import sleep

import pytest
from ortools.math_opt.python import mathopt
from ortools.sat.python.cp_model import CpModel
from pysat.card import CardEnc
from pysat.formula import CNF

import tempter
from tempter.checking.search.tracing import limited
from tempter.models import Cnf, Encoding, ExactCover
from tempter.solvers import registry
from tempter.solvers.engines import forget_history
from tempter.solvers.interface import Deadline, OutOfTime
from tests.support import needs_module

# Altered copies are the same for every system.
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_altered_copies")]

CASES = [(2, 2), (4, 2)]


def reference(case, fault=None, weights=None):
    n, k = case
    model = CpModel()
    chosen = [model.new_bool_var("") for _ in range(n)]
    model.add(sum(chosen) == k)
    for one, other in pairwise(chosen):
        model.add_at_most_one(one, other)  # apart
    if weights:
        model.maximize(total(weights, chosen))
    return model, chosen


def total(weights, chosen):
    return sum(weight * each for weight, each in zip(weights, chosen, strict=False))


def neighbours(chosen, fault):
    return list(pairwise(chosen))[fault == "loose" :]


def linear(case, fault, weights, model, chosen, add, maximize):
    add(sum(chosen) == case[1])
    for one, other in neighbours(chosen, fault):
        add(one + other <= 1)
    if fault == "tight":
        add(chosen[0] + chosen[-1] <= 1)  # tight
    if weights:
        maximize(total(weights, chosen))  # goal
    return model, chosen


def in_cpsat(case, fault=None, weights=None):
    model = CpModel()
    chosen = [model.new_int_var(0, 1, "") for _ in range(case[0])]
    return linear(case, fault, weights, model, chosen, model.add, model.maximize)


def in_mathopt(case, fault=None, weights=None):
    model = mathopt.Model()
    chosen = [model.add_binary_variable() for _ in range(case[0])]
    return linear(case, fault, weights, model, chosen, model.add_linear_constraint, model.maximize)


def in_cpmpy(case, fault=None, weights=None):
    import cpmpy

    model, chosen = cpmpy.Model(), cpmpy.boolvar(shape=case[0])
    return linear(case, fault, weights, model, chosen, model.add, model.maximize)


def in_z3(case, fault=None, weights=None, optimises=False):
    import z3

    solver, chosen = z3.Optimize() if optimises else z3.Solver(), z3.IntVector("x", case[0])
    solver.add([z3.Or(each == 0, each == 1) for each in chosen])
    return linear(case, fault, weights, solver, chosen, solver.add, optimises and solver.maximize)


def in_cnf(case, fault=None):
    cnf = Cnf()
    chosen = [cnf.new_variable() for _ in range(case[0])]
    cnf.exactly(chosen, case[1])
    for one, other in neighbours(chosen, fault):
        cnf.add([-one, -other])
    if fault == "tight":
        cnf.add([-chosen[0], -chosen[-1]])  # tight
    return cnf, chosen


def in_pysat(case, fault=None):
    cnf, chosen = CNF(), list(range(1, case[0] + 1))
    cnf.extend(CardEnc.equals(chosen, case[1]))
    for one, other in neighbours(chosen, fault):
        cnf.append([-one, -other])
    if fault == "tight":
        cnf.append([-chosen[0], -chosen[-1]])  # tight
    return cnf, chosen


def in_a_cover(case, fault=None):
    n, k = case
    pairs = neighbours(range(n), fault)
    if fault == "tight":
        pairs.append((n - 1, 0))  # tight
    options = [["k", *(pair for pair in pairs if item in pair)] for item in range(n)]
    cover = ExactCover(["k"], options, pairs, {"k": k})
    meanings = {(item, True): item for item in range(n)}
    return Encoding(cover, meanings, lambda _, facts: [(i, True) in facts for i in range(n)])


OPTIMISERS = [
    in_cpsat,
    in_mathopt,
    pytest.param(in_cpmpy, marks=needs_module("cpmpy")),
    pytest.param(partial(in_z3, optimises=True), marks=needs_module("z3"), id="in_z3_optimize"),
]
each_system = pytest.mark.parametrize(
    "model",
    [*OPTIMISERS, pytest.param(in_z3, marks=needs_module("z3")), in_cnf, in_pysat, in_a_cover],
)


def blamed(report):
    """The marks on the lines that are named."""
    lines = [linecache.getline(each.file, each.line) for each in report.disagreements[0].blame]
    return re.findall(r"# (\w+)", "".join(lines))


@each_system
def test_a_right_model_passes_and_serves_as_the_reference(model):
    report = tempter.crosscheck(CASES, [model], reference=reference)
    assert report.ok and (report.yes, report.no) == (1, 1)
    assert tempter.crosscheck(CASES, [reference], reference=model).ok


@each_system
@pytest.mark.parametrize(("fault", "mark"), [("tight", "tight"), ("loose", "apart")])
def test_a_wrong_model_is_caught_with_its_line(model, fault, mark):
    report = tempter.crosscheck([(3, 2)], [partial(model, fault=fault)], reference=reference)
    assert mark in blamed(report)


@pytest.mark.parametrize("model", OPTIMISERS)
def test_optima_are_compared(model):
    def run(**options):
        best = partial(reference, weights=[5, 1, 2, 4])
        return tempter.crosscheck([(4, 2)], [partial(model, **options)], reference=best)

    assert run(weights=[5, 1, 2, 4]).ok
    assert "tight" in blamed(run(weights=[5, 1, 2, 4], fault="tight"))
    assert "goal" in blamed(run(weights=[5, 1, 4, 2]))


@needs_module("z3")
def test_z3_finds_the_same_solution_whatever_it_solved_before():
    def solve(case):
        forget_history()
        encoding, engine = registry.find("problem", in_z3).build(case)
        return engine.best(encoding, Deadline(600), {}).facts

    assert len({solve((12, 4)) for other in range(3, 7) if solve((other, 2))}) == 1


def test_a_time_limit_that_a_library_wraps_in_its_own_error_is_no_crash():
    class Slow:
        @property
        def _as_parameter_(self):
            sleep(600)

    with pytest.raises(OutOfTime), limited(Deadline(0.01)):
        CDLL(None).abs(Slow())
