"""Integer programmes in OR-Tools' MathOpt, solved by the HiGHS or the SCIP that it ships.

These solvers work in floating point. So only a clean "infeasible" is taken for NO, and a fact
is read only from a value that is within the tolerance of a whole number.
"""

import math
import operator
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain
from numbers import Real
from typing import Annotated, Any, Literal

from ortools.math_opt.io.python import mps_converter
from ortools.math_opt.python import mathopt
from ortools.math_opt.python.mathopt import Model, SolverType, TerminationReason
from ortools.math_opt.python.normalized_inequality import as_normalized_linear_inequality

from tempter.models.encoding import Encoding, Pins, Requirement
from tempter.models.variables import VariableEncoding
from tempter.puzzles.errors import InputError
from tempter.solvers.engines import (
    WIDENING,
    IncrementalEngine,
    IncrementalSearch,
    Label,
    Optimum,
    Part,
    Role,
    Statistics,
    stopped,
)
from tempter.solvers.interface import Deadline, Declined, Status, Undecided

Backend = Annotated[Literal["highs", "scip"], "The solver behind MathOpt"]

_BACKENDS = {"highs": SolverType.HIGHS, "scip": SolverType.GSCIP}
_LONGEST_LIMIT = 10**9
_CONFLICTS_IN_A_NODE = 10
_TOLERANCE = 1e-5
"""Less than any real difference, and more than the solvers' own tolerances."""
_PERHAPS_UNBOUNDED = TerminationReason.UNBOUNDED, TerminationReason.INFEASIBLE_OR_UNBOUNDED


@dataclass(frozen=True, kw_only=True)
class Mip(IncrementalEngine[Model]):
    """Solves a MathOpt `Model`. One that is not purely linear goes to SCIP."""

    suffix = ".mps"
    overhead, line_cost = 5000, 5
    engine: Backend = "highs"

    def start(
        self, encoding: Encoding[Model], deadline: Deadline, stats: Statistics
    ) -> "_MipSearch":
        return _MipSearch(self, encoding, deadline, stats)

    def add_cuts(self, problem: Model, cuts: list[Any]) -> None:
        """Add each cut: a linear inequality over the variables of this model or its original."""
        for cut in map(as_normalized_linear_inequality, cuts):
            terms = (weight * variable for variable, weight in cut.coefficients.items())
            total = _moved(mathopt.fast_sum(terms), problem)
            problem.add_linear_constraint(lb=cut.lb, ub=cut.ub, expr=total)

    def export(self, encoding: Encoding[Model]) -> str:
        """MPS, with the meaning of each decision variable in a comment."""
        model = encoding.problem.export_model(remove_names=True)
        model.variables.names.extend(f"v{number}" for number in model.variables.ids)
        model.linear_constraints.names.extend(f"c{n}" for n in model.linear_constraints.ids)
        if model.quadratic_constraints or model.objective.quadratic_coefficients.row_ids:
            raise InputError("this model is quadratic, and the MPS format is for linear ones")
        true = encoding.requirements(dict.fromkeys(encoding.meanings, True))
        comments = "".join(
            f"* {_describe(each)}: {' '.join(str(fact).split())}\n"
            for fact, each in zip(encoding.meanings, true, strict=True)
        )
        return comments + str(mps_converter.model_proto_to_mps(model))

    def size(self, problem: Model) -> Mapping[Role, int]:
        """Count the parts. Of the constraints, only the linear ones can be blamed."""
        terms = chain(problem.objective.linear_terms(), problem.quadratic_objective_terms())
        return {
            Role.CONSTRAINT: problem.get_next_linear_constraint_id(),
            Role.DOMAIN: problem.get_next_variable_id(),
            Role.OBJECTIVE: any(terms),
        }

    def label(self, problem: Model, part: Part) -> Label:
        """The name that the encoder gave it."""
        role, index = part
        if role is Role.DOMAIN and problem.has_variable(index):
            return Label(problem.get_variable(index).name)
        if role is Role.CONSTRAINT and problem.has_linear_constraint(index):
            return Label(problem.get_linear_constraint(index).name)
        return Label()

    def pinned(self, encoding: Encoding[Model], pins: Pins, dropped: Set[Part]) -> Encoding[Model]:
        """Return a pinned copy. The meanings keep the first model's variables, numbered alike."""
        model = Model.from_model_proto(encoding.problem.export_model(remove_names=True))
        for role, index in dropped:
            if role is Role.DOMAIN and model.has_variable(index):
                _widen(model.get_variable(index))
            elif role is Role.CONSTRAINT and model.has_linear_constraint(index):
                model.delete_linear_constraint(model.get_linear_constraint(index))
            elif role is Role.OBJECTIVE:
                _drop_objectives(model)
        for requirement in encoding.requirements(pins):
            _require(model, requirement)
        return replace(encoding, problem=model)

    def optimise(self, model: Model, deadline: Deadline) -> mathopt.SolveResult:
        """Solve to the optimum. However it ends, the result says so."""
        deadline.check()
        parameters = mathopt.SolveParameters(absolute_gap_tolerance=0, relative_gap_tolerance=0)
        parameters.time_limit = timedelta(seconds=min(max(deadline.remaining, 0), _LONGEST_LIMIT))
        if math.isfinite(deadline.effort):
            parameters.node_limit = int(deadline.effort) // _CONFLICTS_IN_A_NODE + 1
        backend = _BACKENDS[self.engine if _is_linear(model) else "scip"]
        try:
            return mathopt.solve(model, backend, params=parameters, remove_names=True)
        except (AttributeError, ValueError) as error:
            # OR-Tools 9.15 fails while it converts its own error, which is then the context.
            cause = error.__context__ or error
            raise Undecided(f"MathOpt refused the model: {cause}", Status.ERROR) from None


