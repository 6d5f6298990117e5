"""Choosing who sits on a panel, so that a user's solver meets one that shares no code with it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain, count

from tempter.checking.crosscheck.ancestry import ancestry_of
from tempter.checking.crosscheck.findings import Question
from tempter.checking.crosscheck.panel import Panel
from tempter.checking.problems.grid import AnyGridProblem
from tempter.puzzles.errors import InputError
from tempter.solvers import registry
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.interface import Limits
from tempter.solvers.lineage import Lineage
from tempter.solvers.registry import SolverLike

Solvers = Sequence[SolverLike] | Mapping[str, SolverLike]
"""Several solvers, under their own names or under chosen ones."""

_SIDE_FOR_LISTING = 4


def convene(
    kind: AnyGridProblem,
    given: Solvers,
    limits: Limits,
    question: Question = "answers",
    up_to_symmetry: bool = False,
    as_given: bool = False,
) -> Panel:
    """With no solver given, all that apply.

    A lone solver gets a partner, and solvers that share code get a witness if one of them is the
    user's. With `as_given`, for measuring, nobody is added.
    """
    if up_to_symmetry and question == "answers":
        question = "solutions"
    if not given:
        counts_will_do = question == "counts" and not up_to_symmetry
        needed = Ability.LIST | Ability.COUNT if counts_will_do else Ability.LIST
        names = (name for name in registry.names(kind.name) if name != registry.AUTO)
        every = (registry.find(kind.name, name) for name in names)
        able = [each for each in every if question == "answers" or each.abilities & needed]
        return Panel(able, limits, question, chosen=False, up_to_symmetry=up_to_symmetry)
    panel = Panel(_named_apart(kind, given), limits, question, up_to_symmetry=up_to_symmetry)
    return panel if as_given else _with_a_stranger(panel, kind)


def default_side(kind: AnyGridProblem, question: Question) -> int:
    """Listing every solution is only quick on small puzzles."""
    return kind.default_side if question == "answers" else _SIDE_FOR_LISTING


def stranger(kind: AnyGridProblem, panel: Panel) -> AnySolver:
    """The first of the kind's partners that shares no code with the panel, or else the second."""
    taken = frozenset().union(*map(panel.ancestry, panel.solvers))
    names = [solver.name for solver in panel.solvers]
    partners = [registry.find(kind.name, name) for name in kind.partners if name not in names]
    apart = (each for each in partners if taken.isdisjoint(each.lineage))
    return next(apart, partners[min(1, len(partners) - 1)])


def kinship(panel: Panel) -> Iterator[str]:
    """Says so if the solvers that the user named share code, and so have been given a witness."""
    named = [each for each in panel.solvers if each.name != panel.witness]
    if panel.witness:
        shared = frozenset.intersection(*map(panel.ancestry, named))
        ours = sorted(each.name.lower().replace("_", " ") for each in Lineage if each in shared)
        what = f"tempter's {' and '.join(ours)}" if ours else "functions of yours"
        names = " and ".join(each.name for each in named)
        yield f"{names} share code ({what}), so an independent solver joins them."


def _named_apart(kind: AnyGridProblem, given: Solvers) -> list[AnySolver]:
    """Tables go by name. Two functions may share theirs by chance, but one name twice is a slip."""
    if isinstance(given, Mapping):
        return [_called(str(name), registry.find(kind.name, each)) for name, each in given.items()]
    spelt_out = [each for each in given if isinstance(each, str)]
    if twice := [name for name in spelt_out if spelt_out.count(name) > 1]:
        raise InputError(f"two solvers are called {twice[0]}: each needs a name of its own")
    solvers, taken = [], set(spelt_out)
    for each in given:
        solver = registry.find(kind.name, each)
        if not isinstance(each, str):
            solver = _called(_unused(solver.name, taken), solver)
            taken.add(solver.name)
        solvers.append(solver)
    return solvers


def _unused(name: str, taken: set[str]) -> str:
    numbered = (f"{name} #{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _called(name: str, solver: AnySolver) -> AnySolver:
    renamed = copy(solver)  # A built-in one is shared.
    vars(renamed)["name"] = name  # Even if it is frozen.
    return renamed


def _with_a_stranger(panel: Panel, kind: AnyGridProblem) -> Panel:
    theirs = {each.name: ancestry_of(each, kind) for each in panel.solvers if each.home}
    panel = replace(panel, ancestries=theirs)
    is_alone = len(panel.solvers) == 1
    shared = frozenset.intersection(*map(panel.ancestry, panel.solvers))
    if not (is_alone or (theirs and shared)):
        return panel
    added = stranger(kind, panel)
    panel = replace(panel, solvers=[*panel.solvers, added])
    return replace(panel, partner=added.name) if is_alone else replace(panel, witness=added.name)
