"""Finding the lines behind a counterexample, in a worker.

A model that has the variables for a solution must have constraints that refuse it, and `cores.py`
names those. The slip may be in what feeds them, which `dataflow.py` follows and `mutation.py`
tries. The suspect has been found wrong already, so whatever fails here only shortens the report.
"""

import ast
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from random import Random
from types import CodeType

from tempter.checking.blame.cores import Core, WatchedModel, find_core
from tempter.checking.blame.dataflow import DataFlow, snapshot_state, users_functions
from tempter.checking.blame.loosening import BrokenRule, find_weak_lines
from tempter.checking.blame.mutation import Score, find_mending_lines
from tempter.checking.pinning import Translation, try_decoding
from tempter.checking.problem import Candidate
from tempter.checking.search.answers import EFFORT, Probe
from tempter.checking.search.conditions import Location
from tempter.checking.search.counterexample import Blame, Cause, Counterexample, Fault
from tempter.checking.search.runner import Runner, Steps
from tempter.checking.search.tester import Outcome, Tester
from tempter.checking.search.tracing import identify
from tempter.checking.search.verifier import Verifier
from tempter.models.encoding import Pins
from tempter.models.variables import VariableEncoding
from tempter.puzzles.errors import InputError, InvalidSolution
from tempter.solvers.engines import OBJECTIVE
from tempter.solvers.interface import Limits, Undecided
from tempter.solvers.model_solver import ModelSolver

_FOR_A_CORE = Limits(20)
_FOR_EXPERIMENTS = Limits(10)
_FOR_ONE_RUN = Limits(2, EFFORT)
_SECONDS_IN_ALL = 60
_ORDINARY_CASES = 12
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
    with suppress(Undecided, InputError):
        return Runner(tester).run(
            partial(_locate, found, first, others[:_ORDINARY_CASES], probe), _SECONDS_IN_ALL
        )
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
        if suspect.name in cause.suspects and (suspect.home or suspect.words):
            blame += _Localiser(
                cause, first, others, replace(tester, solvers=[suspect]), probe
            ).find_lines()
    return replace(
        found, solution=cause.solution, reference=cause.reference, blame=_distinct(blame)
    )


