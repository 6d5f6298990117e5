"""Integer programmes in OR-Tools' MathOpt, solved by the HiGHS or the SCIP that it ships.

These solvers work in floating point. So only a clean "infeasible" is taken for NO, and a fact
is read only from a value that is within a hair of a whole number.
"""

import math
from collections.abc import Hashable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated, Literal

from ortools.math_opt.io.python import mps_converter
from ortools.math_opt.python import mathopt
from ortools.math_opt.python.mathopt import Model, SolverType, TerminationReason
from ortools.math_opt.python.normalized_inequality import as_normalized_linear_inequality

from tempter.models.encoding import Encoding, Facts
from tempter.puzzles.errors import InputError
from tempter.solvers.engines import WIDENING, Engine, Label, Part, Pins, Role, Statistics
from tempter.solvers.engines.mip_meanings import HAIR, Meaning, Values, moved
from tempter.solvers.interface import Deadline, Status, Undecided

Backend = Annotated[Literal["highs", "scip"], "The solver behind MathOpt"]

_BACKENDS = {"highs": SolverType.HIGHS, "scip": SolverType.GSCIP}
_LONGEST_LIMIT = 10**9
_WITHOUT_TROUBLE = (
    TerminationReason.OPTIMAL,
    TerminationReason.FEASIBLE,
    TerminationReason.NO_SOLUTION_FOUND,
)
_PERHAPS_UNBOUNDED = TerminationReason.UNBOUNDED, TerminationReason.INFEASIBLE_OR_UNBOUNDED


@dataclass(frozen=True, kw_only=True)
class Mip(Engine[Model]):
    """Solves a MathOpt `Model`. One that is not purely linear goes to SCIP."""

    suffix = ".mps"
    engine: Backend = "highs"

    def first(
        self, encoding: Encoding[Model], deadline: Deadline, stats: Statistics
    ) -> Facts | None:
        """The true facts of one solution: the best, if the model has an objective."""
        model = encoding.problem
        stats["variables"] = model.get_num_variables()
        stats["constraints"] = model.get_num_linear_constraints()
        return _Search(self, encoding, deadline, stats).next_solution()

    def every(self, encoding: Encoding[Model], deadline: Deadline) -> Iterator[Facts]:
        """Solve again and again, each time with one more solution forbidden."""
        search = _Search(self, encoding, deadline, {})
        _drop_objectives(search.model)
        while (facts := search.next_solution()) is not None:
            yield facts
            search.forbid(facts)

    def export(self, encoding: Encoding[Model]) -> str:
        """MPS, with the meaning of each decision variable in a comment."""
        if encoding.cuts:
            raise InputError("this model gains cuts while it is solved, so no file can hold it")
        model = encoding.problem.export_model(remove_names=True)
        model.variables.names.extend(f"v{number}" for number in model.variables.ids)
        model.linear_constraints.names.extend(f"c{n}" for n in model.linear_constraints.ids)
        if model.quadratic_constraints or model.objective.quadratic_coefficients.row_ids:
            raise InputError("this model is quadratic, and the MPS format is for linear ones")
        comments = "".join(
            f"* {Meaning.of(term, encoding.problem)}: {' '.join(str(fact).split())}\n"
            for fact, term in encoding.meanings.items()
        )
        return comments + str(mps_converter.model_proto_to_mps(model))

    def size(self, problem: Model) -> Mapping[Role, int]:
        """Of the constraints, only the linear ones can be blamed."""
        constraints = problem.get_next_linear_constraint_id()
        return {Role.CONSTRAINT: constraints, Role.DOMAIN: problem.get_next_variable_id()}

    def label(self, problem: Model, part: Part) -> Label:
        """The name that the encoder gave it."""
        role, index = part
        if role is Role.DOMAIN and problem.has_variable(index):
            return Label(problem.get_variable(index).name)
        if role is Role.CONSTRAINT and problem.has_linear_constraint(index):
            return Label(problem.get_linear_constraint(index).name)
        return Label()

    def pinned(self, encoding: Encoding[Model], pins: Pins, dropped: Set[Part]) -> Encoding[Model]:
        """The meanings still name the first model's variables, which have the same numbers."""
        model = _copied(encoding.problem)
        _drop_objectives(model)
        for role, index in dropped:
            if role is Role.DOMAIN and model.has_variable(index):
                _widen(model.get_variable(index))
            elif role is Role.CONSTRAINT and model.has_linear_constraint(index):
                model.delete_linear_constraint(model.get_linear_constraint(index))
        for fact, holds in pins.items():
            truth = Meaning.of(encoding.meanings[fact], model).truth(fact, model)
            model.add_linear_constraint(lb=holds, ub=holds, expr=truth)
        return replace(encoding, problem=model)

    def optimise(self, model: Model, deadline: Deadline, gap: float = 0) -> mathopt.SolveResult:
        """Solve to within `gap` of the optimum. However it ends, the result says so."""
        return self._solve(model, deadline, mathopt.SolveParameters(absolute_gap_tolerance=gap))

    def root_bound(self, model: Model, deadline: Deadline) -> float | None:
        """The bound on the objective that the solver's own cuts give, if it sees a finite one.

        It neither branches nor looks for solutions, which is where most of a solve's time goes.
        """
        parameters = mathopt.SolveParameters(node_limit=1, heuristics=mathopt.Emphasis.OFF)
        for heuristic in "rins", "rens", "feasibility_jump", "root_reduced_cost":
            parameters.highs.bool_options[f"mip_heuristic_run_{heuristic}"] = False
        ending = self._solve(model, deadline, parameters).termination
        bound: float = ending.objective_bounds.dual_bound
        return bound if ending.reason in _WITHOUT_TROUBLE and math.isfinite(bound) else None

    def _solve(
        self, model: Model, deadline: Deadline, parameters: mathopt.SolveParameters
    ) -> mathopt.SolveResult:
        deadline.check()
        parameters.time_limit = timedelta(seconds=min(max(deadline.remaining, 0), _LONGEST_LIMIT))
        parameters.relative_gap_tolerance = 0
        backend = _BACKENDS[self.engine if _is_linear(model) else "scip"]
        return mathopt.solve(model, backend, params=parameters, remove_names=True)


