"""Deciding whether something is a solution of a case, and what it costs.

A problem's `verify` decides. Without one, the solution is pinned into the reference model, which
must admit it. A reference that is a plain function can vouch only for the solution that it gave.
"""

import math
from copy import deepcopy
from functools import cached_property, partial
from itertools import islice
from numbers import Real
from reprlib import repr as briefly
from traceback import extract_tb
from typing import Any, NamedTuple

from tempter.checking.pinning import PinnableModel, is_same, try_decoding
from tempter.checking.problem import Problem, ProblemError
from tempter.models.encoding import Encoding
from tempter.models.variables import ShapeMismatch, VariableEncoding, align, as_nest, freeze
from tempter.puzzles.errors import InvalidSolution
from tempter.solvers.base import AnySolver
from tempter.solvers.engines import Optimum
from tempter.solvers.interface import Deadline, Declined, Limits, Undecided
from tempter.solvers.model_solver import ModelSolver

_MOST_IMAGES = 120
_MOST_TO_LIST = 2000


class Checked(NamedTuple):
    """A solution that nothing has refused."""

    solution: Any
    cost: float | None = None
    is_verified: bool = True


class Verifier:
    """Checks the solutions of one case."""

    def __init__(
        self, problem: Problem, case: Any, reference: AnySolver | None, limits: Limits
    ) -> None:
        self.problem, self.case = problem, case
        self._reference, self._limits = reference, limits

    @property
    def optimises(self) -> bool:
        """Whether only the best solutions are right."""
        return self.problem.defines("cost") or bool(self.model and self.model.has_objective)

    @cached_property
    def model(self) -> PinnableModel | None:
        """The user's reference for this case, if that is a model."""
        solver, returned = self._reference, self._returned
        if not (isinstance(solver, ModelSolver) and isinstance(returned, Encoding)):
            return None
        translate = partial(self.problem.translate_solution, self.case, model=returned)
        return PinnableModel(returned, solver.engine_of(returned), translate)

    def check(self, offered: Any, is_from_the_reference: bool = False) -> Checked:
        """Return the solution with its cost. Raises InvalidSolution, or Undecided."""
        problem, case = self.problem, self.case
        solution = problem.read_solution(case, offered)
        if problem.is_built_in:
            problem.verify(case, solution)
            return Checked(solution)
        checked = Checked(solution)
        has_verify, has_cost = problem.defines("verify"), problem.defines("cost")
        if has_verify and (fault := problem.call_trusted("verify", self._fault, case, solution)):
            raise fault
        needs_reference = (self.optimises and not has_cost) or not has_verify
        if needs_reference and not is_from_the_reference:
            model = self.model
            checked = self._ask_model(model, solution) if model else self._compare(solution)
        if has_cost and checked.is_verified:
            return Checked(solution, problem.call_trusted("cost", self._cost, case, solution))
        return checked

    def require_same_shape(self, name: str, encoding: Encoding[Any]) -> None:
        """Raise ProblemError unless a model's variables are laid out as the reference's are."""
        own = self.model and self.model.encoding
        if isinstance(own, VariableEncoding) and isinstance(encoding, VariableEncoding):
            try:
                list(align(encoding.nest, own.nest))
            except ShapeMismatch as mismatch:
                raise ProblemError(
                    f"the variables of {name} and of the reference differ in shape: {mismatch}. "
                    f"The case is {self.problem.describe_cases([self.case]).strip()}"
                ) from None

    def images(self, solution: Any) -> list[Any] | None:
        """Return the solution's class under the symmetries, in order, or None if it is too big."""
        problem, found = self.problem, {freeze(solution): solution}
        if problem.is_built_in:
            return list(problem.symmetries(self.case, solution))

        def turn(case: Any, each: Any) -> list[Any]:
            return list(map(as_nest, islice(problem.symmetries(case, each), _MOST_IMAGES + 1)))

        waiting = [solution]
        while waiting and len(found) <= _MOST_IMAGES:
            images = problem.call_trusted("symmetries", turn, self.case, waiting.pop())
            fresh = {freeze(each): each for each in images if freeze(each) not in found}
            found |= fresh
            waiting += fresh.values()
        return None if waiting else sorted(found.values(), key=repr)

    def complete(self, model: PinnableModel, solution: Any, deadline: Deadline) -> Optimum | None:
        """Return the solution or an image of it as the model has it, or None if all are refused."""
        if found := model.complete(solution, deadline):
            return found
        if (images := self.images(solution)) is None:
            raise Undecided(f"a solution has more than {_MOST_IMAGES} symmetric copies")
        others = (model.complete(each, deadline) for each in images if each != solution)
        return next(filter(None, others), None)

    @cached_property
    def _returned(self) -> object:
        if self.problem.is_built_in or not isinstance(self._reference, ModelSolver):
            return None
        return self._reference.call(deepcopy(self.case))

    def _cost(self, case: Any, solution: Any) -> float:
        return float(self.problem.cost(case, solution))

    def _fault(self, case: Any, solution: Any) -> InvalidSolution | None:
        try:
            verdict = self.problem.verify(case, solution)  # type: ignore[func-returns-value]
        except (AssertionError, InvalidSolution) as fault:
            where = extract_tb(fault.__traceback__)[-1]
            return InvalidSolution(f"{fault or where.line} ({where.filename}:{where.lineno})")
        # To return False is an easy slip, and to ignore it would pass every model.
        return InvalidSolution("`verify` returned False") if as_nest(verdict) is False else None

    def _ask_model(self, model: PinnableModel, solution: Any) -> Checked:
        try:
            if isinstance(model.encoding, VariableEncoding):
                list(align(model.encoding.nest, solution, "solution"))
            found = self.complete(model, solution, self._limits.start())
        except ShapeMismatch as mismatch:
            raise InvalidSolution(f"it and the reference differ in shape: {mismatch}") from None
        except Declined:
            return self._look_up(model, solution)
        except Undecided as failure:
            raise Undecided(f"the reference could not check its solution: {failure}") from None
        if found:
            return Checked(solution, found.cost if model.has_objective else None)
        if self.problem.defines("verify"):
            raise Undecided("`verify` takes its solution, but the reference gives that no cost")
        raise InvalidSolution("the reference refuses it")

    def _look_up(self, model: PinnableModel, solution: Any) -> Checked:
        """Search the reference's own solutions, since this one cannot be pinned into it."""
        every = model.engine.every(model.encoding, self._limits.start())
        for number, facts in enumerate(every):
            if is_same(try_decoding(self.case, facts, model.encoding), solution):
                found = model.solve(self._limits.start(), model.encoding.pins_for(facts))
                return Checked(solution, found.cost if found and model.has_objective else None)
            if number == _MOST_TO_LIST:
                return Checked(solution, is_verified=False)
        raise InvalidSolution("the reference has no such solution")

    def _compare(self, solution: Any) -> Checked:
        """Hold it against a plain function's. A number or a text has to be equal."""
        if not isinstance(self._reference, ModelSolver):
            return Checked(solution, is_verified=False)
        own = self.problem.read_answer(self.case, self._returned)
        if own.answer == "NO":
            raise InvalidSolution(f"the reference finds none: it returned {self._returned!r}")
        are_alike = isinstance(own.solution, Real) == isinstance(solution, Real)
        if own.solution is not None and not are_alike:
            raise ProblemError(
                f"the answers differ in shape: the reference gives {briefly(own.solution)}, and a "
                f"solver under test {briefly(solution)}. Let both give a value, or both a solution"
            )
        is_equal = is_same(own.solution, solution) or is_close(own.solution, solution)
        if isinstance(own.solution, Real | str) and not is_equal:
            raise InvalidSolution(f"it is {solution!r}, and the reference gives {own.solution!r}")
        return Checked(solution, is_verified=is_equal)


def is_close(one: Any, other: Any) -> bool:
    """Return whether two numbers differ by no more than a solver's rounding errors."""
    if not (isinstance(one, Real) and isinstance(other, Real)):
        return False
    if one % 1 == 0 and other % 1 == 0:
        return one == other
    # A MIP solver's errors do not shrink near a whole number, but small fractions may be meant.
    scale = 1 if one % 1 == 0 or other % 1 == 0 else min(max(abs(float(one)), 1e-3), 1)
    return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-3 * scale)
