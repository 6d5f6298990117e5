"""Formulas that need search: encoded puzzles, and random ones.

Most encoded puzzles are decided by propagation alone, and test only a solver's parser. So we draw
several, each in an encoding chosen at random, and keep the one on which the reference meets most
conflicts. It is then scrambled, so that neither its order nor its signs give the answer away.

A puzzle's formula is large for its hardness. Random clauses of three literals are the opposite, at
the density where half of such formulas have a model (Mitchell, Selman and Levesque, 1992).
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from pysat.solvers import Solver

from tempter.checking.problems.grid import AnyGridProblem
from tempter.models.encoding import estimated_variables
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import registry
from tempter.solvers.engines.dimacs import largest_variable
from tempter.solvers.engines.sat import Sat
from tempter.solvers.interface import Deadline, Limits
from tempter.solvers.options import Option, options_of

Clauses = tuple[tuple[int, ...], ...]
"""Each is of literals, as in DIMACS."""

_CLAUSES_FOR_A_VARIABLE = 4.26
_CONFLICTS_IN_A_TURN = 10_000
_SHARE_JOINED = 0.5
_SHARE_UNTIDY = 0.2
_SHARE_SPREAD = 0.15
_PADDED_CLAUSES = 8
_MOST_PADDING = 300
_MOST_VARIABLES = 70_000
"""Just past what 16 bits can number."""


class _Decision(NamedTuple):
    satisfiable: bool | None
    model: frozenset[int] = frozenset()
    conflicts: int = 0


@dataclass(frozen=True)
class Formula:
    """Clauses, and what CaDiCaL makes of them once it is asked."""

    clauses: Clauses
    most_conflicts: int = field(default=10**6, compare=False)
    _decisions: list[_Decision] = field(default_factory=list, compare=False, init=False)

    @property
    def satisfiable(self) -> bool | None:
        """None if it is too hard to tell."""
        return self.decide().satisfiable

    @property
    def model(self) -> frozenset[int]:
        """The true variables."""
        return self.decide().model

    @property
    def conflicts(self) -> int:
        """How many CaDiCaL needed, which is our measure of hardness."""
        return self.decide().conflicts

    def decide(self, limits: Limits = Limits()) -> _Decision:  # noqa: B008
        """Return what CaDiCaL makes of it. It is asked once, within the first call's limits."""
        if not self._decisions:
            self._decisions.append(self._solve(limits.start()))
        return self._decisions[0]

    def _solve(self, deadline: Deadline) -> _Decision:
        if not all(self.clauses):
            return _Decision(False)
        with Solver(name="cadical195", bootstrap_with=self.clauses) as solver:
            # It cannot be interrupted, so it runs in turns.
            for spent in range(0, self.most_conflicts, _CONFLICTS_IN_A_TURN):
                solver.conf_budget(min(self.most_conflicts - spent, _CONFLICTS_IN_A_TURN))
                if (satisfiable := solver.solve_limited()) is not None or deadline.remaining < 0:
                    break
            true = (each for each in solver.get_model() if each > 0) if satisfiable else ()
            return _Decision(satisfiable, frozenset(true), solver.accum_stats()["conflicts"])

    @property
    def assignment(self) -> list[int]:
        """The model, as a literal for each variable."""
        return [v if v in self.model else -v for v in range(1, largest_variable(self.clauses) + 1)]


def new_formula(rng: Random, side: int, puzzles: AnyGridProblem) -> Formula:
    """Return a formula whose size and hardness grow with the side."""
    most_conflicts = 30 * 2**side
    while True:
        encoded = _hardest(rng, side, puzzles, most_conflicts) if rng.random() < 0.5 else None
        # Large variable numbers cost little to test, since most of them can be left unused.
        numbers = min(9 ** (side - 2), _MOST_VARIABLES) if rng.random() < _SHARE_SPREAD else 0
        formula = Formula(
            scramble(encoded or _random_clauses(rng, side), rng, numbers), most_conflicts
        )
        if formula.satisfiable is not None:
            return formula


