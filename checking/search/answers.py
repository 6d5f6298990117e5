"""Asking one solver about one case, in this process, with every solution verified."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from numbers import Real
from random import Random
from traceback import walk_tb
from typing import Any, NamedTuple, TypeVar

from tempter.checking.pinning import PinnableModel, count_effort
from tempter.checking.problem import Candidate, ProblemError
from tempter.checking.search.counterexample import Assignment, Blame, Cause, Question
from tempter.checking.search.tracing import Trace, Tracer, hooked, limited
from tempter.checking.search.verifier import Checked, Verifier, is_close
from tempter.models.encoding import Encoding, Facts
from tempter.models.variables import VariableEncoding, freeze
from tempter.puzzles.errors import InputError, InvalidSolution
from tempter.solvers import run
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.dependencies import is_users
from tempter.solvers.engines import Engine, Optimum, Statistics
from tempter.solvers.interface import (
    AnyResult,
    Deadline,
    Declined,
    Limits,
    OutOfTime,
    Result,
    Status,
    Undecided,
    as_undecided,
)
from tempter.solvers.model_solver import ModelSolver

T = TypeVar("T")

EFFORT = 2000
"""The conflicts that a search allows for one solve, and that any run allows for a pinned one."""
_LINES_IN_A_CONFLICT = 150
_MOST_SOLUTIONS = 20_000
_MOST_FRAMES = 3
_CLAIMS = {Status.FEASIBLE: True, Status.INFEASIBLE: False}


class Probe(NamedTuple):
    """How hard to look at a solver on one case."""

    solves: bool = True
    """Whether to solve a model freely even though it admits a known solution."""
    pins: int = 0
    """How many known solutions to pin into a model."""
    varied: int = 0
    """How many times to ask a model for another solution, or for a near miss."""
    traces: bool = False
    question: Question = "answers"
    up_to_symmetry: bool = False


@dataclass
class Answer:
    """What one solver holds about one case, and what was seen on the way."""

    result: AnyResult
    claim: bool | int | frozenset[Any] | None = None
    """What must be equal between solvers. None, from one that has no answer, equals nothing."""
    solutions: list[Any] = field(default_factory=list)
    """All the verified ones that it gave."""
    cost: float | None = None
    """What its solution really costs."""
    objective: float | None = None
    """What its model says that it costs."""
    sign: int = 1
    """By this a cost is multiplied to show it: -1 if its model maximises."""
    is_proved: bool = True
    is_verified: bool = True
    is_model: bool = False
    has_unchecked_objective: bool = False
    admits: bool | None = None
    """Whether its model took the known solutions, if any could be pinned."""
    refused: Any = None
    assignment: Assignment | None = None
    blame: Sequence[Blame] = ()
    trace: Trace = field(default_factory=Trace)
    effort: int = 0


class Attempt:
    """One run of one solver. `known` are solutions to pin into it, and `near_miss` is none."""

    def __init__(
        self,
        solver: AnySolver,
        candidate: Candidate,
        verifier: Verifier,
        limits: Limits,
        probe: Probe,
        known: Sequence[Any] = (),
        near_miss: Any = None,
        is_reference: bool = False,
    ) -> None:
        self._solver, self._candidate, self._verifier = solver, candidate, verifier
        self._limits, self._probe, self._is_reference = limits, probe, is_reference
        self._known, self._near_miss = known, near_miss
        self._problem, self._case = verifier.problem, candidate.case
        self._deadline = limits.start()
        most_lines = limits.effort * _LINES_IN_A_CONFLICT
        self.tracer = Tracer(solver.home, most_lines) if solver.home and probe.traces else None
        self._answer = Answer(Result(self._case, Status.UNKNOWN))
        self._model: PinnableModel | None = None
        self._offer: tuple[Any, Facts] | None = None
        """What is being decoded or verified, and the facts behind it."""

    def run(self) -> Answer:
        """Return the answer. Whatever the solver does is in it, and only ProblemError is raised."""
        answer = self._answer
        try:
            if reason := self._call(self._solver.declines, self._copy()):
                raise Declined(reason)
            self._ask()
        except ProblemError:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, InputError) and self._solver.words:  # The case does not fit it.
                raise ProblemError(str(error)) from None
            self._fail(error)
        answer.trace = self.tracer.trace if self.tracer else answer.trace
        if model := self._model:
            answer.effort += model.effort + model.engine.line_cost * answer.trace.length
        else:
            answer.effort += count_effort(answer.result.statistics)
            answer.effort += Engine.line_cost * answer.trace.length
        return answer

    def _ask(self) -> None:
        solver, question = self._solver, self._probe.question
        can_count = Ability.COUNT in solver.abilities and not self._probe.up_to_symmetry
        if question == "counts" and can_count:
            self._settle(self._call(solver.count, self._copy(), self._limits, lambda share: None))
            return
        if question != "answers" and Ability.LIST not in solver.abilities:
            raise solver.inability(Ability.LIST)
        returned = self._build(solver) if isinstance(solver, ModelSolver) else None
        if question != "answers":
            self._compare_lists()
        elif self._needs_a_list():
            self._take_from_list()
        elif self._model:
            self._ask_model(self._model)
        elif isinstance(solver, ModelSolver):
            self._take_result(self._problem.read_answer(self._case, returned))
        else:
            self._take_result(self._call(solver.solve, self._copy(), self._limits))

    def _build(self, solver: ModelSolver) -> object:
        returned = self._call(solver.call, self._copy())
        if isinstance(returned, Encoding):
            if returned.cuts:
                returned = replace(returned, cuts=partial(self._call, returned.cuts))
            translate = partial(self._problem.translate_solution, self._case, model=returned)
            self._model = PinnableModel(returned, solver.engine_of(returned), translate)
            self._answer.is_model = True
            if not self._is_reference:
                self._verifier.require_same_shape(solver.name, returned)
        return returned

    def _take_result(self, result: AnyResult) -> None:
        result = self._complete(result)
        if result.status is Status.FEASIBLE and result.solution is not None:
            self._answer.result = result
            self._keep(self._check(result.solution))
        elif result.is_bare_claim and Ability.CLAIM not in self._solver.abilities:
            raise InvalidSolution("it said YES and gave none")
        elif result.is_bare_claim and self._verifier.optimises:
            raise Undecided("it said YES with no solution, which shows nothing of the optimum")
        else:
            self._answer.result = result
        self._answer.claim = _CLAIMS.get(result.status)

    def _ask_model(self, model: PinnableModel) -> None:
        """Pin the known solutions, solve if they leave a doubt, and then look for non-solutions."""
        answer, stats = self._answer, Statistics()
        built = self._deadline.elapsed
        found, began = self._pin_known(model), built
        if self._probe.solves or not found or model.has_objective:
            began = self._deadline.elapsed
            try:
                found = model.solve(self._limits.start(), stats=stats)
            except Undecided as failure:
                if not found or failure.status is not Status.UNKNOWN:
                    answer.result = replace(answer.result, build_seconds=built, statistics=stats)
                    raise
        status = Status.FEASIBLE if found else Status.INFEASIBLE
        solving = self._deadline.elapsed - began
        result = Result(self._case, status, build_seconds=built, solve_seconds=solving)
        answer.result = self._complete(replace(result, statistics=stats))
        answer.claim = _CLAIMS.get(answer.result.status)
        if not (found and answer.claim):
            return
        if model.has_objective:
            _, answer.objective, answer.is_proved, answer.sign = found
        if not answer.is_proved:  # Its solution still stands, and may refute another's optimum.
            reason = "it did not prove its best solution optimal within the limits"
            answer.result = replace(answer.result, status=Status.UNKNOWN, reason=reason)
        self._keep(self._decode(model, found.facts))
        is_judged = answer.cost is not None or isinstance(answer.result.solution, Real)
        answer.has_unchecked_objective = model.has_objective and not is_judged
        if answer.refused is not None and not self._is_read_rightly(model, found.facts):
            answer.admits = answer.refused = None
        for other in self._others(model, found) if answer.is_proved else ():
            # A worse solution than its best is none that the model would ever give.
            if other.cost < found.cost or is_close(other.cost, found.cost):
                with suppress(Undecided):
                    self._keep(self._decode(model, other.facts))

    def _pin_known(self, model: PinnableModel) -> Optimum | None:
        """Return a known solution as the model has it, and note one that no symmetry saves."""
        answer, found = self._answer, None
        for solution in self._known:
            with suppress(Undecided):
                if not (own := self._verifier.complete(model, solution, self._briefly())):
                    answer.admits, answer.refused = False, solution
                    return None
                answer.admits, found = True, own
        return found

    def _is_read_rightly(self, model: PinnableModel, facts: Facts) -> bool:
        """Return whether the pins for the model's own solution are just the facts that it gave."""
        translation = model.translate(self._answer.result.solution)
        own = model.encoding.pins_for(facts)
        if not translation or translation.missing:
            return False
        return all(own[key] == value for key, value in translation.pins.items())

    def _others(self, model: PinnableModel, found: Optimum) -> Iterable[Optimum]:
        if self._near_miss is not None:
            with suppress(Undecided):
                if translation := model.translate(self._near_miss):
                    # Whatever else it takes to fit the near miss in is left for the model to find.
                    pins = {k: v for k, v in translation.pins.items() if v is not False}
                    yield from filter(None, [model.solve(self._briefly(), pins)])
        if self._probe.varied:
            rng = Random(self._problem.digest_case(self._case))
            yield from model.vary(rng, found.facts, self._probe.varied, self._briefly())

    def _needs_a_list(self) -> bool:
        """Return whether this is a reference that must list, to find the best or give several."""
        if not self._is_reference or self._problem.is_built_in:
            return False
        if self._model:
            return self._problem.defines("cost") and not self._model.has_objective
        return not isinstance(self._solver, ModelSolver) and Ability.LIST in self._solver.abilities

    def _take_from_list(self) -> None:
        has_cost = self._problem.defines("cost")
        most = None if has_cost else 20 * self._probe.varied + 1
        found = sorted(self._list(most, some_will_do=not has_cost), key=lambda each: each.cost or 0)
        best = found[0].solution if found else None
        self._answer.result = self._complete(Result.of(self._case, best))
        self._answer.claim = _CLAIMS.get(self._answer.result.status)
        self._answer.cost = found[0].cost if found else None
        rng = Random(self._problem.digest_case(self._case))
        self._answer.solutions = [each.solution for each in rng.sample(found, len(found))]

    def _compare_lists(self) -> None:
        listed = [each.solution for each in self._list(_MOST_SOLUTIONS + 1)]
        if len(listed) > _MOST_SOLUTIONS:
            raise Undecided(f"there are more than {_MOST_SOLUTIONS:,} solutions to compare")
        if len(set(map(freeze, listed))) < len(listed) and not self._is_by_values():
            raise InvalidSolution("it listed one twice")
        if self._probe.up_to_symmetry:
            classes = list(map(self._verifier.images, listed))
            if None in classes:
                raise Undecided("a solution has too many symmetric copies to compare")
            listed = [images[0] for images in classes if images]
        self._answer.solutions, distinct = listed, frozenset(map(freeze, listed))
        self._settle(len(distinct) if self._probe.question == "counts" else distinct)

    def _is_by_values(self) -> bool:
        """Return whether it gives values, of which several, such as labels, may be one solution."""
        return bool(self._model and isinstance(self._model.encoding, VariableEncoding))

    def _list(self, most: int | None, some_will_do: bool = False) -> list[Checked]:
        if model := self._model:
            every = islice(model.engine.every(model.encoding, self._deadline), most)
            found = [self._decode(model, facts) for facts in every]
            model.effort += model.engine.overhead + 200 * len(found)
        elif isinstance(self._solver, ModelSolver):
            raise Declined("it returns an answer, and only a model can be listed or counted")
        else:
            listed: list[Any] = []
            offers = self._call(self._solver.solutions, self._copy(), self._limits)
            try:
                self._call(listed.extend, islice(offers, most))
            except Undecided:
                if not (listed and some_will_do):
                    raise
            found = list(map(self._check, listed))
        return found

    def _settle(self, claim: int | frozenset[Any]) -> None:
        status = Status.FEASIBLE if claim else Status.INFEASIBLE
        self._answer.result = self._complete(Result(self._case, status))
        self._answer.claim = None if self._answer.result.answer == "UNKNOWN" else claim

    def _decode(self, model: PinnableModel, facts: Facts) -> Checked:
        self._offer = None, facts
        offered = self._call(model.encoding.decode, self._copy(), facts)
        if offered is None:
            raise InvalidSolution("the model has a solution, but its decoder returned None")
        if self._is_by_values() and self._problem.is_built_in:
            offered = self._problem.read_answer(self._case, offered).solution
        return self._check(offered, facts)

    def _check(self, offered: Any, facts: Facts = ()) -> Checked:
        self._offer = offered, facts
        checked = self._verifier.check(offered, self._is_reference)
        self._offer = None
        return checked

    def _keep(self, checked: Checked) -> None:
        """Take a solution that it may give as its answer. The costliest one stands for them all."""
        answer = self._answer
        cost = answer.objective if self._is_reference and checked.cost is None else checked.cost
        answer.is_verified &= checked.is_verified
        if not answer.solutions or (cost or 0) > (answer.cost or 0):
            answer.result, answer.cost = replace(answer.result, solution=checked.solution), cost
        answer.solutions.append(checked.solution)

    def _fail(self, error: BaseException) -> None:
        answer, failure = self._answer, as_undecided(error)
        is_large = self._candidate.size > max(self._problem.usual_sizes)
        if isinstance(error, RecursionError) and is_large:
            failure = Undecided("it reached Python's limit on recursion")
        result = replace(
            answer.result,
            status=failure.status,
            solution=None,
            reason=str(failure),
            cause=failure.with_traceback(None),
            solver=self._solver.name,
        )
        answer.result = replace(result, solve_seconds=self._deadline.elapsed - result.build_seconds)
        answer.claim, answer.solutions = None, []
        if isinstance(failure, OutOfTime):
            answer.effort = int(self._deadline.elapsed * 10**6)
        if failure.status is not Status.ERROR:
            return
        if self._offer:
            answer.assignment = self._describe_offer(*self._offer, error)
        if not isinstance(error, InvalidSolution):
            answer.blame = _blame_traceback(error, self._solver.home)

    def _describe_offer(self, offered: Any, facts: Facts, error: BaseException) -> Assignment:
        problem, model = self._problem, self._model.encoding if self._model else None
        figure = problem.draw_offer(self._case, offered, facts, model, error)
        parts = facts or (offered if isinstance(offered, Iterable) else [offered])
        rule = str(error) if isinstance(error, InvalidSolution) else ""
        near_miss = None if offered is None else problem.read_near_miss(self._case, offered)
        return Assignment(self._solver.name, rule, list(map(str, parts)), figure, near_miss, facts)

    def _complete(self, result: AnyResult) -> AnyResult:
        return run.complete(result, self._solver, self._case, self._limits, self._deadline.elapsed)

    def _briefly(self) -> Deadline:
        return Deadline(max(self._deadline.remaining, 0), EFFORT)

    def _copy(self) -> Any:
        """Return the case for the user's code, which may change it."""
        return self._case if self._problem.is_built_in else deepcopy(self._case)

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call the solver's own code. A user's is traced, and is stopped at its limits."""
        if not self._solver.home:
            return function(*arguments)
        tracing = hooked(self.tracer.hook) if self.tracer else nullcontext()
        with limited(self._limits.start()), tracing:
            return function(*arguments)


def _blame_traceback(error: BaseException, home: str) -> list[Blame]:
    """Return the user's own lines in its traceback, the innermost first."""
    frames = reversed(list(walk_tb(error.__traceback__)))
    own = ((frame.f_code.co_filename, line) for frame, line in frames if is_users(frame, home))
    lines = (Blame(*each, Cause.EXCEPTION, type(error).__name__) for each in dict.fromkeys(own))
    return [each for each in lines if each.source][:_MOST_FRAMES]
