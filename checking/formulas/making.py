"""Formulas that need search: encoded puzzles, and random ones.

Most encoded puzzles are decided by propagation alone, and test only a solver's parser. So we draw
many, each in an encoding chosen at random, and keep those on which the reference meets conflicts.
Each is then disguised, so that neither its order nor its signs lead a solver to the answer.

A puzzle's formula is large for its hardness. Random clauses of three literals are the opposite, at
the density where half of such formulas have a model (Mitchell, Selman and Levesque, 1992).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from tempter.checking.formulas.formula import Formula, Solved, solve
from tempter.checking.problems.grid import AnyGridProblem
from tempter.models.encoding import estimated_variables
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import registry
from tempter.solvers.engines.dimacs import largest_variable
from tempter.solvers.engines.sat import Sat
from tempter.solvers.interface import Deadline
from tempter.solvers.options import Option, options_of

SIDES = range(3, 11)

_DRAWS_FOR_ONE = 6
_DISGUISES = 2
_CLAUSES_FOR_A_VARIABLE = 4.26
_SHARE_JOINED = 0.5
_SHARE_UNTIDY = 0.2
_SHARE_SPREAD = 0.15
_PADDED_CLAUSES = 8
_MOST_PADDING = 300
_MOST_VARIABLES = 70_000
"""Just past what 16 bits can number."""


@dataclass(frozen=True)
class Maker:
    """Makes formulas until a deadline. Their size and hardness grow with the side."""

    kind: AnyGridProblem
    side: int
    rng: Random
    deadline: Deadline

    def from_puzzles(self) -> Iterator[Solved]:
        """Of puzzles up to this side, satisfiable and unsatisfiable ones in turn."""
        for hard in self._hard_ones():
            for _ in range(_DISGUISES):
                yield from self._solved(disguised(hard, self.rng, self._numbers()))

    def at_random(self) -> Iterator[Solved]:
        """Random clauses, over two variables for each cell of a square of this side."""
        variables, rng = range(1, 2 * self.side**2 + 1), self.rng
        while self.deadline.remaining > 0:
            formula = tuple(
                tuple(rng.choice((v, -v)) for v in rng.sample(variables, 3))
                for _ in range(round(_CLAUSES_FOR_A_VARIABLE * len(variables)))
            )
            yield from self._solved(disguised(formula, rng, self._numbers()))

    def _hard_ones(self) -> Iterator[Formula]:
        """The first that is hard enough for this side, or else the hardest of a few."""
        hardest: dict[bool, Solved] = {}  # Of those not yet sent, by whether they are satisfiable.
        wanted, draws = True, 0
        for solved in self._drawn():
            satisfiable, draws = solved.model is not None, draws + 1
            if solved.conflicts >= hardest.get(satisfiable, solved).conflicts:
                hardest[satisfiable] = solved
            best = hardest.get(wanted)
            if draws >= _DRAWS_FOR_ONE or (best and best.conflicts >= 3 ** (self.side - 3)):
                if best:
                    yield hardest.pop(wanted).formula
                wanted, draws = not wanted, 0

    def _drawn(self) -> Iterator[Solved]:
        """A puzzle with a solution is seldom hard, so some are joined to a hard one without."""
        easy: Formula | None = None
        for formula in filter(None, map(self._encoded, self._puzzles())):
            for solved in self._solved(formula):
                yield solved
                if solved.model is not None:
                    easy = min(easy or formula, formula, key=len)
                elif easy and solved.conflicts and self.rng.random() < _SHARE_JOINED:
                    # Disguised at once, or the reference would always try the same half first.
                    yield from self._solved(disguised(either(easy, formula), self.rng))
                    easy = None

    def _puzzles(self) -> Iterator[AnyPuzzle]:
        """The families sit at the boundary between YES and NO, where search is needed."""
        scattered, families = self.kind.random(self.rng, self.side), self.kind.families()
        while self.deadline.remaining > 0:
            batch = [case for make in families.values() for case in make(self.side, self.rng)]
            batch += [next(scattered) for _ in range(len(batch) // 2)]
            self.rng.shuffle(batch)
            yield from (puzzle for puzzle in batch if self.deadline.remaining > 0)

    def _encoded(self, puzzle: AnyPuzzle) -> Formula | None:
        """In any of our encodings. None if that is too large, or has an empty clause."""
        entries = registry.built_in(puzzle.kind).values()
        clausal = [entry for entry in entries if entry.engine == f"{Sat.__module__}:Sat"]
        encode = self.rng.choice(clausal).makers()[0]
        options = {option.name: self._any_value(option) for option in options_of(encode)}
        if estimated_variables(encode, puzzle, options) > 10 * self.side**3:
            return None
        formula = tuple(map(tuple, encode(puzzle, **options).problem.clauses))
        return formula if all(formula) else None

    def _any_value(self, option: Option) -> object:
        if isinstance(option.default, bool):
            return self.rng.random() < 0.5
        return self.rng.choice(option.choices or [option.default])

    def _solved(self, formula: Formula) -> Iterator[Solved]:
        """Nothing, if it is too hard for this side."""
        if solved := solve(formula, self.deadline, most_conflicts=30 * 2**self.side):
            yield solved

    def _numbers(self) -> int:
        """Large variable numbers cost little to test, since most of them can be left unused."""
        is_spread = self.rng.random() < _SHARE_SPREAD
        return min(9 ** (self.side - 2), _MOST_VARIABLES) if is_spread else 0


def either(first: Formula, second: Formula) -> Formula:
    """Satisfiable if one of the two is: a new variable chooses which of them must hold.

    >>> either(((1, 2),), ((1,), (-1,)))
    ((1, 2, 3), (1, -3), (-1, -3))
    """
    switch = largest_variable(first + second) + 1
    return (*((*each, switch) for each in first), *((*each, -switch) for each in second))


def disguised(formula: Formula, rng: Random, numbers: int = 0) -> Formula:
    """The same problem, with variables renamed among these `numbers`, signs flipped, all shuffled.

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


def _untidy(formula: Formula, rng: Random) -> list[tuple[int, ...]]:
    """It has as many models, since the variables that pad a clause are all made false."""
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