def has_solution(result: mathopt.SolveResult, deadline: Deadline) -> bool:
    """Whether a solve found its optimum, or proved that there is none. Else raises Undecided."""
    reason = result.termination.reason
    if reason in (TerminationReason.OPTIMAL, TerminationReason.INFEASIBLE):
        return reason is TerminationReason.OPTIMAL
    deadline.check()
    raise Undecided(f"the integer programme ended with {reason.name}: {result.termination.detail}")


def _is_linear(model: Model) -> bool:
    return not (
        model.get_num_quadratic_constraints()
        or model.get_num_indicator_constraints()
        or any(True for _ in model.quadratic_objective_terms())
    )


def _copied(model: Model) -> Model:
    return Model.from_model_proto(model.export_model(remove_names=True))


def _drop_objectives(model: Model) -> None:
    model.objective.clear()
    for objective in list(model.auxiliary_objectives()):
        model.delete_auxiliary_objective(objective)


def _widen(variable: mathopt.Variable) -> None:
    """Give a variable room on both sides. A binary one stays binary."""
    low, high = variable.lower_bound, variable.upper_bound
    is_binary = variable.integer and low >= 0 and high <= 1
    variable.lower_bound, variable.upper_bound = (
        (0, 1) if is_binary else (low - WIDENING, high + WIDENING)
    )


class _Search:
    """Works on a copy of the model, so that the encoder's own gains no constraint."""

    def __init__(
        self, engine: Mip, encoding: Encoding[Model], deadline: Deadline, stats: Statistics
    ) -> None:
        self._engine, self._cuts = engine, encoding.cuts
        self._deadline, self._stats = deadline, stats
        self.model = _copied(encoding.problem)
        self._meanings = {
            fact: Meaning.of(term, self.model) for fact, term in encoding.meanings.items()
        }
        self._truths: dict[Hashable, mathopt.LinearTypes] = {}
        self._forbidden: set[Facts] = set()

    def next_solution(self) -> Facts | None:
        while (values := self._solve()) is not None:
            facts = tuple(fact for fact, it in self._meanings.items() if it.holds(fact, values))
            if facts in self._forbidden:
                raise Undecided("rounding errors let a solution through twice")
            if not (self._cuts and self._cut(self._cuts(facts), values)):
                return facts
        return None

    def forbid(self, facts: Facts) -> None:
        """From now on, at least one fact must differ from this solution's."""
        if not self._forbidden:
            self._truths = {fact: it.truth(fact, self.model) for fact, it in self._meanings.items()}
        self._forbidden.add(facts)
        true = set(facts)
        changes = (1 - truth if fact in true else truth for fact, truth in self._truths.items())
        self.model.add_linear_constraint(mathopt.fast_sum(changes) >= 1)

    def _solve(self) -> Values | None:
        result = self._engine.optimise(self.model, self._deadline)
        if result.termination.reason in _PERHAPS_UNBOUNDED:  # Any solution will do.
            _drop_objectives(self.model)
            result = self._engine.optimise(self.model, self._deadline)
        self._stats["nodes"] = self._stats.get("nodes", 0) + result.solve_stats.node_count
        return result.variable_values() if has_solution(result, self._deadline) else None

    def _cut(self, cuts: list[mathopt.BoundedLinearTypes], values: Values) -> bool:
        """Add the cuts, and say whether there were any."""
        broken = False
        for cut in map(as_normalized_linear_inequality, cuts):
            terms = (weight * variable for variable, weight in cut.coefficients.items())
            total = moved(mathopt.fast_sum(terms), self.model)
            self.model.add_linear_constraint(lb=cut.lb, ub=cut.ub, expr=total)
            broken |= not cut.lb - HAIR <= total.evaluate(values) <= cut.ub + HAIR
        if cuts and not broken:
            raise Undecided("the cuts do not rule out the solution at hand", Status.ERROR)
        return broken
