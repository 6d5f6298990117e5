"""CPMpy and Z3: the forms that a meaning can take, and their silent faults."""

import pytest

from tempter import Limits, Undecided
from tempter.models import Encoding
from tempter.solvers.engines import Role, engine_for

cp = pytest.importorskip("cpmpy", reason="pip install '.[bridges]'")
z3 = pytest.importorskip("z3", reason="pip install '.[bridges]'")


def listed(problem, meanings):
    return sorted(engine_for(problem).every(Encoding(problem, meanings, None), Limits().start()))


def test_cpmpy_takes_any_boolean_expression_as_a_meaning():
    x, free = cp.intvar(0, 3), cp.boolvar()
    meanings = {"0": (x, 0), "1": x == 1, "high": x + 1 > 2, "not": ~free, "yes": True}
    by_hand = [(a, *b, "yes") for a in ("0", "1", "high") for b in ((), ("not",))]
    assert listed(cp.Model(maximize=x), meanings) == sorted(by_hand)


def test_z3_lists_both_values_of_a_variable_that_no_constraint_mentions():
    solver, x = z3.Solver(), z3.BitVec("x", 2)
    solver.add(x != 0)
    meanings = {"1": (x, 1), "free": z3.Bool("free"), "no": False}
    assert listed(solver, meanings) == [(), ("1",), ("1", "free"), ("free",)]
    assert len(solver.assertions()) == 1


def test_z3_lists_past_the_pareto_front():
    optimiser, x = z3.Optimize(), z3.Int("x")
    optimiser.set(priority="pareto")
    optimiser.assert_and_track(z3.And(x >= 0, x < 3), "range")
    optimiser.maximize(x)
    optimiser.add_soft(x == 1)
    assert listed(optimiser, {value: (x, value) for value in range(4)}) == [(0,), (1,), (2,)]


def test_a_tracked_assertion_holds_in_a_copy_and_gives_its_name():
    solver, (a, b) = z3.Solver(), z3.Bools("a b")
    solver.assert_and_track(z3.Not(a), "never a")
    solver.add(z3.Implies(b, a))
    encoding, engine = Encoding(solver, {"a": a}, None), engine_for(solver)
    names = [engine.label(solver, (Role.CONSTRAINT, index)).name for index in range(2)]
    assert names == ["never a", ""]
    assert engine.first(engine.pinned(encoding, {"a": True}, set()), Limits().start(), {}) is None
    exported = z3.Solver()
    exported.from_string(engine.export(encoding))
    assert (exported.check(), exported.check(a)) == (z3.sat, z3.unsat)


def test_z3s_unknown_is_not_a_no():
    solver, (x, y, z) = z3.Solver(), z3.Ints("x y z")
    solver.add(x > 0, y > 0, x * x * x + y * y * y == z * z * z)
    solver.set(rlimit=1000)
    with pytest.raises(Undecided, match="Z3 stopped without an answer"):
        engine_for(solver).first(Encoding(solver, {}, None), Limits().start(), {})
