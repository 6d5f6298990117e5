"""A checker for LRAT proofs in which every step follows by unit propagation.

A line is `ID LITERALS 0 HINTS 0`, which adds a clause, or `ID d IDS 0`, which forgets some.
The formula's own clauses have the ids 1, 2, 3, ...

The invariant: every clause that is held follows from the formula. A new one is checked by supposing
it false. Each hint must then have one literal left, which has to be true, until one hint has none.
So a proof that reaches the empty clause shows that the formula has no solution.

Below, the step numbered 5 supposes x1 false. Clause 1 then forces x2, and clause 2 cannot hold.

>>> formula = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
>>> ProofChecker(formula).check(["5 1 0 1 2 0".split(), "6 0 5 3 4 0".split()])
2

The format is from Cruz-Filipe, Heule, Hunt, Kaufmann and Schneider-Kamp, "Efficient Certified RAT
Verification" (2017).
"""

from collections.abc import Iterable

from tempter.audit import Refused, TooLarge, require
from tempter.audit.encoder import Clause
from tempter.audit.files import Words, integers

MAX_HELD = 10_000_000
"""Literals in memory at once, at about 40 bytes each."""
_CLAUSE_OVERHEAD = 5


class ProofChecker:
    """Holds only clauses that follow from the formula."""

    def __init__(self, formula: Iterable[Clause]) -> None:
        self._clauses: dict[int, Clause] = {}
        self._last_id = self._held = 0
        for clause_id, clause in enumerate(formula, 1):
            self._add(clause_id, clause)

    def check(self, proof: Iterable[Words]) -> int:
        """The number of steps. Raises Refused unless they show the formula to be unsatisfiable."""
        steps, refuted = 0, False
        for words in proof:
            require(words[-1] == "0", "the line is cut short: it does not end with 0")
            if words[1:2] == ["d"]:
                self._forget(integers(words[2:-1]))
            else:
                refuted |= not self._derive(integers(words[:-1]))
                steps += 1
        require(refuted, "the proof is cut short: it never derives the empty clause")
        return steps

    def _derive(self, numbers: list[int]) -> Clause:
        require(0 in numbers[1:], "the line is cut short: it has no hints")
        end = numbers.index(0, 1)
        clause_id, clause, hints = numbers[0], numbers[1:end], numbers[end + 1 :]
        self._require_implied(clause, hints)
        self._add(clause_id, clause)
        return clause

    def _require_implied(self, clause: Clause, hints: list[int]) -> None:
        """Check a step: with the clause false, each hint forces a literal, until one fails."""
        false = set(clause)
        for hint in hints:
            if hint not in self._clauses:
                raise Refused(f"the step cites {hint}, which is not a known clause")
            undecided = set(self._clauses[hint]) - false
            if not undecided:
                return
            if len(undecided) > 1:
                raise Refused(f"the step does not follow: clause {hint} forces nothing")
            false.add(-undecided.pop())
        raise Refused("the step does not follow: its hints lead to no conflict")

    def _add(self, clause_id: int, clause: Clause) -> None:
        require(clause_id > self._last_id, "the ids of the steps do not rise")
        self._clauses[clause_id], self._last_id = clause, clause_id
        self._held += len(clause) + _CLAUSE_OVERHEAD
        if self._held > MAX_HELD:
            raise TooLarge(f"it needs more than {MAX_HELD:,} literals in memory at once")

    def _forget(self, clause_ids: list[int]) -> None:
        for clause_id in clause_ids:
            require(clause_id in self._clauses, "the step deletes a clause that is not known")
            self._held -= len(self._clauses.pop(clause_id)) + _CLAUSE_OVERHEAD
