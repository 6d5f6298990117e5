"""A formula in conjunctive normal form, built a constraint at a time."""

from collections.abc import Iterable
from itertools import combinations
from typing import Annotated, Literal, get_args

from tempter.puzzles.errors import InputError, unknown_name

AtMostOne = Annotated[
    Literal["pairwise", "seqcounter", "ladder", "bitwise", "totalizer"],
    "How 'at most one' becomes clauses",
]
Cardinality = Annotated[
    Literal["totalizer", "seqcounter", "sortnetwrk", "cardnetwrk", "mtotalizer", "kmtotalizer"],
    "How 'exactly k' becomes clauses",
]

# Up to this many literals, no encoding with helper variables has fewer clauses than pairwise.
_ALWAYS_PAIRWISE = 4


class Cnf:
    """A list of clauses. As in DIMACS, variables count from 1, and `-v` is the negation of `v`.

    >>> cnf = Cnf()
    >>> cnf.exactly_one([cnf.new_variable(), cnf.new_variable()])
    >>> cnf.clauses
    [[1, 2], [-1, -2]]
    """

    def __init__(self, amo: AtMostOne = "seqcounter", card: Cardinality = "totalizer") -> None:
        from pysat.formula import IDPool

        for name, given, option in ("amo", amo, AtMostOne), ("card", card, Cardinality):
            if given not in (choices := get_args(get_args(option)[0])):
                raise unknown_name(f"value for {name}:", str(given), choices)
        self.clauses: list[list[int]] = []
        # One pool for us and for CardEnc, which would otherwise reuse our variables' numbers.
        self._pool = IDPool()
        self._amo, self._card = amo, card

    @property
    def variables(self) -> int:
        """How many there are, helpers included."""
        return int(self._pool.top)

    def new_variable(self) -> int:
        """A variable that no clause has used yet."""
        return int(self._pool.id())

    def add(self, literals: Iterable[int]) -> None:
        """At least one of these is true. With none, the formula is unsatisfiable."""
        self.clauses.append(_checked(literals))

    def implies(self, premise: int, alternatives: Iterable[int]) -> None:
        """If the premise is true, so is one of the alternatives."""
        self.add([-premise, *alternatives])

    def at_most_one(self, literals: Iterable[int]) -> None:
        """No two of these are true."""
        chosen = _checked(literals)
        if self._amo == "pairwise" or len(chosen) <= _ALWAYS_PAIRWISE:
            self.clauses += [[-a, -b] for a, b in combinations(chosen, 2)]
        else:
            self._count("atmost", chosen, 1, self._amo)

    def exactly_one(self, literals: Iterable[int]) -> None:
        """One of these is true, and no other."""
        chosen = list(literals)
        self.add(chosen)
        self.at_most_one(chosen)

    def at_most(self, literals: Iterable[int], count: int) -> None:
        """No more than `count` of these are true."""
        chosen = _checked(literals)
        if count < 0:
            self.add([])
        elif count == 0:
            self.clauses += [[-literal] for literal in chosen]
        elif count == 1:
            self.at_most_one(chosen)
        elif count < len(chosen):
            self._count("atmost", chosen, count, self._card)

    def exactly(self, literals: Iterable[int], count: int) -> None:
        """Just `count` of these are true."""
        chosen = _checked(literals)
        if not 0 <= count <= len(chosen):
            self.add([])
        elif count in (0, len(chosen)):
            self.clauses += [[literal if count else -literal] for literal in chosen]
        else:
            self._count("equals", chosen, count, self._card)

    def _count(self, relation: str, literals: list[int], bound: int, encoding: str) -> None:
        from pysat.card import CardEnc, EncType

        if (largest := max(map(abs, literals))) > self.variables:
            raise InputError(
                f"the variable {largest} is not from new_variable(), so a helper variable could "
                "take the number of another of yours"
            )
        encode = getattr(CardEnc, relation)
        formula = encode(literals, bound, vpool=self._pool, encoding=getattr(EncType, encoding))
        self.clauses += formula.clauses


def _checked(literals: Iterable[int]) -> list[int]:
    checked = list(map(int, literals))
    if 0 in checked:  # In DIMACS it would end the clause, and so change the formula.
        raise InputError("0 is not a literal: variables are numbered from 1")
    return checked
