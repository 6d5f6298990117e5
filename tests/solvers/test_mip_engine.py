"""The MathOpt engine, on models that know no puzzle."""

from itertools import combinations, product
from random import Random

import pytest
from ortools.math_opt.io.python import mps_converter
from ortools.math_opt.python import mathopt

from tempter import Limits, Status, Undecided
from tempter.models import Encoding
from tempter.solvers.engines import Role, engine_for
from tempter.solvers.engines.mip import Mip


def first(encoding, engine="highs"):
    return Mip(engine=engine).first(encoding, Limits().start(), {})


def every(encoding, engine="highs"):
    return sorted(Mip(engine=engine).every(encoding, Limits().start()))


def two_of_four(cuts=None):
    model = mathopt.Model()
    chosen = {name: model.add_binary_variable(name="same name") for name in "abcd"}
    model.add_linear_constraint(sum(chosen.values()) == 2, name="two")
    return Encoding(model, chosen, None, cuts)


@pytest.mark.parametrize("engine", ["highs", "scip"])
def test_helpers_and_objectives_change_no_list_and_the_model_is_left_alone(engine):
    encoding = two_of_four()
    model, chosen = encoding.problem, encoding.meanings
    model.add_integer_variable(lb=0, ub=5)
    model.maximize(chosen["b"] + chosen["d"])
    assert isinstance(engine_for(model), Mip)
    assert every(encoding, engine) == list(combinations("abcd", 2))
    assert first(encoding, engine) == ("b", "d")
    assert model.get_num_linear_constraints() == 1


def test_facts_about_integers_and_sums():
    model = mathopt.Model()
    x, y = (model.add_integer_variable(lb=-1, ub=2) for _ in range(2))
    meanings = {"x=-1": (x, -1), "x=2": (x, 2), "y": y, "x+y=1": (x + y, 1)}
    expected = {
        tuple(f for f, true in zip(meanings, (a == -1, a == 2, b, a + b == 1), strict=True) if true)
        for a, b in product(range(-1, 3), repeat=2)
    }
    assert every(Encoding(model, meanings, None)) == sorted(expected)


@pytest.mark.parametrize("engine", ["highs", "scip"])
def test_an_unbounded_objective_hides_neither_yes_nor_no(engine):
    encoding = two_of_four()
    encoding.problem.maximize(encoding.problem.add_variable(lb=0))
    assert len(first(encoding, engine)) == 2
    encoding.problem.add_linear_constraint(sum(encoding.meanings.values()) == 3)
    assert first(encoding, engine) is None


@pytest.mark.parametrize("engine", ["highs", "scip"])
@pytest.mark.parametrize(("total", "solutions"), [(0, [()]), (1, [])])
def test_a_model_without_variables(engine, total, solutions):
    model = mathopt.Model()
    model.add_linear_constraint(mathopt.fast_sum([]) == total)
    assert every(Encoding(model, {}, None), engine) == solutions


def test_indicator_and_quadratic_constraints():
    encoding = two_of_four()
    a, b, c, d = encoding.meanings.values()
    encoding.problem.add_indicator_constraint(indicator=a, implied_constraint=b >= 1)
    encoding.problem.add_quadratic_constraint(c * d <= 0)
    assert every(encoding) == [("a", "b"), ("b", "c"), ("b", "d")]


def test_cuts_are_added_and_one_that_cuts_nothing_is_an_error():
    encoding = two_of_four(lambda facts: [encoding.meanings["a"] <= 0] if "a" in facts else [])
    assert every(encoding) == list(combinations("bcd", 2))
    idle = two_of_four(lambda facts: [idle.meanings["a"] <= 1])
    with pytest.raises(Undecided, match="do not rule out"):
        first(idle)


def test_a_fact_that_is_half_true_is_an_error():
    model = mathopt.Model()
    with pytest.raises(Undecided, match="not a whole number") as raised:
        first(Encoding(model, {"x": model.add_variable(lb=0.5, ub=0.5)}, None))
    assert raised.value.status is Status.ERROR


@pytest.mark.parametrize("engine", ["highs", "scip"])
def test_a_limit_is_never_no(engine):
    """Cornuéjols and Dawande's market splitting is tiny, and far too hard for branching."""
    model, random = mathopt.Model(), Random(0)
    chosen = {item: model.add_binary_variable() for item in range(50)}
    for _ in range(6):
        weights = [random.randrange(100) for _ in chosen]
        share = sum(weights[item] * chosen[item] for item in chosen)
        model.add_linear_constraint(share == sum(weights) // 2)
    for limits in Limits(0.05), Limits(effort=1):
        with pytest.raises(Undecided) as raised:
            Mip(engine=engine).first(Encoding(model, chosen, None), limits.start(), {})
        assert raised.value.status is Status.UNKNOWN


def test_an_export_reads_back_with_the_same_solutions():
    text = Mip().export(two_of_four())
    assert "* v2 != 0: c\n" in text
    model = mathopt.Model.from_model_proto(mps_converter.mps_to_model_proto(text))
    named = {variable.name: variable for variable in model.variables()}
    assert every(Encoding(model, named, None)) == list(combinations(named, 2))


def test_pinned_facts_hold_once_the_part_at_fault_is_dropped():
    encoding, engine = two_of_four(), Mip()
    encoding.meanings["d"].upper_bound = 0
    assert engine.size(encoding.problem) == {Role.CONSTRAINT: 1, Role.DOMAIN: 4, Role.OBJECTIVE: 0}
    assert engine.label(encoding.problem, (Role.CONSTRAINT, 0)).name == "two"
    for true, part in ("abc", (Role.CONSTRAINT, 0)), ("ad", (Role.DOMAIN, 3)):
        pins = {fact: fact in true for fact in "abcd"}
        assert first(engine.pinned(encoding, pins, set())) is None
        assert first(engine.pinned(encoding, pins, {part})) == tuple(true)
