"""Lazy constraints work alike on every engine that takes them, and the others refuse."""

from dataclasses import replace

import pytest
from ortools.math_opt.python import mathopt
from ortools.sat.python.cp_model import CpModel
from pysat.formula import CNF, CNFPlus

import tempter
from tempter import Board, InputError, Maze, Status
from tempter.models import Encoding, Move, path_from_moves
from tempter.models.board import placements
from tests.support import every_path, needs_module

WITH_ROOM_FOR_LOOPS = [Maze("SD./X../X..", 5), Maze("SDX../XXX..", 5), Maze("S.../D...", 7)]


class WithCpsat:
    def __init__(self):
        self.model = CpModel()
        self.add = self.model.add

    def new(self, name):
        return self.model.new_bool_var(name)

    def number(self, variable):
        return variable

    def not_all(self, variables):
        return [~each for each in variables]


class WithMathopt(WithCpsat):
    def __init__(self):
        self.model = mathopt.Model()
        self.add = self.model.add_linear_constraint

    def new(self, name):
        return self.model.add_binary_variable()

    def not_all(self, variables):
        return sum(variables) <= len(variables) - 1


class WithCpmpy(WithCpsat):
    def __init__(self):
        self.cpmpy = pytest.importorskip("cpmpy")
        self.model = self.cpmpy.Model()
        self.add = self.model.add

    def new(self, name):
        return self.cpmpy.boolvar()


class WithZ3:
    def __init__(self):
        self.z3 = pytest.importorskip("z3")
        self.model = self.z3.Solver()
        self.add, self.new = self.model.add, self.z3.Bool

    def number(self, variable):
        return self.z3.If(variable, 1, 0)

    def not_all(self, variables):
        return self.z3.Not(self.z3.And(variables))


def lazily(maker):
    def encode(maze):
        system = maker()
        go = {Move(a, b): system.new(f"{a}{b}") for a in maze.cells() for b in maze.neighbours(a)}
        for cell in maze.cells():
            entered = sum(system.number(go[near, cell]) for near in maze.neighbours(cell))
            left = sum(system.number(go[cell, near]) for near in maze.neighbours(cell))
            system.add(entered + int(cell == maze.start) == left + int(cell == maze.door))
            system.add(entered <= int(cell != maze.start))
        system.add(sum(map(system.number, go.values())) == maze.steps)

        def cuts(moves):
            after, cell = dict(moves), maze.start
            while cell in after:
                cell = after.pop(cell)
            return [system.not_all([go[move] for move in after.items()])] if after else []

        return Encoding(system.model, go, path_from_moves, cuts)

    return encode


@pytest.mark.slow
@pytest.mark.parametrize(
    "maker",
    [
        WithCpsat,
        WithMathopt,
        pytest.param(WithCpmpy, marks=needs_module("cpmpy")),
        pytest.param(WithZ3, marks=needs_module("z3")),
    ],
)
def test_a_lazy_model_has_just_the_true_paths_and_no_file(maker):
    encode = lazily(maker)
    for maze in WITH_ROOM_FOR_LOOPS:
        assert tempter.solve(maze, encode).answer == ("YES" if every_path(maze) else "NO")
        assert set(tempter.solutions(maze, encode)) == every_path(maze)
    with pytest.raises(InputError, match="no file can hold it"):
        tempter.export(WITH_ROOM_FOR_LOOPS[0], encode)


def test_an_engine_that_cannot_add_cuts_refuses():
    result = tempter.solve(Board("X./.."), lambda b: replace(placements.encode(b), cuts=list))
    assert result.status is Status.UNSUPPORTED and "cannot add cuts" in result.reason


def test_pysats_own_formula_is_a_model_but_not_with_native_counts():
    def encode(maze, formula):
        formula.append([1])
        return Encoding(formula, {Move(maze.start, maze.door): 1}, path_from_moves)

    counting = CNFPlus()
    counting.append([[1], 0], is_atmost=True)
    assert tempter.solve(Maze("SD", 1), lambda maze: encode(maze, CNF())).answer == "YES"
    assert "CardEnc" in tempter.solve(Maze("SD", 1), lambda m: encode(m, counting)).reason


def test_an_empty_range_in_mathopt_is_no_and_another_error_is_named():
    def encode(maze, high, weight=1):
        model = mathopt.Model()
        taken = model.add_integer_variable(lb=1, ub=high)
        model.add_linear_constraint(weight * taken >= 0)
        return Encoding(model, {Move(maze.start, maze.door): taken}, path_from_moves)

    assert tempter.solve(Maze("SD", 1), lambda maze: encode(maze, 0)).answer == "NO"
    broken = tempter.solve(Maze("SD", 1), lambda maze: encode(maze, 1, 1e300))
    assert broken.status is Status.ERROR and "MathOpt refused" in broken.reason
    assert "AttributeError" not in broken.reason


@needs_module("z3")
def test_a_z3_solver_that_hides_its_assertions_is_exported_whole():
    import z3

    def encode(maze):
        solver, a, b = z3.SolverFor("QF_FD"), z3.Bool("a"), z3.Bool("b")
        solver.add(z3.AtMost(a, b, 1), a, b)
        return Encoding(solver, {Move(maze.start, maze.door): a}, path_from_moves)

    reader = z3.Solver()
    reader.from_string(tempter.export(Maze("SD", 1), encode))
    assert reader.check() == z3.unsat
