"""Proves that no path has some number of steps or more, by linear programming.

The *relaxation* asks for the longest path with fractions of corridors allowed. Its optimum is a
bound, which each round of `cuts` lowers. If that stalls, a variable is tried at 0 and at 1. Once
the optimum is too small, the dual values are the multipliers of a sum that shows it. GLOP gives
those in floating point, so they are scaled and rounded, and the audit checks the result.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from random import Random

import numpy as np
from ortools.linear_solver import linear_solver_pb2, pywraplp  # type: ignore[import-untyped]

from tempter.audit import Refused
from tempter.audit.bound import MAX_NODES, LengthBound
from tempter.puzzles.maze import Maze
from tempter.solvers.direct.cuts import TOLERANCE, CutFinder, Inequality
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.interface import Deadline, Undecided

Fixed = dict[int, int]
Leaf = dict[Inequality, int]
Usage = list[tuple[list[int], float]]
"""The cells of each corridor that a solution of the relaxation uses, and its share."""

_NOISE = 0.1
"""Is shared out among the costs, to break the ties that make the simplex method wander."""
_MARGIN = 0.01
_SCALES = 1, 2, 4, 12, 60, 720, 2**14, 2**24
_IDLE_ROUNDS_AT_THE_ROOT, _IDLE_ROUNDS = 100, 2
"""At the root the bound may stay flat for dozens of rounds, and then drop."""
_LEAST_GAIN = 0.1
_SLACK_ROUNDS = 4
_CANDIDATES = 10


class BranchAndCut:
    """Refutes lengths in a maze that has a path, and keeps its cuts from one to the next."""

    def __init__(self, grid: ReducedGrid, deadline: Deadline) -> None:
        self._grid, self._finder = grid, CutFinder(grid)
        self._steps = [len(cells) - 1 for cells in self._finder.corridors]
        self._degrees = list(self._finder.degrees())
        self._lp = _Relaxation([*self._steps, *[0] * len(self._degrees)], self._degrees, deadline)
        self._fractions = np.zeros(len(self._lp.costs))
        """How far each variable has lately been from a whole number."""

    def refute(self, steps: int) -> Iterator[Usage | LengthBound]:
        """Yield each round's solution, and last a checked bound below `steps`.

        If a path has so many steps or more, the last solution is such a path, and no bound follows.
        """
        steps += (steps + len(self._grid.shortest) + 1) % 2
        tree: list[int | Leaf] = []
        pending: list[Fixed] = [{}]
        while pending:
            if len(tree) == MAX_NODES:
                raise Undecided(f"its bound would have more than {MAX_NODES:,} nodes")
            fixed = pending.pop()
            yield from self._cut_down(steps, fixed)
            if (most := math.floor(self._lp.optimum + _MARGIN)) < steps:
                if not fixed:
                    steps = most + 2 - (steps - most) % 2
                tree.append(self._round_duals(steps, fixed))
            elif (variable := self._choose_variable(steps, fixed)) is not None:
                tree.append(variable)
                pending += fixed | {variable: 1}, fixed | {variable: 0}
            else:
                return
        yield self._certify(steps, tree)

    def _cut_down(self, steps: int, fixed: Fixed) -> Iterator[Usage]:
        """Solve and cut in turn, until the optimum is below `steps` or has stopped falling."""
        most_idle, optima = _IDLE_ROUNDS if fixed else _IDLE_ROUNDS_AT_THE_ROOT, list[float]()
        while (optimum := self._lp.solve(fixed)) + _MARGIN >= steps:
            z = self._lp.values
            shares = zip(self._finder.corridors, z, strict=False)
            yield [(cells, x) for cells, x in shares if x > TOLERANCE]
            fractions = 0.5 - abs(np.array(z) - 0.5)
            self._fractions += (fractions - self._fractions) / 5
            optima.append(optimum)
            is_idle = len(optima) > most_idle and optima[-1 - most_idle] - optimum < _LEAST_GAIN
            if is_idle and fractions.max() > TOLERANCE:
                return
            if not (cuts := self._finder.find(z)):
                return
            self._lp.drop_slack_cuts()
            self._lp.add(cuts)

    def _choose_variable(self, steps: int, fixed: Fixed) -> int | None:
        """Of a few fractional variables, return the one whose two values lower the optimum most."""
        lp, before = self._lp, self._lp.optimum
        fractional = [v for v, z in enumerate(lp.values) if TOLERANCE < z < 1 - TOLERANCE]
        fractional.sort(key=lambda v: -self._fractions[v] * math.sqrt(1 + lp.costs[v]))

        def gain(variable: int) -> float:
            optima = (max(lp.solve(fixed | {variable: value}), steps - 1) for value in (0, 1))
            return math.prod(max(before - after, 0) + _MARGIN for after in optima)

        return max([v for v in fractional if v not in fixed][:_CANDIDATES], key=gain, default=None)

    def _round_duals(self, steps: int, fixed: Fixed) -> Leaf:
        """Return the dual values in the smallest whole numbers that still give a contradiction."""
        duals = {Inequality(dict(enumerate(self._steps)), steps): 1.0} | self._lp.duals()
        for scale in _SCALES:
            leaf = {row: k for row, dual in duals.items() if (k := round(scale * dual))}
            total = defaultdict[int, int](int)
            for row, multiplier in leaf.items():
                for variable, factor in row.terms.items():
                    total[variable] += multiplier * factor
            most = sum(factor * fixed.get(v, factor > 0) for v, factor in total.items())
            if most < sum(multiplier * row.least for row, multiplier in leaf.items()):
                break
        return leaf

    def _certify(self, steps: int, tree: list[int | Leaf]) -> LengthBound:
        """Number the rows that the leaves cite, and have the audit check the whole."""
        cited = dict.fromkeys(row for node in tree if isinstance(node, dict) for row in node)
        loops = {r: (tuple(r.inside), r.visited) for r in cited if r.visited is not None}
        parities = {r: (self._smaller_side(r), r.some) for r in cited if r.some is not None}
        numbers = {row: n for n, row in enumerate(chain(self._degrees, loops, parities), 1)}

        def numbered(leaf: Leaf) -> tuple[int, ...]:
            pairs = ((numbers.get(row, 0), k) for row, k in leaf.items())  # Row 0 is the length.
            return tuple(chain.from_iterable(pairs))

        nodes = [node if isinstance(node, int) else numbered(node) for node in tree]
        rows = tuple(loops.values()), tuple(parities.values())
        bound = LengthBound(steps, self._grid.side_rooms, *rows, tuple(nodes))
        try:
            bound.check(Maze(self._grid.maze.rows, steps))
        except Refused as cause:
            raise Undecided(f"the audit refuses its bound: {cause}") from None
        return bound

    def _smaller_side(self, cut: Inequality) -> tuple[int, ...]:
        """Return a cut's set or the rest, which has the same border."""
        rest = set(range(len(self._degrees))).difference(cut.inside)
        return tuple(sorted(rest if len(rest) < len(cut.inside) else cut.inside))