def _is_linear(model: Model) -> bool:
    others = model.get_num_quadratic_constraints() + model.get_num_indicator_constraints()
    return not (others or any(model.quadratic_objective_terms()))


def _drop_objectives(model: Model) -> None:
    model.objective.clear()
    for objective in list(model.auxiliary_objectives()):
        model.delete_auxiliary_objective(objective)


def _widen(variable: mathopt.Variable) -> None:
    """Give a variable room on both sides. A binary one stays binary."""
    low, high = variable.lower_bound, variable.upper_bound
    is_binary = variable.integer and low >= 0 and high <= 1
    variable.lower_bound = 0 if is_binary else low - WIDENING
    variable.upper_bound = 1 if is_binary else high + WIDENING


class _MipSearch(IncrementalSearch):
    """Works on a copy of the model, whose variables have the same numbers."""

    def __init__(
        self, engine: Mip, encoding: Encoding[Model], deadline: Deadline, stats: Statistics
    ) -> None:
        self._engine, self._encoding = engine, encoding
        self._deadline, self._stats = deadline, stats
        proto = encoding.problem.export_model(remove_names=True)
        self._model = Model.from_model_proto(proto)
        ranges = proto.variables, proto.linear_constraints
        self._has_empty_range = any(
            any(map(operator.gt, each.lower_bounds, each.upper_bounds)) for each in ranges
        )
        stats.update(variables=len(ranges[0].ids), constraints=len(ranges[1].ids))

    def solve(self) -> Optimum | None:
        if self._has_empty_range:  # MathOpt would call that an error.
            return None
        model = self._model
        result = self._engine.optimise(model, self._deadline)
        is_bounded = result.termination.reason not in _PERHAPS_UNBOUNDED
        if not is_bounded:  # Any solution will do.
            _drop_objectives(model)
            result = self._engine.optimise(model, self._deadline)
        self._stats["nodes"] = self._stats.get("nodes", 0) + result.solve_stats.node_count
        reason, detail = result.termination.reason, result.termination.detail
        if reason is TerminationReason.INFEASIBLE:
            return None
        if reason is not TerminationReason.OPTIMAL:
            raise stopped("MathOpt", self._deadline, f"{reason.name} {detail}".strip())
        values = {variable.id: value for variable, value in result.variable_values().items()}
        facts = self._encoding.read(lambda term: self._value(term, values))
        sign = -1 if model.objective.is_maximize else 1
        return Optimum(facts, sign * result.objective_value(), is_bounded, sign)

    def add(self, cuts: list[Any]) -> None:
        self._engine.add_cuts(self._model, cuts)

    def require_any(self, alternatives: Iterable[Requirement]) -> None:
        truths = [_truth(self._model, each) for each in alternatives]
        self._model.add_linear_constraint(lb=1, expr=mathopt.fast_sum(truths))

    def _value(self, term: mathopt.LinearTypes, values: Mapping[int, float]) -> float:
        """Return a term's value, as an `int` if it is whole but for rounding errors."""
        if isinstance(term, mathopt.Variable):
            total = values[term.id]
        else:
            flat = mathopt.as_flat_linear_expression(term)
            total = flat.offset + sum(weight * values[v.id] for v, weight in flat.terms.items())
        if abs(total - round(total)) <= _TOLERANCE:
            return round(total)
        if not isinstance(self._encoding, VariableEncoding):
            raise Undecided(f"a fact has the value {total:g}, not a whole number", Status.ERROR)
        return total


