"""Engines that solve a CP-SAT model, a CNF or an exact cover, and know no puzzle."""

from collections.abc import Iterator
from typing import Any, Protocol

from tempter.models.encoding import Encoding, Facts
from tempter.solvers.interface import Deadline

Statistics = dict[str, int]
"""`variables`, `constraints`, and the effort spent as `conflicts` or `nodes`."""


class Engine(Protocol):
    """Each search raises Undecided if it is cut short, so an empty one proves that none exists."""

    def first(self, encoding: Encoding[Any], deadline: Deadline, stats: Statistics) -> Facts | None:
        """The true facts of one solution."""

    def every(self, encoding: Encoding[Any], deadline: Deadline) -> Iterator[Facts]:
        """The true facts of each solution, once."""

    def export(self, encoding: Encoding[Any]) -> str:
        """The problem as text that other tools read."""
