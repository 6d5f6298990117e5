"""What makes a fact true in a MathOpt model: reading it from a solution, and asking for it."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ortools.math_opt.python import mathopt
from ortools.math_opt.python.mathopt import Model, Variable

from tempter.solvers.interface import Status, Undecided

Values = Mapping[Variable, float]

HAIR = 1e-4
"""Less than any real difference, and more than the solvers' own tolerances."""


def moved(expression: mathopt.LinearTypes, model: Model) -> mathopt.LinearExpression:
    """The same sum, over the variables of a copy of its model."""
    flat = mathopt.as_flat_linear_expression(expression)
    terms = (weight * model.get_variable(variable.id) for variable, weight in flat.terms.items())
    return mathopt.LinearExpression(mathopt.fast_sum(terms) + flat.offset)


@dataclass(frozen=True)
class Meaning:
    """A fact is true when a sum equals a value, or else when it differs from that value."""

    term: Variable | mathopt.LinearExpression
    """Most are one variable, and to make a sum of each would add a quarter to a small solve."""
    value: int
    when_equal: bool

    @classmethod
    def of(
        cls, term: mathopt.LinearTypes | tuple[mathopt.LinearTypes, int], model: Model
    ) -> "Meaning":
        """From a value of `Encoding.meanings`, for a copy of the encoding's model."""
        own, value = term if isinstance(term, tuple) else (term, 0)
        copied = model.get_variable(own.id) if isinstance(own, Variable) else moved(own, model)
        return cls(copied, value, when_equal=isinstance(term, tuple))

    @cached_property
    def sum(self) -> mathopt.LinearExpression:
        """The term, with its weights and its offset."""
        return mathopt.LinearExpression(self.term)

    def __str__(self) -> str:
        terms = [f"{weight:+g} v{variable.id}" for variable, weight in self.sum.terms.items()]
        relation = "=" if self.when_equal else "!="
        return f"{' '.join(terms).removeprefix('+1 ')} {relation} {self.value - self.sum.offset:g}"

    def holds(self, fact: Hashable, values: Values) -> bool:
        """Whether the fact is true in a solution."""
        term = self.term
        total: float = values[term] if isinstance(term, Variable) else term.evaluate(values)
        if abs(total - round(total)) > HAIR:
            raise Undecided(f"{fact} has the value {total:g}, not a whole number", Status.ERROR)
        return (round(total) == self.value) == self.when_equal

    def truth(self, fact: Hashable, model: Model) -> mathopt.LinearTypes:
        """A sum that is 1 if the fact is true, and else 0. It may add helpers to the model."""
        excess = self.sum - self.value
        least = most = self.sum.offset - self.value
        for variable, weight in self.sum.terms.items():
            ends = weight * variable.lower_bound, weight * variable.upper_bound
            least, most = least + min(ends), most + max(ends)
        if not math.isfinite(most - least):
            raise Undecided(f"the variables behind {fact} need bounds", Status.UNSUPPORTED)
        differs: mathopt.LinearTypes
        if (least, most) in ((0, 1), (-1, 0)):
            differs = excess if most else -excess
        else:
            below, above = model.add_binary_variable(), model.add_binary_variable()
            model.add_linear_constraint(excess >= above + least * below)
            model.add_linear_constraint(excess <= most * above - below)
            differs = below + above
            model.add_linear_constraint(differs <= 1)
        return 1 - differs if self.when_equal else differs
