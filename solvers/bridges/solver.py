"""A file in another language, as a solver."""

import re
from abc import abstractmethod
from functools import partial
from importlib import import_module
from pkgutil import resolve_name
from typing import ClassVar, TypeVar

from tempter.models.encoding import variables_at_most
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.bridges import Bridge
from tempter.solvers.bridges.source import Source, Syntax
from tempter.solvers.engines import Engine
from tempter.solvers.model_solver import ModelSolver
from tempter.solvers.options import share_out

Problem = TypeVar("Problem")


class TextEngine(Engine[Problem]):
    """An engine whose problem is a user's text and one puzzle's data."""

    syntax: ClassVar[Syntax]

    @abstractmethod
    def check(self, problem: Problem) -> None:
        """Raise InputError, with the system's own message, if no data could make the text run."""


def engine_class(bridge: Bridge) -> type[TextEngine[object]]:
    """Raises ModuleNotFoundError if the system's library is not installed."""
    found: type[TextEngine[object]] = resolve_name(f"{__package__}.{bridge.engine}")
    return found


class TextSolver(ModelSolver):
    """The model in a file. A fault in its text is reported at once, and not for every case."""

    def __init__(self, name: str, kind: str, bridge: Bridge, file: str, settings: str) -> None:
        maker = engine_class(bridge)
        engine = maker(**share_out(settings, [maker])[0])
        self.source = Source.read(file, engine.syntax)
        puzzle = import_module(f"{__package__}.{kind}")
        encoder = partial(vars(puzzle)[bridge.encoder], self.source)
        engine.check(encoder(puzzle.SAMPLE).problem)
        super().__init__(name, variables_at_most(puzzle.least_size)(encoder), {}, engine)
        self._words = set(re.findall(r"\w+", engine.syntax.masked(self.source.text)))

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        for rule in puzzle.rules:
            if rule not in self._words:
                return f"the model does not read `{rule}`, so it cannot {rule.task}"
        return super().declines(puzzle)
