"""Engines solve a model, such as a CNF or an exact cover, and know no puzzle."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import closing
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from tempter.models.encoding import Encoding, Facts, M, Pins, Requirement
from tempter.solvers.base import Ability
from tempter.solvers.interface import Deadline, Status, Undecided

T = TypeVar("T")

Statistics = dict[str, int]
"""`variables`, `constraints`, and the effort spent as `conflicts` or `nodes`."""

ENGINES = {
    "ortools.sat.python.cp_model.CpModel": "cpsat:CpSat",
    "ortools.math_opt.python.model.Model": "mip:Mip",
    "tempter.models.cnf.Cnf": "sat:Sat",
    "pysat.formula.CNF": "sat:Sat",
    "tempter.models.cover.ExactCover": "dlx:Dlx",
    "cpmpy.model.Model": "cpmpy:Cpmpy",
    "z3.z3.Solver": "z3:Z3",
    "z3.z3.Optimize": "z3:Z3",
}
"""The engine for each class of model. Both go by name, so no library is loaded needlessly."""

WIDENING = 256
"""How far `pinned` moves each end of a domain that is dropped."""
_EARLY_SECONDS = 0.25


class Role(Enum):
    """What a part of a model does."""

    CONSTRAINT = auto()
    DOMAIN = auto()
    """The values that one variable may take."""
    OBJECTIVE = auto()


Part = tuple[Role, int]
"""A part of a model, by its place among those of its role, in the order of their making."""
OBJECTIVE = Role.OBJECTIVE, 0


class Label(NamedTuple):
    """What a model itself knows about one of its parts."""

    name: str = ""
    origin: tuple[str, int] | None = None
    """Its file and line, in a model that is text. An encoder's lines are found by watching it."""
    is_plain: bool = False
    """Whether it is only a Boolean's domain, which is seldom at fault."""
    value: object = None
    """The part as the encoder held it, in a model that is made all at once from lists."""
    constants: Sequence[tuple[str, int]] = ()
    """In a model that is text, the file and line of each definition of a constant that it uses."""


class Optimum(NamedTuple):
    """The best solution that was found."""

    facts: Facts
    cost: float = 0
    """The objective's value, negated if it is maximised."""
    is_proved: bool = True
    sign: int = 1
    """-1 if the objective is maximised."""


class Engine(ABC, Generic[M]):
    """Each search raises Undecided if it is cut short, so an empty one proves that none exists.

    An engine that overrides `size`, `label` and `pinned` lets a too-tight model be blamed by line.
    """

    abilities: ClassVar[Ability] = Ability(0)
    """What it adds to those of any model: COUNT, if its `count` is faster than listing."""
    suffix: ClassVar[str] = ".txt"
    """How the name of a file that holds its `export` ends. Other tools tell formats by it."""
    overhead: ClassVar[int] = 1000
    """About how many microseconds a small solve takes. A search shares out effort by it."""
    line_cost: ClassVar[int] = 2
    """The same for a line of an encoder that builds its model."""
    has_literals: ClassVar[bool] = False
    """Whether its variables are plain numbers."""

    @abstractmethod
    def best(self, encoding: Encoding[M], deadline: Deadline, stats: Statistics) -> Optimum | None:
        """Return the solution with the least cost. Without an objective, all cost nothing."""

    @abstractmethod
    def every(self, encoding: Encoding[M], deadline: Deadline) -> Iterator[Facts]:
        """Yield the true facts of each solution once, whatever its helpers and its objective."""

    @abstractmethod
    def export(self, encoding: Encoding[M]) -> str:
        """Return the model as text that other tools read."""

    def first(self, encoding: Encoding[M], deadline: Deadline, stats: Statistics) -> Facts | None:
        """Return the true facts of one solution."""
        found = self.best(encoding, deadline, stats)
        return None if found is None else found.facts

    def count(self, encoding: Encoding[M], deadline: Deadline) -> int:
        """Return how many solutions `every` would give."""
        return sum(1 for _ in self.every(encoding, deadline))

    def size(self, problem: M) -> Mapping[Role, int]:
        """Return how many parts it has so far. This is asked after every line of an encoder."""
        return {}

    def has_objective(self, problem: M) -> bool:
        """Return whether some solutions are better than others."""
        return bool(self.size(problem).get(Role.OBJECTIVE))

    def find_program(self) -> object:
        """Return the user's own program that does the solving, if one does."""
        return None

    def label(self, problem: M, part: Part) -> Label:
        """Return the part's name, and whatever else says where it came from."""
        return Label()

    def pinned(self, encoding: Encoding[M], pins: Pins, dropped: Set[Part]) -> Encoding[M]:
        """Return a copy with these pins, less these parts. A dropped domain is widened."""
        raise Undecided("its engine cannot fix facts in a model", Status.UNSUPPORTED)