class _Localiser:
    """One suspect, and the case on which it is wrong."""

    def __init__(
        self,
        found: Counterexample,
        first: Candidate,
        others: Sequence[Candidate],
        tester: Tester,
        probe: Probe,
    ) -> None:
        self._others = others
        offered = found.assignment.offered if found.assignment else None
        hint = next(
            (each for each in (offered, found.solution, found.candidate.hint) if each is not None),
            None,
        )
        self._found, self._candidate, self._first = (
            found,
            replace(found.candidate, hint=hint),
            first,
        )
        self._tester = replace(tester, limits=_FOR_ONE_RUN, tiny_limits=None, memory={})
        self._problem, (self._suspect,) = tester.problem, tester.solvers
        self._probe = probe._replace(traces=True, pins=probe.pins or 1)
        self._usual_probe = Probe(pins=1, varied=min(probe.varied, 4), traces=True)
        self._outcomes: list[Outcome] = []
        self._commonness = Counter[Location]()

    def find_lines(self) -> list[Blame]:
        """Return the lines, the likeliest first."""
        if self._found.earlier:
            return self._find_state()
        spared = self._run_unaltered()
        outcome = self._outcomes[0]
        self._flow = DataFlow(
            set(self._commonness).union(*(each.trace.lines for each in outcome.answers))
        )
        model = None
        if (
            isinstance(self._suspect, ModelSolver)
            and outcome.answers
            and outcome.answers[0].is_model
        ):
            model = WatchedModel(self._suspect, self._found.case, _FOR_A_CORE.start())
        if model and (shared := self._find_shared_variable(model)):
            return shared
        if model and self._found.solution is not None:
            found = self._found
            translation = self._problem.translate_solution(
                found.case, found.solution, model.encoding
            )
            if not (found.assignment and translation and model.admits(translation.pins)):
                return self._pad(self._explain_refusal(model, translation, spared))
        known, slips = list(self._found.blame), self._find_slips([], spared)
        weak, broken = self._explain_admission(model)
        mending = {each.location for each in slips}
        both = [each for each in weak if each.location in mending]
        lines = [*known[:1], *both[:1], *slips[:1], *weak[:2], *slips[1:2], *known[1:]]
        lines = _distinct([*lines, *slips[2:_MOST_OF_A_CAUSE]])
        return [*self._pad(lines), *broken]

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

    def _explain_refusal(
        self, model: WatchedModel, translation: Translation | None, spared: set[CodeType]
    ) -> list[Blame]:
        if translation and translation.missing:
            return self._explain_missing(model, translation, spared)
        core = self._find_core(model, translation.pins if translation else None)
        lines = _distinct(core.lines)
        first = [*lines[:1], *(each for each in lines[1:2] if each.cause is Cause.CALLER)]
        rest, places = lines[len(first) :], [each.location for each in lines]
        # A constraint that ordinary cases never meet needs no search of the other lines.
        is_special = not all(self._commonness[each.location] for each in first)
        slips = self._find_slips(places[: len(first)] if is_special else places, spared, is_special)
        mending = [each.location for each in slips]
        both = sorted(
            (each for each in rest if each.location in mending),
            key=lambda each: mending.index(each.location),
        )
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
        claimed = self._outcomes[0].answers[0].objective
        if pins is not None and claimed is not None:
            objective = [Blame(*line, Cause.OBJECTIVE) for line in model.site_of(OBJECTIVE)[:1]]
            is_worse = self._outcomes[0].answers[0].result.solution != self._found.solution
            core = find_core(model, pins, self._commonness, claimed - 1e-6) if is_worse else Core()
            # A cost can nearly always be lowered by widening some domain, so those come last.
            lines = _distinct(sorted(core.lines, key=lambda each: each.cause is Cause.DOMAIN))
            return Core([*lines[:2], *objective, *lines[2:]], True, core.constants)
        pins = (
            self._find_refused_pins(model) if self._found.fault is not Fault.WRONG_OPTIMUM else None
        )
        return Core() if pins is None else find_core(model, pins, self._commonness)

    def _find_refused_pins(self, model: WatchedModel) -> Pins | None:
        """For facts that we cannot read: find a solution that turns up once a line is dropped."""
        case, encoding, engine = self._found.case, model.encoding, model.engine
        verifier = self._verifier()
        for group in reversed(model.groups):
            with suppress(Undecided):
                every = engine.every(
                    engine.pinned(encoding, {}, set(group.parts)), _FOR_ONE_RUN.start()
                )
                for facts in islice(every, _SOLUTIONS_TO_TRY):
                    with suppress(InvalidSolution, InputError):
                        verifier.check(try_decoding(case, facts, encoding) or ())
                        if model.admits(pins := encoding.pins_for(facts)) is False:
                            return pins
        return None

    def _explain_missing(
        self, model: WatchedModel, gap: Translation, spared: set[CodeType]
    ) -> list[Blame]:
        """Return what leaves the variable out, and the line that makes the others."""
        assert isinstance(self._suspect, ModelSolver)
        # On a tiny case it may make no variable at all.
        others = (
            WatchedModel(self._suspect, each.candidate.case, _FOR_A_CORE.start())
            for each in self._outcomes[1:]
            if not each.found
        )
        model = next((each for each in chain([model], others) if each.encoding.meanings), model)
        sites = model.track(list(model.encoding.meanings)[:1]).sites
        makers = [each[0][0] for each in sites if each]
        slips = [each.location for each in self._find_slips(makers, spared)][:_MOST_OF_A_CAUSE]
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
        if not (model and wrong.true_facts):
            return [], broken
        deadline = _FOR_EXPERIMENTS.start()
        return find_weak_lines(model, wrong.true_facts, rule.is_broken_by, deadline), broken

    def _verifier(self) -> Verifier:
        reference = next(iter(self._tester.references), None)
        return Verifier(self._problem, self._found.case, reference, _FOR_ONE_RUN)

    def _find_constants(
        self, lines: Sequence[Location], known: Sequence[Location] = ()
    ) -> list[Blame]:
        constants = (each.location for each in self._flow.origins(lines) if each.is_constant)
        return [Blame(*line, Cause.VALUE) for line in islice(chain(known, constants), 2)]

    def _find_slips(
        self, near: Sequence[Location], spared: set[CodeType], only_near: bool = False
    ) -> list[Blame]:
        """Return the lines where a change mends the fault, first those that feed `near` ones."""
        traces = [each.trace for outcome in self._outcomes for each in outcome.answers]
        if not (self._suspect.home and traces):
            return []
        feeding = [
            Location(each.location.file, number)
            for each in self._flow.origins(near)
            for number in each.lines
        ]
        lines = list(
            dict.fromkeys([*feeding, *([] if only_near else sorted(traces[0].lines, reverse=True))])
        )
        features = {key for trace in traces for key in trace.features}
        mended = find_mending_lines(
            lines, self._suspect.home, features, spared, self._score, _FOR_EXPERIMENTS.start()
        )
        ways = Counter(line for _, line in mended)  # The more changes mend a line, the likelier.

        def rank(score: Score, line: Location) -> tuple[object, ...]:
            """A value that several mending lines use is likelier than any one use of it."""
            made = {name for each in self._flow.at([line]) for name in each.defines}
            uses = sum(bool(made & each.uses) for each in self._flow.at(ways.keys() - {line}))
            return score, self._commonness[line], uses < 2, -ways[line], lines.index(line)

        mended.sort(key=lambda each: rank(*each))
        return _distinct(Blame(*line, Cause.SLIP) for _, line in mended)

    def _score(self) -> Score | None:
        """Return how many other cases are still wrong, if ours is now right and none is spoilt."""
        outcome, mistakes, losses = self._test(self._candidate), 0, 0
        if _is_wrong(outcome) or (outcome.loss and self._found.fault is Fault.LOSS):
            return None
        for before in self._outcomes[1:]:
            after = self._test(before.candidate, traces=False)
            if _is_wrong(after) and not _is_wrong(before):
                return None
            mistakes, losses = mistakes + _is_wrong(after), losses + bool(after.loss)
        return mistakes, losses + bool(outcome.loss)

    def _run_unaltered(self) -> set[CodeType]:
        """Run our case and some ordinary ones, and return the code that the suspect did not run."""
        sizes, called = self._problem.usual_sizes[1:4], set[CodeType]()
        count = _ORDINARY_CASES if self._problem.defines("generate") else 0
        ordinary = [
            self._problem.new_candidate(Random(n), sizes[n % len(sizes)]) for n in range(count)
        ]
        ordinary = [*ordinary, *self._others] if self._suspect.home else []  # Text is not traced.
        is_small = self._first.size <= max(self._problem.usual_sizes)
        sys.setprofile(
            lambda frame, event, _: called.add(frame.f_code) if event == "call" else None
        )
        try:
            self._outcomes = [
                self._test(each) for each in (self._candidate, *ordinary, *[self._first] * is_small)
            ]
        finally:
            sys.setprofile(None)
        self._outcomes[1:] = (each for each in self._outcomes[1:] if each.verdict != "unknown")
        for outcome in self._outcomes[1 : len(self._outcomes) - is_small]:
            self._commonness.update({line for each in outcome.answers for line in each.trace.lines})
        own = {
            key
            for outcome in self._outcomes
            for each in outcome.answers
            for key in each.trace.dependencies
        }
        return {code for code in called if identify(code) not in own}

    def _find_state(self) -> list[Blame]:
        """Return the lines that use whatever the earlier cases have changed."""
        functions = users_functions(self._suspect.home)
        before = snapshot_state(functions)
        outcomes = [self._test(each) for each in self._found.earlier]
        changed = {name for (_, name), _ in snapshot_state(functions).items() - before.items()}
        outcomes.append(self._test(self._candidate))
        ran = {
            line for outcome in outcomes for each in outcome.answers for line in each.trace.lines
        }
        return [
            Blame(*line, Cause.STATE) for line in DataFlow(ran).carriers(changed)[:_MOST_OF_A_CAUSE]
        ]

    def _test(self, candidate: Candidate, traces: bool = True) -> Outcome:
        is_ours = candidate is self._candidate or candidate is self._first
        probe = self._probe if is_ours else self._usual_probe
        return self._tester.test(candidate, probe._replace(traces=traces), Steps())


def _is_wrong(outcome: Outcome) -> bool:
    return outcome.verdict in ("disputed", "unknown")


def _distinct(blame: Iterable[Blame]) -> list[Blame]:
    """Return the first for each line."""
    first: dict[Location, Blame] = {}
    for each in blame:
        first.setdefault(each.location, each)
    return list(first.values())