class _Relaxation:
    """A linear programme in GLOP, which starts each solve from the last one's basis."""

    def __init__(self, costs: list[int], equations: list[Inequality], deadline: Deadline) -> None:
        self._deadline, random = deadline, Random(0)
        self._glop = pywraplp.Solver.CreateSolver("GLOP")
        self._parameters = parameters = pywraplp.MPSolverParameters()
        parameters.SetIntegerParam(parameters.PRESOLVE, parameters.PRESOLVE_OFF)
        parameters.SetIntegerParam(parameters.SCALING, parameters.SCALING_OFF)
        parameters.SetIntegerParam(parameters.LP_ALGORITHM, parameters.DUAL)
        self.costs = [cost + _NOISE * random.random() / len(costs) for cost in costs]
        self._variables = [self._glop.NumVar(0, 1, "") for _ in costs]
        self._set_penalties(dict.fromkeys(range(len(costs)), 0))
        self._rows: dict[int, Inequality] = {}
        self._slack_rounds: dict[int, int] = {}
        self._spare: list[int] = []
        self.add(equations)
        for number, row in self._rows.items():
            self._glop.constraint(number).SetUb(row.least)
        self._solution = linear_solver_pb2.MPSolutionResponse()
        self.optimum, self.values = math.inf, list[float]()

    def solve(self, fixed: Fixed) -> float:
        """Return the optimum. Variables are fixed by penalties, so that there always is one."""
        self._deadline.check()
        penalty = 100 * sum(self.costs)
        self._set_penalties({v: -penalty if value else penalty for v, value in fixed.items()})
        if self._glop.Solve(self._parameters) != self._glop.OPTIMAL:
            raise Undecided("the linear programme met numerical trouble")
        self._glop.FillSolutionResponseProto(self._solution)
        self._activities = self._glop.ComputeConstraintActivities()
        self._set_penalties(dict.fromkeys(fixed, 0))
        self.values = list(self._solution.variable_value)
        self.optimum = -self._solution.objective_value - penalty * sum(fixed.values())
        return self.optimum

    def duals(self) -> dict[Inequality, float]:
        """Return each row's dual value. That of a cut is below 0 only by a rounding error."""
        duals = ((row, self._solution.dual_value[number]) for number, row in self._rows.items())
        return {row: max(dual, 0) if row.inside else dual for row, dual in duals}

    def add(self, rows: list[Inequality]) -> None:
        for row in rows:
            glop = self._glop
            constraint = glop.constraint(self._spare.pop()) if self._spare else glop.Constraint()
            constraint.SetLb(row.least)
            for variable, factor in row.terms.items():
                constraint.SetCoefficient(self._variables[variable], factor)
            self._rows[constraint.index()], self._slack_rounds[constraint.index()] = row, 0

    def drop_slack_cuts(self) -> None:
        """Empty the constraints that have long had room to spare. GLOP cannot delete one."""
        for number, row in list(self._rows.items()):
            is_slack = self._activities[number] > row.least + _MARGIN
            self._slack_rounds[number] = self._slack_rounds[number] + 1 if is_slack else 0
            if self._slack_rounds[number] > _SLACK_ROUNDS:
                self._glop.constraint(number).Clear()
                self._glop.constraint(number).SetLb(-math.inf)
                self._spare.append(number)
                del self._rows[number]

    def _set_penalties(self, penalties: dict[int, float]) -> None:
        for v, penalty in penalties.items():
            self._glop.Objective().SetCoefficient(self._variables[v], penalty - self.costs[v])
