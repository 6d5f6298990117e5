"""From the first case on which a solver fails to the smallest, and to a way to see it again."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tempter.checking.problem import Candidate, ProblemError
from tempter.checking.search.answers import Probe
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.runner import Runner, Steps
from tempter.checking.search.shrink import shrink_sequence
from tempter.checking.search.tester import Outcome, Tester
from tempter.solvers.base import Ability
from tempter.solvers.interface import Deadline, Limits, Undecided

_MOST_EFFORT = 10 * 10**6
_LEAST_SECONDS_FOR_A_CASE = 1.0
_SECONDS_FOR_A_REPLAY = 3.0
_VARIED_FOR_A_NON_SOLUTION = 8


class Reducer:
    """Shrinks one counterexample. Each try meets the user's code afresh, as its replay will."""

    def __init__(
        self, tester: Tester, probe: Probe, found: Counterexample, deadline: Deadline, here: bool
    ) -> None:
        self.best = found
        self.probe = probe._replace(solves=True)
        self._problem, self._deadline, self._effort = tester.problem, deadline, 0
        self._solvers = {
            each.name: each for each in (*tester.find_all_references(), *tester.solvers)
        }
        self._hints: dict[int, object] = {}
        self._original, self._may_stay_here = tester, here
        # At first whoever contradicted the suspects is tested too, since a bare YES may be right.
        involved = [*found.suspects, *[found.reference] * (found.fault is Fault.WRONG_YES)]
        self.tester = self._narrow([name for name in involved if name in self._solvers])
        self._runner = Runner(self.tester, here=True)

    def run(self) -> Counterexample:
        """Return the smallest that fails in the same way, or the first if it does not repeat."""
        first = self.best
        if not (cases := self._repeat()):
            message = f"{first.message} (it did not happen a second time)"
            return replace(
                first, message=message, earlier=(), first_found=first.case, repeats_alone=False
            )
        if self.best.fault is Fault.INVALID_SOLUTION and self.probe.pins:
            self.probe = self.probe._replace(
                varied=max(self.probe.varied, _VARIED_FOR_A_NON_SOLUTION)
            )
        *earlier, _ = shrink_sequence(
            cases, self._smaller, self._fails, self._is_over, self._passing, self._key
        )
        found = replace(self.best, earlier=earlier, first_found=first.case)
        if earlier:
            after = "an earlier case" if len(earlier) == 1 else f"{len(earlier)} earlier cases"
            found = replace(
                found, message=f"{found.message}. It fails only after {after}, so it keeps state"
            )
        return found

    def confirm(self, found: Counterexample, probe: Probe) -> Counterexample | None:
        """Return it as a run on its listed cases shows it, or None if that clears a loss.

        Such a run has no hint, so it may have to list all the solutions to see what a pin showed.
        """
        if not (self._problem.is_built_in and found.repeats_alone):
            return found
        limits = Limits(min(self._original.limits.start().remaining, _SECONDS_FOR_A_REPLAY))
        listers = [each for each in self.tester.references if each.abilities & Ability.LIST]
        is_loss, cases = found.fault is Fault.LOSS, [Candidate(case) for case in found.cases]
        lists = Probe(question="solutions", up_to_symmetry=is_loss or probe.up_to_symmetry)
        for each in (
            [lists]
            if is_loss
            else [Probe(question=found.question, up_to_symmetry=found.up_to_symmetry), lists]
        ):
            finder = self._solvers.get(found.reference or "")
            is_enough = finder and each is not lists and finder.name not in found.suspects
            references = [finder] if finder and is_enough else listers[:1]
            solvers = [self._solvers[name] for name in found.suspects]
            tester = replace(
                self.tester,
                solvers=solvers,
                references=references,
                limits=limits,
                tiny_limits=None,
                is_searching=False,
            )
            outcome = Runner(tester, self._runner.here).run(partial(_test_in_turn, cases, each))[-1]
            for again in outcome.found:
                if again.is_crash == found.is_crash and not set(again.suspects).isdisjoint(
                    found.suspects
                ):
                    replay = [each.name for each in (*solvers, *tester.references)]
                    return replace(
                        found,
                        question=each.question,
                        up_to_symmetry=each.up_to_symmetry,
                        solvers=replay,
                    )
            if is_loss and outcome.verdict != "unknown":
                return None
        return replace(found, repeats_alone=False)

    def _narrow(self, names: Sequence[str | None]) -> Tester:
        """Return a tester of just these solvers. The one that contradicted them is asked first."""
        tester, others = self._original, [self.best.reference]
        others += (each.name for each in tester.find_all_references())
        references = [
            self._solvers[name]
            for name in dict.fromkeys(others)
            if name in self._solvers and name not in names
        ]
        if not tester.problem.is_built_in:
            names, references = (
                [name for name in names if name != tester.references[0].name],
                list(tester.references),
            )
        solvers = [self._solvers[name] for name in names if name]
        return replace(tester, solvers=solvers, references=references, is_searching=True)

    def _repeat(self) -> Sequence[Candidate]:
        """Return the case, after the earlier ones if it needs them, or nothing if it passes now."""
        first = self.best
        for here in (False, True) if self._may_stay_here else (False,):
            for cases in [[first.candidate], [*first.earlier, first.candidate]][
                : 1 + bool(first.earlier)
            ]:
                with suppress(*[ProblemError, Undecided] * (self._may_stay_here and not here)):
                    outcome = Runner(self.tester, here).run(
                        partial(_test_in_turn, cases, self.probe)
                    )[-1]
                    if self._take(outcome, is_first=True):
                        self._prepare(outcome, here)
                        return cases
        return ()

    def _prepare(self, outcome: Outcome, here: bool) -> None:
        """Keep just the suspects, and give a try little more time than the failure took."""
        tester = self._narrow(self.best.suspects)
        slowest = max(
            each.result.seconds for each in (*outcome.answers, *filter(None, [outcome.reference]))
        )
        seconds = min(max(4 * slowest, _LEAST_SECONDS_FOR_A_CASE), tester.limits.start().remaining)
        self.tester = replace(tester, limits=replace(tester.limits, seconds=seconds))
        self._runner = Runner(self.tester, here)

    def _take(self, outcome: Outcome, is_first: bool = False) -> bool:
        """Return whether it fails as the best so far does, or worse. If so, it is now the best."""
        best = self.best
        for each in filter(None, [*outcome.found, outcome.loss]):
            is_like = not set(each.suspects).isdisjoint(best.suspects)
            if is_first and each.fault is not Fault.LOSS:
                is_like = each.is_crash == best.is_crash and (
                    is_like or best.fault is Fault.WRONG_YES
                )
            elif best.fault is not Fault.LOSS:
                is_like &= each.fault is best.fault
            if is_like:
                self.best = each
                offered = each.assignment.offered if each.assignment else None
                hint = each.solution if offered is None else offered
                self._hints[self._problem.digest_case(each.case)] = hint
                return True
        return False

    def _fails(self, cases: Sequence[Candidate]) -> bool:
        return self._take(self._run(partial(_test_in_turn, cases, self.probe))[-1])

    def _passing(self, cases: Sequence[Candidate]) -> int:
        """Return how many of these pass, from the first, when one trip to the worker tests them."""
        outcomes = self._run(
            partial(_test_until_failure, cases, self.probe, self.best.fault is Fault.LOSS)
        )
        return len(outcomes) - 1

    def _run(self, batch: "partial[list[Outcome]]") -> list[Outcome]:
        outcomes = self._runner.run(batch)
        self._effort += sum(1000 + each.effort for each in outcomes)
        return outcomes

    def _smaller(self, candidate: Candidate) -> Iterator[Candidate]:
        hint = self._hints.get(self._problem.digest_case(candidate.case))
        return self._problem.shrink_candidate(
            candidate if hint is None else replace(candidate, hint=hint)
        )

    def _key(self, candidate: Candidate) -> Hashable:
        return self._problem.digest_case(candidate.case), candidate.hint is None

    def _is_over(self) -> bool:
        return self._effort > _MOST_EFFORT or self._deadline.remaining < 0


def _test_in_turn(
    cases: Sequence[Candidate], probe: Probe, tester: Tester, steps: Steps
) -> list[Outcome]:
    return [tester.test(each, probe, steps) for each in cases]


def _test_until_failure(
    cases: Sequence[Candidate], probe: Probe, or_loss: bool, tester: Tester, steps: Steps
) -> list[Outcome]:
    """Stop at a slow case too, so that the caller can look at its limits."""
    outcomes = []
    for each in cases:
        outcomes.append(outcome := tester.test(each, probe, steps))
        if outcome.found or (or_loss and outcome.loss) or outcome.effort > _MOST_EFFORT / 20:
            break
    return outcomes