AnyEngine = Engine[Any]


class IncrementalSearch(ABC):
    """A model that is solved again and again while it gains constraints. The user's gains none."""

    @abstractmethod
    def solve(self) -> Optimum | None:
        """Return a solution of the model as it stands."""

    @abstractmethod
    def add(self, cuts: list[Any]) -> None:
        """Add constraints, as an encoding's `cuts` give them."""

    @abstractmethod
    def require_any(self, alternatives: Iterable[Requirement]) -> None:
        """Add the constraint that at least one of these holds."""

    def close(self) -> None:  # noqa: B027
        """Free what it holds, if anything."""


class IncrementalEngine(Engine[M]):
    """An engine that can add constraints between solves, which cuts and listing both need."""

    @abstractmethod
    def start(
        self, encoding: Encoding[M], deadline: Deadline, stats: Statistics
    ) -> IncrementalSearch:
        """Begin a search of this model."""

    @abstractmethod
    def add_cuts(self, problem: M, cuts: list[Any]) -> None:
        """Make cuts a part of the model itself."""

    def best(self, encoding: Encoding[M], deadline: Deadline, stats: Statistics) -> Optimum | None:
        with closing(self.start(encoding, deadline, stats)) as search:
            return _solve_with_cuts(search, encoding)

    def every(self, encoding: Encoding[M], deadline: Deadline) -> Iterator[Facts]:
        """Yield each solution, and then demand that the next differs from it."""
        if self.has_objective(encoding.problem):
            encoding = self.pinned(encoding, {}, {OBJECTIVE})
        seen: set[Facts] = set()
        with closing(self.start(encoding, deadline, {})) as search:
            while found := _solve_with_cuts(search, encoding):
                if found.facts in seen:
                    raise Undecided("rounding errors let a solution through twice")
                seen.add(found.facts)
                yield found.facts
                same = encoding.requirements(encoding.pins_for(found.facts))
                search.require_any(each.negated() for each in same)


def _solve_with_cuts(search: IncrementalSearch, encoding: Encoding[Any]) -> Optimum | None:
    """Solve, and add the cuts that the solution violates, until one violates none."""
    cut_off: set[Facts] = set()
    while (found := search.solve()) and encoding.cuts:
        if found.facts in cut_off:
            raise Undecided("the cuts do not rule out the solution at hand", Status.ERROR)
        if not (cuts := list(encoding.cuts(found.facts) or ())):
            break
        cut_off.add(found.facts)
        search.add(cuts)
    return found


def stopped(system: str, deadline: Deadline, reason: str = "a limit was reached") -> Undecided:
    """Return why a system ended without an answer. Its own clock may be a little ahead of ours."""
    if deadline.remaining <= (_EARLY_SECONDS if math.isinf(deadline.effort) else 0):
        return deadline.expiry()
    return Undecided(f"{system} stopped without an answer: {reason}")


def forget_history() -> None:
    """Keep what this process has solved so far from bearing on which solutions come next."""
    if "z3" in sys.modules:
        resolve_name(f"{__name__}.z3:renew_context")()


def distinct(items: Iterable[T], key: Callable[[T], Hashable] = lambda each: each) -> Iterator[T]:
    """Yield each item the first time that it comes."""
    seen: set[Hashable] = set()
    for item in items:
        if (mark := key(item)) not in seen:
            seen.add(mark)
            yield item


def find_engine(problem: object) -> AnyEngine | None:
    """Return the engine for the model's class, or for the nearest of its bases."""
    for base in type(problem).__mro__:
        if target := ENGINES.get(f"{base.__module__}.{base.__qualname__}"):
            engine: AnyEngine = resolve_name(f"{__name__}.{target}")()
            return engine
    return None


def engine_for(problem: object) -> AnyEngine:
    """Return the engine for a model. Raises TypeError if it is of no system that we take."""
    if engine := find_engine(problem):
        return engine
    known = ", ".join(f"{name.rpartition('.')[2]} ({name.partition('.')[0]})" for name in ENGINES)
    raise TypeError(f"a problem is one of {known}, not {type(problem).__name__}")
