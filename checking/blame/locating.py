"""Finding the lines behind a counterexample, in a worker.

A model that has the variables for a solution must have constraints that refuse it, and `cores.py`
names those. The slip may be in what feeds them, which `dataflow.py` follows and `experiments.py`
tries. The suspect has been found wrong already, so whatever fails here only shortens the report.
"""

import ast
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from tempter.checking.blame.cores import Core, WatchedModel, find_core
from tempter.checking.blame.experiments import (
    FOR_EXPERIMENTS,
    FOR_ONE_RUN,
    ORDINARY_CASES,
    Experiments,
    find_carriers,
)
from tempter.checking.blame.loosening import BrokenRule, find_weak_lines
from tempter.checking.pinning import Translation, try_decoding
from tempter.checking.problem import Candidate
from tempter.checking.search.answers import Probe
from tempter.checking.search.conditions import Location
from tempter.checking.search.counterexample import Blame, Cause, Counterexample, Fault
from tempter.checking.search.runner import Runner, Steps
from tempter.checking.search.tester import Tester
from tempter.checking.search.verifier import Verifier
from tempter.models.encoding import Pins
from tempter.models.variables import VariableEncoding
from tempter.puzzles.errors import InputError, InvalidSolution
from tempter.solvers.engines import OBJECTIVE
from tempter.solvers.interface import Limits, Undecided
from tempter.solvers.model_solver import ModelSolver

_FOR_A_CORE = Limits(20)
_SECONDS_IN_ALL = 60
_SOLUTIONS_TO_TRY = 30
_MOST_OF_A_CAUSE = 3


def locate(
    found: Counterexample,
    first: Candidate,
    others: Sequence[Candidate],
    tester: Tester,
    probe: Probe,
) -> Counterexample:
    """Return it with its lines at fault.

    `first` is the case before it was shrunk. `others` are ordinary cases, if none can be generated.
    """
    if not any(each.home or each.words for each in tester.solvers):
        return found
    task = partial(_locate, found, first, others[:ORDINARY_CASES], probe)
    with suppress(Undecided, InputError):
        return Runner(tester).run(task, _SECONDS_IN_ALL)
    return found


def _locate(
    found: Counterexample,
    first: Candidate,
    others: Sequence[Candidate],
    probe: Probe,
    tester: Tester,
    _: Steps,
) -> Counterexample:
    cause, blame = found, list[Blame]()
    if found.fault is Fault.WRONG_COUNT:  # Counts do not say who is wrong, but the lists do.
        probe = probe._replace(question="solutions")
        cause = next(iter(tester.test(found.candidate, probe, Steps()).found), found)
    for suspect in tester.solvers:
        if suspect.name not in cause.suspects or not (suspect.home or suspect.words):
            continue
        alone = replace(tester, solvers=[suspect], limits=FOR_ONE_RUN, tiny_limits=None, memory={})
        if cause.earlier:
            carriers = find_carriers(cause, alone, probe)[:_MOST_OF_A_CAUSE]
            blame += (Blame(*line, Cause.STATE) for line in carriers)
        else:
            experiments = Experiments(cause, first, others, alone, probe)
            blame += _Localiser(cause, alone, experiments).find_lines()
    return replace(
        found, solution=cause.solution, reference=cause.reference, blame=_distinct(blame)
    )


