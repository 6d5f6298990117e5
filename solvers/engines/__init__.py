"""Engines solve a problem, such as a CNF or an exact cover, and know no puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from tempter.models.encoding import Encoding, Facts
from tempter.solvers.interface import Deadline

Problem = TypeVar("Problem")

Statistics = dict[str, int]
"""`variables`, `constraints`, and the effort spent as `conflicts` or `nodes`."""

ENGINES = {
    "ortools.sat.python.cp_model.CpModel": "cpsat:CpSat",
    "tempter.models.cnf.Cnf": "sat:Sat",
    "tempter.models.cover.ExactCover": "dlx:Dlx",
}
"""The engine for each class of problem. Both go by name, so no library is loaded needlessly."""


class Engine(ABC, Generic[Problem]):
    """Each search raises Undecided if it is cut short, so an empty one proves that none exists."""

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


AnyEngine = Engine[Any]


def engine_for(problem: object) -> AnyEngine:
    """The engine for the problem's class, or for the nearest of its bases."""
    for base in type(problem).__mro__:
        if target := ENGINES.get(f"{base.__module__}.{base.__qualname__}"):
            engine: AnyEngine = resolve_name(f"{__name__}.{target}")()
            return engine
    *most, last = (name.rpartition(".")[2] for name in ENGINES)
    raise TypeError(f"a problem is a {', '.join(most)} or {last}, not {type(problem).__name__}")
