"""From the first case on which a solver fails to the smallest, and to a way to see it again."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from tempter.checking.problem import Candidate, ProblemError
from tempter.checking.search.answers import Probe
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.runner import Runner, Steps
from tempter.checking.search.shrink import shrink_sequence
from tempter.checking.search.tester import Outcome, Tester
from tempter.solvers.base import Ability, AnySolver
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
            varied = max(self.probe.varied, _VARIED_FOR_A_NON_SOLUTION)
            self.probe = self.probe._replace(varied=varied)
        *earlier, _ = shrink_sequence(
            cases, self._smaller, self._fails, self._is_over, self._passing, self._key
        )
        message = self.best.message
        if earlier:
            after = "an earlier case" if len(earlier) == 1 else f"{len(earlier)} earlier cases"
            message += f". It fails only after {after}, so it keeps state"
        return replace(self.best, message=message, earlier=earlier, first_found=first.case)

    def confirm(self, found: Counterexample, probe: Probe) -> Counterexample | None:
        """Return it as a run on its listed cases shows it, or None if that clears a loss.

        Such a run has no hint, so it may have to list all the solutions to see what a pin showed.
        """
        if not (self._problem.is_built_in and found.repeats_alone):
            return found
        is_loss = found.fault is Fault.LOSS
        lists = Probe(question="solutions", up_to_symmetry=is_loss or probe.up_to_symmetry)
        as_found = Probe(question=found.question, up_to_symmetry=found.up_to_symmetry)
        listers = [each for each in self.tester.references if each.abilities & Ability.LIST][:1]
        finder = self._solvers.get(found.reference or "")
        finders = [finder] if finder and finder.name not in found.suspects else listers
        replays = [(lists, listers)] if is_loss else [(as_found, finders), (lists, listers)]
        for each, references in replays:
            outcome = self._replay(found, references, each)
            if any(_is_alike(again, found) for again in outcome.found):
                solvers = [*found.suspects, *(reference.name for reference in references)]
                question, up_to_symmetry = each.question, each.up_to_symmetry
                return replace(
                    found, question=question, up_to_symmetry=up_to_symmetry, solvers=solvers
                )
            if is_loss and outcome.verdict != "unknown":
                return None
        return replace(found, repeats_alone=False)

    def _replay(
        self, found: Counterexample, references: Sequence[AnySolver], probe: Probe
    ) -> Outcome:
        """Test the suspects on its cases as if those came from a file."""
        tester = replace(
            self.tester,
            solvers=[self._solvers[name] for name in found.suspects],
            references=references,
            limits=Limits(min(self._original.limits.start().remaining, _SECONDS_FOR_A_REPLAY)),
            tiny_limits=None,
            is_searching=False,
        )
        batch = partial(_test_in_turn, list(map(Candidate, found.cases)), probe)
        return Runner(tester, self._runner.here).run(batch)[-1]

    def _narrow(self, names: Sequence[str | None]) -> Tester:
        """Return a tester of just these solvers. The one that contradicted them is asked first."""
        tester, references = self._original, self._original.references
        if tester.problem.is_built_in:
            others = [self.best.reference, *(each.name for each in tester.find_all_references())]
            usable = (name for name in dict.fromkeys(others) if name not in names)
            references = [self._solvers[name] for name in usable if name in self._solvers]
        else:
            names = [name for name in names if name != references[0].name]
        solvers = [self._solvers[name] for name in names if name]
        return replace(tester, solvers=solvers, references=references, is_searching=True)

    def _repeat(self) -> Sequence[Candidate]:
        """Return the case, after the earlier ones if it needs them, or nothing if it passes now."""
        first = self.best
        series = [[first.candidate]]
        if first.earlier:
            series.append([*first.earlier, first.candidate])
        for here, cases in product((False, True) if self._may_stay_here else (False,), series):
            try:
                batch = partial(_test_in_turn, cases, self.probe)
                outcome = Runner(self.tester, here).run(batch)[-1]
            except (ProblemError, Undecided):
                if here or not self._may_stay_here:
                    raise
                continue  # Code that cannot go to a worker may yet run here.
            if self._take(outcome, is_first=True):
                self._prepare(outcome, here)
                return cases
        return ()

    def _prepare(self, outcome: Outcome, here: bool) -> None:
        """Keep just the suspects, and give a try little more time than the failure took."""
        tester = self._narrow(self.best.suspects)
        answers = filter(None, [*outcome.answers, outcome.reference])
        slowest = max(each.result.seconds for each in answers)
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
        or_loss = self.best.fault is Fault.LOSS
        return len(self._run(partial(_test_until_failure, cases, self.probe, or_loss))) - 1

    def _run(self, batch: "partial[list[Outcome]]") -> list[Outcome]:
        outcomes = self._runner.run(batch)
        self._effort += sum(1000 + each.effort for each in outcomes)
        return outcomes

    def _smaller(self, candidate: Candidate) -> Iterator[Candidate]:
        hint = self._hints.get(self._problem.digest_case(candidate.case))
        hinted = candidate if hint is None else replace(candidate, hint=hint)
        return self._problem.shrink_candidate(hinted)

    def _key(self, candidate: Candidate) -> Hashable:
        return self._problem.digest_case(candidate.case), candidate.hint is None

    def _is_over(self) -> bool:
        return self._effort > _MOST_EFFORT or self._deadline.remaining < 0


def _is_alike(one: Counterexample, other: Counterexample) -> bool:
    """Return whether they share a suspect, and both are crashes or neither is."""
    return one.is_crash == other.is_crash and not set(one.suspects).isdisjoint(other.suspects)


def _test_in_turn(
    cases: Sequence[Candidate], probe: Probe, tester: Tester, steps: Steps
) -> list[Outcome]:
    return [tester.test(each, probe, steps) for each in cases]


def _test_until_failure(
    cases: Sequence[Candidate], probe: Probe, or_loss: bool, tester: Tester, steps: Steps
) -> list[Outcome]:
    """Test them up to one that fails, or is so slow that the caller should look at its limits."""
    outcomes = []
    for each in cases:
        outcomes.append(outcome := tester.test(each, probe, steps))
        if outcome.found or (or_loss and outcome.loss) or outcome.effort > _MOST_EFFORT / 20:
            break
    return outcomes
