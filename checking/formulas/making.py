"""Formulas that need search, made from the puzzles.

Most encoded puzzles are decided by propagation alone, and test only a solver's parser. So we draw
many, each in an encoding chosen at random, and keep those on which the reference meets conflicts.
Each is then disguised, so that neither its order nor its signs lead a solver to the answer.
"""

from collections.abc import Iterator
from random import Random

from tempter.checking.formulas.formula import Formula, Solved, solve
from tempter.checking.kind import AnyKind
from tempter.models.encoding import estimated_variables
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers import registry
from tempter.solvers.engines.dimacs import largest_variable
from tempter.solvers.engines.sat import Sat
from tempter.solvers.interface import Deadline
from tempter.solvers.options import Option, options_of

SIDES = range(3, 11)

_DRAWS_FOR_ONE = 8
_SHARE_JOINED = 0.5
_SHARE_UNTIDY = 0.2
_SPREADS = 1, 1, 1, 1, 2, 4


def formulas(kind: AnyKind, side: int, rng: Random, deadline: Deadline) -> Iterator[Solved]:
    """Until the deadline, from puzzles up to this side: satisfiable and unsatisfiable in turn."""
    enough, too_many = 3 ** (side - 3), 250 * 2 ** (side - 3)
    hardest: dict[bool, Solved] = {}  # Of those not yet sent, by whether they are satisfiable.
    wanted, draws = True, 0
    for solved in _drawn(kind, side, rng, deadline, too_many):
        satisfiable, draws = solved.model is not None, draws + 1
        if solved.conflicts >= hardest.get(satisfiable, solved).conflicts:
            hardest[satisfiable] = solved
        best = hardest.get(wanted)
        if draws >= _DRAWS_FOR_ONE or (best and best.conflicts >= enough):
            if best:
                yield hardest.pop(wanted)
            wanted, draws = not wanted, 0


def _drawn(
    kind: AnyKind, side: int, rng: Random, deadline: Deadline, too_many: int
) -> Iterator[Solved]:
    """A puzzle with a solution is seldom hard, so some are joined to a hard one without."""
    easy: Formula | None = None
    for puzzle in _puzzles(kind, side, rng):
        if deadline.remaining <= 0:
            return
        encoded = _encoded(puzzle, rng, most_variables=20 * side**3)
        if not (encoded and (solved := solve(disguised(encoded, rng), deadline, too_many))):
            continue
        yield solved
        if solved.model is not None:
            easy = encoded
        elif easy and solved.conflicts and rng.random() < _SHARE_JOINED:
            joined = disguised(either(easy, encoded), rng)
            yield from filter(None, [solve(joined, deadline, too_many)])


def either(first: Formula, second: Formula) -> Formula:
    """Satisfiable if one of the two is: a new variable chooses which of them must hold.

    >>> either(((1, 2),), ((1,), (-1,)))
    ((1, 2, 3), (1, -3), (-1, -3))
    """
    switch = largest_variable(first + second) + 1
    return (*((*each, switch) for each in first), *((*each, -switch) for each in second))


def disguised(formula: Formula, rng: Random) -> Formula:
    """The same problem, with its variables renamed, their signs flipped, and all shuffled.

    Some also get what is legal but rare: unused variables, repeats, and clauses that always hold.
    """
    count = largest_variable(formula)
    names = rng.sample(range(1, count * rng.choice(_SPREADS) + 1), count)
    signed = [0, *(name * rng.choice((1, -1)) for name in names)]
    clauses = [[signed[v] if v > 0 else -signed[-v] for v in clause] for clause in formula]
    if rng.random() < _SHARE_UNTIDY:
        for clause in rng.sample(clauses, len(clauses) // 20):
            clauses += [clause.copy(), [*clause, -clause[0]]]
            clause.append(rng.choice(clause))
    for clause in clauses:
        rng.shuffle(clause)
    rng.shuffle(clauses)
    return tuple(map(tuple, clauses))


def _puzzles(kind: AnyKind, side: int, rng: Random) -> Iterator[AnyPuzzle]:
    """The families sit at the boundary between YES and NO, where search is needed."""
    scattered = kind.random(rng, side)
    while True:
        batch = [case for make in kind.families().values() for case in make(side, rng)]
        batch += [next(scattered) for _ in range(len(batch) // 2)]
        yield from rng.sample(batch, len(batch))


def _encoded(puzzle: AnyPuzzle, rng: Random, most_variables: int) -> Formula | None:
    """In any of our encodings. None if that is too large, or has an empty clause."""
    entries = registry.built_in(puzzle.kind).values()
    entry = rng.choice([each for each in entries if each.engine == f"{Sat.__module__}:Sat"])
    encode = entry.makers()[0]
    options = {option.name: _any_value(option, rng) for option in options_of(encode)}
    if estimated_variables(encode, puzzle, options) > most_variables:
        return None
    formula = tuple(map(tuple, encode(puzzle, **options).problem.clauses))
    return formula if all(formula) else None


def _any_value(option: Option, rng: Random) -> object:
    if isinstance(option.default, bool):
        return rng.random() < 0.5
    return rng.choice(option.choices or [option.default])