def _random_clauses(rng: Random, side: int) -> Clauses:
    """Return random clauses, over two variables for each cell of a square of this side."""
    variables = range(1, 2 * side**2 + 1)
    count = round(_CLAUSES_FOR_A_VARIABLE * len(variables))
    return tuple(tuple(rng.choice((v, -v)) for v in rng.sample(variables, 3)) for _ in range(count))


def _hardest(
    rng: Random, side: int, puzzles: AnyGridProblem, most_conflicts: int
) -> Clauses | None:
    """Return the hardest of a family's cases, which sit at the boundary between YES and NO.

    A puzzle with a solution is seldom hard, so some are joined to a hard one that has none.
    """
    cases = rng.choice(list(puzzles.families().values()))(side, rng)
    every = (Formula(each, most_conflicts) for case in cases for each in _encode(rng, case, side))
    formulas = sorted(
        (each for each in every if each.satisfiable is not None), key=lambda each: each.conflicts
    )
    easy = [each.clauses for each in formulas if each.satisfiable]
    if easy and not formulas[-1].satisfiable and rng.random() < _SHARE_JOINED:
        return either(min(easy, key=len), formulas[-1].clauses)
    return formulas[-1].clauses if formulas else None


def _encode(rng: Random, puzzle: AnyPuzzle, side: int) -> Iterator[Clauses]:
    """Yield the puzzle in any of our encodings, unless that is too large or has an empty clause."""
    entries = registry.built_in(puzzle.kind).values()
    encode = rng.choice(
        [each for each in entries if each.engine == f"{Sat.__module__}:Sat"]
    ).makers()[0]
    options = {option.name: _any_value(rng, option) for option in options_of(encode)}
    if estimated_variables(encode, puzzle, options) <= 10 * side**3:
        clauses = tuple(map(tuple, encode(puzzle, **options).problem.clauses))
        yield from [clauses] * all(clauses)


def _any_value(rng: Random, option: Option) -> object:
    return rng.choice(
        (False, True) if isinstance(option.default, bool) else option.choices or [option.default]
    )


def either(first: Clauses, second: Clauses) -> Clauses:
    """Return clauses that are satisfiable if one of the two is. A new variable chooses which.

    >>> either(((1, 2),), ((1,), (-1,)))
    ((1, 2, 3), (1, -3), (-1, -3))
    """
    switch = largest_variable(first + second) + 1
    return (*((*each, switch) for each in first), *((*each, -switch) for each in second))


def scramble(formula: Clauses, rng: Random, numbers: int = 0) -> Clauses:
    """Return the same problem shuffled, with signs flipped and variables among these `numbers`.

    Some also get what is legal but rare: repeats, tautologies, and very long clauses.
    """
    clauses = _untidy(formula, rng) if rng.random() < _SHARE_UNTIDY else list(formula)
    count = largest_variable(clauses)
    names: dict[int, int] = {}
    for variable, name in enumerate(rng.sample(range(1, max(count, numbers) + 1), count), 1):
        names[variable] = rng.choice((name, -name))
        names[-variable] = -names[variable]
    ranks = {literal: rng.random() for literal in names}
    rng.shuffle(clauses)
    ordered = (sorted(clause, key=ranks.__getitem__) for clause in clauses)
    return tuple(tuple(map(names.__getitem__, clause)) for clause in ordered)


def _untidy(formula: Clauses, rng: Random) -> list[tuple[int, ...]]:
    """Return it with repeats, tautologies and padding. The variables that pad are made false."""
    few = len(formula) // 20
    clauses = [*formula, *rng.sample(formula, few)]
    clauses += ((*clause, -rng.choice(clause)) for clause in rng.sample(formula, few))
    for place in rng.sample(range(len(formula)), few):
        clauses[place] += (rng.choice(clauses[place]),)
    first = largest_variable(formula) + 1
    padding = range(first, first + rng.randint(1, min(1 + 5 * few, _MOST_PADDING)))
    for place in rng.sample(range(len(formula)), min(few, _PADDED_CLAUSES)):
        clauses[place] += tuple(padding)
    return clauses + [(-variable,) for variable in padding]
