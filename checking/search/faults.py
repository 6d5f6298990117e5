"""Finding who is wrong, from what the solvers answered. One verified solution outweighs any NO."""

from collections.abc import Iterator, Sequence
from numbers import Real

from tempter.checking.problem import Candidate, Problem, ProblemError
from tempter.checking.search.answers import Answer
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.verifier import is_close
from tempter.models.variables import freeze
from tempter.solvers.interface import GaveInvalid, Status


def find_faults(
    problem: Problem, candidate: Candidate, answers: Sequence[Answer], trusted: Answer | None
) -> Iterator[Counterexample]:
    """Yield each crash or invalid solution, and then any conflict between the answers."""
    every = [*answers, trusted] if trusted else answers
    given = [each for each in every if each.claim is not None]
    for each in every:
        if each.result.status is Status.ERROR:
            yield _failure(candidate, each, given)
    conflict = None
    if len({each.claim for each in given}) > 1:
        match given[0].claim:
            case bool():
                is_vouched = bool(trusted and trusted.claim and not problem.is_built_in)
                conflict = _conflicting_answers(candidate, given, is_vouched)
            case int():
                conflict = _conflicting_counts(candidate, given)
            case _:
                conflict = _conflicting_lists(candidate, given)
    elif any(each.cost is not None for each in given):
        conflict = _conflicting_optima(
            candidate, given, compares_values=not problem.defines("cost")
        )
    is_the_references = conflict and trusted and trusted.result.solver in conflict.suspects
    if conflict and is_the_references and not problem.is_built_in and conflict.solution is not None:
        case = problem.describe_cases([candidate.case]).strip()
        raise ProblemError(f"the reference is wrong on {case}: {conflict.message}")
    yield from filter(None, [conflict])


def find_loss(
    candidate: Candidate, answers: Sequence[Answer], trusted: Answer | None
) -> Counterexample | None:
    """Return a verified solution that a model refuses, though it rightly says YES."""
    for each in answers:
        if each.refused is not None and each.claim and trusted:
            name = each.result.solver
            message = f"{name} refuses a verified solution, and no symmetry explains that"
            return Counterexample(
                candidate, (name,), message, Fault.LOSS, each.refused, trusted.result.solver
            )
    return None


def _failure(candidate: Candidate, answer: Answer, given: Sequence[Answer]) -> Counterexample:
    result, expected = answer.result, given[-1].result.solution if given else None
    is_invalid = isinstance(result.cause, GaveInvalid)
    return Counterexample(
        candidate,
        (result.solver,),
        f"{result.solver}: {result.reason}",
        Fault.INVALID_SOLUTION if is_invalid else Fault.CRASH,
        # A number is the one right answer, so the model may be at fault for refusing it.
        solution=expected if is_invalid and isinstance(expected, Real) else None,
        reference=given[-1].result.solver if given else None,
        assignment=answer.assignment,
        blame=answer.blame,
        is_unsolvable=bool(given) and not any(each.claim for each in given),
    )


def _conflicting_answers(
    candidate: Candidate, given: Sequence[Answer], is_vouched: bool
) -> Counterexample:
    """Suspect the NOs if there is a solution, or the user's reference vouches for one.

    Any other bare YES outweighs nothing, so it is suspected until a solution turns up.
    """
    yes = _names([each for each in given if each.claim])
    no = _names([each for each in given if not each.claim])
    finder = next((each.result for each in given if each.solutions and each.is_verified), None)
    if finder is None and is_vouched:
        message = f"NO from {', '.join(no)}, but YES from {yes[-1]}"
        return Counterexample(candidate, no, message, Fault.WRONG_NO, None, yes[-1])
    if finder is None:
        message = f"YES from {', '.join(yes)} with nothing to verify, but NO from {', '.join(no)}"
        return Counterexample(
            candidate, yes, message, Fault.WRONG_YES, None, no[-1], is_unsolvable=True
        )
    message = f"NO from {', '.join(no)}, but {finder.solver} found a solution, and it is verified"
    return Counterexample(candidate, no, message, Fault.WRONG_NO, finder.solution, finder.solver)


def _conflicting_optima(
    candidate: Candidate, given: Sequence[Answer], compares_values: bool
) -> Counterexample | None:
    """Suspect an optimum that a solution betters, or to which the reference gives another value."""
    costs = {each.result.solver: each.cost for each in given if each.cost is not None}
    best = min(reversed(given), key=lambda each: costs.get(each.result.solver, float("inf")))
    finder, least = best.result, costs[best.result.solver]
    sign = given[-1].sign if compares_values else 1
    for each in given:
        name, cost = each.result.solver, each.cost
        if cost is None or not each.is_proved:
            continue
        if not is_close(cost, least):
            message = (
                f"{name} gives a solution of value {sign * cost:.10g} as the best, but "
                f"{finder.solver} found one of {sign * least:.10g}, and it is verified"
            )
        elif compares_values and each.objective is not None and not is_close(each.objective, cost):
            message = (
                f"{name} says that the optimum is {each.sign * each.objective:.10g}, but by the "
                f"reference it is {sign * cost:.10g}"
            )
        else:
            continue
        return Counterexample(
            candidate, (name,), message, Fault.WRONG_OPTIMUM, finder.solution, finder.solver
        )
    return None


def _conflicting_lists(candidate: Candidate, given: Sequence[Answer]) -> Counterexample:
    """Suspect whoever lacks a listed solution, since every one is verified."""
    finders = {
        freeze(solution): (solution, each.result.solver)
        for each in given
        for solution in each.solutions
    }
    lacking = {
        each.result.solver: finders.keys() - set(map(freeze, each.solutions)) for each in given
    }
    lacking = {name: lost for name, lost in lacking.items() if lost}
    message = "; ".join(
        f"{name} misses {len(lost):,} of {len(finders):,} verified solutions"
        for name, lost in lacking.items()
    )
    missed, finder = next(finders[key] for key in finders if key in next(iter(lacking.values())))
    return Counterexample(candidate, tuple(lacking), message, Fault.MISSED_SOLUTION, missed, finder)


def _conflicting_counts(candidate: Candidate, given: Sequence[Answer]) -> Counterexample:
    """Suspect all who gave a count, since a count proves nothing."""
    message = ", ".join(f"{each.result.solver} counts {each.claim}" for each in given)
    return Counterexample(candidate, _names(given), message, Fault.WRONG_COUNT)


def _names(answers: Sequence[Answer]) -> tuple[str, ...]:
    return tuple(each.result.solver for each in answers)
