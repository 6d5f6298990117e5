"""Engines solve a problem, such as a CNF or an exact cover, and know no puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Set
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from tempter.models.encoding import Encoding, Facts
from tempter.solvers.base import Ability
from tempter.solvers.interface import Deadline, Status, Undecided

Problem = TypeVar("Problem")

Statistics = dict[str, int]
"""`variables`, `constraints`, and the effort spent as `conflicts` or `nodes`."""

ENGINES = {
    "ortools.sat.python.cp_model.CpModel": "cpsat:CpSat",
    "ortools.math_opt.python.model.Model": "mip:Mip",
    "tempter.models.cnf.Cnf": "sat:Sat",
    "tempter.models.cover.ExactCover": "dlx:Dlx",
    "cpmpy.model.Model": "cpmpy:Cpmpy",
    "z3.z3.Solver": "z3:Z3",
    "z3.z3.Optimize": "z3:Z3",
}
"""The engine for each class of problem. Both go by name, so no library is loaded needlessly."""

WIDENING = 256
"""How far `pinned` moves each end of a domain that is dropped."""


class Role(Enum):
    """The two ways in which a problem rules out an assignment."""

    CONSTRAINT = auto()
    DOMAIN = auto()
    """The values that one variable may take."""


Part = tuple[Role, int]
"""A constraint or a domain, by its place among those of its role, in the order of their making."""
Pins = Mapping[Hashable, bool]
"""Some of an encoding's facts, each with the truth value that it is to have."""


class Label(NamedTuple):
    """What a problem itself knows about one of its parts."""

    name: str = ""
    origin: tuple[str, int] | None = None
    """Its file and line, in a model that is text. An encoder's lines are found by watching it."""
    is_plain: bool = False
    """Whether it is only a Boolean's domain, which is seldom at fault."""
    value: object = None
    """The part as the encoder held it, in a problem that is made all at once from lists."""


class Engine(ABC, Generic[Problem]):
    """Each search raises Undecided if it is cut short, so an empty one proves that none exists.

    An engine that overrides `size`, `label` and `pinned` lets a too-tight model be blamed by line.
    """

    abilities: ClassVar[Ability] = Ability(0)
    """What it adds to those of any model: COUNT, if its `count` is faster than listing."""
    suffix: ClassVar[str] = ".txt"
    """How the name of a file that holds its `export` ends. Other tools tell formats by it."""

    @abstractmethod
    def first(
        self, encoding: Encoding[Problem], deadline: Deadline, stats: Statistics
    ) -> Facts | None:
        """The true facts of one solution."""

    @abstractmethod
    def every(self, encoding: Encoding[Problem], deadline: Deadline) -> Iterator[Facts]:
        """The true facts of each solution, once, whatever its helper variables and objective."""

    @abstractmethod
    def export(self, encoding: Encoding[Problem]) -> str:
        """The problem as text that other tools read."""

    def count(self, encoding: Encoding[Problem], deadline: Deadline) -> int:
        """How many solutions `every` would give."""
        return sum(1 for _ in self.every(encoding, deadline))

    def size(self, problem: Problem) -> Mapping[Role, int]:
        """How many parts it has so far. This is asked after every line of an encoder."""
        return {}

    def label(self, problem: Problem, part: Part) -> Label:
        """The part's name, and whatever else says where it came from."""
        return Label()

    def pinned(
        self, encoding: Encoding[Problem], pins: Pins, dropped: Set[Part]
    ) -> Encoding[Problem]:
        """A copy with these facts fixed, these constraints left out and these domains widened."""
        raise Undecided("its engine cannot fix facts in a model", Status.UNSUPPORTED)


AnyEngine = Engine[Any]


def engine_for(problem: object) -> AnyEngine:
    """The engine for the problem's class, or for the nearest of its bases."""
    for base in type(problem).__mro__:
        if target := ENGINES.get(f"{base.__module__}.{base.__qualname__}"):
            engine: AnyEngine = resolve_name(f"{__name__}.{target}")()
            return engine
    known = ", ".join(f"{name.rpartition('.')[2]} ({name.partition('.')[0]})" for name in ENGINES)
    raise TypeError(f"a problem is one of {known}, not {type(problem).__name__}")