class _Localiser:
    """Gathers the evidence against one suspect, and ranks its lines."""

    def __init__(self, found: Counterexample, tester: Tester, experiments: Experiments) -> None:
        self._found, self._tester, self._experiments = found, tester, experiments
        self._problem, (self._suspect,) = tester.problem, tester.solvers
        self._flow, self._commonness = experiments.flow, experiments.commonness
        self._answers = experiments.outcome.answers

    def find_lines(self) -> list[Blame]:
        """Return the lines, the likeliest first."""
        found, model = self._found, None
        if any(each.is_model for each in self._answers):
            model = self._watch(found.case)
        if model and (shared := self._find_shared_variable(model)):
            return shared
        if model and found.solution is not None:
            encoding = model.encoding
            translation = self._problem.translate_solution(found.case, found.solution, encoding)
            if not (found.assignment and translation and model.admits(translation.pins)):
                return self._pad(self._explain_refusal(model, translation))
        known, slips = list(found.blame), self._find_slips([])
        weak, broken = self._explain_admission(model)
        mending = {each.location for each in slips}
        both = [each for each in weak if each.location in mending]
        lines = [*known[:1], *both[:1], *slips[:1], *weak[:2], *slips[1:2], *known[1:]]
        return [*self._pad([*lines, *slips[2:_MOST_OF_A_CAUSE]]), *broken]

    def _watch(self, case: object) -> WatchedModel:
        assert isinstance(self._suspect, ModelSolver)
        return WatchedModel(self._suspect, case, _FOR_A_CORE.start())

    def _pad(self, lines: Sequence[Blame]) -> list[Blame]:
        """Return these lines, and after too few of them, what the first depends on most closely."""
        first, lines = [each.location for each in lines[:1]], _distinct(lines)
        users = self._flow.at(each.location for each in lines)
        # A weak constraint is mostly right as it stands, and is not made often enough.
        is_weak = any(each.cause is Cause.WEAK for each in lines)
        heads = [head for each in (users[::-1] if is_weak else users[:1]) for head in each.within]
        kinds = ast.If, ast.While, *[ast.For] * is_weak
        guards = [each for each in heads if isinstance(each.node, kinds)]
        sums = [each for each in self._flow.origins(first) if each.computes]
        sums.sort(key=lambda each: -sum(bool(each.defines & user.uses) for user in users))
        more = [
            *self._find_constants(first)[:1],
            *(Blame(*each.location, Cause.CONDITION) for each in guards[:1]),
            *(Blame(*each.location, Cause.VALUE) for each in sums),
        ]
        return _distinct([*lines, *more])[: max(len(lines), _MOST_OF_A_CAUSE)]

    def _explain_refusal(self, model: WatchedModel, translation: Translation | None) -> list[Blame]:
        """Return the lines that refuse the solution, and those that feed them."""
        if translation and translation.missing:
            return self._explain_missing(model, translation)
        core = self._find_core(model, translation.pins if translation else None)
        lines = _distinct(core.lines)
        first = [*lines[:1], *(each for each in lines[1:2] if each.cause is Cause.CALLER)]
        rest, places = lines[len(first) :], [each.location for each in lines]
        # A constraint that ordinary cases never meet needs no search of the other lines.
        is_special = not all(self._commonness[each.location] for each in first)
        slips = self._find_slips(places[: len(first)] if is_special else places, is_special)
        mending = [each.location for each in slips]
        both = [each for line in mending for each in rest if each.location == line]
        slips = [each for each in slips if each.location not in places][:_MOST_OF_A_CAUSE]
        values = self._find_constants(places[:2], core.constants)
        if not core.has_culprit:  # Several lines refuse it, so the fault is in what they share.
            return [*slips, *values[:1], *first, *both, *values[1:], *rest]
        if places and places[0] in mending:
            return [*first, *both, *slips[:1], *values[:1], *slips[1:], *rest]
        return [*first, *both, *slips[:2], *values[:1], *rest, *values[1:]]

    def _find_core(self, model: WatchedModel, pins: Pins | None) -> Core:
        """Return what refuses the solution or, if it is admitted, what makes it seem no better."""
        if pins is not None and model.admits(pins) is False:
            return find_core(model, pins, self._commonness)
        claimed = self._answers[0].objective
        if pins is not None and claimed is not None:
            objective = [Blame(*line, Cause.OBJECTIVE) for line in model.site_of(OBJECTIVE)[:1]]
            is_worse = self._answers[0].result.solution != self._found.solution
            core = find_core(model, pins, self._commonness, claimed - 1e-6) if is_worse else Core()
            # A cost can nearly always be lowered by widening some domain, so those come last.
            lines = _distinct(sorted(core.lines, key=lambda each: each.cause is Cause.DOMAIN))
            lines = [replace(each, cause=Cause.COST) for each in lines]
            return Core([*lines[:2], *objective, *lines[2:]], True, core.constants)
        pins = None if self._found.fault is Fault.WRONG_OPTIMUM else self._find_refused_pins(model)
        return Core() if pins is None else find_core(model, pins, self._commonness)

    def _find_refused_pins(self, model: WatchedModel) -> Pins | None:
        """Find a solution that turns up once a line is dropped, for facts that we cannot read."""
        case, encoding, engine = self._found.case, model.encoding, model.engine
        verifier = self._verifier()
        for group in reversed(model.groups):
            with suppress(Undecided):
                relaxed = engine.pinned(encoding, {}, set(group.parts))
                for facts in islice(engine.every(relaxed, FOR_ONE_RUN.start()), _SOLUTIONS_TO_TRY):
                    with suppress(InvalidSolution, InputError):
                        verifier.check(try_decoding(case, facts, encoding) or ())
                        if model.admits(pins := encoding.pins_for(facts)) is False:
                            return pins
        return None

    def _explain_missing(self, model: WatchedModel, gap: Translation) -> list[Blame]:
        """Return what leaves the variable out, and the line that makes the others."""
        # On a tiny case it may make no variable at all.
        answered = (each.candidate.case for each in self._experiments.others if not each.found)
        others = map(self._watch, answered)
        model = next((each for each in chain([model], others) if each.encoding.meanings), model)
        sites = model.track(list(model.encoding.meanings)[:1]).sites
        makers = [each[0][0] for each in sites if each]
        slips = self._experiments.find_slips(makers)[:_MOST_OF_A_CAUSE]
        # Another change may only swap one variable for another, but a longer loop adds some.
        slips.sort(
            key=lambda line: not any(isinstance(s.node, ast.For) for s in self._flow.at([line]))
        )
        # If no condition keeps it out, the loops around its making never come to it.
        heads = [head for each in self._flow.at(makers) for head in each.within]
        loops = [] if slips else [each.location for each in heads if isinstance(each.node, ast.For)]
        values = [each.location for each in self._find_constants(makers)]
        name = min(map(str, gap.missing))
        lines = [*slips[:2], *loops[:1], *values[:1], *slips[2:], *makers, *loops[1:]]
        return [Blame(*line, Cause.MISSING_VARIABLE, name) for line in lines]

    def _find_shared_variable(self, model: WatchedModel) -> list[Blame]:
        """Return where two facts were given one literal, unless one is the other reversed."""
        encoding, owners = model.encoding, dict[Hashable, Hashable]()
        if not model.engine.has_literals or isinstance(encoding, VariableEncoding):
            return []
        for fact, literal in encoding.meanings.items():
            other = owners.setdefault(literal, fact)
            if other != fact and not (isinstance(fact, tuple) and other == fact[::-1]):
                tracker = model.track([literal])
                sites = [*tracker.returns[:1], *tracker.sites[0][:2]]
                return [
                    Blame(*site[0], Cause.SHARED_VARIABLE, f"{other} and {fact}")
                    for site in sites
                    if site
                ]
        return []

    def _explain_admission(self, model: WatchedModel | None) -> tuple[list[Blame], list[Blame]]:
        """Return the model's lines that let a non-solution in, and the reference's that do not."""
        wrong, case, verifier = self._found.assignment, self._found.case, self._verifier()
        if not (wrong and wrong.rule):
            return [], []
        solver, reference = self._tester.references[0], None
        if isinstance(solver, ModelSolver) and verifier.model:
            reference = WatchedModel(solver, case, _FOR_A_CORE.start())
        rule = BrokenRule(wrong, verifier, reference)
        broken = [Blame(*line, Cause.REFERENCE) for line in rule.lines[:2]]
        # A plain function says only that its answer is another, and not which rule is broken.
        knows_rule = reference or self._problem.defines("verify")
        if not (model and wrong.true_facts and knows_rule):
            return [], broken
        deadline = FOR_EXPERIMENTS.start()
        return find_weak_lines(model, wrong.true_facts, rule.is_broken_by, deadline), broken

    def _verifier(self) -> Verifier:
        reference = next(iter(self._tester.references), None)
        return Verifier(self._problem, self._found.case, reference, FOR_ONE_RUN)

    def _find_constants(
        self, lines: Sequence[Location], known: Sequence[Location] = ()
    ) -> list[Blame]:
        constants = (each.location for each in self._flow.origins(lines) if each.is_constant)
        return [Blame(*line, Cause.VALUE) for line in islice(chain(known, constants), 2)]

    def _find_slips(self, near: Sequence[Location], only_near: bool = False) -> list[Blame]:
        return [Blame(*line, Cause.SLIP) for line in self._experiments.find_slips(near, only_near)]


def _distinct(blame: Iterable[Blame]) -> list[Blame]:
    """Return the first for each line."""
    first: dict[Location, Blame] = {}
    for each in blame:
        first.setdefault(each.location, each)
    return list(first.values())