def _moved(expression: mathopt.LinearTypes, model: Model) -> mathopt.LinearExpression:
    """Return the same sum, over the variables of a copy of its model."""
    flat = mathopt.as_flat_linear_expression(expression)
    terms = (weight * model.get_variable(variable.id) for variable, weight in flat.terms.items())
    return mathopt.LinearExpression(mathopt.fast_sum(terms) + flat.offset)


def _require(model: Model, requirement: Requirement) -> None:
    """Add a requirement. A real number is met within the tolerance, as it was found."""
    term, relation, value = requirement
    if relation is operator.ne or not isinstance(value, Real):
        model.add_linear_constraint(lb=1, expr=_truth(model, requirement))
        return
    total = _moved(term, model)
    slack = 0 if all(each.integer for each in total.terms) and value % 1 == 0 else _TOLERANCE
    low = -math.inf if relation is operator.le else float(value) - slack
    high = math.inf if relation is operator.ge else float(value) + slack
    model.add_linear_constraint(lb=low, ub=high, expr=total)


def _truth(model: Model, requirement: Requirement) -> mathopt.LinearTypes:
    """Return a sum that is 1 if a whole term is, or is not, a value. It may add helpers."""
    term, relation, value = requirement
    if not isinstance(value, Real):
        return int(relation is operator.ne)
    excess = mathopt.LinearExpression(_moved(term, model) - float(value))
    least = most = excess.offset
    for variable, weight in excess.terms.items():
        ends = weight * variable.lower_bound, weight * variable.upper_bound
        least, most = least + min(ends), most + max(ends)
    if not math.isfinite(most - least):
        raise Declined("the variables behind its solutions need bounds")
    differs: mathopt.LinearTypes
    if (least, most) in ((0, 1), (-1, 0)):
        differs = excess if most else -excess
    else:
        below, above = model.add_binary_variable(), model.add_binary_variable()
        model.add_linear_constraint(excess >= above + least * below)
        model.add_linear_constraint(excess <= most * above - below)
        differs = below + above
        model.add_linear_constraint(differs <= 1)
    return differs if relation is operator.ne else 1 - differs


def _describe(requirement: Requirement) -> str:
    term, relation, value = requirement
    total = mathopt.as_flat_linear_expression(term)
    terms = " ".join(f"{weight:+g} v{variable.id}" for variable, weight in total.terms.items())
    sign = "=" if relation is operator.eq else "!="
    return f"{terms.removeprefix('+1 ')} {sign} {value - total.offset:g}"
