"""Making a formula as small as it can be while a solver still fails on it in the same way.

Two moves do most of the work: dropping clauses, and giving variables a value, which drops the
clauses that they satisfy and shortens the rest. Values come from the model where there is one, so
that the formula stays satisfiable. Both are tried on halves, then quarters and so on, as in delta
debugging (Zeller and Hildebrandt, 2002). The general shrinker then makes single edits.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from tempter.checking.formulas.asking import Reply, ask
from tempter.checking.formulas.formula import Formula, solve
from tempter.checking.problems.grid import Size
from tempter.checking.search.shrink import shrink
from tempter.solvers.engines.dimacs import SatProgram, largest_variable
from tempter.solvers.interface import Deadline

T = TypeVar("T")

_MOST_CLAUSES_TO_EDIT = 100
_LEAST_SECONDS_FOR_A_RUN = 1.0


def reduced(program: SatProgram, failure: Reply, deadline: Deadline) -> Reply:
    """Its reply to the smallest formula that was found by the deadline."""
    return _Reducer(program, failure, deadline).run()


class _Reducer:
    def __init__(self, program: SatProgram, failure: Reply, deadline: Deadline) -> None:
        self._program, self._best, self._deadline = program, failure, deadline
        self._seconds = max(_LEAST_SECONDS_FOR_A_RUN, 3 * failure.seconds)
        self._tried: set[int] = set()

    @property
    def _formula(self) -> Formula:
        return self._best.solved.formula

    def run(self) -> Reply:
        parts = 2
        while parts < 2 * len(self._formula) and self._deadline.remaining > 0:
            before = len(self._formula)
            self._each_part(self._formula, parts, self._without)
            self._each_part(self._literals(), parts, self._assuming)
            self._fails(_renumbered(self._formula))
            if len(self._formula) > before / 2:
                parts *= 2
        self._each_part(self._formula, len(self._formula), self._without)
        if len(self._formula) <= _MOST_CLAUSES_TO_EDIT:
            shrink(self._formula, _edits, _size, self._fails, self._deadline)
        return self._best

    def _each_part(
        self, items: Sequence[T], parts: int, change: Callable[[Sequence[T]], Formula]
    ) -> None:
        """One sweep, which keeps each change that still fails and never starts again."""
        length = max(1, -(-len(items) // parts))
        for begin in range(0, len(items), length):
            if self._deadline.remaining > 0:
                self._fails(change(items[begin : begin + length]))

    def _without(self, clauses: Sequence[tuple[int, ...]]) -> Formula:
        dropped = set(clauses)
        return tuple(clause for clause in self._formula if clause not in dropped)

    def _assuming(self, literals: Sequence[int]) -> Formula:
        return _assuming(self._formula, literals)

    def _literals(self) -> list[int]:
        true = self._best.solved.model or frozenset()
        return [v if v in true else -v for v in _variables(self._formula)]

    def _fails(self, formula: Formula) -> bool:
        """Whether it fails as the best so far does. If so, it is now the best."""
        # With no clause, or a new empty one, it might fail for quite another reason.
        is_odd = not formula or (not all(formula) and all(self._formula))
        if is_odd or formula == self._formula or hash(formula) in self._tried:
            return False
        self._tried.add(hash(formula))
        if not (solved := solve(formula, self._deadline)):
            return False
        # Twice, or a solver that uses chance would end with a formula on which it seldom fails.
        for _ in range(2):
            reply = ask(self._program, solved, self._seconds)
            if reply.outcome is not self._best.outcome:
                return False
        self._best = reply
        return True


def _edits(formula: Formula) -> Iterator[Formula]:
    """Drop a clause or a literal, fix a variable, or renumber."""
    for place, clause in enumerate(formula):
        before, after = formula[:place], formula[place + 1 :]
        yield before + after
        for at in range(len(clause)):
            yield (*before, clause[:at] + clause[at + 1 :], *after)
    for variable in _variables(formula):
        yield _assuming(formula, [variable])
        yield _assuming(formula, [-variable])
    yield _renumbered(formula)


def _size(formula: Formula) -> Size:
    return len(formula), sum(map(len, formula)), largest_variable(formula)


def _variables(formula: Formula) -> list[int]:
    return sorted({abs(literal) for clause in formula for literal in clause})


def _assuming(formula: Formula, literals: Iterable[int]) -> Formula:
    true = set(literals)
    open_clauses = filter(true.isdisjoint, formula)
    return tuple(tuple(each for each in clause if -each not in true) for clause in open_clauses)


def _renumbered(formula: Formula) -> Formula:
    """From 1 with no gaps, in the same order."""
    names = {variable: name for name, variable in enumerate(_variables(formula), 1)}
    return tuple(tuple(names[v] if v > 0 else -names[-v] for v in clause) for clause in formula)
