"""What a puzzle becomes on its way to MiniZinc or clingo. Neither is loaded here."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from tempter.models.encoding import Facts
from tempter.puzzles.errors import InvalidSolution, excerpt
from tempter.solvers.bridges.source import Source
from tempter.solvers.engines import Part

if TYPE_CHECKING:
    from clingo import Symbol

T = TypeVar("T")

ANSWER = "tempter_answer"
Value = int | Set[int] | Sequence[int] | Sequence[Sequence[int]]
"""What a MiniZinc parameter is given: a number, a set, an array or a table."""


@dataclass(frozen=True)
class Instance:
    """A MiniZinc model with one puzzle's data. A fact of a solution means a `Condition`."""

    source: Source
    data: Mapping[str, Value]
    answer: str
    """The model's array that holds a solution."""
    length: int
    """How many entries that array must have."""
    places: Sequence[int]
    """The entries that matter, from 0. They make up ANSWER, and all else is a helper."""
    read: Callable[[list[int]], Facts]
    """The facts that a value of ANSWER stands for."""
    added: tuple[str, ...] = ()
    """Constraints of ours."""
    dropped: Set[Part] = frozenset()


class Condition(NamedTuple):
    """A fact, as a MiniZinc expression over ANSWER."""

    expression: str
    places: Set[int]
    """The entries that it describes. No two facts that describe one entry are both true."""


@dataclass(frozen=True)
class LogicProgram:
    """An answer set program with one puzzle's facts. A fact of a solution means some `Atoms`."""

    source: Source
    facts: str
    answer: str
    """The predicate, with three arguments, that holds a solution."""
    identity: str
    """Rules that end in a `#project` on whatever tells two solutions apart."""
    read: Callable[[list[Sequence["Symbol"]]], Facts]
    """The facts that the arguments of the answer's atoms stand for."""
    added: str = ""
    """Rules of ours."""
    dropped: Set[int] = frozenset()


class Atoms(NamedTuple):
    """A fact, as the body of a rule that tests for it, and as atoms that would make it true."""

    body: str
    choice: str


class LazyMeanings(Mapping[Hashable, T], Generic[T]):
    """Made when first read. A plain solve reads none, and a large maze has millions."""

    def __init__(self, make: Callable[[], Mapping[Hashable, T]]) -> None:
        self._make = make

    @cached_property
    def _made(self) -> Mapping[Hashable, T]:
        return self._make()

    def __getitem__(self, fact: Hashable) -> T:
        return self._made[fact]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)


def whole_numbers(terms: Sequence["Symbol"]) -> list[int]:
    """The arguments of an atom in a solution, which must be numbers."""
    try:
        return [term.number for term in terms]
    except RuntimeError:
        shown = excerpt(",".join(map(str, terms)))
        raise InvalidSolution(f"rows, columns and steps are numbers, but it has {shown}") from None
