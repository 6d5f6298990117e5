"""From the first case on which solvers differ to the smallest, and to the cause."""

from collections.abc import Iterator
from dataclasses import replace

from tempter.checking.breeding import Candidate
from tempter.checking.crosscheck.blame.diagnosis import diagnosed
from tempter.checking.crosscheck.convening import stranger
from tempter.checking.crosscheck.findings import Disagreement, Fault
from tempter.checking.crosscheck.panel import Panel
from tempter.checking.problems.grid import AnyGridProblem
from tempter.checking.search.shrink import shrink
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.interface import Limits, Status

SHRINKING = Limits(20)
_NEEDS_A_SOLUTION = Fault.WRONG_NO, Fault.MISSED_SOLUTION
_LEAST_SECONDS_FOR_A_CASE = 1.0


def reduced(
    found: Disagreement, panel: Panel, kind: AnyGridProblem, limits: Limits = SHRINKING
) -> Disagreement:
    """The disagreement on the smallest case that we can find, with its lines at fault.

    The panel holds the suspects, and a solver that contradicts them.
    """
    opinions = panel.ask(found.puzzle)
    again = [each for each in panel.disagreements(opinions) if _is_like(each, found)]
    if again:
        slowest = max(opinion.result.seconds for opinion in opinions)
        seconds = min(max(4 * slowest, _LEAST_SECONDS_FOR_A_CASE), panel.limits.start().remaining)
        found, panel = _settled(again[0], panel, kind)
        found = _smallest(found, replace(panel, limits=Limits(seconds)), kind, limits)
    elif all(opinion.result.status is not Status.UNKNOWN for opinion in opinions):
        return replace(found, message=f"{found.message} (it did not happen a second time)")
    return _explained(found, panel, kind)


def _settled(found: Disagreement, panel: Panel, kind: AnyGridProblem) -> tuple[Disagreement, Panel]:
    """A bare YES against a NO does not say who is wrong. A third solver's solution would."""
    if found.fault is Fault.WRONG_YES:
        third = stranger(kind, panel)
        wider = replace(panel, solvers=[*panel.solvers, third], witness=third.name)
        for each in wider.disagreements(wider.ask(found.puzzle)):
            if each.fault is Fault.WRONG_NO:
                return each, wider.only([*each.suspects, each.witness])
    return found, panel


def _is_like(one: Disagreement, other: Disagreement) -> bool:
    return one.crash == other.crash and not set(one.suspects).isdisjoint(other.suspects)


def _smallest(
    found: Disagreement, panel: Panel, kind: AnyGridProblem, limits: Limits
) -> Disagreement:
    seen, tiny = {found.puzzle: found}, kind.every_case(2, 2)
    cheap_first = sorted(panel.solvers, key=lambda solver: solver.name in found.suspects)

    def fails(case: AnyPuzzle) -> bool:
        opinions = {}
        for solver in cheap_first:
            opinions[solver.name] = opinion = panel.opinion(solver, case)
            is_witness = solver.name not in found.suspects
            if is_witness and not opinion.claim and found.fault in _NEEDS_A_SOLUTION:
                return False
        for each in panel.disagreements([opinions[solver.name] for solver in panel.solvers]):
            if each.fault is found.fault and _is_like(each, found):
                seen[case] = each
        return case in seen

    def propose(case: AnyPuzzle) -> Iterator[AnyPuzzle]:
        yield from tiny
        yield from kind.smaller(case)
        if (solution := seen[case].solution) is not None:
            # A rule that refuses a solution mostly objects to one small part of it.
            parts = kind.breeder().excerpts(Candidate(case, solution))
            yield from (each.puzzle for each in parts)

    return seen[shrink(found.puzzle, propose, kind.size, fails, limits.start())]


def _explained(found: Disagreement, panel: Panel, kind: AnyGridProblem) -> Disagreement:
    if found.fault is Fault.WRONG_COUNT:
        # Counts do not say who is wrong, but the lists behind them do.
        listing = replace(panel, question="solutions")
        for each in listing.disagreements(listing.ask(found.puzzle))[:1]:
            why = _explained(each, listing, kind)
            found = replace(found, solution=why.solution, witness=why.witness, blame=why.blame)
        return found
    for suspect in panel.only(found.suspects).solvers:
        found = diagnosed(found, suspect, kind)
    return found
